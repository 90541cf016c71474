package storage

import (
	"math"
	"slices"

	"github.com/charter/charter/runtime/wire"
)

// closestBranch is a [wire.BranchChooser]. It returns the branch with the fewest violations that would lose no key
// and contradicts no constant, or else the first that accepts the value.
func closestBranch(value []byte, branches []wire.StoredBranch, exactlyOne bool) int {
	parsed, closest, least := parseTree(value), -1, math.MaxInt
	firstValid, valid := -1, []*wire.Schema(nil)
	for i, b := range branches {
		violations := violationsIn(b.Schema.Validate(value, nil))
		if violations == nil {
			if valid == nil {
				firstValid = i
			}
			valid = append(valid, b.Layout)
		}
		contradicts := slices.ContainsFunc(violations, func(v wire.Violation) bool { return v.Code == "const" })
		if len(violations) < least && !contradicts && holdsEveryKey([]*wire.Schema{b.Layout}, parsed) {
			closest, least = i, len(violations)
		}
	}
	// An anyOf goes on from its first valid branch to the others, which share the keys.
	if closest == -1 || !exactlyOne && valid != nil && holdsEveryKey(valid, parsed) {
		return firstValid
	}
	return closest
}

// holdsEveryKey reports whether the schemas, which all may apply to a value, have a place for each key at any depth.
func holdsEveryKey(schemas []*wire.Schema, value *tree) bool {
	var applicable []*wire.Schema
	for _, s := range schemas {
		if s == nil || s.Ref == nil && !s.HasConstraints() {
			return true // the value is kept raw
		}
		for _, part := range s.Applicable() {
			if !slices.Contains(applicable, part) {
				applicable = append(applicable, part)
			}
		}
	}
	for _, entry := range value.entries {
		var inner []*wire.Schema
		for _, s := range applicable {
			switch field := slices.IndexFunc(s.Properties, func(p wire.Property) bool { return p.Name == entry.name }); {
			case value.isObject() && field >= 0 && s.Ref == nil:
				inner = append(inner, s.Properties[field].Schema)
			case value.isObject():
				inner = append(inner, s.UndeclaredSchemas()...)
			case entry.index < len(s.PrefixItems):
				inner = append(inner, s.PrefixItems[entry.index])
			case s.Items != nil:
				inner = append(inner, s.Items)
			}
		}
		if inner == nil && value.isObject() || inner != nil && entry.entries != nil && !holdsEveryKey(inner, entry) {
			return false
		}
	}
	return true
}
