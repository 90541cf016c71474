package compat

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
)

// match gives each schema of two lists the index of its most likely counterpart, or -1. Any matching
// gives a correct result, but a good one gives clearer reports.
func (g *graph) match(lists [2][]*model.Schema) (counterpart [2][]int) {
	for s, list := range lists {
		counterpart[s] = slices.Repeat([]int{-1}, len(list))
	}
	pass := func(fits func(i, j int) bool) {
		for i := range lists[before] {
			for step := 0; step < len(lists[after]) && counterpart[before][i] < 0; step++ {
				if j := (i + step) % len(lists[after]); counterpart[after][j] < 0 && fits(i, j) {
					counterpart[before][i], counterpart[after][j] = j, i
				}
			}
		}
	}
	var names, signatures [2][]string
	for s, list := range lists {
		for _, schema := range list {
			names[s], signatures[s] = append(names[s], g.label(schema, 0)), append(signatures[s], g.signature(schema))
		}
	}
	pass(func(i, j int) bool { return names[before][i] != "" && names[before][i] == names[after][j] })
	pass(func(i, j int) bool {
		return signatures[before][i] == signatures[after][j] && g.Same(lists[before][i], lists[after][j])
	})

	// Scoring every two schemas is too slow for a long list, where the same keys and tags are evidence enough.
	if len(lists[before]) > maxScored {
		pass(func(i, j int) bool { return signatures[before][i] == signatures[after][j] })
	}

	scores := map[[2]int]float64{}
	pass(func(i, j int) bool {
		if score := g.similarity(g.View(lists[before][i]), g.View(lists[after][j]), 0); score > 0 {
			scores[[2]int{i, j}] = score
		}
		return false
	})
	for _, best := range slices.SortedFunc(maps.Keys(scores), func(a, b [2]int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), slices.Compare(a[:], b[:]))
	}) {
		if i, j := best[0], best[1]; counterpart[before][i] < 0 && counterpart[after][j] < 0 {
			counterpart[before][i], counterpart[after][j] = j, i
		}
	}
	return counterpart
}

const maxScored = 200

// maxNesting limits how deep nested lists and maps are compared, which ends recursion.
const maxNesting = 4

// element returns the schema of a list's items or a map's values, or nil.
func element(view *model.Schema) *model.Schema {
	if len(view.Properties) > 0 {
		return view.Items
	}
	return cmp.Or(view.Items, view.AdditionalProperties)
}

// label returns the name of s, or one made from that of its elements, or "".
func (g *graph) label(s *model.Schema, depth int) string {
	name, view := solve.Definition(s).Name, g.View(s)
	if name != "" || element(view) == nil || depth == maxNesting {
		return name
	}
	name = g.label(element(view), depth+1)
	if name == "" {
		return ""
	}
	if view.Items != nil {
		return name + "[]"
	}
	return name + ".*"
}

// signature is equal for schemas that are the same, and differs for most others.
func (g *graph) signature(s *model.Schema) string {
	var text strings.Builder
	for _, part := range g.Parts(s) {
		text.WriteString(part.Name + part.Value)
		for _, inner := range g.Parts(part.Child) {
			if inner.Keyword == "enum" {
				text.WriteString(inner.Value)
			}
		}
	}
	return text.String()
}

// similarity is 0 for views that cannot be revisions of each other.
func (g *graph) similarity(a, b *model.Schema, depth int) float64 {
	if g.Kinds(a)&g.Kinds(b) == 0 {
		return 0
	}
	score, shared := 1.0, 0
	for _, property := range a.Properties {
		other := b.Property(property.Name)
		if other == nil {
			continue
		}
		shared++
		if len(g.View(property.Schema).Enum) == 1 && len(g.View(other).Enum) == 1 {
			if !slices.Equal(solve.EnumValues(g.View(property.Schema)), solve.EnumValues(g.View(other))) {
				return 0 // their tags differ
			}
			score += 10
		}
	}
	if shared == 0 && len(a.Properties) > 0 && len(b.Properties) > 0 {
		return 0
	}
	if element(a) != nil && element(b) != nil && depth < maxNesting {
		score += g.similarity(g.View(element(a)), g.View(element(b)), depth+1)
	}
	if g.Kinds(a) == g.Kinds(b) {
		score++
	}
	if a.Keywords() == b.Keywords() {
		score++
	}
	return score + 5*float64(shared)/float64(len(a.Properties)+len(b.Properties)-shared+1)
}
