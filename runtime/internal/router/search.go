package router

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
)

// noPath is a path that no route has.
const noPath = "-"

// Route returns the id of the route for a request whose path starts with prefix, or -1. It fills m.
func (r *Router) Route(request *http.Request, prefix string, m *Match) int {
	path := request.URL.Path
	if prefix != "" {
		path = cutPrefix(path, prefix)
	}
	if request.URL.RawPath != "" || path == "" || path[0] != '/' || len(m.spans) < r.maxVariables {
		return r.resume(nil, 0, request, prefix, m)
	}
	m.Path, m.Escaped, m.forked = path, false, false
	n, start := r.root.skip(m)
	if id := n.usual[methodIndex(request.Method)]; id != 0 && start > len(m.Path) {
		m.count = n.variables
		return int(id) - 1
	}
	if m.forked {
		n, start = &r.root, 1
	}
	return r.resume(n, start, request, prefix, m)
}

// resume searches below n. It starts again if n is nil, or if the path must be escaped.
func (r *Router) resume(n *node, start int, request *http.Request, prefix string, m *Match) int {
	s := search{Match: m, method: request.Method, query: request.URL.RawQuery}
	m.count, m.Others = 0, m.Others[:0]
	if len(m.spans) < r.maxVariables {
		m.spans = make([]Span, r.maxVariables)
	}
	if n != nil && !r.anyPath && strings.IndexByte(m.Path, '%') < 0 {
		return s.descend(n, start)
	}
	return s.begin(r, cutPrefix(Path(request.URL), prefix))
}

func cutPrefix(path, prefix string) string {
	if rest, found := strings.CutPrefix(path, prefix); found {
		return rest
	}
	return noPath
}

// Find returns the id of the route for a path from [Path], or -1.
func (r *Router) Find(method, path, query string) int {
	s := search{Match: new(Match), method: method, query: query}
	return s.begin(r, path)
}

// All returns the ids of the routes that have this path, under any method.
func (r *Router) All(path, query string) []int {
	s := search{Match: new(Match), query: query} // no route has the empty method
	s.begin(r, path)
	return s.Others
}

// search is the state of one walk through the trie. In its methods, start is the offset of the
// next segment, or past the end of the path if there is none.
type search struct {
	*Match
	method, query string
}

func (s *search) begin(r *Router, path string) int {
	s.Path, s.Escaped = cmp.Or(path, "/"), strings.IndexByte(path, '%') >= 0
	if s.Escaped {
		s.Path = unescapeText(path)
	}
	switch {
	case r.anyPath:
		return s.arrive(&r.root)
	case s.Path[0] != '/':
		return -1
	case !s.Escaped:
		s.forked = false
		if n, start := r.root.skip(s.Match); !s.forked {
			return s.descend(n, start)
		}
	}
	return s.descend(&r.root, 1)
}

// descend returns the id of the route below n, or -1.
func (s *search) descend(n *node, start int) int {
	if start > len(s.Path) {
		return s.arrive(n)
	}
	segment := s.Path[start:]
	if i := strings.IndexByte(segment, '/'); i >= 0 {
		segment = segment[:i]
	}
	end := start + len(segment)
	if n.literals != nil {
		text := segment
		if s.Escaped {
			text = unescape(segment)
		}
		if next := n.literals[text]; next != nil {
			if id := s.descend(next, end+1); id >= 0 {
				return id
			}
		}
	}
	for _, edge := range n.mixed {
		if s.matchMixed(edge.shape, n.variables, segment, start) {
			if id := s.descend(edge.next, end+1); id >= 0 {
				return id
			}
		}
	}
	if n.variable == nil || segment == "" {
		return -1
	}
	s.setVariable(n.variables, start, end)
	return s.descend(n.variable, end+1)
}

// matchMixed sets the variables of the segment at start, from first on. Each is at least one byte long, and the
// earlier ones take as much as they can, so "a.b.json" fits {name}.{type}.
func (m *Match) matchMixed(shape mixed, first int, segment string, start int) bool {
	rest, ok := strings.CutSuffix(segment, shape[len(shape)-1])
	if ok && shape[0] != "" {
		rest, ok = strings.CutPrefix(rest, shape[0])
	}
	if !ok || rest == "" || endsInEscape(rest) {
		return false
	}
	start += len(shape[0])
	for i := len(shape) - 2; i > 0; i-- {
		at := strings.LastIndex(rest[:len(rest)-1], shape[i])
		for at > 0 && endsInEscape(rest[:at]) {
			at = strings.LastIndex(rest[:at+len(shape[i])-1], shape[i])
		}
		if at <= 0 {
			return false
		}
		m.setVariable(first+i, start+at+len(shape[i]), start+len(rest))
		rest = rest[:at]
	}
	m.setVariable(first, start, start+len(rest))
	return true
}

// endsInEscape reports whether a value would take only a part of an escape, as "a%" of "a%2F".
func endsInEscape(value string) bool { return strings.Contains(value[max(len(value)-2, 0):], "%") }

// arrive returns the id of the route at the node where the path ends, or -1.
func (s *search) arrive(n *node) int {
	i := methodIndex(s.method)
	id := int(n.usual[i]) - 1
	if i == otherMethod || n.hasQueries {
		id = n.choose(s.method, s.query)
	}
	if id < 0 && s.method == http.MethodHead {
		id = n.choose(http.MethodGet, s.query)
	}
	switch {
	case id >= 0:
		s.count = n.variables
	case !n.hasQueries:
		s.Others = append(s.Others, n.firstOfEach...)
	default:
		for _, l := range n.leaves {
			if n.choose(l.method, s.query) == l.id {
				s.Others = append(s.Others, l.id)
			}
		}
	}
	return id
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
