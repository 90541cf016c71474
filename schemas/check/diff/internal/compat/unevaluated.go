package compat

import "slices"

// stillEvaluated reports whether the other side evaluates every key and item that side s does,
// provided that the linked subschemas still accept the value. If so, an unevaluated keyword causes no
// difference beyond those in the child pairs.
func (g *graph) stillEvaluated(p *pair, s side) bool {
	if p.whole {
		return false
	}
	from, to := p.views[s], p.views[s.other()]
	for _, part := range g.Parts(from) {
		other, kept := g.find(to, part)
		switch part.Keyword {
		case "properties":
			kept = g.Member(to, part.Name) != nil
		case "prefixItems":
			kept = to.Item(part.Index) != nil
		case "patternProperties", "unevaluatedProperties", "unevaluatedItems", "additionalProperties", "items":
		case "if", "contains":
			kept = kept && g.Same(part.Child, other.Child)
		case "anyOf", "oneOf":
			kept = p.union != nil && !slices.Contains(p.union.counterpart[s], -1) && p.union.sameTags(s)
		case "allOf", "then", "else", "dependentSchemas":
			kept = p.covered[part]
		default:
			kept = true
		}
		if !kept {
			return false
		}
	}
	return !slices.ContainsFunc(p.inPlace, func(child *pair) bool { return !g.stillEvaluated(child, s) })
}
