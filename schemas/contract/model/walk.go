package model

import (
	"iter"
	"slices"
)

// Role says how a subschema relates to the schema that has it.
type Role uint8

// The roles. A subschema in one of the first six applies to the same value as its parent.
const (
	Part      Role = iota // $ref, allOf
	Branch                // oneOf, anyOf
	Condition             // if
	Outcome               // then, else
	Dependent             // dependentSchemas
	Negation              // not
	Member                // properties, patternProperties, additionalProperties, unevaluatedProperties
	Key                   // propertyNames
	Item                  // prefixItems, items, unevaluatedItems, contains
	Content               // contentSchema
)

// SameValueRoles are the roles of the subschemas that apply to the same value as their parent.
var SameValueRoles = []Role{Part, Branch, Condition, Outcome, Dependent, Negation}

var allRoles = []Role{Part, Member, Key, Dependent, Item, Branch, Negation, Condition, Outcome, Content}

// eachField calls visit with the address of each subschema in the roles, role by
// role. This is the only list of the fields that have subschemas.
func (s *Schema) eachField(roles []Role, visit func(**Schema)) {
	one := func(field **Schema) {
		if *field != nil {
			visit(field)
		}
	}
	list := func(schemas []*Schema) {
		for i := range schemas {
			one(&schemas[i])
		}
	}
	named := func(properties []Property) {
		for i := range properties {
			one(&properties[i].Schema)
		}
	}
	for _, role := range roles {
		switch role {
		case Part:
			one(&s.Ref)
			list(s.AllOf)
		case Branch:
			list(s.OneOf)
			list(s.AnyOf)
		case Condition:
			one(&s.If)
		case Outcome:
			one(&s.Then)
			one(&s.Else)
		case Dependent:
			for i := range s.Dependencies {
				one(&s.Dependencies[i].Schema)
			}
		case Negation:
			one(&s.Not)
		case Member:
			named(s.Properties)
			named(s.PatternProperties)
			one(&s.AdditionalProperties)
			one(&s.UnevaluatedProperties)
		case Key:
			one(&s.PropertyNames)
		case Item:
			list(s.PrefixItems)
			one(&s.Items)
			one(&s.UnevaluatedItems)
			if s.Contains != nil {
				one(&s.Contains.Schema)
			}
		case Content:
			one(&s.ContentSchema)
		}
	}
}

// Subschemas yields the direct subschemas that have the roles, in the order of the roles.
func (s *Schema) Subschemas(roles ...Role) iter.Seq[*Schema] {
	return func(yield func(*Schema) bool) {
		more := true
		s.eachField(roles, func(field **Schema) { more = more && yield(*field) })
	}
}

// Children yields every direct subschema, including the target of a reference.
func (s *Schema) Children() iter.Seq[*Schema] { return s.Subschemas(allRoles...) }

// ReplaceSubschemas changes s: each direct subschema in the roles becomes what replace returns for it.
func (s *Schema) ReplaceSubschemas(replace func(*Schema) *Schema, roles ...Role) {
	s.eachField(roles, func(field **Schema) { *field = replace(*field) })
}

// Clone returns a copy of s in which subschemas can be replaced without changing s.
func (s *Schema) Clone() *Schema {
	c := *s
	c.AllOf, c.AnyOf, c.OneOf, c.PrefixItems = slices.Clone(s.AllOf), slices.Clone(s.AnyOf), slices.Clone(s.OneOf), slices.Clone(s.PrefixItems)
	c.Properties, c.PatternProperties = slices.Clone(s.Properties), slices.Clone(s.PatternProperties)
	c.Dependencies = slices.Clone(s.Dependencies)
	if s.Contains != nil {
		c.Contains = new(*s.Contains)
	}
	return &c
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
