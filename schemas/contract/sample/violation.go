package sample

import (
	"iter"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/solve"
)

// Violation is one constraint, with a value that breaks it.
type Violation struct {
	// Keyword names the constraint. Besides JSON Schema's keywords there are
	// "retired", "false" and "x-charter-version".
	Keyword string
	// Pointer is the JSON Pointer of the part of Value that is wrong or missing.
	Pointer string
	// Pos is where the constraint is written.
	Pos source.Position
	// Value is the whole invalid value. If possible, nothing else is wrong with it. It is nil
	// if no such value was found.
	Value []byte
	// InBranch is set if the constraint applies only because of other parts of Value, such as a union's tag.
	InBranch bool
}

// Violations yields each constraint that s reaches once, at its smallest depth. It leaves
// out a constraint if it can prove that no invalid value violates it.
func (g *Generator) Violations(s *model.Schema, d wire.Direction) iter.Seq[Violation] {
	return func(yield func(Violation) bool) {
		w := g.walker(s, d)
		for at, constraints := range w.walk() {
			for _, c := range constraints {
				if v, ok := w.violate(at, c); ok && !yield(v) {
					return
				}
			}
		}
	}
}

func (g *Generator) walker(s *model.Schema, d wire.Direction) *walker {
	return &walker{Solver: g.space(d).Solver(g.seed), root: s, seen: map[*model.Schema]bool{}, parents: map[parentKey][]byte{}}
}

// walk yields each location with its constraints, the shallowest first.
func (w *walker) walk() iter.Seq2[*location, []constraint] {
	return func(yield func(*location, []constraint) bool) {
		w.enter(&location{schema: w.root})
		for i := 0; i < len(w.locations); i++ {
			at := w.locations[i]
			var constraints []constraint
			for _, p := range w.Parts(at.schema) {
				if !at.repeated {
					constraints = append(constraints, w.descend(at, p)...)
				}
			}
			if !yield(at, constraints) {
				return
			}
		}
	}
}

// step leads from an object to a member, or with no key, from an array to an item.
type step struct {
	key   *string
	index int
	// from is the location of the object or array, and part is its keyword for this step.
	from *location
	part solve.Part
}

// location is a subschema at one path in a value.
type location struct {
	schema *model.Schema
	path   []step
	// outer is the whole schema at this path, if schema is only a branch or a part of it.
	outer *model.Schema
	// context is what the value must satisfy so that it fails only schema.
	context []*model.Schema
	// preconditions are what the value must satisfy so that schema applies.
	preconditions []*model.Schema
	// repeated is set if an earlier location has the same schema. The walk does not enter it again.
	repeated bool
}

func (at *location) inBranch() bool {
	return at.outer != nil || slices.ContainsFunc(at.path, func(s step) bool { return s.from.outer != nil })
}

// style names the value after its key, or the key of its list.
func (at *location) style() solve.Style {
	for _, s := range slices.Backward(at.path) {
		if s.key != nil {
			return solve.Style{Name: *s.key}
		}
	}
	return solve.Style{}
}

// constraint is something to violate at a location.
type constraint struct {
	solve.Part
	// keyword and key are what is reported, where they differ from the part's.
	keyword string
	key     *string
	// violating accepts the values that violate it.
	violating *model.Schema
}

type walker struct {
	*solve.Solver
	root      *model.Schema
	locations []*location
	seen      map[*model.Schema]bool
	// parents caches valid root values that have an object or an array at a location.
	parents map[parentKey][]byte
	// container is a valid root value with a value at the path of containerOf.
	container   []byte
	containerOf *location
}

type parentKey struct {
	at       *location
	isObject bool
}

func (w *walker) enter(at *location) {
	view := w.View(at.schema)
	at.repeated, w.seen[view] = w.seen[view], true
	w.locations = append(w.locations, at)
}

// descend enters the subschemas of p, and returns the constraints that p has itself.
func (w *walker) descend(at *location, p solve.Part) []constraint {
	own := constraint{Part: p, keyword: p.Keyword}
	switch p.Keyword {
	case "if":
		return nil
	case "properties", "patternProperties", "additionalProperties", "prefixItems", "items":
		next, ok := w.stepInto(at, p)
		if child := w.View(p.Child); ok && !child.Never {
			w.enter(&location{schema: p.Child, path: append(slices.Clip(at.path), next)})
			return nil
		} else if ok && next.key != nil {
			own.keyword, own.key, own.violating = refusalKeyword(p, child), next.key, w.WithProperty(*next.key, w.Any)
		}
	case "required":
		own.key = &p.Name
	case "dependentRequired":
		own.key = &p.Value
	case "allOf":
		w.enterSameValue(at, p, p.Child)
		return nil
	case "then":
		w.enterSameValue(at, p, p.Child, p.Owner.If)
		return nil
	case "else":
		w.enterSameValue(at, p, p.Child, w.Not(p.Owner.If))
		return nil
	case "dependentSchemas":
		w.enterSameValue(at, p, p.Child, w.WithProperty(p.Name, w.Any))
		return nil
	case "anyOf", "oneOf":
		if w.Disjoint(w.Not(w.Only(p))) {
			return nil // a branch accepts anything, so the others have no effect
		}
		for i, branch := range p.Branches() {
			w.enterSameValue(at, p, branch, w.Tagged(p, i))
		}
	}
	if own.violating == nil {
		own.violating = w.Not(w.Only(p))
	}
	return []constraint{own}
}

// refusalKeyword names the reason why a key may not be there at all.
func refusalKeyword(p solve.Part, child *model.Schema) string {
	switch {
	case child.Retired:
		return "retired"
	case child.ReadOnly:
		return "readOnly"
	case child.WriteOnly:
		return "writeOnly"
	}
	return p.Keyword
}

func (w *walker) stepInto(at *location, p solve.Part) (step, bool) {
	next := step{index: p.Index, from: at, part: p}
	switch p.Keyword {
	case "prefixItems":
	case "items":
		next.index = len(p.Owner.PrefixItems)
	case "properties":
		next.key = &p.Name
	default:
		key, verdict := w.Solve(solve.Style{Name: "key"}, w.Keys(p), p.Owner.PropertyNames)
		if verdict != solve.Found {
			return next, false
		}
		next.key = new(string(wire.Unquote(key)))
	}
	return next, true
}

// enterSameValue enters a subschema of p that applies to the same value if the conditions are true.
func (w *walker) enterSameValue(at *location, p solve.Part, child *model.Schema, conditions ...*model.Schema) {
	next := &location{
		schema: child, path: at.path, outer: at.outer,
		context:       slices.Concat(at.context, w.others(p), conditions),
		preconditions: slices.Concat(at.preconditions, []*model.Schema{at.schema}, conditions),
	}
	if next.outer == nil {
		next.outer = at.schema
	}
	w.enter(next)
}

// others returns the other constraints of p's owner.
func (w *walker) others(p solve.Part) (others []*model.Schema) {
	for _, other := range w.Parts(p.Owner) {
		if only := w.Only(other); other != p && only != p.Owner {
			others = append(others, only)
		}
	}
	return others
}
