// Package sample makes values for a schema: valid ones, and ones that violate each of its
// constraints. Every value is checked with the validator.
package sample

import (
	"bytes"
	"errors"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
)

// The reasons why [Generator.Valid] has no value.
var (
	ErrImpossible = errors.New("the schema accepts no value")
	ErrNotFound   = errors.New("found no value that the schema accepts")
)

const (
	// fullExtras is about how many optional members and items a full value has.
	fullExtras = 300
	// attempts is how many seeds are tried before giving up.
	attempts = 4
)

// Generator makes values, as compact JSON. The same seed, schema and options give the same
// value, regardless of earlier calls. It is not for concurrent use.
type Generator struct {
	compiler *compile.Compiler
	seed     uint64
	spaces   map[wire.Direction]*solve.Space
	valid    map[request][]byte
}

// Options say which value is wanted. The zero value asks for a minimal one with no direction.
type Options struct {
	Direction wire.Direction
	// Full also gives optional properties and items, fewer at each depth.
	Full bool
	// Examples prefers a schema's own examples and default, at every depth, where they are valid.
	Examples bool
	// Name is the name of the parameter or header. It is used to choose realistic text and numbers.
	Name string
}

type request struct {
	schema *model.Schema
	Options
}

// New returns a generator that checks its values with the tables of c.
func New(c *compile.Compiler, seed uint64) *Generator {
	return &Generator{compiler: c, seed: seed, spaces: map[wire.Direction]*solve.Space{}, valid: map[request][]byte{}}
}

func (g *Generator) space(d wire.Direction) *solve.Space {
	if g.spaces[d] == nil {
		g.spaces[d] = solve.NewSpace(g.compiler, d)
	}
	return g.spaces[d]
}

// Valid returns a value that s accepts. A nil s accepts anything. To ask for
// more, such as a string that is not empty, pass a [model.Merger.And] of both.
func (g *Generator) Valid(s *model.Schema, o Options) ([]byte, error) {
	if value, ok := g.valid[request{s, o}]; ok {
		return bytes.Clone(value), nil
	}
	for attempt := range uint64(attempts) {
		solver := g.space(o.Direction).Solver(g.seed + attempt)
		solver.Examples = o.Examples
		// The last attempt switches between minimal and full, which leads to different choices.
		style := solve.Style{Name: o.Name}
		if o.Full != (attempt == attempts-1) {
			style.Extras = fullExtras
		}
		switch value, verdict := solver.Solve(style, s); verdict {
		case solve.Found:
			g.valid[request{s, o}] = value
			return bytes.Clone(value), nil
		case solve.Empty:
			return nil, ErrImpossible
		}
	}
	return nil, ErrNotFound
}
