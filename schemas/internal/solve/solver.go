package solve

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// Verdict is the outcome of a search.
type Verdict uint8

// The verdicts are ordered, so that the verdict of a choice is the maximum over its options.
const (
	Empty   Verdict = iota // no value exists
	Unknown                // none was found
	Found
)

const (
	maxSteps = 50_000  // of one call
	maxDepth = 100     // of a value
	maxBytes = 4 << 20 // of a value
	// bytesPerStep is about how much of a value can be built and validated in the time of a step.
	bytesPerStep = 64
)

// Solver searches a space. What it returns depends only on its seed and on the
// calls made so far.
type Solver struct {
	*Space
	// Examples makes it prefer a schema's examples and default, if they satisfy the goal.
	Examples bool

	rand  *rand.Rand
	steps int
	// sizeLimit, unless it is 0, is the size of the space at which a search gives up.
	sizeLimit int
	// values and failures remember the goals that have been searched.
	values   map[valueKey][]byte
	failures map[string]Verdict
	// active has the depth of each goal that is being searched. assumed is the smallest depth
	// of such a goal that was reached again and assumed to be Empty.
	active  map[string]int
	assumed int
}

type valueKey struct {
	goal, name string
	serial     int
}

type outcome struct {
	value   []byte
	verdict Verdict
}

var (
	empty   = outcome{verdict: Empty}
	unknown = outcome{verdict: Unknown}
)

func found(value []byte) outcome {
	if len(value) > maxBytes {
		return unknown
	}
	return outcome{value, Found}
}

// Style says which of the valid values to choose.
type Style struct {
	// Name is the value's key. It is used to choose realistic text and numbers.
	Name string
	// Extras is about how many optional members and items the value may have.
	Extras int
	// serial makes the items of a list differ.
	serial int
}

// Solver returns a solver whose choices follow seed.
func (sp *Space) Solver(seed uint64) *Solver {
	return &Solver{Space: sp, rand: rand.New(rand.NewPCG(seed, 0)), values: map[valueKey][]byte{}, failures: map[string]Verdict{}, active: map[string]int{}}
}

// Solve looks for a value that every schema of goal accepts, and checks it with the
// validator. The caller must not change the value.
func (s *Solver) Solve(style Style, goal ...*model.Schema) ([]byte, Verdict) {
	s.steps = maxSteps
	o := s.solveAndCheck(style, goal)
	return o.value, o.verdict
}

func (s *Solver) solveAndCheck(style Style, goal []*model.Schema) outcome {
	o := s.solve(style, goal...)
	if o.verdict == Found && !s.Accepts(o.value, goal...) {
		return unknown
	}
	return o
}

// Disjoint reports whether it is certain that no value satisfies all of goal.
func (s *Solver) Disjoint(goal ...*model.Schema) bool {
	s.steps = maxSteps
	return s.solve(Style{}, goal...).verdict == Empty
}

func (s *Solver) solve(style Style, goal ...*model.Schema) outcome {
	key := valueKey{s.goalKey(goal), style.Name, style.serial}
	if value := s.values[key]; value != nil && style.Extras == 0 {
		return found(value)
	}
	if verdict, ok := s.failures[key.goal]; ok && (style.Extras == 0 || verdict == Empty) {
		return outcome{verdict: verdict}
	}
	// The smallest value that satisfies a goal contains no other such value, so a goal that is
	// nested in itself needs no search.
	if depth, ok := s.active[key.goal]; ok {
		s.assumed = min(s.assumed, depth)
		return empty
	}
	depth, outer := len(s.active), s.assumed
	if depth >= maxDepth {
		return unknown
	}
	s.active[key.goal], s.assumed = depth, depth
	o := s.searchKinds(style, goal)
	delete(s.active, key.goal)
	switch {
	case o.verdict == Found:
		s.assumed = depth
		if style.Extras == 0 {
			s.values[key] = o.value
			s.size += len(o.value) >> 10
		}
	case o.verdict == Empty && s.assumed == depth, o.verdict == Unknown && style.Extras == 0 && s.steps > 0:
		s.failures[key.goal] = o.verdict
	}
	s.assumed = min(s.assumed, outer)
	return o
}

func (s *Solver) goalKey(goal []*model.Schema) string {
	ids := make([]uint32, 0, len(goal))
	for _, schema := range goal {
		view := s.View(schema)
		if view == s.Any {
			continue
		}
		id, ok := s.ids[view]
		if !ok {
			id = uint32(len(s.ids))
			s.ids[view] = id
		}
		ids = append(ids, id)
	}
	slices.Sort(ids)
	var key []byte
	for _, id := range slices.Compact(ids) {
		key = binary.LittleEndian.AppendUint32(key, id)
	}
	return string(key)
}

// searchKinds searches each kind of value in turn.
func (s *Solver) searchKinds(style Style, goal []*model.Schema) outcome {
	if example := s.example(goal); example != nil && style.serial == 0 {
		return found(example)
	}
	verdict := Empty
	for _, kind := range s.kindsToTry(style, goal) {
		o := s.searchOption(state{Style: style, goal: goal, kind: kind}, option{must: goal})
		if o.verdict == Found {
			return o
		}
		verdict = max(verdict, o.verdict)
	}
	return outcome{verdict: verdict}
}

func (s *Solver) example(goal []*model.Schema) []byte {
	if !s.Examples {
		return nil
	}
	for _, schema := range goal {
		flat := s.Flat(schema)
		for _, node := range append(slices.Clip(flat.Examples), flat.Default) {
			if node == nil {
				continue
			}
			if value := node.JSON(); s.Accepts(value, goal...) {
				return value
			}
		}
	}
	return nil
}

// kindsToTry puts first the kinds that a reader would expect.
func (s *Solver) kindsToTry(style Style, goal []*model.Schema) []wire.Types {
	possible, hinted := model.AllTypes, wire.Types(0)
	for _, schema := range goal {
		possible &= s.Kinds(schema)
		hinted |= s.impliedKinds(schema)
	}
	order := []wire.Types{wire.String, wire.Integer, wire.Number, wire.Boolean, wire.Object, wire.Array, wire.Null}
	if style.Extras > 0 && possible != model.AllTypes {
		order = []wire.Types{wire.Object, wire.Array, wire.Number, wire.Integer, wire.String, wire.Boolean, wire.Null}
	}
	var kinds []wire.Types
	for _, among := range []wire.Types{possible & hinted, possible &^ hinted} {
		for _, kind := range order {
			if among&kind != 0 {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// impliedKinds returns the kind that a schema without a type has keywords for.
func (sp *Space) impliedKinds(s *model.Schema) (kinds wire.Types) {
	view := sp.View(s)
	if sp.Kinds(view) != model.AllTypes {
		return 0
	}
	for _, p := range sp.Parts(view) {
		if own := p.kinds(); own != model.AllTypes {
			kinds |= own
		} else if branches := p.Branches(); len(branches) > 0 {
			kinds |= sp.impliedKinds(branches[0])
		}
	}
	return kinds
}
