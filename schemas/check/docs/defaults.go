package docs

import (
	"slices"

	"github.com/charter/charter/schemas/contract/model"
)

// asInput returns s with no key required that has a default, at any depth. A literal in a program is the
// input of a function, which fills those in.
func (k *checker) asInput(s *model.Schema) *model.Schema {
	flat := k.merger.Flat(s)
	if flat.Never || flat.Required == nil && len(slices.Collect(flat.Children())) == 0 {
		return s
	}
	copied := flat.Clone()
	input := k.merger.DeriveFlat("docs input", s, copied)
	if input != copied {
		return input
	}
	k.written[input] = s
	input.Name = k.merger.Resolve(s).Name
	input.Required = slices.DeleteFunc(slices.Clone(flat.Required), func(key string) bool {
		property := flat.Property(key)
		// A constant may be the tag of a union, which has to be there to select the branch.
		return property != nil && k.merger.Flat(property).Default != nil && len(k.merger.Flat(property).Enum) != 1
	})
	input.ReplaceSubschemas(k.asInput, model.Part, model.Branch, model.Outcome, model.Dependent, model.Member, model.Item)
	return input
}
