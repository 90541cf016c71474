package carrier

import (
	"go/ast"
	"go/constant"
	"strconv"

	"github.com/charter/charter/ledger/internal/program"
)

// step leads into a map, a slice, an array or a channel. It is one of
// the constants below, or a constant key or index in Go's syntax.
type step string

const (
	anyElement step = "any element"
	mapKey     step = "key"
)

func elementAt(index program.Node) step {
	if value := constantOf(index); value != nil {
		return step(value.ExactString())
	}
	return anyElement
}

func (s step) matches(other step) bool {
	return s == other || s != mapKey && other != mapKey && (s == anyElement || other == anyElement)
}

// steps lead from a value to a part of it. The one pushed last is taken first.
type steps struct {
	list  [4]step
	depth int
}

// tooDeep reports whether a step was lost. The limit ends the search in recursive types.
func (s steps) tooDeep() bool { return s.depth > len(s.list) }

func (s steps) push(next step) steps {
	if s.depth < len(s.list) {
		s.list[s.depth] = next
	}
	s.depth++
	return s
}

// enter takes the first step. It reports false if that does not lead to the given part.
func (s steps) enter(part step) (steps, bool) {
	if s.depth == 0 || s.tooDeep() || !s.list[s.depth-1].matches(part) {
		return s, false
	}
	s.depth--
	s.list[s.depth] = ""
	return s, true
}

// shifted returns s for a slice whose elements may have other indexes.
func (s steps) shifted() steps {
	if rest, ok := s.enter(anyElement); ok {
		return rest.push(anyElement)
	}
	return s
}

// through returns the steps to follow in the source of a write. It reports false if the write is to another part.
func (s steps) through(w write) (steps, bool) {
	ok := !w.into.tooDeep()
	for i := w.into.depth - 1; ok && i >= 0; i-- {
		s, ok = s.enter(w.into.list[i])
	}
	if w.within.depth > 0 {
		s = s.push(w.within.list[0])
	}
	return s, ok
}

func constantOf(n program.Node) constant.Value {
	return n.File.Info.Types[n.Node().(ast.Expr)].Value
}

func indexStep(i int64) step { return step(strconv.FormatInt(i, 10)) }
