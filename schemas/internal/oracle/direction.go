package oracle

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// This file does not call model.Merger.InDirection, because the tests compare the two.

// alwaysApplied returns s and the schemas that apply together with it to every value.
func alwaysApplied(s *model.Schema) []*model.Schema {
	all := s.AllParts()
	for _, part := range all {
		for _, branch := range soleBranch(part) {
			all = append(all, alwaysApplied(branch)...)
		}
	}
	return all
}

// soleBranch returns the branches of s if there is only one, which then means the same as an allOf.
func soleBranch(s *model.Schema) []*model.Schema {
	if len(s.Branches()) == 1 && s.Discriminator == nil {
		return s.Branches()
	}
	return nil
}

// member translates the schema of a named, pattern, additional or unevaluated property. It is nil for nil.
func (o *Oracle) member(s *model.Schema) *jsonschema.Schema {
	if s != nil && o.direction.Forbids(directionFlags(s)) {
		return never()
	}
	return o.optional(s)
}

// makesOptional reports whether s gives the key a schema that cannot be required in the direction.
func (o *Oracle) makesOptional(s *model.Schema, key string) bool {
	optional := func(member *model.Schema) bool {
		return member != nil && !o.direction.CanRequire(directionFlags(member)) && (o.direction != wire.Neutral || !isPlain(member))
	}
	if optional(s.Property(key)) || optional(s.UnevaluatedProperties) && o.neverEvaluates(s, key) {
		return true
	}
	// Patterns are matched only if the result can matter.
	if !optional(s.AdditionalProperties) && !slices.ContainsFunc(s.PatternProperties, func(p model.Property) bool { return optional(p.Schema) }) {
		return false
	}
	return slices.ContainsFunc(o.unnamedSchemas(s, key), optional)
}

// neverEvaluates reports whether it is certain, without looking at a value, that s leaves the key to unevaluatedProperties.
func (o *Oracle) neverEvaluates(s *model.Schema, key string) bool {
	if s.Property(key) != nil || o.unnamedSchemas(s, key) != nil {
		return false
	}
	for other := range s.Subschemas(model.Part, model.Branch, model.Condition, model.Outcome, model.Dependent) {
		if other.UnevaluatedProperties != nil || !o.neverEvaluates(other, key) {
			return false
		}
	}
	return true
}

// isPlain reports whether s or a branch of it has its readOnly or writeOnly from plain JSON Schema.
func isPlain(s *model.Schema) bool {
	return slices.ContainsFunc(s.AllParts(), func(part *model.Schema) bool {
		return part.PlainJSONSchema || slices.ContainsFunc(part.Branches(), isPlain)
	})
}

// directionFlags finds readOnly and writeOnly in the parts of s, and in the branches that are not null.
func directionFlags(s *model.Schema) (readOnly, writeOnly bool) {
	for _, part := range s.AllParts() {
		values, readOnlyValues := 0, 0
		for _, branch := range part.Branches() {
			if possibleTypes(branch) != wire.Null {
				r, w := directionFlags(branch)
				values++
				if r {
					readOnlyValues++
				}
				writeOnly = writeOnly || w
			}
		}
		readOnly, writeOnly = readOnly || part.ReadOnly || values > 0 && readOnlyValues == values, writeOnly || part.WriteOnly
	}
	return readOnly, writeOnly
}

func possibleTypes(s *model.Schema) wire.Types { return s.OwnTypes() & s.SubschemaTypes(possibleTypes) }
