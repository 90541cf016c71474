package sample_test

import (
	"slices"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/internal/oracle"
)

func TestVariationsAndWrongTypesReachEveryPosition(t *testing.T) {
	s := parse(t, `{"type": "object", "$defs": {"n": {"type": "integer", "exclusiveMinimum": 2, "maximum": 9}}, "properties": {
		"a": {"$ref": "#/$defs/n"}, "b": {"$ref": "#/$defs/n"}, "c": {"type": "array", "items": {"enum": ["x", "y"]}},
		"d": {"oneOf": [{"type": "boolean"}, {"type": "string", "maxLength": 2}]}}}`)
	g := sample.New(compile.New(), 1)
	var values []string
	for v := range g.Variations(s, wire.Request) {
		values = append(values, string(v.Value))
	}
	for v := range g.WrongTypes(s, wire.Request) {
		values = append(values, string(v.Value))
	}
	for _, want := range []string{
		`{"a":3}`, `{"b":9}`, `{"c":[]}`, `{"c":["x"]}`, `{"c":["y"]}`, `{"d":false}`, `{"d":""}`, `{"d":"éé"}`,
		`null`, `{"a":null}`, `{"b":null}`, `{"b":{}}`, `{"c":[null]}`, `{"d":null}`,
	} {
		if !slices.Contains(values, want) {
			t.Errorf("no %s among %v", want, values)
		}
	}
}

func TestTheOracleAgreesWithVariationsAndWrongTypes(t *testing.T) {
	for seed := range uint64(100) {
		text := schematest.New(seed).Schema()
		s, g, o := parse(t, string(text)), sample.New(compile.New(), seed), oracle.New(wire.Request)
		check := func(value []byte, valid bool) {
			if accepted, err := o.Accepts(s, value); err == nil && accepted != valid {
				t.Errorf("seed %d: %s should be valid: %v", seed, value, valid)
			}
		}
		for v := range g.Variations(s, wire.Request) {
			check(v.Value, true)
		}
		for v := range g.WrongTypes(s, wire.Request) {
			check(v.Value, false)
		}
	}
}
