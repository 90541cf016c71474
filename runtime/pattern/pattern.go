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
	dfa   atomicDFA // nil until built, and where it would be too large
}

// atomicDFA is an atomic.Pointer without its generic methods, which every generated package would compile again.
type atomicDFA atomic.Pointer[dfa]

func (s *atomicDFA) Load() *dfa   { return (*atomic.Pointer[dfa])(s).Load() }
func (s *atomicDFA) Store(d *dfa) { (*atomic.Pointer[dfa])(s).Store(d) }

// Compile parses expr. It is cheap: automata are built by the first match.
//
// In addition to ECMA-262 it reads what web browsers accept, such as [\w-.] and \_, and syntax of
// other dialects that has only one meaning, such as a leading (?i), \A and \z.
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

// Valid reports whether expr is a valid regular expression in JavaScript. Unlike Compile, it
// refuses the syntax of other dialects.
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
// Backtracking subtracts its steps from *budget. So does a linear pattern that is too large for a
// DFA, while it follows dozens of alternatives at once. When the steps run out, *budget is
// negative and the result is false.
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
