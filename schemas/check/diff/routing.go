package diff

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/compile"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// anyText stands for the value of a path variable. It matches no literal text, so the routes that match
// a path with it match every path of that form.
const anyText = "%00"

// takenRoutes reports the operations that lose requests although their route is still there. For each
// two routes whose paths overlap, it asks both routers about the most general request that fits both.
func (c *comparison) takenRoutes(old, now []*model.Operation) {
	sameRoute := func(a, b *model.Operation) bool {
		return a.Method == b.Method && a.BasePath == b.BasePath && a.Path == b.Path
	}
	if slices.EqualFunc(old, now, sameRoute) {
		return
	}
	oldRouter, newRouter, index := compile.NewRouter(old), compile.NewRouter(now), new(pathTree)
	for _, op := range now {
		index.add(segmentsOf(op), op)
	}
	for _, op := range old {
		counterpart := c.successors[op]
		if counterpart == nil || address(op) != address(counterpart) {
			continue // that is a break already
		}
		reported := map[*model.Operation]bool{counterpart: true}
		index.overlapping(segmentsOf(op), func(other *model.Operation) {
			for _, r := range commonRequests(op, other) {
				if taker := newRouter.Match(r); !reported[taker] && oldRouter.Match(r) == op && c.acceptsPath(op, other, r) {
					reported[taker] = true
					c.reportTaken(op, counterpart, taker, other)
				}
			}
		})
	}
}

// reportTaken reports that taker gets requests of old. If it is nil, they have no route because of other.
func (c *comparison) reportTaken(old, now, taker, other *model.Operation) {
	p := operationPart{comparison: c, oldOperation: old, operation: now, role: Request, subject: title(now), pos: other.Pos}
	p = p.when(func(recorded *call) bool { return recorded.newOperation() == taker })
	if taker == nil {
		p.report(rule.RouteTaken, Narrowing, true, "some of its requests now match no route, because of %s", title(other))
		return
	}
	p.pos = taker.Pos
	p.report(rule.RouteTaken, Narrowing, true, "some of its requests now go to %s", title(taker))
}

func segmentsOf(op *model.Operation) []string {
	_, path, _ := strings.Cut((&runtime.Route{Path: op.Path, BasePath: op.BasePath}).Pattern(), " ")
	return strings.Split(path, "/")
}

// pathTree finds operations by the literal segments of their paths.
type pathTree struct {
	next       map[string]*pathTree // "{}" for every segment that has a variable
	order      []*pathTree
	operations []*model.Operation
}

func segmentKey(segment string) string {
	if pathTemplate.MatchString(segment) {
		return "{}"
	}
	if plain, err := url.PathUnescape(segment); err == nil {
		return plain
	}
	return segment
}

func (t *pathTree) add(segments []string, op *model.Operation) {
	for _, segment := range segments {
		key := segmentKey(segment)
		if t.next[key] == nil {
			if t.next == nil {
				t.next = map[string]*pathTree{}
			}
			t.next[key] = new(pathTree)
			t.order = append(t.order, t.next[key])
		}
		t = t.next[key]
	}
	t.operations = append(t.operations, op)
}

// overlapping visits the operations whose paths may match a request for segments.
func (t *pathTree) overlapping(segments []string, visit func(*model.Operation)) {
	if t == nil {
		return
	}
	if len(segments) == 0 {
		for _, op := range t.operations {
			visit(op)
		}
		return
	}
	children := t.order
	if key := segmentKey(segments[0]); key != "{}" {
		children = []*pathTree{t.next[key], t.next["{}"]}
	}
	for _, child := range children {
		child.overlapping(segments[1:], visit)
	}
}

// commonRequests returns the most general requests for a whose paths also fit b.
func commonRequests(a, b *model.Operation) (requests []*http.Request) {
	methods := []string{a.Method}
	if a.Method == http.MethodGet {
		methods = append(methods, http.MethodHead) // which GET serves too
	}
	if !slices.Contains(methods, b.Method) && (a.Method != http.MethodHead || b.Method != http.MethodGet) {
		return nil
	}
	segments := segmentsOf(a)
	for i, other := range segmentsOf(b) {
		segments[i] = commonSegment(segments[i], other)
	}
	escaped := strings.Join(segments, "/")
	path, err := url.PathUnescape(escaped)
	if err != nil {
		path = escaped
	}
	for _, method := range methods {
		for _, query := range slices.Compact([]string{fixedQuery(a), fixedQuery(a) + "&" + fixedQuery(b), fixedQuery(b), ""}) {
			requests = append(requests, &http.Request{Method: method, URL: &url.URL{Path: path, RawPath: escaped, RawQuery: query}})
		}
	}
	return requests
}

func fixedQuery(op *model.Operation) string {
	key, _, _ := strings.Cut(op.Path, "#")
	_, query, _ := strings.Cut(key, "?")
	return query
}

// commonSegment returns a text that fits two templates of a segment, if any does.
func commonSegment(a, b string) string {
	x, y := pathTemplate.Split(a, -1), pathTemplate.Split(b, -1)
	switch {
	case len(x) == 1:
		return a
	case len(y) == 1:
		return b
	}
	longer := func(a, b string) string {
		if len(a) < len(b) {
			return b
		}
		return a
	}
	// Variables can take any text, so the inner literals of both may simply follow each other.
	return strings.Join(slices.Concat([]string{longer(x[0], y[0])}, x[1:len(x)-1], y[1:len(y)-1], []string{longer(x[len(x)-1], y[len(y)-1])}), anyText)
}

// acceptsPath reports whether op may accept a path of the form of r's, in which other has fixed some text.
func (c *comparison) acceptsPath(op, other *model.Operation, r *http.Request) bool {
	inPath := slices.DeleteFunc(slices.Clone(op.Parameters), func(p *model.Parameter) bool { return p.In != "path" })
	route := c.compiler.Route(&model.Operation{Method: r.Method, Path: op.Path, BasePath: op.BasePath, Parameters: inPath}, false)
	read := impl.ReadRequest(&runtime.Catalog{Routes: []*runtime.Route{route}}, r)
	others := segmentsOf(other)
	for i, segment := range segmentsOf(op) {
		for _, p := range inPath {
			switch template := "{" + p.Name + "}"; {
			case !strings.Contains(segment, template):
			case !pathTemplate.MatchString(others[i]) && hasViolation(read, p):
				return false
			case segment == template && !c.mayFit(p, others[i]):
				return false
			}
		}
	}
	return true
}

// mayFit reports whether a value of a path parameter may have the form of a template, such as {name}.json.
func (c *comparison) mayFit(p *model.Parameter, template string) bool {
	literals := pathTemplate.Split(template, -1)
	text, types := strings.Join(literals, ""), c.readAs(p.Schema)
	switch {
	case len(literals) == 1 || text == "" || p.Style != "simple" || p.MediaType != "" || strings.Contains(text, "%"):
		return true
	case types == wire.Integer|wire.Number && c.spaces[Request].Kinds(p.Schema)&wire.String == 0:
		return strings.Trim(text, "0123456789.eE+-") == ""
	case types != wire.String:
		return true
	}
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	solver := c.spaces[Request].Solver(0)
	return !solver.Disjoint(p.Schema, solver.Derive(model.Schema{Types: wire.String, Pattern: "^" + strings.Join(literals, `[\s\S]+`) + "$"}))
}
