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
	step
	literals map[string]*node
	mixed    []mixedEdge // those with more literal text first
	variable *node
	leaves   []leaf // those that require more query keys first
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
		return n.literalChild(shape[0])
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

func (n *node) literalChild(text string) *node {
	if n.literals == nil {
		n.literals = map[string]*node{}
	}
	if n.literals[text] == nil {
		n.literals[text] = new(node)
		n.addSteps(text, n.literals[text])
	}
	return n.literals[text]
}

// search is the state of one walk through the trie.
type search struct {
	method, query string
	escaped       bool // whether the path has a percent sign
	values        []string
	found         int
	// A search that collects visits every node that fits the path.
	collects bool
	all      []int
}

// Find returns the id of the route for a request, or -1. It appends the values
// of the variables, still escaped, to values. The path is one from [Path].
func (r *Router) Find(method, path, query string, values []string) (int, []string) {
	s := search{method: method, query: query, values: values, found: -1}
	r.walk(&s, path)
	return s.found, s.values
}

// All returns the ids of the routes that have this path, under any method.
func (r *Router) All(path, query string) []int {
	s := search{query: query, collects: true}
	r.walk(&s, path)
	return s.all
}

func (r *Router) walk(s *search, path string) {
	if path == "" || path[0] == '/' {
		s.escaped = strings.IndexByte(path, '%') >= 0
		s.descend(&r.root, strings.TrimPrefix(path, "/"))
	}
}

func (s *search) descend(n *node, path string) bool {
	segment, rest, more := path, "", false
	if i := strings.IndexByte(path, '/'); i >= 0 {
		segment, rest, more = path[:i], path[i+1:], true
	}
	if n.literals != nil {
		text := segment
		if s.escaped {
			text = unescape(segment)
		}
		if next := n.literals[text]; next != nil && s.enter(next, rest, more) {
			return true
		}
	}
	if segment == "" {
		return false
	}
	count := len(s.values)
	for _, edge := range n.mixed {
		var ok bool
		s.values, ok = edge.shape.match(unescapeText(segment), s.values)
		if ok && s.enter(edge.next, rest, more) {
			return true
		}
		s.values = s.values[:count]
	}
	if n.variable != nil {
		s.values = append(s.values, segment)
		if s.enter(n.variable, rest, more) {
			return true
		}
		s.values = s.values[:count]
	}
	return false
}

func (s *search) enter(n *node, rest string, more bool) bool {
	switch {
	case more:
		return s.descend(n, rest)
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
