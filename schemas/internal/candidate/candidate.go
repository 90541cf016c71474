// Package candidate proposes the values of a message: the contract's examples first, and
// then samples. The caller must check each one, because a valid value may still be
// unusable, such as an empty path segment.
package candidate

import (
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
)

// Source makes choices for one contract. It is not for concurrent use.
type Source struct {
	*compile.Compiler
	Samples *sample.Generator
	Catalog *runtime.Catalog
	// Operations holds the operation of each route.
	Operations map[*runtime.Route]*model.Operation
}

// New compiles a contract.
func New(contract *model.Contract, seed uint64) *Source {
	s := &Source{Compiler: compile.New(), Operations: map[*runtime.Route]*model.Operation{}}
	s.Samples, s.Catalog = sample.New(s.Compiler, seed), s.Compiler.Catalog(contract)
	served := slices.DeleteFunc(slices.Clone(contract.Operations), func(op *model.Operation) bool { return op.Planned })
	for i, route := range s.Catalog.Routes {
		s.Operations[route] = served[i]
	}
	return s
}

// Choice is the candidates for one parameter, header or body.
type Choice struct {
	// Value is the current candidate as JSON, and nil once they have run out.
	Value []byte
	rest  []func() []byte
}

// Next moves to the next candidate, and reports whether there is one.
func (c *Choice) Next() bool {
	for c.Value = nil; c.Value == nil && len(c.rest) > 0; c.rest = c.rest[1:] {
		c.Value = c.rest[0]()
	}
	return c.Value != nil
}

func choose(candidates ...[]func() []byte) *Choice {
	c := &Choice{rest: slices.Concat(candidates...)}
	c.Next()
	return c
}

var (
	one = model.Range{Min: 1}
	// nonEmpty and alphanumeric describe values that can be sent in a path, a header or a form.
	nonEmpty     = &model.Schema{Types: model.AllTypes &^ wire.Null, Length: one, ItemCount: one, PropertyCount: one}
	alphanumeric = &model.Schema{Types: wire.String, Pattern: "^[a-zA-Z0-9]+$"}
	text         = &model.Schema{Types: wire.String}
)

// Parameter returns the candidates for a parameter or a header, whose value has that schema.
func (s *Source) Parameter(p *model.Parameter, schema *model.Schema, d wire.Direction) *Choice {
	o := sample.Options{Direction: d, Examples: true, Name: p.Name}
	plain := sample.Options{Direction: d, Name: p.Name}
	return choose(s.examples(p.Examples, schema, d),
		s.samples(s.Merger.And(schema, nonEmpty), o, plain), s.samples(s.Merger.And(schema, alphanumeric), plain), s.samples(schema, plain))
}

// Body returns the candidates for a body. For a streamed response they are its items.
func (s *Source) Body(p compile.Payload, examples []model.Example, o sample.Options) *Choice {
	schema, plain := p.Schema, sample.Options{Direction: o.Direction}
	switch p.Kind {
	case runtime.MediaBinary:
		schema = &model.Schema{Types: wire.String, Length: s.Merger.Flat(schema).Length}
		fallthrough
	case runtime.MediaText:
		return choose(s.examples(examples, schema, o.Direction), s.samples(s.Merger.And(schema, nonEmpty), o), s.samples(schema, plain))
	case runtime.MediaUnchecked:
		return choose(s.examples(examples, text, o.Direction), s.examples(examples, schema, o.Direction), s.samples(schema, o))
	}
	// A form cannot carry every value, such as an empty list.
	full := sample.Options{Direction: o.Direction, Full: true}
	return choose(s.examples(examples, schema, o.Direction), s.samples(schema, o, plain, full), s.samples(s.Merger.And(schema, nonEmpty), plain))
}

func (s *Source) samples(schema *model.Schema, options ...sample.Options) (candidates []func() []byte) {
	for _, o := range options {
		candidates = append(candidates, func() []byte {
			value, _ := s.Samples.Valid(schema, o) // where there is none, the next candidate is tried
			return value
		})
	}
	return candidates
}

func (s *Source) examples(examples []model.Example, schema *model.Schema, d wire.Direction) (candidates []func() []byte) {
	for _, e := range examples {
		candidates = append(candidates, func() []byte { return s.Example(e.Value, schema, d) })
	}
	return candidates
}

// Example returns an example as it is sent in the direction, or nil if it is invalid.
func (s *Source) Example(value *source.Node, schema *model.Schema, d wire.Direction) []byte {
	if value == nil {
		return nil
	}
	table := s.Schema(schema)
	if data := table.Strip(s.Merger.OnWire(value, schema).JSON(), d); table.Accepts(data, &wire.Options{Direction: d}) {
		return data
	}
	// Many documents write their JSON examples as strings.
	if inner, err := source.ParseJSON("", []byte(value.Str())); err == nil && inner.Kind >= source.Array {
		return s.Example(inner, schema, d)
	}
	return nil
}

// Object returns the JSON object of the values that are not nil, under the keys of the schema's properties.
func Object(schema *model.Schema, values [][]byte) []byte {
	object := []byte("{")
	for i, value := range values {
		if value == nil {
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(append(wire.AppendString(object, schema.Properties[i].Name), ':'), value...)
	}
	return append(object, '}')
}
