package wire

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Unions, conditions and allOf read a value once for each subschema. Yet a few facts usually decide
// which subschemas apply: the value's type, which keys it has, and the values of its tags. So such
// a node has a decision tree that asks for those facts, and each leaf is a plan that checks what
// they leave open, mostly in one pass. The tree grows as values take new paths, within a budget.
//
// A plan gives only a verdict. The violations of an invalid value come from the keywords as they
// are written, so they never depend on the tree.

// planner holds the decision trees of a node.
type planner struct {
	roots [modeCount]atomicDecision
	*planBudget
}

// planBudget bounds the trees of all the nodes that were prepared together. Once it is spent, new
// paths get no plan.
type planBudget struct {
	// mu is held while a tree grows.
	mu           sync.Mutex
	bytes, steps int
	// pairs holds the allOf of two tables, so that merging recursive schemas comes to an end.
	pairs map[[2]*Schema]*Schema
}

// The budget has a fixed part, and a part for each node, property and enum value.
const (
	baseBytes, bytesPerEntry = 128 << 10, 1 << 10
	baseSteps, stepsPerEntry = 200_000, 1000
	// decisionBytes and entryBytes estimate the memory of a decision, and of a constant or a property.
	decisionBytes, entryBytes = 256, 192
	maxQuestions              = 32 // on one path
)

// addPlanners gives a planner to each new node that can gain from one. If budget is nil, they get a new one.
func (p *preparer) addPlanners(budget *planBudget) {
	if budget == nil {
		entries := len(p.added)
		for _, n := range p.added {
			entries += len(n.props) + len(n.source.Enum)
		}
		budget = &planBudget{bytes: baseBytes + bytesPerEntry*entries, steps: baseSteps + stepsPerEntry*entries}
	}
	for _, n := range p.added {
		n.planned = n.typesReadAgain()
		if n.planned != 0 {
			n.planner = &planner{planBudget: budget}
		}
	}
}

// typesReadAgain returns the types of the values that n's subschemas may read more than once.
func (n *node) typesReadAgain() (types Types) {
	u := n.union
	switch {
	case n.multiPass != nil || u != nil && !u.onlyKeyword:
		return n.types
	case u == nil:
		return 0
	}
	for bit, only := range u.byType {
		if only == manyBranches {
			types |= 1 << bit
		}
	}
	if u.source.Tag != nil || u.keysTellApart() {
		types &^= Object
	}
	return types & n.types
}

// keysTellApart reports whether each branch for objects requires a key that no other does.
// [Decoder.findCandidates] then usually leaves one of them.
func (u *union) keysTellApart() bool {
	var required, shared uint64
	for _, b := range u.branches {
		required, shared = required|b.keys, shared|required&b.keys
	}
	return !slices.ContainsFunc(u.branches, func(b branch) bool { return b.types&Object != 0 && b.keys&^shared == 0 })
}

// mode is the part of a decoder's state that a verdict depends on.
type mode struct {
	direction                 Direction
	skipFormats, distinctKeys bool
	tolerance                 tolerance
}

const modeCount = 3 * 2 * 3

func (d *Decoder) mode() mode {
	return mode{d.options.Direction, d.options.SkipFormats, d.options.DistinctKeys, d.tolerance}
}

func (m mode) index() int {
	i := int(m.direction) * 6
	if m.skipFormats {
		i += 3
	}
	if m.distinctKeys {
		i += 1 + int(m.tolerance) // nothing else tells strict from strictCondition
	}
	return i
}

// decision is a question, or else a leaf.
type decision struct {
	// answers is nil for a leaf. It has an entry for each bit of Types, one for an absent key, and
	// then one for each constant.
	answers []atomicDecision
	subject subject
	// constants are the values that the question tells apart, and index finds them.
	constants []Case
	index     tagIndex
	// known is what the questions before this one have found.
	known facts

	// plan is nil if the keywords must be applied as they are written.
	plan *plan
}

// atomicDecision is an atomic.Pointer without its generic methods, which every generated package would compile again.
type atomicDecision atomic.Pointer[decision]

func (s *atomicDecision) Load() *decision   { return (*atomic.Pointer[decision])(s).Load() }
func (s *atomicDecision) Store(d *decision) { (*atomic.Pointer[decision])(s).Store(d) }

const (
	absentAnswer  = 7
	firstConstant = 8
)

// subject is what a question is about: a member of the value, or the value itself.
type subject struct {
	isMember bool
	key      string
}

// grow fills the slot for an answer to a question, or the root if question is nil.
func (p *planner) grow(slot *atomicDecision, n *node, m mode, question *decision, answer int) *decision {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case slot.Load() != nil:
	case p.bytes < 0 || p.steps < 0:
		slot.Store(noPlan)
	case question == nil:
		slot.Store(p.newQuestion(subject{}, nil, facts{})) // the value's type
	default:
		slot.Store(p.decide(n, m, question.factsAfter(answer)))
	}
	return slot.Load()
}

// The leaves that all trees share.
var (
	noPlan    = &decision{}
	acceptAll = &decision{plan: &plan{parts: []*node{anything}}}
	refuseAll = &decision{plan: &plan{refuses: true}}
)

// decide returns the next question for a value with the known facts, or else its plan.
func (b *planBudget) decide(n *node, m mode, known facts) *decision {
	j := newJudge(b, m, known)
	switch v := j.verdict(n, m.tolerance); {
	case b.steps < 0:
		return noPlan
	case v == valid:
		return acceptAll
	case v == invalid:
		return refuseAll
	}
	r := resolver{judge: j, poll: new(poll)}
	r.require(n)
	var result *decision
	if s, ok := r.poll.winner(); ok && len(known.members) < maxQuestions {
		result = b.newQuestion(s, j.constants(n, s), known)
	} else {
		b.bytes -= decisionBytes
		result = &decision{plan: r.finish()}
	}
	if b.steps < 0 {
		return noPlan
	}
	return result
}

func (b *planBudget) newQuestion(s subject, constants []Case, known facts) *decision {
	b.bytes -= decisionBytes + entryBytes*(len(constants)+len(known.members))/2
	q := &decision{answers: make([]atomicDecision, firstConstant+len(constants)), subject: s, constants: constants, known: known}
	if constants != nil {
		q.index = newTagIndex(&Tag{Cases: constants})
	}
	return q
}

func (q *decision) factsAfter(answer int) facts {
	// Only the first question, for the value's type, does not list the constants.
	found := fact{unlisted: q.known.value.kind != 0}
	if answer >= firstConstant {
		constant := q.constants[answer-firstConstant].Value
		found = fact{kind: typeOf[constant[0]], constant: constant}
	} else if answer != absentAnswer {
		found.kind = 1 << answer
	}
	if !q.subject.isMember {
		return facts{value: found}
	}
	members := q.known.members
	return facts{q.known.value, append(members[:len(members):len(members)], memberFact{q.subject.key, found})}
}
