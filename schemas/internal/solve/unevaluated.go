package solve

import (
	"slices"

	"github.com/charter/charter/schemas/contract/model"
)

// applied is a subschema that applies to the same value as its parent if all conditions
// are true. It then evaluates keys and items for the parent.
type applied struct {
	view       *model.Schema
	conditions []*model.Schema
}

// maxApplied bounds the subschemas of one value, which shared branches can multiply.
const maxApplied = 2000

func (sp *Space) applied(found []applied, parent *model.Schema, conditions []*model.Schema) []applied {
	add := func(s *model.Schema, more ...*model.Schema) {
		if s != nil && len(found) < maxApplied {
			child := applied{sp.View(s), slices.Concat(conditions, more)}
			found = sp.applied(append(found, child), child.view, child.conditions)
		}
	}
	for _, part := range parent.AllOf {
		add(part)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		union := Part{Owner: parent, Keyword: keyword}
		for i, selected := range sp.Selected(union) {
			add(union.Branches()[i], selected)
		}
	}
	if parent.If != nil {
		add(parent.If, parent.If)
		add(parent.Then, parent.If)
		add(parent.Else, sp.Not(parent.If))
	}
	for _, d := range parent.Dependencies {
		add(d.Schema, sp.WithProperty(d.Name, sp.Any))
	}
	return found
}

// rewriteUnevaluated replaces unevaluatedItems and unevaluatedProperties by keywords that
// do not depend on other keywords, if the meaning stays exactly the same.
func (sp *Space) rewriteUnevaluated(flat *model.Schema) *model.Schema {
	if flat.UnevaluatedItems == nil && flat.UnevaluatedProperties == nil {
		return flat
	}
	others := sp.applied(nil, flat, nil)
	if len(others) >= maxApplied {
		return flat
	}
	view := *flat
	if view.UnevaluatedItems != nil {
		sp.rewriteUnevaluatedItems(&view, others)
	}
	if view.UnevaluatedProperties != nil {
		sp.rewriteUnevaluatedProperties(&view, others)
	}
	return &view
}

func (sp *Space) rewriteUnevaluatedItems(view *model.Schema, others []applied) {
	if view.Items == nil {
		if slices.ContainsFunc(others, func(o applied) bool {
			return len(o.view.PrefixItems) > 0 || o.view.Items != nil || o.view.Contains != nil || o.view.UnevaluatedItems != nil
		}) {
			return
		}
		view.Items = view.UnevaluatedItems
		if view.Contains != nil && view.Contains.Evaluates {
			view.Items = sp.Derive(model.Schema{AnyOf: []*model.Schema{view.Items, view.Contains.Schema}})
		}
	}
	view.UnevaluatedItems = nil
}

// rewriteUnevaluatedProperties declares each key that a subschema declares. Such a key
// must still satisfy unevaluatedProperties unless one of those subschemas applies.
func (sp *Space) rewriteUnevaluatedProperties(view *model.Schema, others []applied) {
	rest := view.UnevaluatedProperties
	if view.AdditionalProperties != nil {
		view.UnevaluatedProperties = nil
		return
	}
	var names []string
	escapes := map[string][]*model.Schema{}
	for _, o := range others {
		if len(o.view.PatternProperties) > 0 || o.view.AdditionalProperties != nil || o.view.UnevaluatedProperties != nil {
			return
		}
		for _, p := range o.view.Properties {
			if sp.Member(view, p.Name) != nil {
				continue
			}
			if escapes[p.Name] == nil {
				names = append(names, p.Name)
			}
			escapes[p.Name] = append(escapes[p.Name], sp.All(o.conditions...))
		}
	}
	view.Properties, view.Dependencies = slices.Clone(view.Properties), slices.Clone(view.Dependencies)
	for _, name := range names {
		either := sp.Derive(model.Schema{AnyOf: append(escapes[name], sp.property(name, rest))})
		view.Properties = append(view.Properties, model.Property{Name: name, Pos: view.Pos, Schema: sp.Any})
		view.Dependencies = append(view.Dependencies, model.Dependency{Name: name, Schema: either})
	}
	view.AdditionalProperties, view.UnevaluatedProperties = rest, nil
}
