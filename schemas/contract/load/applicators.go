package load

import (
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// applicator reads a keyword that has or reaches subschemas.
func (r *schemaReader) applicator(v locatedNode) {
	s := r.s
	switch v.name {
	case "$ref":
		s.Ref, _ = r.target(v)
	case "$dynamicRef", "$recursiveRef":
		r.dynamicRef(v)
	case "allOf":
		branches := r.branches(v)
		s.AllOf = append(s.AllOf, branches...)
	case "anyOf":
		s.AnyOf = r.branches(v)
	case "oneOf":
		s.OneOf = r.branches(v)
	case "discriminator":
		r.discriminator(v)
	case "not":
		if v.True() || v.Kind == source.Object && len(v.Members) == 0 {
			s.Never = true
		} else {
			s.Not = r.schema(v)
		}
	case "if":
		s.If = r.schema(v)
	case "then":
		s.Then = r.conditionalBranch(v)
	case "else":
		s.Else = r.conditionalBranch(v)
	case "items", "prefixItems", "additionalItems":
		r.items(v)
	case "contains":
		r.contains(v)
	case "minContains", "maxContains":
		r.checkSibling(v, "contains")
	case "unevaluatedItems":
		s.UnevaluatedItems = r.schema(v)
	case "properties":
		r.properties(v)
	case "patternProperties":
		for p := range r.expect(v, source.Object).children() {
			if r.checkPattern(p, p.name) {
				s.PatternProperties = append(s.PatternProperties, model.Property{Name: p.name, Pos: p.key, Schema: r.schema(p)})
			}
		}
	case "additionalProperties":
		s.AdditionalProperties = r.schema(v)
	case "propertyNames":
		s.PropertyNames = r.schema(v)
	case "unevaluatedProperties":
		s.UnevaluatedProperties = r.schema(v)
	case "dependencies", "dependentRequired", "dependentSchemas":
		r.dependencies(v)
	}
}

// target reads the schema that a reference leads to. The schema is nil if the reference is broken.
func (r *schemaReader) target(v locatedNode) (*model.Schema, locatedNode) {
	if v.Kind != source.String {
		fix := "If $ref is a property, move it under properties."
		if v.Kind == source.Null {
			fix = "Put the reference in quotes: in YAML, # starts a comment."
		}
		r.fail(rule.ValueInvalid, v, fix, "%s must be a string, not %s", v.name, v.Kind)
		return nil, locatedNode{}
	}
	target, err := r.resolve(v, v.Text)
	if err != nil {
		r.failRef(v, err)
		return nil, locatedNode{}
	}
	if isDocument := !target.nested && target.res.file != nil && target.res.file.OpenAPI != ""; isDocument || target.Kind != source.Object && target.Kind != source.Bool {
		r.fail(rule.RefUnresolved, v, "", "%q does not lead to a schema", v.Text)
		return nil, locatedNode{}
	}
	s := r.schemas[target.Node]
	if s == nil || s.Name == "" {
		s = r.namedSchema(target, nameOf(target))
	}
	delete(r.unusedRoots, s)
	return s, target
}

func (r *schemaReader) branches(v locatedNode) []*model.Schema {
	var branches []*model.Schema
	for _, item := range r.readList(v) {
		branches = append(branches, r.schema(item))
	}
	if v.Kind == source.Array && branches == nil {
		r.warn(rule.ValueUntidy, v, "Remove it.", "%s is empty, and has no effect", v.name)
	}
	return branches
}

// checkSibling reports whether the schema has the other keyword, which v depends on, and warns if not.
func (r *schemaReader) checkSibling(v locatedNode, other string) bool {
	present := r.at.Get(other) != nil
	if !present {
		r.warn(rule.KeywordIgnored, v, "", "%s has no effect without %s", v.name, other)
	}
	return present
}

// conditionalBranch reads then or else.
func (r *schemaReader) conditionalBranch(v locatedNode) *model.Schema {
	if !r.checkSibling(v, "if") {
		return nil
	}
	return r.schema(v)
}

func (r *schemaReader) items(v locatedNode) {
	switch {
	case v.name == "additionalItems" && r.at.Get("items").Is(source.Array):
		r.s.Items = r.schema(v)
	case v.name == "additionalItems":
		if !v.True() {
			r.warn(rule.KeywordIgnored, v, "", "additionalItems has no effect unless items is a list")
		}
	case v.name == "prefixItems":
		r.s.PrefixItems = r.branches(v)
	case v.Kind != source.Array:
		r.s.Items = r.schema(v)
	case r.dialect.Dialect&(Draft2020|OpenAPI30) == 0:
		r.s.PrefixItems = r.branches(v)
	case r.at.Get("prefixItems") != nil:
		r.fail(rule.ValueInvalid, v, "", "items must be one schema beside prefixItems, not a list")
	default:
		r.warn(rule.ValueUntidy, v, "Write one schema for all items, or prefixItems for a tuple.", "items should not be a list in %s, and is read as a tuple", r.dialect)
		r.s.PrefixItems = r.branches(v)
	}
}

func (r *schemaReader) contains(v locatedNode) {
	c := &model.Contains{Schema: r.schema(v), Count: model.Range{Min: 1}, Evaluates: r.dialect.Dialect&(Draft2020|OpenAPI30) != 0}
	for _, name := range []string{"minContains", "maxContains"} {
		if bound := r.at.get(name); !bound.isMissingOrNull() && r.dialect.Dialect&(since2019|OpenAPI30) != 0 && r.dialect.disabled&validation == 0 {
			r.readCount(bound, &c.Count)
		}
	}
	r.s.Contains = c
}

func (r *schemaReader) properties(v locatedNode) {
	v = r.expect(v, source.Object)
	if v.Node == nil || len(v.Members) == 0 {
		return
	}
	properties := make([]model.Property, 0, len(v.Members))
	for p := range v.children() {
		if p.isExtension() && p.Kind != source.Object && (p.Kind != source.Bool || strings.HasPrefix(p.name, extensionPrefix)) {
			r.warn(rule.ValueUntidy, p, "Move it beside properties.", "the extension %s is inside properties, and has no effect", p.name)
			continue
		}
		property := model.Property{Name: p.name, Pos: p.key, Schema: r.schema(p)}
		markRetired(property.Schema)
		if p.Get("required").True() {
			r.requiredByProperty = append(r.requiredByProperty, p.name)
		}
		properties = append(properties, property)
	}
	r.s.Properties = properties
}

func (r *schemaReader) dependencies(v locatedNode) {
	for entry := range r.expect(v, source.Object).children() {
		d := model.Dependency{Name: entry.name}
		if v.name == "dependentRequired" || v.name == "dependencies" && (entry.Kind == source.Array || entry.Kind == source.String) {
			d.Required = r.readStrings(entry)
		} else {
			d.Schema = r.schema(entry)
		}
		r.s.Dependencies = append(r.s.Dependencies, d)
	}
}
