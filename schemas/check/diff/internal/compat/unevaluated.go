package compat

import "slices"

// stillEvaluated reports whether the other side evaluates every key and item
// that one side does, as long as the linked subschemas go on accepting the value.
// An unevaluated keyword then refuses nothing that a pair below does not show.
func (g *graph) stillEvaluated(p *pair, s side) bool {
	if p.whole {
		return false
	}
	from, to := p.views[s], p.views[s.other()]
	for _, part := range g.Parts(from) {
		counterpart, kept := g.find(to, part)
		switch part.Keyword {
		case "properties":
			kept = g.Member(to, part.Name) != nil
		case "prefixItems":
			kept = to.Item(part.Index) != nil
		case "patternProperties", "unevaluatedProperties", "unevaluatedItems", "additionalProperties", "items":
		case "if", "contains":
			kept = kept && g.Same(part.Child, counterpart.Child)
		case "anyOf", "oneOf":
			kept = p.union != nil && !slices.Contains(p.union.partner[s], -1) && p.union.sameTags(s)
		case "allOf", "then", "else", "dependentSchemas":
			kept = p.covered[part]
		default:
			kept = true
		}
		if !kept {
			return false
		}
	}
	return !slices.ContainsFunc(p.beside, func(child *pair) bool { return !g.stillEvaluated(child, s) })
}
