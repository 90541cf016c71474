package load

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/big"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// metaResource returns the standard meta-schema or vocabulary at a URL, or nil.
// These come compiled with the jsonschema library, and are converted from there.
func (l *loader) metaResource(id string) *resource {
	if !strings.Contains(id, "://json-schema.org/") {
		return nil
	}
	if d := standardDialect(id); d != 0 {
		id = metaSchemas[d]
	}
	if l.ids[id] == nil {
		compiler := jsonschema.NewCompiler()
		compiler.LoadURL = func(string) (io.ReadCloser, error) { return nil, errors.ErrUnsupported }
		compiled, err := compiler.Compile(id)
		if err != nil {
			return nil
		}
		l.convertMeta(compiled)
	}
	return l.ids[id][0]
}

// metaNode registers a part of a meta-schema, so that references find it by its
// location. The result's Node is empty, and is only used as a map key.
func (l *loader) metaNode(c *jsonschema.Schema) locatedNode {
	id, pointer, _ := strings.Cut(c.Location, "#")
	if l.ids[id] == nil {
		res := &resource{url: &url.URL{}, dialect: dialect{Dialect: standardDialect(c.Draft.URL())}, anchors: map[string]locatedNode{}, dynamic: map[string]locatedNode{}}
		res.root = locatedNode{Node: &source.Node{Kind: source.Object}, res: res, key: source.Position{File: id}}
		l.ids[id] = []*resource{res}
	}
	res := l.ids[id][0]
	p, ok := res.anchors[pointer]
	if !ok {
		p = locatedNode{Node: &source.Node{Kind: source.Object}, res: res, key: res.root.key, path: pointer}
		res.anchors[pointer] = p
	}
	if c.DynamicAnchor != "" {
		res.anchors[c.DynamicAnchor] = p
	}
	if c.DynamicAnchor != "" || c.RecursiveAnchor {
		res.dynamic[c.DynamicAnchor] = p
	}
	return p
}

// convertMeta converts a compiled meta-schema to the model. It handles only the
// keywords that the standard meta-schemas use.
func (l *loader) convertMeta(c *jsonschema.Schema) *model.Schema {
	if c == nil {
		return nil
	}
	p := l.metaNode(c)
	if s := l.schemas[p.Node]; s != nil {
		return s
	}
	s := &model.Schema{
		Pos: p.key, Pointer: p.path,
		Never: c.Always != nil && !*c.Always, Format: c.Format, Required: c.Required,
		Minimum: boundText(c.Minimum), ExclusiveMinimum: boundText(c.ExclusiveMinimum),
		ItemCount: model.Range{Min: max(c.MinItems, 0)}, UniqueItems: c.UniqueItems,
	}
	l.schemas[p.Node] = s
	l.addSchema(s, p.res)
	for _, name := range c.Types {
		t, _ := wire.ParseType(name)
		s.Types |= t
	}
	for _, value := range c.Enum {
		text, _ := json.Marshal(value) // it was decoded from JSON
		n, _ := source.ParseJSON(p.key.File, text)
		s.Enum = append(s.Enum, n)
	}
	if c.Pattern != nil {
		s.Pattern = c.Pattern.String()
	}
	l.convertMetaChildren(s, c, p.res)
	return s
}

func (l *loader) convertMetaChildren(s *model.Schema, c *jsonschema.Schema, res *resource) {
	s.Ref, s.PropertyNames, s.Items = l.convertMeta(c.Ref), l.convertMeta(c.PropertyNames), l.convertMeta(c.Items2020)
	if items, ok := c.Items.(*jsonschema.Schema); ok {
		s.Items = l.convertMeta(items)
	}
	if additional, ok := c.AdditionalProperties.(*jsonschema.Schema); ok {
		s.AdditionalProperties = l.convertMeta(additional)
	}
	for _, part := range c.AllOf {
		s.AllOf = append(s.AllOf, l.convertMeta(part))
	}
	for _, branch := range c.AnyOf {
		s.AnyOf = append(s.AnyOf, l.convertMeta(branch))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Properties)) {
		s.Properties = append(s.Properties, model.Property{Name: name, Pos: s.Pos, Schema: l.convertMeta(c.Properties[name])})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Dependencies)) {
		required, _ := c.Dependencies[name].([]string)
		s.Dependencies = append(s.Dependencies, model.Dependency{Name: name, Required: required})
	}
	for _, target := range []*jsonschema.Schema{c.RecursiveRef, c.DynamicRef} {
		if target != nil {
			l.addReference(s, l.convertMeta(target), res, target.DynamicAnchor, true)
		}
	}
}

func boundText(bound *big.Rat) string {
	if bound == nil {
		return ""
	}
	return bound.RatString()
}
