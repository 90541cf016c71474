package pattern

import (
	"regexp/syntax"
	"slices"
)

// tree is a parsed expression.
type tree struct {
	root        *node
	groups      int              // how many capture
	named       map[string][]int // alternatives may share a name
	looksAround bool
	refersBack  bool
}

type kind uint8

const (
	kindChar kind = iota
	kindAssert
	kindSequence
	kindChoice
	kindRepeat
	kindGroup
	kindLook
	kindReference
)

// unbounded is the max of a repeat that has none.
const unbounded = 1<<31 - 1

type node struct {
	kind     kind
	subs     []*node
	set      set            // kindChar
	test     syntax.EmptyOp // kindAssert
	min, max int            // kindRepeat
	lazy     bool           // kindRepeat
	group    int            // kindGroup, and kindReference by number
	name     string         // kindReference by name
	fold     bool           // kindReference
	behind   bool           // kindLook
	negated  bool           // kindLook
}

// size estimates the instructions that n compiles to, and stops just past the limit.
func (n *node) size() int64 {
	total := int64(1)
	for _, sub := range n.subs {
		total += sub.size()
	}
	if n.kind == kindRepeat && n.subs[0].kind != kindChar {
		if n.max == unbounded {
			total *= int64(n.min) + 1
		} else {
			total *= int64(n.max)
		}
	}
	return min(total, maxInstructions+1)
}

// anchored reports whether n can only match at the start of the text.
func (n *node) anchored() bool {
	switch n.kind {
	case kindAssert:
		return n.test == syntax.EmptyBeginText
	case kindSequence, kindGroup:
		return len(n.subs) > 0 && n.subs[0].anchored()
	case kindChoice:
		return every(n.subs, (*node).anchored)
	default:
		return false
	}
}

// consumes reports whether every match of n has at least one character.
func (n *node) consumes() bool {
	switch n.kind {
	case kindChar:
		return true
	case kindSequence, kindGroup:
		return slices.ContainsFunc(n.subs, (*node).consumes)
	case kindChoice:
		return every(n.subs, (*node).consumes)
	case kindRepeat:
		return n.min > 0 && n.subs[0].consumes()
	default:
		return false
	}
}

func every(nodes []*node, test func(*node) bool) bool {
	return !slices.ContainsFunc(nodes, func(n *node) bool { return !test(n) })
}

// groupSpan returns the numbers of the first and last group inside n, or zeros.
func (n *node) groupSpan() (first, last int) {
	if n.kind == kindGroup {
		first, last = n.group, n.group
	}
	for _, sub := range n.subs {
		if from, to := sub.groupSpan(); from > 0 {
			if first == 0 {
				first = from
			}
			last = to
		}
	}
	return first, last
}

// Syntax returns the pattern as a new tree to derive sample values from.
// Look-arounds and back references are left out, so a sample of a pattern that
// is not Linear must be tried with Match. Repeat counts may exceed what package
// regexp allows.
func (p *Pattern) Syntax() *syntax.Regexp { return p.tree.root.syntax() }

var assertionOps = map[syntax.EmptyOp]syntax.Op{
	syntax.EmptyBeginText:      syntax.OpBeginText,
	syntax.EmptyEndText:        syntax.OpEndText,
	syntax.EmptyBeginLine:      syntax.OpBeginLine,
	syntax.EmptyEndLine:        syntax.OpEndLine,
	syntax.EmptyWordBoundary:   syntax.OpWordBoundary,
	syntax.EmptyNoWordBoundary: syntax.OpNoWordBoundary,
}

func (n *node) syntax() *syntax.Regexp {
	re := &syntax.Regexp{Op: syntax.OpEmptyMatch}
	switch n.kind {
	case kindLook, kindReference:
		return re
	case kindChar:
		return n.set.syntax()
	case kindAssert:
		re.Op = assertionOps[n.test]
	case kindSequence:
		if len(n.subs) > 0 {
			re.Op = syntax.OpConcat
		}
	case kindChoice:
		re.Op = syntax.OpAlternate
	case kindGroup:
		re.Op, re.Cap = syntax.OpCapture, n.group
	case kindRepeat:
		re.Op, re.Min, re.Max = syntax.OpRepeat, n.min, n.max
		if n.max == unbounded {
			re.Max = -1
		}
	}
	for _, sub := range n.subs {
		re.Sub = append(re.Sub, sub.syntax())
	}
	return re
}
