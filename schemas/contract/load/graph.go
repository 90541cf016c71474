package load

import (
	"slices"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// maxSchemasPerValue limits how many schemas may apply to one value through references and
// combinators, counting each path to a schema. A few lines can expand to billions.
const maxSchemasPerValue = 100_000

// validatingRoles are all roles but that of contentSchema, which is an annotation.
var validatingRoles = append(slices.Clone(model.SameValueRoles), model.Item, model.Member, model.Key)

// checkSchemasPerValue reports cycles of schemas that apply to the same value, and schemas
// that expand too much. It also cuts the cycles, so that even an invalid contract is safe to
// walk.
func (l *loader) checkSchemasPerValue() {
	const open = -1
	sizes := map[*model.Schema]int{}
	var measure func(s *model.Schema) int
	measure = func(s *model.Schema) int {
		size := 1
		s.ReplaceSubschemas(func(child *model.Schema) *model.Schema {
			sizes[s] = open
			known, seen := sizes[child]
			switch {
			case known == open:
				l.fail(rule.RefCycle, keywordOf(s, "$ref"), "Recursion must pass through a property or an item.",
					"the schema at #%s applies to a value through itself, without end", child.Pointer)
				return &model.Schema{Pos: s.Pos, Pointer: s.Pointer}
			case seen:
				size += known
			default:
				size += measure(child)
			}
			return child
		}, model.SameValueRoles...)
		if size > maxSchemasPerValue {
			l.stop(keywordOf(s, ""), "Remove repeated references.", "references and combinators expand this schema to more than %d schemas for one value", maxSchemasPerValue)
		}
		if sizes[s] == open {
			sizes[s] = size
		}
		return size
	}
	for _, s := range l.all {
		if _, seen := sizes[s]; !seen {
			measure(s)
		}
	}
}

// keywordOf returns where to report a keyword of a schema that has been read.
func keywordOf(s *model.Schema, keyword string) locatedNode {
	at := locatedNode{key: s.Pos, path: s.Pointer}
	if s.Node.Get(keyword) != nil {
		at.key = s.Node.KeyPos(keyword)
	}
	return at
}
