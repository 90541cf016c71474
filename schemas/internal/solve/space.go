// Package solve finds a value that satisfies several schemas at once, or proves that there
// is none. Sample values and the diff both use it: one schema includes another if no value
// satisfies the second and fails the first.
//
// A goal is a list of schemas to satisfy. A view is a flat schema with the direction
// applied, and a part is one constraint of a view.
//
// Found and Empty are certain. Whatever cannot be decided within a fixed number of steps is Unknown.
package solve

import (
	"cmp"
	"slices"

	"github.com/charter/charter/runtime/pattern"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// Space caches what is known about schemas in one direction. It is not for concurrent use.
type Space struct {
	// Any accepts every value.
	Any *model.Schema

	merger *model.Merger
	// tables validates values. It is replaced when derived schemas are dropped, since it keeps them too.
	tables *compile.Compiler
	// size measures what has been derived since then. See maxSize.
	size    int
	options wire.Options
	never   *model.Schema
	strings *model.Schema

	views       map[*model.Schema]*model.Schema
	negated     map[*model.Schema]*model.Schema
	kinds       map[*model.Schema]wire.Types
	parts       map[*model.Schema][]Part
	branches    map[*model.Schema][]*model.Schema
	members     map[*model.Schema]map[string]*model.Schema
	only        map[Part]*model.Schema
	optionCache map[optionsKey][]option
	same        map[[2]*model.Schema]bool
	digests     map[*model.Schema]digest
	ids         map[*model.Schema]uint32
	patterns    map[string]*pattern.Pattern
	formats     map[string]*model.Schema
}

// NewSpace returns a space that validates values with the tables of c.
func NewSpace(c *compile.Compiler, d wire.Direction) *Space {
	sp := &Space{
		merger:      c.Merger,
		tables:      c,
		digests:     map[*model.Schema]digest{},
		options:     wire.Options{Direction: d},
		views:       map[*model.Schema]*model.Schema{},
		negated:     map[*model.Schema]*model.Schema{},
		kinds:       map[*model.Schema]wire.Types{},
		parts:       map[*model.Schema][]Part{},
		branches:    map[*model.Schema][]*model.Schema{},
		members:     map[*model.Schema]map[string]*model.Schema{},
		only:        map[Part]*model.Schema{},
		optionCache: map[optionsKey][]option{},
		same:        map[[2]*model.Schema]bool{},
		ids:         map[*model.Schema]uint32{},
		patterns:    map[string]*pattern.Pattern{},
		formats:     map[string]*model.Schema{},
	}
	sp.Any = sp.Derive(model.Schema{})
	sp.never = sp.Derive(model.Schema{Never: true})
	sp.strings = sp.Derive(model.Schema{Types: wire.String})
	sp.views[nil] = sp.Any
	return sp
}

// Direction returns the direction that the space applies.
func (sp *Space) Direction() wire.Direction { return sp.options.Direction }

// Accepts reports whether the validator accepts value under every schema.
func (sp *Space) Accepts(value []byte, schemas ...*model.Schema) bool {
	for _, s := range schemas {
		if s != nil && !sp.accepts(value, s) {
			return false
		}
	}
	return true
}

// accepts compiles no table for the results of All and Not, which are many and are used once.
func (sp *Space) accepts(value []byte, s *model.Schema) bool {
	switch keywords := s.Keywords(); {
	case isDerived(s) && keywords == model.PartKeywords:
		return sp.Accepts(value, s.Parts()...)
	case isDerived(s) && keywords == model.ConditionKeywords && s.If == nil:
		return !sp.accepts(value, s.Not)
	}
	return sp.tables.Schema(s).Accepts(value, &sp.options)
}

// View returns s flat, with the direction applied by [model.Merger.InDirection]. Unknown
// formats are removed, and unevaluated keywords are replaced by equivalent ones where
// possible.
func (sp *Space) View(s *model.Schema) *model.Schema {
	if isDerived(s) {
		return s
	}
	if view, ok := sp.views[s]; ok {
		return view
	}
	flat := sp.Flat(sp.merger.Resolve(s))
	if flat.Never {
		flat = sp.Flat(s) // Retired may be set on a wrapper
	}
	view, ok := sp.views[flat]
	if !ok {
		view = sp.rewriteUnevaluated(sp.merger.InDirection(flat, sp.Direction()))
		if view.Format != "" && !isChecked(view.Format) {
			plain := *view
			plain.Format = ""
			view = &plain
		}
		sp.views[flat], sp.views[view] = view, view
	}
	sp.views[s] = view
	return view
}

// Flat returns s with its annotations, which a view may lack.
func (sp *Space) Flat(s *model.Schema) *model.Schema {
	return sp.merger.Flat(cmp.Or(s, sp.Any))
}

// Derive returns s as a view. It must be flat, with the direction applied.
func (sp *Space) Derive(s model.Schema) *model.Schema {
	s.Node = derivedNode
	sp.size++
	return &s
}

// derivedNode marks the results of Derive, so that no map has to keep them.
var derivedNode = new(source.Node)

func isDerived(s *model.Schema) bool { return s != nil && s.Node == derivedNode }

// Not returns the schema of the values that s refuses.
func (sp *Space) Not(s *model.Schema) *model.Schema {
	s = sp.View(s)
	negated, ok := sp.negated[s]
	if !ok {
		negated = sp.Derive(model.Schema{Not: s})
		sp.negated[s], sp.negated[negated] = negated, s
	}
	return negated
}

// All returns the schema of the values that each of schemas accepts.
func (sp *Space) All(schemas ...*model.Schema) *model.Schema {
	if len(schemas) == 1 {
		return schemas[0]
	}
	return sp.Derive(model.Schema{AllOf: schemas})
}

// Among returns the schema of exactly these values, which must be valid JSON.
func (sp *Space) Among(values ...[]byte) *model.Schema {
	nodes := make([]*source.Node, 0, len(values))
	for _, value := range values {
		if node, err := source.ParseJSON("value.json", value); err == nil {
			nodes = append(nodes, node)
		}
	}
	return sp.Derive(model.Schema{Enum: nodes})
}

func (sp *Space) property(name string, value *model.Schema) *model.Schema {
	return sp.Derive(model.Schema{Properties: []model.Property{{Name: name, Schema: value}}})
}

func (sp *Space) anys(n int) []*model.Schema {
	return slices.Repeat([]*model.Schema{sp.Any}, n)
}

// Member returns the subschema that the view's own keywords apply to the value of key, or nil.
func (sp *Space) Member(view *model.Schema, key string) *model.Schema {
	const few = 32
	if len(view.Properties) > few {
		if sp.members[view] == nil {
			sp.members[view] = make(map[string]*model.Schema, len(view.Properties))
			for _, p := range view.Properties {
				sp.members[view][p.Name] = p.Schema
			}
		}
		if declared := sp.members[view][key]; declared != nil {
			return declared
		}
	}
	return sp.merger.Member(view, key)
}

// HasTag reports whether one property of an object selects the branch of the view's union.
func (sp *Space) HasTag(view *model.Schema) bool { return sp.merger.Tag(view) != nil }

// A kind is one bit of wire.Types, where Number means only numbers with a fraction.
const numeric = wire.Integer | wire.Number

// Kinds returns the types that s may accept. Number means only numbers with a fraction.
func (sp *Space) Kinds(s *model.Schema) wire.Types {
	view := sp.View(s)
	kinds, ok := sp.kinds[view]
	if ok || view.Never {
		return kinds
	}
	kinds = view.OwnTypes() & view.SubschemaTypes(sp.Kinds)
	sp.kinds[view] = kinds
	return kinds
}

// pattern returns nil for an expression that does not compile.
func (sp *Space) pattern(expr string) *pattern.Pattern {
	p, ok := sp.patterns[expr]
	if !ok {
		p, _ = pattern.Compile(expr) // the loader has reported it
		sp.patterns[expr] = p
	}
	return p
}
