package solve

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// state is one case of a goal: a kind of value, and the choices made so far.
// It is copied for each further choice.
type state struct {
	Style
	goal []*model.Schema
	kind wire.Types
	// satisfied are the views whose own keywords the value must satisfy, and failed are those that it must fail.
	satisfied, failed []*model.Schema
	conditions
	// toFail and toSatisfy are the choices not yet made: how to fail a view, and how to
	// satisfy a union, a conditional or a dependency.
	toFail    []*model.Schema
	toSatisfy []Part
}

// schemasPerStep makes an option of a wide union cost more than one step.
const schemasPerStep = 16

// searchOption continues the search from c with the option added.
func (s *Solver) searchOption(c state, opt option) outcome {
	s.steps -= 1 + (len(opt.must)+len(opt.siblings[0])+len(opt.siblings[1]))/schemasPerStep
	if s.sizeLimit > 0 && s.size > s.sizeLimit {
		s.steps = min(s.steps, 0)
	}
	if s.steps <= 0 {
		return unknown
	}
	c.satisfied, c.failed, c.toFail, c.toSatisfy = slices.Clip(c.satisfied), slices.Clip(c.failed), slices.Clip(c.toFail), slices.Clip(c.toSatisfy)
	if !s.addOption(&c, opt) {
		return empty
	}
	return s.search(c)
}

// addOption adds an option to c, and reports false on an obvious contradiction.
func (sp *Space) addOption(c *state, opt option) bool {
	c.add(opt.conditions)
	for _, schemas := range [...][]*model.Schema{opt.must, opt.siblings[0], opt.siblings[1]} {
		for _, schema := range schemas {
			if !sp.addSatisfied(c, sp.View(schema)) {
				return false
			}
		}
	}
	return true
}

func (sp *Space) addSatisfied(c *state, view *model.Schema) bool {
	if sp.Kinds(view)&c.kind == 0 {
		return false
	}
	parts := sp.Parts(view)
	if len(parts) == 1 && view.Not != nil {
		return sp.addFailed(c, sp.View(view.Not))
	}
	if len(parts) == 0 || slices.Contains(c.satisfied, view) {
		return true
	}
	if sp.containsSame(c.failed, view) {
		return false
	}
	c.satisfied = append(c.satisfied, view)
	for _, p := range parts {
		if p.kinds()&c.kind == 0 {
			continue
		}
		switch p.Keyword {
		case "allOf":
			if !sp.addSatisfied(c, sp.View(p.Child)) {
				return false
			}
		case "not":
			if !sp.addFailed(c, sp.View(p.Child)) {
				return false
			}
		case "anyOf", "oneOf", "then", "else", "dependentRequired", "dependentSchemas":
			c.toSatisfy = append(c.toSatisfy, p)
		case "unevaluatedItems", "unevaluatedProperties":
			c.approximate = true
		}
	}
	return true
}

func (sp *Space) addFailed(c *state, view *model.Schema) bool {
	if sp.Kinds(view)&c.kind == 0 || slices.Contains(c.failed, view) {
		return true
	}
	parts := sp.Parts(view)
	if len(parts) == 0 || sp.containsSame(c.satisfied, view) {
		return false
	}
	c.failed = append(c.failed, view)
	if len(parts) == 1 {
		if sp.alreadySatisfied(c, parts[0]) {
			return false
		}
		if options := sp.optionsFor(false, parts[0], c.kind); len(options) < 2 {
			return len(options) == 1 && sp.addOption(c, options[0])
		}
	}
	c.toFail = append(c.toFail, view)
	return true
}

func (sp *Space) containsSame(views []*model.Schema, view *model.Schema) bool {
	return slices.ContainsFunc(views, func(other *model.Schema) bool { return sp.Same(other, view) })
}

// alreadySatisfied reports whether c already satisfies a part that is the same as p. It
// looks only at the keywords for which searching every case is expensive.
func (sp *Space) alreadySatisfied(c *state, p Part) bool {
	switch p.Keyword {
	case "anyOf", "oneOf", "then", "else", "contains", "dependentSchemas":
		for _, view := range c.satisfied {
			for _, other := range sp.Parts(view) {
				if other.Keyword == p.Keyword && other.Name == p.Name && sp.Same(sp.Only(other), sp.Only(p)) {
					return true
				}
			}
		}
	}
	return false
}

// search builds a value from the choices made so far. It makes another choice only if that
// value does not already satisfy it. Most choices are never made.
func (s *Solver) search(c state) outcome {
	for _, view := range c.satisfied {
		if view.Enum != nil {
			return s.searchEnum(&c, view.Enum)
		}
	}
	// A union decides what the value looks like, so for a sample its branch is chosen first.
	if c.Extras > 0 || len(c.toFail) == 0 {
		if i := slices.IndexFunc(c.toSatisfy, func(p Part) bool { return p.Branches() != nil }); i >= 0 {
			return s.satisfyChoice(c, i)
		}
	}
	o := s.build(&c)
	if o.verdict == Empty {
		return o
	}
	for i, view := range c.toFail {
		if o.verdict == Unknown || s.Accepts(o.value, view) {
			return s.failChoice(c, i)
		}
	}
	for i, p := range c.toSatisfy {
		if o.verdict == Unknown || !s.Accepts(o.value, s.Only(p)) {
			return s.satisfyChoice(c, i)
		}
	}
	if o.verdict == Found && c.approximate && !s.Accepts(o.value, c.goal...) {
		return unknown
	}
	return o
}

func (s *Solver) satisfyChoice(c state, i int) outcome {
	p := c.toSatisfy[i]
	c.toSatisfy = slices.Concat(c.toSatisfy[:i], c.toSatisfy[i+1:])
	options := s.optionsFor(true, p, c.kind)
	if c.Extras > 0 && p.Branches() != nil && len(options) > 1 {
		first := s.rand.IntN(len(options))
		options = slices.Concat(options[first:], options[:first])
	}
	return s.searchOptions(c, options)
}

func (s *Solver) failChoice(c state, i int) outcome {
	view := c.toFail[i]
	c.toFail = slices.Concat(c.toFail[:i], c.toFail[i+1:])
	// A missing key or a wrong tag is the cheapest way to fail, so those come first.
	var cheap, expensive []option
	for _, p := range s.Parts(view) {
		if p.kinds()&c.kind == 0 || s.alreadySatisfied(&c, p) {
			continue
		}
		if options := s.optionsFor(false, p, c.kind); p.Child == nil || s.View(p.Child).Enum != nil {
			cheap = append(cheap, options...)
		} else {
			expensive = append(expensive, options...)
		}
	}
	return s.searchOptions(c, append(cheap, expensive...))
}

func (s *Solver) searchOptions(c state, options []option) outcome {
	verdict := Empty
	for _, opt := range options {
		o := s.searchOption(c, opt)
		if o.verdict == Found {
			return o
		}
		verdict = max(verdict, o.verdict)
	}
	return outcome{verdict: verdict}
}

// searchEnum tries each of the only values that the goal allows.
func (s *Solver) searchEnum(c *state, values []*source.Node) outcome {
	first := c.serial
	if c.Extras > 0 && len(values) > 0 {
		first = s.rand.IntN(len(values))
	}
	for i := range values {
		node := values[(first+i)%len(values)]
		if model.TypeOf(node)&c.kind == 0 {
			continue
		}
		if value := node.JSON(); s.Accepts(value, c.goal...) {
			return found(value)
		}
	}
	return empty
}

// build makes a value for c's satisfied views and conditions. It ignores the choices not yet made.
func (s *Solver) build(c *state) outcome {
	switch c.kind {
	case wire.Null:
		return firstUnlisted(c, "null")
	case wire.Boolean:
		return firstUnlisted(c, "true", "false")
	case wire.String:
		return s.text(c)
	case wire.Array:
		return s.array(c)
	case wire.Object:
		return s.object(c)
	}
	return s.number(c)
}

func firstUnlisted(c *state, literals ...string) outcome {
	for _, literal := range literals {
		if !slices.ContainsFunc(c.notValues, func(n *source.Node) bool { return n.Text == literal }) {
			return found([]byte(literal))
		}
	}
	return empty
}

// allows reports whether n is not past the end of r.
func allows(r model.Range, n int) bool { return !r.HasMax || n <= r.Max }
