package bundle

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// versionPattern describes a version to tools that do not know x-charter-version.
const versionPattern = `^(0|[1-9][0-9]{0,19})$`

// schema writes s in draft 2020-12, as a reference if it is a component. It returns nil if s is nil.
func (w *writer) schema(s *model.Schema) *source.Node {
	if s == nil {
		return nil
	}
	if name := w.names[s]; name != "" {
		return newObject().text("$ref", schemaPrefix+name).Node
	}
	return w.inline(s)
}

func (w *writer) schemas(schemas []*model.Schema) *source.Node {
	n := list(nil)
	for _, s := range schemas {
		n.Items = append(n.Items, w.schema(s))
	}
	return n
}

func (w *writer) inline(s *model.Schema) *source.Node {
	s = w.schemaToWrite(s)
	o := newObject()
	switch {
	case s.Retired:
		return o.text("description", cmp.Or(s.Description, s.Advice)).set("not", newObject().Node).set("x-charter-retired", text(s.Advice)).Node
	case s.Never && s.Types == 0:
		return boolean(false)
	case s.Never:
		writeScalarKeywords(o, &model.Schema{Types: s.Types})
		return o.set("enum", list(nil)).Node
	case s.Ref != nil:
		o.text("$ref", schemaPrefix+w.names[s.Ref])
	}
	o.text("title", s.Title).text("description", s.Description)
	writeScalarKeywords(o, s)
	parts := w.schemas(s.AllOf)
	w.array(o, s, parts)
	w.object(o, s, parts)
	o.setNonEmpty("allOf", parts).setNonEmpty("anyOf", w.schemas(s.AnyOf)).setNonEmpty("oneOf", w.schemas(s.OneOf)).set("discriminator", w.discriminator(s))
	o.set("not", w.schema(s.Not)).set("if", w.schema(s.If)).set("then", w.schema(s.Then)).set("else", w.schema(s.Else))
	w.annotations(o, s)
	if o.Members == nil && s.Node.True() {
		return s.Node
	}
	return o.Node
}

func writeScalarKeywords(o object, s *model.Schema) {
	types := s.Types.Names()
	if len(types) == 1 {
		o.text("type", types[0])
	} else {
		o.setNonEmpty("type", texts(types))
	}
	if len(s.Enum) == 1 && s.Node.Get("const") != nil {
		o.set("const", s.Enum[0])
	} else {
		o.setNonEmpty("enum", list(s.Enum))
	}
	pattern := s.Pattern
	if s.Version {
		pattern = cmp.Or(pattern, versionPattern)
	}
	if s.Version || s.NumberIntended {
		o.set("x-charter-version", boolean(s.Version))
	}
	o.text("format", s.Format).text("pattern", pattern).setLimits(s, model.StringKeywords).setLimits(s, model.NumberKeywords)
}

// setLimits writes the keywords of a group in model.Limits, except those that o already has.
func (o object) setLimits(s *model.Schema, group model.Keywords) object {
	for _, limit := range model.Limits {
		if limit.Group != group {
			continue
		}
		if value := limit.Value(s); value != "" && o.Get(limit.Name) == nil {
			o.set(limit.Name, &source.Node{Kind: limit.Kind, Text: value})
		}
	}
	return o
}

// array writes the keywords of arrays. Those that do not fit in o go to parts, the schema's allOf.
func (w *writer) array(o object, s *model.Schema, parts *source.Node) {
	o.setNonEmpty("prefixItems", w.schemas(s.PrefixItems)).set("items", w.schema(s.Items))
	o.setLimits(s, model.ArrayKeywords).set("unevaluatedItems", w.schema(s.UnevaluatedItems))
	c := s.Contains
	if c == nil {
		return
	}
	if !c.Evaluates && w.hasUnevaluatedItems {
		// Before 2020-12, contains did not mark items as evaluated. A double not has the same effect.
		doubleNot := newObject()
		parts.Items, o = append(parts.Items, doubleNot.Node), doubleNot.child("not").child("not")
	}
	o.set("contains", w.schema(c.Schema))
	if c.Count.HasMax {
		o.number("maxContains", strconv.Itoa(c.Count.Max))
	}
	if c.Count.Min != 1 {
		o.number("minContains", strconv.Itoa(c.Count.Min))
	}
}

// object writes the keywords of objects. Those that do not fit in o go to parts, the schema's allOf.
func (w *writer) object(o object, s *model.Schema, parts *source.Node) {
	o.setNonEmpty("required", texts(s.Required)).setNonEmpty("properties", w.properties(s.Properties)).setNonEmpty("patternProperties", w.properties(s.PatternProperties))
	o.set("additionalProperties", w.schema(s.AdditionalProperties)).set("unevaluatedProperties", w.schema(s.UnevaluatedProperties))
	o.set("propertyNames", w.schema(s.PropertyNames)).setLimits(s, model.ObjectKeywords)
	for _, d := range s.Dependencies {
		keyword, value := "dependentSchemas", w.schema(d.Schema)
		if value == nil {
			keyword, value = "dependentRequired", texts(d.Required)
		}
		holder := o
		if o.Get(keyword).Get(d.Name) != nil {
			holder = newObject()
			parts.Items = append(parts.Items, holder.Node)
		}
		holder.child(keyword).set(d.Name, value)
	}
}

func (w *writer) properties(properties []model.Property) *source.Node {
	o := newObject()
	for _, p := range properties {
		o.set(p.Name, w.schema(p.Schema))
	}
	return o.Node
}

// discriminator lists every case in mapping, because bundling may have renamed the branches.
func (w *writer) discriminator(s *model.Schema) *source.Node {
	d := s.Discriminator
	if d == nil {
		return nil
	}
	mapping := newObject()
	for _, c := range d.Cases {
		if name := w.names[mappingTarget(s.Branches()[c.Branch])]; name != "" {
			key := c.Value
			if key[0] == '"' {
				key = string(wire.Unquote([]byte(key)))
			}
			mapping.text(key, schemaPrefix+name)
		}
	}
	o := newObject().text("propertyName", d.Property).setNonEmpty("mapping", mapping.Node)
	if d.HasDefault {
		w.needs32 = true
		o.text("defaultMapping", schemaPrefix+w.names[mappingTarget(s.Branches()[d.Default])])
	}
	return o.Node
}

func (w *writer) annotations(o object, s *model.Schema) {
	examples := slices.Clone(s.Examples)
	for i, example := range examples {
		examples[i] = w.wireValue(example, s)
	}
	o.set("default", w.wireValue(s.Default, s)).setNonEmpty("examples", list(examples))
	o.deprecation(s.Deprecated, s.Deprecation).flag("readOnly", s.ReadOnly).flag("writeOnly", s.WriteOnly).flag("x-charter-planned", s.Planned)
	o.text("contentMediaType", s.ContentMediaType).text("contentEncoding", s.ContentEncoding).set("contentSchema", w.schema(s.ContentSchema))
	o.copyFrom(s.Node, "externalDocs", "xml")
}
