package sample

import (
	"iter"
	"slices"
	"strconv"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/internal/solve"
	"github.com/charter/charter/schemas/model"
	"github.com/charter/charter/schemas/source"
)

// Violation is one constraint, with a value that breaks it.
type Violation struct {
	// Keyword names the constraint. Besides JSON Schema's keywords there are
	// "retired", "false" and "x-charter-version".
	Keyword string
	// Pointer is the place within Value that is wrong or missing.
	Pointer string
	// Pos is where the constraint is written.
	Pos source.Position
	// Value is the whole value, which the validator refuses. Where possible,
	// nothing else is wrong with it. It is nil if no case was found.
	Value []byte
}

// Violations yields each constraint that s reaches once, at its shallowest
// place. It leaves out a constraint that provably no refused value breaks.
func (g *Generator) Violations(s *model.Schema, d wire.Direction) iter.Seq[Violation] {
	return func(yield func(Violation) bool) {
		w := walker{Solver: g.space(d).Solver(g.seed), root: s, seen: map[*model.Schema]bool{}}
		w.enter(site{schema: s})
		for i := 0; i < len(w.sites); i++ {
			at := w.sites[i]
			for _, p := range w.Parts(at.schema) {
				for _, c := range w.descend(at, p) {
					if v, ok := w.violate(at, c); ok && !yield(v) {
						return
					}
				}
			}
		}
	}
}

// step leads from an object to a member, or with no key, from an array to an item.
type step struct {
	key   *string
	index int
	// within is what the object or array satisfies on the way to the site.
	within []*model.Schema
}

// site is a subschema at one place in a value.
type site struct {
	schema *model.Schema
	path   []step
	// outer is the schema of that place, where schema is only a branch or the like of it.
	outer *model.Schema
	// beside is what the value must satisfy for schema to be all that it fails.
	beside []*model.Schema
	// chosen is what the value must satisfy for schema to apply.
	chosen []*model.Schema
}

// constraint is something to violate at a site.
type constraint struct {
	solve.Part
	// keyword and key are what is reported, where they differ from the part's.
	keyword string
	key     *string
	// broken accepts the values that violate it.
	broken *model.Schema
}

type walker struct {
	*solve.Solver
	root  *model.Schema
	sites []site
	seen  map[*model.Schema]bool
}

func (w *walker) enter(at site) {
	if view := w.View(at.schema); !w.seen[view] {
		w.seen[view] = true
		w.sites = append(w.sites, at)
	}
}

// descend enters the subschemas of p, and returns the constraints that p has itself.
func (w *walker) descend(at site, p solve.Part) []constraint {
	own := constraint{Part: p, keyword: p.Keyword}
	switch p.Keyword {
	case "if":
		return nil
	case "properties", "patternProperties", "additionalProperties", "prefixItems", "items":
		next, ok := w.stepInto(at, p)
		if child := w.View(p.Child); ok && !child.Never {
			w.enter(site{schema: p.Child, path: append(slices.Clip(at.path), next)})
			return nil
		} else if ok && next.key != nil {
			own.keyword, own.key, own.broken = refusal(p, child), next.key, w.Holding(*next.key, w.Any)
		}
	case "required":
		own.key = &p.Name
	case "dependentRequired":
		own.key = &p.Value
	case "allOf":
		w.enterBeside(at, p, p.Child)
		return nil
	case "then":
		w.enterBeside(at, p, p.Child, p.Owner.If)
		return nil
	case "else":
		w.enterBeside(at, p, p.Child, w.Not(p.Owner.If))
		return nil
	case "dependentSchemas":
		w.enterBeside(at, p, p.Child, w.Holding(p.Name, w.Any))
		return nil
	case "anyOf", "oneOf":
		for i, branch := range p.Branches() {
			w.enterBeside(at, p, branch, w.Tagged(p, i))
		}
	}
	if own.broken == nil {
		own.broken = w.Not(w.Only(p))
	}
	return []constraint{own}
}

// refusal names the reason why a key may not be there at all.
func refusal(p solve.Part, child *model.Schema) string {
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

func (w *walker) stepInto(at site, p solve.Part) (step, bool) {
	next := step{index: p.Index, within: append(slices.Clip(at.chosen), at.schema)}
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

// enterBeside enters a subschema of p that looks at the same value, under conditions.
func (w *walker) enterBeside(at site, p solve.Part, child *model.Schema, conditions ...*model.Schema) {
	next := site{
		schema: child, path: at.path, outer: at.outer,
		beside: slices.Concat(at.beside, w.others(p), conditions),
		chosen: slices.Concat(at.chosen, []*model.Schema{at.schema}, conditions),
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

// violate reports false for a constraint that others make idle.
func (w *walker) violate(at site, c constraint) (Violation, bool) {
	v := Violation{Keyword: c.keyword, Pointer: pointer(at.path, c.key)}
	_, v.Pos = solve.Written(at.schema, c.Part)
	least := []*model.Schema{c.broken}
	if at.outer != nil {
		least = append(least, w.Not(at.outer))
	}
	style := solve.Style{}
	if n := len(at.path); n > 0 && at.path[n-1].key != nil {
		style.Name = *at.path[n-1].key
	}
	// Some constraints cannot fail alone, such as the type of an enum.
	typed := w.Derive(model.Schema{Types: c.Owner.Types})
	for i, more := range [][]*model.Schema{slices.Concat(at.beside, w.others(c.Part)), append(slices.Clip(at.beside), typed), at.beside, nil} {
		wrong, verdict := w.Solve(style, slices.Concat(more, least)...)
		if verdict == solve.Empty && i == 3 {
			return v, false
		}
		if verdict == solve.Found {
			if v.Value = w.embed(at, wrong); v.Value != nil {
				break
			}
		}
	}
	return v, true
}

// embed returns a valid value of the root with wrong put in the site's place,
// provided that the root then refuses it.
func (w *walker) embed(at site, wrong []byte) []byte {
	whole := wrong
	if len(at.path) > 0 {
		guide := w.Any
		for _, s := range slices.Backward(at.path) {
			if s.key != nil {
				guide = w.Holding(*s.key, guide)
			} else {
				guide = w.HoldingAt(s.index, guide)
			}
			guide = w.All(append(slices.Clip(s.within), guide)...)
		}
		host, verdict := w.Solve(solve.Style{}, w.root, guide)
		if verdict != solve.Found {
			return nil
		}
		whole = replace(nil, host, at.path, wrong)
	}
	if w.Accepts(whole, w.root) {
		return nil
	}
	return whole
}

// replace appends host to b, with value in place of what path leads to.
func replace(b, host []byte, path []step, value []byte) []byte {
	if len(path) == 0 {
		return append(b, value...)
	}
	b = append(b, host[0])
	add := func(old []byte, chosen bool) {
		if chosen {
			b = replace(b, old, path[1:], value)
		} else {
			b = append(b, old...)
		}
		b = append(b, ',')
	}
	if wanted := path[0].key; wanted != nil {
		for key, old := range wire.Members(host) {
			b = append(wire.AppendString(b, string(key)), ':')
			add(old, string(key) == *wanted)
		}
	} else {
		index := 0
		for old := range wire.Elements(host) {
			add(old, index == path[0].index)
			index++
		}
	}
	b[len(b)-1] = host[len(host)-1]
	return b
}

func pointer(path []step, key *string) (text string) {
	for _, s := range path {
		if s.key != nil {
			text += "/" + source.Escape(*s.key)
		} else {
			text += "/" + strconv.Itoa(s.index)
		}
	}
	if key != nil {
		text += "/" + source.Escape(*key)
	}
	return text
}
