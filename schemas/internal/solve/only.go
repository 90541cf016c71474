package solve

import (
	"slices"

	"github.com/charter/charter/schemas/contract/model"
)

// Only returns the schema that has p as its one constraint. An unevaluated
// keyword cannot stand alone, and gives its whole owner.
func (sp *Space) Only(p Part) *model.Schema {
	only, ok := sp.only[p]
	if !ok {
		only = sp.isolate(p)
		sp.only[p] = only
	}
	return only
}

func (sp *Space) isolate(p Part) *model.Schema {
	var s model.Schema
	switch o := p.Owner; p.Keyword {
	case False, "unevaluatedItems", "unevaluatedProperties":
		return o
	case "allOf":
		return p.Child
	case "not":
		return sp.Not(p.Child)
	case "anyOf":
		s.AnyOf, s.Discriminator = o.AnyOf, p.Discriminator()
	case "oneOf":
		s.OneOf, s.Discriminator = o.OneOf, p.Discriminator()
	case "then":
		s.If, s.Then = o.If, o.Then
	case "else":
		s.If, s.Else = o.If, o.Else
	default:
		isolateScalar(&s, p)
		sp.isolateArray(&s, p)
		sp.isolateObject(&s, p)
	}
	return sp.Derive(s)
}

func isolateScalar(s *model.Schema, p Part) {
	o := p.Owner
	switch p.Keyword {
	case "type":
		s.Types = o.Types
	case "enum":
		s.Enum = o.Enum
	case "format":
		s.Format = o.Format
	case "minLength":
		s.Length.Min = o.Length.Min
	case "maxLength":
		s.Length = atMost(o.Length.Max)
	case "pattern":
		s.Pattern = o.Pattern
	case Version, "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf":
		*s = bound(o, p.Keyword, p.Value)
	}
}

// bound returns a schema with one numeric keyword, which is a version if owner is.
func bound(owner *model.Schema, keyword, value string) (s model.Schema) {
	if owner.Version {
		s.Version, s.Types = true, owner.Types
	}
	switch keyword {
	case "minimum":
		s.Minimum = value
	case "exclusiveMinimum":
		s.ExclusiveMinimum = value
	case "maximum":
		s.Maximum = value
	case "exclusiveMaximum":
		s.ExclusiveMaximum = value
	case "multipleOf":
		s.MultipleOf = value
	}
	return s
}

func atMost(n int) model.Range { return model.Range{Max: n, HasMax: true} }

func (sp *Space) isolateArray(s *model.Schema, p Part) {
	switch o := p.Owner; p.Keyword {
	case "prefixItems":
		s.PrefixItems = append(sp.anys(p.Index), p.Child)
	case "items":
		s.PrefixItems, s.Items = sp.anys(len(o.PrefixItems)), p.Child
	case "minItems":
		s.ItemCount.Min = o.ItemCount.Min
	case "maxItems":
		s.ItemCount = atMost(o.ItemCount.Max)
	case "uniqueItems":
		s.UniqueItems = true
	case "contains":
		s.Contains = o.Contains
	}
}

func (sp *Space) isolateObject(s *model.Schema, p Part) {
	switch o := p.Owner; p.Keyword {
	case "properties":
		s.Properties = []model.Property{{Name: p.Name, Schema: p.Child}}
	case "patternProperties":
		s.PatternProperties = []model.Property{{Name: p.Name, Schema: p.Child}}
	case "additionalProperties":
		s.Properties, s.PatternProperties, s.AdditionalProperties = sp.withAnyValues(o.Properties), sp.withAnyValues(o.PatternProperties), p.Child
	case "required":
		s.Required = []string{p.Name}
	case "minProperties":
		s.PropertyCount.Min = o.PropertyCount.Min
	case "maxProperties":
		s.PropertyCount = atMost(o.PropertyCount.Max)
	case "propertyNames":
		s.PropertyNames = p.Child
	case "dependentRequired":
		s.Dependencies = []model.Dependency{{Name: p.Name, Required: []string{p.Value}}}
	case "dependentSchemas":
		s.Dependencies = []model.Dependency{{Name: p.Name, Schema: p.Child}}
	}
}

// withAnyValues returns the same names, accepting any value.
func (sp *Space) withAnyValues(properties []model.Property) []model.Property {
	free := slices.Clone(properties)
	for i := range free {
		free[i].Schema = sp.Any
	}
	return free
}
