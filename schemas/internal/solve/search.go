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
	// holds are the views whose own keywords the value must meet, and fails
	// those that it must not.
	holds, fails []*model.Schema
	demands
	// toFail and toMeet are the choices still open: views to fail in some way,
	// and unions, conditionals and dependencies to meet in some way.
	toFail []*model.Schema
	toMeet []Part
}

// follow searches the case of c in which w holds.
func (s *Solver) follow(c state, w way) outcome {
	s.steps--
	if s.steps <= 0 {
		return unknown
	}
	c.holds, c.fails, c.toFail, c.toMeet = slices.Clip(c.holds), slices.Clip(c.fails), slices.Clip(c.toFail), slices.Clip(c.toMeet)
	if !s.take(&c, w) {
		return empty
	}
	return s.search(c)
}

// take adds w to c, and reports false on a plain contradiction.
func (sp *Space) take(c *state, w way) bool {
	c.add(w.demands)
	for _, schema := range w.must {
		if !sp.hold(c, sp.View(schema)) {
			return false
		}
	}
	return true
}

func (sp *Space) hold(c *state, view *model.Schema) bool {
	if sp.Kinds(view)&c.kind == 0 {
		return false
	}
	parts := sp.Parts(view)
	if len(parts) == 1 && view.Not != nil {
		return sp.fail(c, sp.View(view.Not))
	}
	if len(parts) == 0 || slices.Contains(c.holds, view) {
		return true
	}
	if sp.among(c.fails, view) {
		return false
	}
	c.holds = append(c.holds, view)
	for _, p := range parts {
		if p.kinds()&c.kind == 0 {
			continue
		}
		switch p.Keyword {
		case "allOf":
			if !sp.hold(c, sp.View(p.Child)) {
				return false
			}
		case "not":
			if !sp.fail(c, sp.View(p.Child)) {
				return false
			}
		case "anyOf", "oneOf", "then", "else", "dependentRequired", "dependentSchemas":
			c.toMeet = append(c.toMeet, p)
		case "unevaluatedItems", "unevaluatedProperties":
			c.loose = true
		}
	}
	return true
}

func (sp *Space) fail(c *state, view *model.Schema) bool {
	if sp.Kinds(view)&c.kind == 0 || slices.Contains(c.fails, view) {
		return true
	}
	parts := sp.Parts(view)
	if len(parts) == 0 || sp.among(c.holds, view) {
		return false
	}
	c.fails = append(c.fails, view)
	if len(parts) == 1 {
		if sp.held(c, parts[0]) {
			return false
		}
		if ways := sp.waysTo(false, parts[0], c.kind); len(ways) < 2 {
			return len(ways) == 1 && sp.take(c, ways[0])
		}
	}
	c.toFail = append(c.toFail, view)
	return true
}

func (sp *Space) among(views []*model.Schema, view *model.Schema) bool {
	return slices.ContainsFunc(views, func(other *model.Schema) bool { return sp.Same(other, view) })
}

// held reports whether c already meets the like of p, for the keywords where
// finding that out case by case is dear.
func (sp *Space) held(c *state, p Part) bool {
	switch p.Keyword {
	case "anyOf", "oneOf", "then", "else", "contains", "dependentSchemas":
		for _, view := range c.holds {
			for _, other := range sp.Parts(view) {
				if other.Keyword == p.Keyword && other.Name == p.Name && sp.Same(sp.Only(other), sp.Only(p)) {
					return true
				}
			}
		}
	}
	return false
}

// search builds a value from what is settled, and makes an open choice only
// when that value does not happen to satisfy it. Most choices are never made.
func (s *Solver) search(c state) outcome {
	for _, view := range c.holds {
		if view.Enum != nil {
			return s.listed(&c, view.Enum)
		}
	}
	// A union says what the value looks like, so a sample settles it first.
	if c.Room > 0 || len(c.toFail) == 0 {
		if i := slices.IndexFunc(c.toMeet, func(p Part) bool { return p.Branches() != nil }); i >= 0 {
			return s.meet(c, i)
		}
	}
	o := s.build(&c)
	if o.verdict == Empty {
		return o
	}
	for i, view := range c.toFail {
		if o.verdict == Unknown || s.Accepts(o.value, view) {
			return s.refute(c, i)
		}
	}
	for i, p := range c.toMeet {
		if o.verdict == Unknown || !s.Accepts(o.value, s.Only(p)) {
			return s.meet(c, i)
		}
	}
	if o.verdict == Found && c.loose && !s.Accepts(o.value, c.goal...) {
		return unknown
	}
	return o
}

func (s *Solver) meet(c state, i int) outcome {
	p := c.toMeet[i]
	c.toMeet = slices.Concat(c.toMeet[:i], c.toMeet[i+1:])
	ways := s.waysTo(true, p, c.kind)
	if c.Room > 0 && p.Branches() != nil && len(ways) > 1 {
		first := s.rand.IntN(len(ways))
		ways = slices.Concat(ways[first:], ways[:first])
	}
	return s.either(c, ways)
}

func (s *Solver) refute(c state, i int) outcome {
	view := c.toFail[i]
	c.toFail = slices.Concat(c.toFail[:i], c.toFail[i+1:])
	// A missing key or a wrong tag is the cheapest way out, so those come first.
	var cheap, dear []way
	for _, p := range s.Parts(view) {
		if p.kinds()&c.kind == 0 || s.held(&c, p) {
			continue
		}
		if ways := s.waysTo(false, p, c.kind); p.Child == nil || s.View(p.Child).Enum != nil {
			cheap = append(cheap, ways...)
		} else {
			dear = append(dear, ways...)
		}
	}
	return s.either(c, append(cheap, dear...))
}

func (s *Solver) either(c state, ways []way) outcome {
	verdict := Empty
	for _, w := range ways {
		o := s.follow(c, w)
		if o.verdict == Found {
			return o
		}
		verdict = max(verdict, o.verdict)
	}
	return outcome{verdict: verdict}
}

// listed settles a goal that has only these candidates, by trying each.
func (s *Solver) listed(c *state, values []*source.Node) outcome {
	first := c.serial
	if c.Room > 0 && len(values) > 0 {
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

// build makes a value that meets c's holds and demands, whatever its open choices.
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

// within narrows r to what other also allows.
func within(r, other model.Range) model.Range {
	r.Min = max(r.Min, other.Min)
	if other.HasMax && (!r.HasMax || other.Max < r.Max) {
		r.Max, r.HasMax = other.Max, true
	}
	return r
}

// allows reports whether n is not past the end of r.
func allows(r model.Range, n int) bool { return !r.HasMax || n <= r.Max }
