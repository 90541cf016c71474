package guard

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/internal/router"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// routeNames is what a route declares in each part of a request. API keys are included.
type routeNames struct {
	query, cookies nameSet
	path           []*field // in the order of the template
	headers        []*field
	// forms has the fields of each media type that can be a form, and anyForm those of all.
	forms   map[*runtime.Media]*nameSet
	anyForm nameSet

	needsSemicolons bool // in the path
	hasLists        bool // among the parameters of the path and the query, with commas between their items
}

// noNames is for a request that has no route.
var noNames = &routeNames{needsSemicolons: true}

// field is one declared name.
type field struct {
	name     string
	schema   *wire.Schema // or nil
	shape    *style.Shape
	required bool
	// style and explode are as in [runtime.Param].
	style   string
	explode bool
	// contentType is that of a form's encoding.
	contentType string
	// selectsRoute marks a key that the route's path has in its query.
	selectsRoute bool
}

func newField(name string, p wire.Property) *field {
	return &field{name: name, schema: p.Schema, shape: style.NewShape(p.Schema), required: p.Required, explode: true}
}

func (f *field) isJSON() bool { return f.style == "json" }

// isList reports whether the field is one text with commas between its items.
func (f *field) isList() bool {
	return !f.explode && !f.isJSON() && f.style != "deepObject" && f.shape.Allows(wire.Array|wire.Object)
}

// nameSet holds the names of one part of a request.
type nameSet struct {
	exact map[string]*field
	// alike has each field under the [fold] of its name, with one [ before each key in brackets.
	alike    map[string]*field
	longest  int // of the keys of alike
	hasLists bool
}

// add adds a field, and the keys of an exploded object, which are sent as fields of their own.
func (s *nameSet) add(f *field) {
	if s.exact == nil {
		s.exact, s.alike = map[string]*field{}, map[string]*field{}
	}
	path := strings.Join(strings.FieldsFunc(fold(f.name), isBracket), "[")
	s.exact[f.name], s.alike[path] = f, f
	s.longest, s.hasLists = max(s.longest, len(path)), s.hasLists || f.isList()
	if f.explode && (f.style == "form" || f.style == "cookie") {
		s.addMembers(f.schema, nil)
	}
}

func (s *nameSet) addMembers(object *wire.Schema, encodings []runtime.Encoding) {
	shape := style.NewShape(object)
	for _, part := range object.Applicable() {
		for _, p := range part.Properties {
			if known := s.exact[p.Name]; known != nil {
				known.required = known.required || p.Required
				continue
			}
			f := newField(p.Name, p)
			f.shape = shape.Member(p.Name)
			if i := slices.IndexFunc(encodings, func(e runtime.Encoding) bool { return e.Property == p.Name }); i >= 0 {
				e := encodings[i]
				f.style, f.explode, f.contentType = e.Style, e.Explode || e.Style == "", e.ContentType
			}
			s.add(f)
		}
	}
}

// resembling returns the field as which another server may read an undeclared key, or nil. folded is the key's [fold].
// To Express, PHP and Rails, ids and ids[0] are the list ids[], and page[size][] is the value of page[size].
func (s *nameSet) resembling(folded string) *field {
	if !strings.ContainsAny(folded, "[]") {
		return s.alike[folded]
	}
	path := ""
	for key := range strings.FieldsFuncSeq(folded, isBracket) {
		path += key
		if len(path) > s.longest {
			break
		}
		if f := s.alike[path]; f != nil {
			return f
		}
		path += "["
	}
	return s.alike[strings.ReplaceAll(folded, "[", "_")] // as PHP reads a bracket that is not closed
}

func isBracket(r rune) bool { return r == '[' || r == ']' }

var escape = regexp.MustCompile(`%[0-9a-fA-F]{2}`)

// fold removes the differences between names that some server ignores. ASP.NET ignores case. PHP reads a dot or a space
// as an underscore, and stops at a NUL. JavaScript's parsers skip a leading question mark, bracket or byte
// order mark, and decode what they can of a malformed name.
func fold(name string) string {
	if strings.IndexByte(name, '%') >= 0 {
		name = escape.ReplaceAllStringFunc(name, func(e string) string {
			c, _ := url.PathUnescape(e) // it is well formed
			return c
		})
	}
	name, _, _ = strings.Cut(name, "\x00")
	name = strings.TrimSpace(strings.TrimLeft(name, "?[] \t\ufeff"))
	return strings.ToLower(strings.ToUpper(underscores.Replace(name)))
}

var underscores = strings.NewReplacer(".", "_", " ", "_")

func (g *guard) namesOf(x *impl.Exchange) *routeNames {
	if x.Route() == nil {
		return noNames
	}
	names := g.names[x.Index()].Load()
	if names == nil {
		names = newRouteNames(x.Route(), g.catalog.Schemes)
		g.names[x.Index()].Store(names)
	}
	return names
}

func newRouteNames(route *runtime.Route, schemes []*runtime.Scheme) *routeNames {
	path, query := router.SplitKey(route.BasePath + route.Path)
	n := &routeNames{needsSemicolons: strings.Contains(path, ";")}
	for _, s := range schemes {
		n.add(s.In, newField(s.Parameter, wire.Property{}))
	}
	inPath := map[string]*field{}
	for i, p := range route.Params.List {
		f := newField(p.Name, route.Params.Schema.Properties[i])
		f.style, f.explode = p.Style, p.Explode
		if p.In == runtime.InPath {
			inPath[p.Name] = f
			n.needsSemicolons = n.needsSemicolons || p.Style == "matrix"
			n.hasLists = n.hasLists || f.shape.Allows(wire.Array|wire.Object)
		}
		n.add(p.In, f)
	}
	n.hasLists = n.hasLists || n.query.hasLists
	for _, piece := range router.Parse(path) {
		if f := inPath[piece.Text]; piece.Variable && f != nil {
			n.path = append(n.path, f)
		} else if piece.Variable {
			n.path = append(n.path, newField(piece.Text, wire.Property{}))
		}
	}
	for _, pair := range style.SplitQuery(nil, query) {
		if n.query.exact[pair.Key] == nil {
			n.query.add(newField(pair.Key, wire.Property{}))
		}
		n.query.exact[pair.Key].selectsRoute = true
	}
	if route.Body != nil {
		n.addForms(route.Body.Content)
	}
	return n
}

func (n *routeNames) add(in runtime.Location, f *field) {
	if f.style == "" && (in == runtime.InQuery || in == runtime.InCookie) {
		f.style = "form"
	}
	switch in {
	case runtime.InQuery:
		n.query.add(f)
	case runtime.InQueryString:
		if !f.isJSON() {
			n.query.addMembers(f.schema, nil)
		}
	case runtime.InCookie:
		n.cookies.add(f)
	case runtime.InHeader:
		f.name = http.CanonicalHeaderKey(f.name)
		n.headers = append(n.headers, f)
	}
}

func (n *routeNames) addForms(content []runtime.Media) {
	n.forms = map[*runtime.Media]*nameSet{}
	for i := range content {
		m := &content[i]
		isForm := m.Kind == runtime.MediaForm || m.Kind == runtime.MediaMultipart
		if isForm || strings.Contains(m.Type, "*") {
			n.forms[m] = new(nameSet)
			n.forms[m].addMembers(m.Schema, m.Encodings)
		}
		if isForm {
			n.anyForm.addMembers(m.Schema, m.Encodings)
		}
	}
}

func (n *routeNames) hasHeader(name string) bool {
	return slices.ContainsFunc(n.headers, func(f *field) bool { return f.name == name })
}
