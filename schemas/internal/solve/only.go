package solve

import (
	"slices"

	"github.com/charter/charter/schemas/contract/model"
)

// Only returns the schema that has p as its only constraint. An unevaluated keyword
// depends on the others, so for it the result is its whole owner.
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
	case "type":
		s.Types = o.Types
	case "enum":
		s.Enum = o.Enum
	case "format":
		s.Format = o.Format
	case Version, "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf":
		s = bound(o, p.Keyword, p.Value)
	case "prefixItems":
		s.PrefixItems = append(sp.anys(p.Index), p.Child)
	case "items":
		s.PrefixItems, s.Items = sp.anys(len(o.PrefixItems)), p.Child
	case "contains":
		s.Contains = o.Contains
	case "properties":
		s.Properties = []model.Property{{Name: p.Name, Schema: p.Child}}
	case "patternProperties":
		s.PatternProperties = []model.Property{{Name: p.Name, Schema: p.Child}}
	case "additionalProperties":
		s.Properties, s.PatternProperties, s.AdditionalProperties = sp.withAnyValues(o.Properties), sp.withAnyValues(o.PatternProperties), p.Child
	case "required":
		s.Required = []string{p.Name}
	case "propertyNames":
		s.PropertyNames = p.Child
	case "dependentRequired":
		s.Dependencies = []model.Dependency{{Name: p.Name, Required: []string{p.Value}}}
	case "dependentSchemas":
		s.Dependencies = []model.Dependency{{Name: p.Name, Schema: p.Child}}
	default:
		if limit := model.LimitNamed(p.Keyword); limit.Merge != nil {
			limit.Merge(&s, o)
		}
	}
	return sp.Derive(s)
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

// withAnyValues returns the same names, accepting any value.
func (sp *Space) withAnyValues(properties []model.Property) []model.Property {
	free := slices.Clone(properties)
	for i := range free {
		free[i].Schema = sp.Any
	}
	return free
}
