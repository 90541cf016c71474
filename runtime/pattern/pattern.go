// Package pattern matches the ECMA-262 regular expressions of JSON Schema.
//
// Text is matched by code point, as under JavaScript's u flag. A pattern with
// no look-around and no back reference takes time linear in the text. The
// others backtrack, within a budget of steps.
package pattern

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// Pattern is a parsed regular expression. It is safe for concurrent use.
type Pattern struct {
	expr string
	tree *tree

	built sync.Once
	prog  *program
	dfa   atomic.Pointer[dfa] // nil until built, and where it would be too large
}

// Compile parses expr. It is cheap: automata are built by the first match.
//
// Beside ECMA-262 it reads what web browsers tolerate, such as [\w-.] and \_,
// and spellings of other dialects that have one plain meaning, such as a
// leading (?i), \A and \z.
func Compile(expr string) (*Pattern, error) {
	t, err := parse(expr, false)
	if err != nil {
		return nil, err
	}
	if t.root.size() > maxInstructions {
		return nil, fmt.Errorf("the pattern has more than %d parts once its repeated groups are written out", maxInstructions)
	}
	return &Pattern{expr: expr, tree: t}, nil
}

// Valid reports whether expr is a regular expression that JavaScript reads.
// Unlike Compile, it refuses the spellings of other dialects.
func Valid(expr string) bool {
	_, err := parse(expr, true)
	return err == nil
}

// String returns the expression as it was written.
func (p *Pattern) String() string { return p.expr }

// Linear reports whether the pattern matches without backtracking.
func (p *Pattern) Linear() bool { return !p.tree.looksAround && !p.tree.refersBack }

// Match reports whether the pattern matches anywhere in text, which must be
// valid UTF-8.
//
// Backtracking spends steps from *budget. So does a linear pattern that is too
// large for a table while it follows dozens of alternatives at once. When the
// steps run out, *budget is negative and the result is false.
func (p *Pattern) Match(text []byte, budget *int) bool {
	if d := p.dfa.Load(); d != nil {
		return d.match(text)
	}
	p.built.Do(p.build)
	if d := p.dfa.Load(); d != nil {
		return d.match(text)
	}
	if p.Linear() {
		return p.prog.simulate(text, budget)
	}
	return p.prog.backtrack(text, budget)
}

func (p *Pattern) build() {
	p.prog = newProgram(p.tree)
	if p.Linear() {
		p.dfa.Store(newDFA(p.prog))
	}
}
