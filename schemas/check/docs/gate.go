package docs

import (
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
)

// Gate lets a program that generates pages check its fences first. It is not safe for concurrent use.
type Gate struct{ checker *checker }

// NewGate returns the gate of c, which shares the compiler's tables.
func NewGate(c *model.Contract, compiler *compile.Compiler) *Gate {
	return &Gate{newChecker(c, compiler)}
}

// Passes reports whether every fence of some Markdown is checked, and none fails.
func (g *Gate) Passes(markdown string) bool {
	g.checker.findings = nil
	g.checker.checkPage("page.md", []byte(markdown), new(pageState))
	return len(g.checker.findings) == 0
}

// Name returns the name to write after schema=. It includes the file if the name alone is ambiguous.
func (g *Gate) Name(s *model.Schema) string { return g.checker.names.shortest(s) }
