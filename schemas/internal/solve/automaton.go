package solve

import (
	"cmp"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charter/charter/schemas/contract/model"
)

const (
	maxStates = 20_000
	maxVisits = 500_000
)

// machine is a pattern that a string is to match, or else not to match.
type machine struct {
	tree *syntax.Regexp
	want bool
	prog *syntax.Prog
}

// matched replaces all the threads of a machine that has found its match.
const matched = ^uint32(0)

// product runs several machines in step, as one automaton built on demand.
type product struct {
	machines []machine
	alphabet []rune
	states   []*productState
	index    map[string]int
	seen     []int // the last pass in which each instruction was reached
	pass     int
}

type productState struct {
	threads [][]uint32
	before  rune  // of the class of the last rune read, or -1
	next    []int // by letter; -1 where an unwanted pattern has matched
	accepts bool
}

// shortest returns the shortest string within length that satisfies every machine. It
// subtracts its work from steps.
func shortest(machines []machine, length model.Range, steps *int) (string, Verdict) {
	p := &product{machines: machines, index: map[string]int{}}
	for i := range machines {
		prog, err := syntax.Compile(machines[i].tree.Simplify())
		if err != nil {
			return "", Unknown
		}
		machines[i].prog = prog
		p.seen = make([]int, max(len(p.seen), len(prog.Inst)))
	}
	p.alphabet = alphabet(machines)
	// Once the minimum length is reached, a longer path to a state is never better.
	type node struct{ state, length int }
	type visit struct {
		node
		from int
		read rune
	}
	visits := []visit{{node: node{state: p.intern(make([][]uint32, len(machines)), -1)}}}
	seen := map[node]bool{visits[0].node: true}
	cost := func() int { return len(p.states)/2 + len(visits)/50 }
	defer func() { *steps -= cost() }()
	for i := 0; i < len(visits); i++ {
		if len(p.states) > maxStates || len(visits) > maxVisits || cost() > *steps {
			return "", Unknown
		}
		at := visits[i]
		if at.length >= length.Min && p.states[at.state].accepts {
			text := make([]rune, at.length)
			for ; at.length > 0; at = visits[at.from] {
				text[at.length-1] = at.read
			}
			return string(text), Found
		}
		if !allows(length, at.length+1) {
			continue
		}
		for letter, next := range p.successors(p.states[at.state]) {
			if key := (node{next, min(at.length+1, length.Min)}); next >= 0 && !seen[key] {
				seen[key] = true
				visits = append(visits, visit{node{next, at.length + 1}, i, p.alphabet[letter]})
			}
		}
	}
	return "", Empty
}

func (p *product) intern(threads [][]uint32, before rune) int {
	key := []byte{byte(before)}
	for _, own := range threads {
		key = binary.AppendUvarint(key, uint64(len(own)))
		for _, pc := range own {
			key = binary.AppendUvarint(key, uint64(pc))
		}
	}
	id, ok := p.index[string(key)]
	if !ok {
		state := &productState{threads: threads, before: before, accepts: true}
		for i, m := range p.machines {
			state.accepts = state.accepts && hasMatched(p.advance(m.prog, threads[i], before, -1)) == m.want
		}
		id = len(p.states)
		p.index[string(key)], p.states = id, append(p.states, state)
	}
	return id
}

func hasMatched(threads []uint32) bool { return len(threads) == 1 && threads[0] == matched }

func (p *product) successors(state *productState) []int {
	if state.next != nil {
		return state.next
	}
letters:
	for _, r := range p.alphabet {
		threads := make([][]uint32, len(p.machines))
		for i, m := range p.machines {
			threads[i] = p.advance(m.prog, state.threads[i], state.before, r)
			if !m.want && hasMatched(threads[i]) {
				state.next = append(state.next, -1)
				continue letters
			}
		}
		class := ' '
		if syntax.IsWordChar(r) {
			class = 'a'
		} else if r == '\n' {
			class = r
		}
		state.next = append(state.next, p.intern(threads, class))
	}
	return state.next
}

// advance returns the threads after reading r, which is -1 at the end. A new thread starts
// at every position, since patterns are not anchored.
func (p *product) advance(prog *syntax.Prog, threads []uint32, before, r rune) (after []uint32) {
	if hasMatched(threads) {
		return threads
	}
	p.pass++
	context := syntax.EmptyOpContext(before, r)
	for stack := append(slices.Clone(threads), uint32(prog.Start)); len(stack) > 0; {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if p.seen[pc] == p.pass {
			continue
		}
		p.seen[pc] = p.pass
		switch inst := &prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return []uint32{matched}
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				stack = append(stack, inst.Out)
			}
		default:
			if r >= 0 && inst.MatchRune(r) {
				after = append(after, inst.Out)
			}
		}
	}
	slices.Sort(after)
	return slices.Compact(after)
}

// alphabet returns one rune for each class of runes that the machines treat the same, the most readable first.
func alphabet(machines []machine) []rune {
	starts := []rune{0, '\n', '\n' + 1, ' ', '!', '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1, 0x7f, 0xa1, 0xe000}
	var readers []*syntax.Inst
	distinct := map[string]bool{}
	for _, m := range machines {
		for pc := range m.prog.Inst {
			inst := &m.prog.Inst[pc]
			if key := string(inst.Rune) + string(rune(inst.Arg)); len(inst.Rune) > 0 && !distinct[key] {
				distinct[key], readers = true, append(readers, inst)
				starts = appendStarts(starts, inst.Rune)
			}
		}
	}
	slices.SortFunc(starts, func(a, b rune) int { return cmp.Or(readability(a)-readability(b), int(a-b)) })
	var letters []rune
	classes := map[string]bool{}
	for _, r := range slices.Compact(starts) {
		class := []byte{byte(syntax.EmptyOpContext(r, ' '))}
		for i, inst := range readers {
			if inst.MatchRune(r) {
				class = binary.AppendUvarint(class, uint64(i))
			}
		}
		if utf8.ValidRune(r) && !classes[string(class)] {
			classes[string(class)], letters = true, append(letters, r)
		}
	}
	return letters
}

// appendStarts appends the runes at which an instruction may start or stop matching.
func appendStarts(starts, ranges []rune) []rune {
	if len(ranges) == 1 {
		for r := unicode.SimpleFold(ranges[0]); r != ranges[0]; r = unicode.SimpleFold(r) {
			starts = append(starts, r, r+1)
		}
		return append(starts, ranges[0], ranges[0]+1)
	}
	for i := 0; i < len(ranges); i += 2 {
		starts = append(starts, ranges[i], ranges[i+1]+1)
	}
	return starts
}

func readability(r rune) int {
	switch {
	case r >= 'a' && r <= 'z':
		return 0
	case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		return 1
	case strings.ContainsRune("-_.", r):
		return 2
	case r < utf8.RuneSelf && r != ' ' && unicode.IsPrint(r):
		return 3
	case unicode.IsPrint(r):
		return 4
	}
	return 5
}
