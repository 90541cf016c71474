package model

import "iter"

// Children yields every direct subschema, the target of a reference included.
func (s *Schema) Children() iter.Seq[*Schema] {
	return func(yield func(*Schema) bool) {
		more := true
		each := func(schemas ...*Schema) {
			for _, child := range schemas {
				more = more && (child == nil || yield(child))
			}
		}
		each(s.Ref)
		each(s.AllOf...)
		for _, p := range s.Properties {
			each(p.Schema)
		}
		for _, p := range s.PatternProperties {
			each(p.Schema)
		}
		each(s.AdditionalProperties, s.PropertyNames, s.UnevaluatedProperties)
		for _, d := range s.Dependencies {
			each(d.Schema)
		}
		each(s.PrefixItems...)
		each(s.Items, s.UnevaluatedItems)
		if s.Contains != nil {
			each(s.Contains.Schema)
		}
		each(s.OneOf...)
		each(s.AnyOf...)
		each(s.Not, s.If, s.Then, s.Else, s.ContentSchema)
	}
}

// Walk visits each schema that the roots reach once, the nearest first. Nil roots are skipped.
func Walk(visit func(*Schema), roots ...*Schema) {
	seen := map[*Schema]bool{nil: true}
	var queue []*Schema
	add := func(s *Schema) bool {
		if !seen[s] {
			seen[s], queue = true, append(queue, s)
		}
		return true
	}
	for _, root := range roots {
		add(root)
	}
	for i := 0; i < len(queue); i++ {
		visit(queue[i])
		queue[i].Children()(add)
	}
}

// Schemas yields the schemas of the operation's parameters, body and responses.
func (o *Operation) Schemas() iter.Seq[*Schema] {
	return func(yield func(*Schema) bool) {
		schemas := appendParameterSchemas(nil, o.Parameters)
		if o.Body != nil {
			schemas = appendMediaSchemas(schemas, o.Body.Content)
		}
		for _, r := range o.Responses {
			schemas = appendMediaSchemas(appendParameterSchemas(schemas, r.Headers), r.Content)
		}
		for _, s := range schemas {
			if s != nil && !yield(s) {
				return
			}
		}
	}
}

func appendParameterSchemas(schemas []*Schema, parameters []*Parameter) []*Schema {
	for _, p := range parameters {
		schemas = append(schemas, p.Schema)
	}
	return schemas
}

func appendMediaSchemas(schemas []*Schema, content []*Media) []*Schema {
	for _, m := range content {
		schemas = append(schemas, m.Schema, m.ItemSchema)
		for _, e := range m.Encodings {
			schemas = appendParameterSchemas(schemas, e.Headers)
		}
	}
	return schemas
}
