package wire

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// This file merges the parts of a plan, so that one pass over an array or an object checks them all.
// Each member or item gets the allOf of its schemas, which has a decision tree of its own.

// mergeParts returns as few nodes as it can that together accept the same values as the parts.
func (j *judge) mergeParts(parts []*node) []*node {
	if len(parts) < 2 || j.value.kind&(Array|Object) == 0 || slices.ContainsFunc(parts, func(n *node) bool { return n.enum != nil }) {
		return parts
	}
	var merged *Schema
	if j.value.kind == Array {
		merged = j.mergeArrays(parts)
	} else {
		merged = j.mergeObjects(parts)
	}
	if merged == nil || j.budget.steps < 0 {
		return parts
	}
	j.budget.bytes -= entryBytes * (nodeEntries + len(merged.Properties) + len(merged.PrefixItems) + nodeEntries*len(merged.PatternProperties))
	return []*node{merged.prepare(j.budget)}
}

// nodeEntries is the memory of a table and its node, in entries.
const nodeEntries = 8

func (j *judge) mergeArrays(parts []*node) *Schema {
	s, longest := new(Schema), 0
	for _, n := range parts {
		s.ItemCount, s.UniqueItems = s.ItemCount.intersect(n.source.ItemCount), s.UniqueItems || n.source.UniqueItems
		longest = max(longest, len(n.prefix))
	}
	item := func(i int) *Schema {
		var schemas []*node
		for _, n := range parts {
			if i < len(n.prefix) {
				schemas = append(schemas, n.prefix[i])
			} else {
				schemas = append(schemas, n.eachItem)
			}
		}
		return j.allOf(schemas)
	}
	for i := range longest {
		s.PrefixItems = append(s.PrefixItems, item(i))
	}
	s.Items = item(longest)
	return s
}

func (r Range) intersect(other Range) Range {
	low, high := r.bounds()
	otherLow, otherHigh := other.bounds()
	high = min(high, otherHigh)
	return Range{max(low, otherLow), high, high < math.MaxInt}
}

// mergeObjects returns nil if one table cannot say what the parts do.
func (j *judge) mergeObjects(parts []*node) *Schema {
	// The largest part most likely has the keys in their usual order.
	parts = slices.SortedStableFunc(slices.Values(parts), func(a, b *node) int { return cmp.Compare(len(b.props), len(a.props)) })
	s := new(Schema)
	if j.hasAmbiguousNames(parts) || !j.mergeUndeclared(s, parts) {
		return nil
	}
	positions := map[string]int{}
	for _, n := range parts {
		s.PropertyCount = s.PropertyCount.intersect(n.source.PropertyCount)
		for _, p := range n.source.Properties {
			at, known := positions[p.Name]
			if !known {
				at, positions[p.Name] = len(s.Properties), len(s.Properties)
				s.Properties = append(s.Properties, Property{Name: p.Name, Schema: j.mergeMember(parts, p.Name)})
			}
			s.Properties[at].Required = s.Properties[at].Required || p.requiredIn(j.direction)
		}
	}
	return s
}

func (j *judge) mergeMember(parts []*node, key string) *Schema {
	if !j.spend(len(parts)) {
		return nil
	}
	var schemas []*node
	for _, n := range parts {
		schemas = append(schemas, j.memberSchemas(n, key)...)
	}
	if m, known := j.member(key); known {
		schemas = slices.DeleteFunc(schemas, func(n *node) bool { return m.kind == 0 || j.memberVerdict(n, m, j.tolerance) == valid })
	}
	return j.allOf(schemas)
}

// mergeUndeclared sets the patterns and additionalProperties of s. It fails if a key could match a
// pattern of one part, and need the additionalProperties of another that has other patterns.
func (j *judge) mergeUndeclared(s *Schema, parts []*node) bool {
	var patterns []string
	var additional, withoutPatterns []*node
	schemas := map[string][]*node{}
	for _, n := range parts {
		additional = append(additional, j.additional(n))
		if len(n.patterns) == 0 {
			withoutPatterns = append(withoutPatterns, j.additional(n))
		}
		for i, p := range n.source.PatternProperties {
			if schemas[p.Name] == nil {
				patterns = append(patterns, p.Name)
			}
			schemas[p.Name] = append(schemas[p.Name], j.patternSchema(n, i))
		}
	}
	for _, expr := range patterns {
		isSame := func(p Property) bool { return p.Name == expr }
		for _, n := range parts {
			if !j.spend(1+len(n.patterns)) || len(n.patterns) > 0 && !j.additional(n).acceptsAll() && !slices.ContainsFunc(n.source.PatternProperties, isSame) {
				return false
			}
		}
		s.PatternProperties = append(s.PatternProperties, Property{Name: expr, Schema: j.allOf(append(schemas[expr], withoutPatterns...))})
	}
	s.AdditionalProperties = j.allOf(additional)
	return true
}

// hasAmbiguousNames reports whether [Decoder.checkDistinct] could refuse a key that a part declares.
// Its result then depends on which names are in one table.
func (j *judge) hasAmbiguousNames(parts []*node) bool {
	if !j.refusesOtherCase(j.tolerance) {
		return false
	}
	names := map[string]string{}
	for _, n := range parts {
		j.spend(len(n.props))
		for _, p := range n.source.Properties {
			folded := strings.ToLower(strings.ToUpper(p.Name))
			if name, seen := names[folded]; seen && name != p.Name {
				return true
			}
			names[folded] = p.Name
		}
	}
	return false
}

// allOf returns a table that accepts what all the nodes do. It is nil if they accept everything.
func (j *judge) allOf(nodes []*node) (all *Schema) {
	b, seen := j.budget, map[*node]bool{}
	j.spend(len(nodes))
	for _, n := range nodes {
		switch {
		case n.acceptsAll() || seen[n]:
		case n.source.Never:
			return never
		case all == nil:
			all = n.source
		default:
			pair := [2]*Schema{all, n.source}
			if b.pairs == nil {
				b.pairs = map[[2]*Schema]*Schema{}
			}
			if b.pairs[pair] == nil {
				b.pairs[pair], b.bytes = &Schema{MultiPass: &MultiPass{AllOf: pair[:]}}, b.bytes-entryBytes*nodeEntries
			}
			all = b.pairs[pair]
		}
		seen[n] = true
	}
	return all
}
