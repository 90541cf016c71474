package impl

import (
	"slices"
	"strings"

	"github.com/charter/charter/runtime/internal/router"
)

// noPath is a path that no route has.
const noPath = "-"

// locate finds the route and its plan, and returns the path after the prefix.
func (x *Exchange) locate() string {
	s, r := x.server, x.r
	index, path := -1, r.URL.Path
	if s.findsPlain && r.URL.RawPath == "" && (s.prefix == "" || strings.HasPrefix(path, s.prefix)) {
		if s.prefix != "" {
			path = path[len(s.prefix):]
		}
		x.plainPath = path
		index = s.router.FindPlain(r.Method, path, &x.bounds)
	}
	if index < 0 {
		index, path = x.search()
		if index < 0 {
			return path
		}
	}
	if s.RefusesDotSegments && slices.ContainsFunc(x.PathValues(), isDotSegment) {
		return noPath
	}
	m := &s.mounts[index]
	x.route, x.index, x.plan = m.route, index, m.plan.Load()
	if x.plan == nil {
		x.plan = planOf(x.route, s.catalog)
		m.plan.Store(x.plan)
	}
	if s.router != nil {
		r.Pattern = m.pattern
	}
	return path
}

func isDotSegment(value string) bool { return value == "." || value == ".." }

// PathValues returns the values of the path's variables, still escaped.
func (x *Exchange) PathValues() []string {
	if x.plainPath != "" {
		x.variables = x.bounds.Append(x.variables[:0], x.plainPath)
	}
	return x.variables
}

// search returns the index of the route of any request, or -1, and the path after the prefix.
func (x *Exchange) search() (index int, path string) {
	s, r := x.server, x.r
	x.plainPath, x.variables = "", x.variables[:0]
	if s.router == nil {
		if r.Method != s.routes[0].Method {
			return -1, ""
		}
		return 0, ""
	}
	path, ok := strings.CutPrefix(router.Path(r.URL), s.prefix)
	if !ok {
		return -1, noPath
	}
	index, x.variables = s.router.Find(r.Method, path, r.URL.RawQuery, x.variables)
	return index, path
}
