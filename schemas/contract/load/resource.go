package load

import (
	"net/url"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// resource is a file, or a schema with an $id of its own within one: the unit
// that has a base URL, a dialect and anchors.
type resource struct {
	file    *file // nil for a standard meta-schema
	root    locatedNode
	url     *url.URL
	dialect dialect
	anchors map[string]locatedNode
	// dynamic holds the $dynamicAnchors. A $recursiveAnchor has the empty name.
	dynamic map[string]locatedNode
}

// root returns the root of a file, and on the first call finds its identifiers.
// A file that has no $schema uses the inherited dialect.
func (l *loader) root(f *file, inherited dialect) locatedNode {
	if f.res != nil {
		return f.res.root
	}
	res := &resource{file: f, url: f.url, dialect: inherited}
	res.root = locatedNode{Node: f.Root, res: res, key: f.Root.Pos}
	f.res = res
	l.merger.Budget.Limit += stepsPerValue * f.Root.Count()
	switch {
	case f.OpenAPI == "":
		res.dialect = l.dialectOf(res.root.get("$schema"), inherited)
		l.index(res.root)
	case strings.HasPrefix(f.OpenAPI, "2") || strings.HasPrefix(f.OpenAPI, "3.0") || f.OpenAPI == "3":
		res.dialect = dialect{Dialect: OpenAPI30}
	default:
		res.dialect = l.dialectOf(res.root.get("jsonSchemaDialect"), dialect{Dialect: Draft2020})
		if self := f.Root.Get("$self").Str(); self != "" {
			res.url = l.register(res, self)
		}
		l.indexDocument(res.root)
	}
	return res.root
}

// register makes res reachable by id, and returns id as an absolute URL.
func (l *loader) register(res *resource, id string) *url.URL {
	u := resolveURL(res.url, id)
	l.ids[u.String()] = append(l.ids[u.String()], res)
	return u
}

// resolveURL resolves a reference that has no fragment. It accepts Windows paths too.
func resolveURL(base *url.URL, reference string) *url.URL {
	reference = strings.ReplaceAll(reference, `\`, "/")
	u, err := url.Parse(reference)
	if err != nil {
		u = &url.URL{Path: reference}
	}
	return base.ResolveReference(u)
}

// indexDocument finds the schemas of an OpenAPI document, and indexes them.
func (l *loader) indexDocument(p locatedNode) {
	for child := range p.children() {
		switch {
		case child.Kind < source.Array:
		case child.path == "/components/schemas" || child.name == "schema" || child.name == "itemSchema":
			l.index(child)
		case child.name != "example" && child.name != "examples":
			l.indexDocument(child)
		}
	}
}

// index records the identifiers and anchors in and under a schema.
func (l *loader) index(p locatedNode) {
	if p.Kind != source.Object {
		return
	}
	p = l.applyID(p)
	if name := p.Get("$anchor").Str(); name != "" {
		l.addAnchor(p, name)
	}
	if name := p.Get("$dynamicAnchor").Str(); name != "" && p.res.dialect.Dialect == Draft2020 {
		l.addAnchor(p, name)
		setKey(&p.res.dynamic, name, p)
	}
	if p.Get("$recursiveAnchor").True() && p.res.dialect.Dialect == Draft2019 && p.Node == p.res.root.Node {
		setKey(&p.res.dynamic, "", p)
	}
	for v := range p.children() {
		if v.Kind < source.Array {
			continue
		}
		switch holds := keywords[v.name].holds; {
		case holds == Subschemas && v.Kind == source.Object:
			l.index(v)
		case holds != NoSchemas:
			for child := range v.children() {
				l.index(child)
			}
		}
	}
}

// applyID applies a schema's $id, and returns p in the resource that it starts.
func (l *loader) applyID(p locatedNode) locatedNode {
	isRoot := p.Node == p.res.root.Node
	d := p.res.dialect
	if !isRoot && (p.Get("$id") != nil || p.Get("id") != nil) {
		d = l.dialectOf(p.get("$schema"), d)
	}
	id := p.Get("$id").Str()
	if d.Dialect == Draft4 {
		id = p.Get("id").Str()
	}
	address, fragment, _ := strings.Cut(id, "#")
	if d.Dialect == OpenAPI30 || d.ignoresRefSiblings() && p.Get("$ref").Is(source.String) {
		// The $id is not a base URL for references here, but other files may refer to this file by it.
		if isRoot && address != "" {
			l.register(p.res, address)
		}
		return p
	}
	if address != "" && (isRoot || *resolveURL(p.res.url, address) != *p.res.url) {
		if !isRoot {
			p.res = &resource{file: p.res.file, url: p.res.url, dialect: d}
			p.res.root = p
			l.embedded[p.Node] = p.res
		}
		p.res.url = l.register(p.res, address)
	}
	if fragment != "" && fragment[0] != '/' {
		l.addAnchor(p, fragment)
	}
	return p
}

func (l *loader) addAnchor(p locatedNode, name string) {
	first, taken := p.res.anchors[name]
	if !taken {
		setKey(&p.res.anchors, name, p)
	} else if first.Node != p.Node && string(first.JSON()) != string(p.JSON()) {
		l.warn(rule.RefAmbiguous, p, "Rename one of them.", "the anchor %q is also defined at #%s, and references use that one", name, first.pointer())
	}
}

// enter returns p in the resource that it starts, if it starts one.
func (l *loader) enter(p locatedNode) locatedNode {
	if res := l.embedded[p.Node]; res != nil {
		p.res = res
	}
	return p
}

// setKey sets a key of a map that may be nil.
func setKey[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func setOf[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}
