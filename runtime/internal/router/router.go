// Package router matches requests against the path templates of OpenAPI.
package router

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Router is a trie of path segments. The zero value is empty. It is safe for
// concurrent use once the last route is added.
type Router struct{ root node }

// node's children are tried in the order of its fields, so that literal text
// is preferred to a template.
type node struct {
	literals literals
	mixed    []mixedEdge // those with more literal text first
	variable *node
	leaves   []leaf // those that require more query keys first
	// usual holds 1 more than the id that a usual method finds whatever the query is, or 0.
	usual [otherMethod + 1]int32
}

const otherMethod = 5

func methodIndex(method string) int {
	switch method {
	case http.MethodGet:
		return 0
	case http.MethodPost:
		return 1
	case http.MethodPut:
		return 2
	case http.MethodPatch:
		return 3
	case http.MethodDelete:
		return 4
	}
	return otherMethod
}

type mixedEdge struct {
	shape mixed
	next  *node
}

type leaf struct {
	method string
	query  url.Values
	id     int
}

// Add registers a key of a paths object under id. Of routes that cannot be told
// apart, the first is found.
func (r *Router) Add(method, key string, id int) {
	path, query := SplitKey(key)
	n := &r.root
	for segment := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		n = n.child(segment)
	}
	wanted, _ := url.ParseQuery(query) // a pair that does not parse is not required
	n.leaves = append(n.leaves, leaf{method, wanted, id})
	slices.SortStableFunc(n.leaves, func(a, b leaf) int { return len(b.query) - len(a.query) })
	if i := methodIndex(method); i != otherMethod {
		first := n.leaves[slices.IndexFunc(n.leaves, func(l leaf) bool { return l.method == method })]
		n.usual[i] = 0
		if len(first.query) == 0 {
			n.usual[i] = int32(first.id + 1)
		}
	}
}

func (n *node) child(segment string) *node {
	shape := mixed{""}
	for _, piece := range Parse(segment) {
		if piece.Variable {
			shape = append(shape, "")
		} else {
			shape[len(shape)-1] = unescape(piece.Text)
		}
	}
	switch {
	case len(shape) == 1:
		return n.literals.child(shape[0])
	case len(shape) == 2 && shape.literalLength() == 0:
		if n.variable == nil {
			n.variable = new(node)
		}
		return n.variable
	}
	for _, edge := range n.mixed {
		if slices.Equal(edge.shape, shape) {
			return edge.next
		}
	}
	next := new(node)
	n.mixed = append(n.mixed, mixedEdge{shape, next})
	slices.SortStableFunc(n.mixed, func(a, b mixedEdge) int { return b.shape.literalLength() - a.shape.literalLength() })
	return next
}

// search is the state of one walk through the trie.
type search struct {
	method, path, query string
	escaped             bool // whether the path has a percent sign
	values              []string
	found               int
	// A search that collects visits every node that fits the path.
	collects bool
	all      []int
}

// Find returns the id of the route for a request, or -1. It appends the values
// of the variables, still escaped, to values. The path is one from [Path].
func (r *Router) Find(method, path, query string, values []string) (int, []string) {
	return r.FindPath(method, path, strings.IndexByte(path, '%') >= 0, query, values)
}

// FindPath is Find for the results of [EscapedPath].
func (r *Router) FindPath(method, path string, escaped bool, query string, values []string) (int, []string) {
	var s search // a literal would be built and then copied, which stalls
	s.method, s.path, s.escaped, s.query, s.values = method, path, escaped, query, values
	if path != "" && path[0] != '/' || !s.descend(&r.root, min(len(path), 1)) {
		return -1, values
	}
	return s.found, s.values
}

// All returns the ids of the routes that have this path, under any method.
func (r *Router) All(path, query string) []int {
	s := search{path: path, escaped: true, query: query, collects: true}
	if path == "" || path[0] == '/' {
		s.descend(&r.root, min(len(path), 1))
	}
	return s.all
}

// descend matches the path from the segment at start on. It loops while there is only one way to go.
func (s *search) descend(n *node, start int) bool {
	path := s.path
	for {
		var word uint64
		if rest := path[start:]; len(rest) >= 8 {
			word = load(rest)
		} else if len(path) >= 8 {
			word = load(path[len(path)-8:]) >> (8 * uint(8-len(rest)))
		} else {
			word = loadShort(rest)
		}
		length := beforeSlash(word)
		k, end := key{head: word & (1<<(8*uint(length)) - 1)}, min(start+length, len(path))
		if end < len(path) && path[end] != '/' {
			end = segmentEnd(path, end)
			k.tail = load(path[end-8:])
		}

		var next *node
		if n.literals.edges != nil {
			text := path[start:end]
			if s.escaped {
				text = unescape(text)
				k = keyOf(text)
			}
			next = n.literals.find(k, text)
		}
		switch {
		case n.mixed != nil || next != nil && n.variable != nil:
			return s.branch(n, next, start, end)
		case next != nil:
			n = next
		case n.variable != nil && end > start:
			n, s.values = n.variable, append(s.values, path[start:end])
		default:
			return false
		}
		if end == len(path) {
			s.found = int(n.usual[methodIndex(s.method)]) - 1
			return s.found >= 0 || s.enter(n, end)
		}
		start = end + 1
	}
}

// segmentEnd returns the index of the first slash from i on, or the length of a path that has at least eight bytes.
func segmentEnd(path string, i int) int {
	for ; i+8 <= len(path); i += 8 {
		if length := beforeSlash(load(path[i:])); length < 8 {
			return i + length
		}
	}
	return min(i+beforeSlash(load(path[len(path)-8:])>>(8*uint(i+8-len(path)))), len(path))
}

// branch tries each child of n that fits the segment from start to end. literal may be nil.
func (s *search) branch(n, literal *node, start, end int) bool {
	segment, count := s.path[start:end], len(s.values)
	if literal != nil && s.enter(literal, end) {
		return true
	}
	if segment == "" {
		return false
	}
	for _, edge := range n.mixed {
		var ok bool
		s.values, ok = edge.shape.match(unescapeText(segment), s.values[:count])
		if ok && s.enter(edge.next, end) {
			return true
		}
	}
	s.values = append(s.values[:count], segment)
	return n.variable != nil && s.enter(n.variable, end)
}

// enter continues at n, after the segment that ends at end.
func (s *search) enter(n *node, end int) bool {
	switch {
	case end < len(s.path):
		return s.descend(n, end+1)
	case s.collects:
		for _, l := range n.leaves {
			if n.choose(l.method, s.query) == l.id {
				s.all = append(s.all, l.id)
			}
		}
		return false
	}
	s.found = n.choose(s.method, s.query)
	if s.found < 0 && s.method == http.MethodHead {
		s.found = n.choose(http.MethodGet, s.query)
	}
	return s.found >= 0
}

// choose picks among the routes of one path. A query in a path's key only
// tells routes apart, so the only route for a method is found without it.
func (n *node) choose(method, query string) int {
	only, candidates := -1, 0
	for i := range n.leaves {
		if l := &n.leaves[i]; l.method == method {
			if len(l.query) == 0 || queryMatches(query, l.query) {
				return l.id
			}
			only = l.id
			candidates++
		}
	}
	if candidates > 1 {
		return -1
	}
	return only
}

func queryMatches(query string, wanted url.Values) bool {
	given, _ := url.ParseQuery(query) // the rest is still parsed
	for key, values := range wanted {
		if !given.Has(key) || values[0] != "" && given.Get(key) != values[0] {
			return false
		}
	}
	return true
}
