package solve

import (
	"slices"

	"github.com/charter/charter/schemas/contract/model"
)

type pair = [2]*model.Schema

// Same reports whether a and b have the same constraints at every depth, and so
// the same meaning. Schemas that are not Same may still mean the same. Over all
// calls, each pair of subschemas is compared once.
func (sp *Space) Same(a, b *model.Schema) bool {
	start := pair{sp.View(a), sp.View(b)}
	if start[0] == start[1] {
		return true
	}
	if same, ok := sp.same[start]; ok {
		return same
	}
	if !sp.sameKeywords(start) {
		return false
	}
	// Every pair is assumed to be the same until a difference is found below it. That ends recursion.
	sp.same[start] = true
	parents := map[pair][]pair{}
	var different []pair
	for queue := []pair{start}; len(queue) > 0; queue = queue[1:] {
		for _, child := range sp.children(queue[0]) {
			same, seen := sp.same[child]
			if !seen {
				same = sp.sameKeywords(child)
				sp.same[child] = same
			}
			if !same {
				different = append(different, queue[0])
				break
			}
			parents[child] = append(parents[child], queue[0])
			if !seen {
				queue = append(queue, child)
			}
		}
	}
	for ; len(different) > 0; different = different[1:] {
		if p := different[0]; sp.same[p] {
			sp.same[p] = false
			different = append(different, parents[p]...)
		}
	}
	return sp.same[start]
}

// sameKeywords compares two views without their subschemas.
func (sp *Space) sameKeywords(p pair) bool {
	return slices.EqualFunc(sp.Parts(p[0]), sp.Parts(p[1]), func(a, b Part) bool {
		return a.Keyword == b.Keyword && a.Name == b.Name && a.Value == b.Value && len(a.Branches()) == len(b.Branches())
	})
}

// children pairs the subschemas of two views that have the same keywords.
func (sp *Space) children(p pair) (children []pair) {
	add := func(a, b *model.Schema) {
		if child := (pair{sp.View(a), sp.View(b)}); child[0] != child[1] {
			children = append(children, child)
		}
	}
	others := sp.Parts(p[1])
	for i, part := range sp.Parts(p[0]) {
		add(part.Child, others[i].Child)
		for j, branch := range part.Branches() {
			add(branch, others[i].Branches()[j])
		}
	}
	return children
}
