package sample_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/internal/oracle"
)

func parse(t *testing.T, text string) *model.Schema {
	t.Helper()
	c, findings := load.Bytes("schema.yaml", []byte(text))
	if findings.Failed() {
		t.Fatalf("%s: %v", text, findings.Err())
	}
	return c.Documents[0].Schema
}

// confirm fails the test if the oracle disagrees with want.
func confirm(t *testing.T, o *oracle.Oracle, s *model.Schema, value []byte, want bool, what string) {
	t.Helper()
	if got, err := o.Accepts(s, value); err == nil && got != want {
		t.Errorf("%s: jsonschema/v5 accepts %.300s: %v, want %v", what, value, got, want)
	}
}

func TestHardSchemasHaveValues(t *testing.T) {
	for _, text := range []string{
		`{type: string, pattern: '^[A-Z]{2}-\d+$', minLength: 40, maxLength: 40}`,
		`{type: string, allOf: [{pattern: '^a.*z$'}, {pattern: '\d{3}'}], not: {pattern: '0'}}`,
		`{type: string, pattern: '^(?=.*[A-Z])(?=.*\d)(?=.*[^\w]).{12,}$'}`,
		`{type: string, pattern: '^\p{Script=Greek}+$'}`,
		`{type: string, format: email, minLength: 40}`,
		`{type: string, format: uri, pattern: '^ftp://'}`,
		`{type: string, format: date, pattern: '^1999'}`,
		`{type: string, format: byte, minLength: 30}`,
		`{type: number, exclusiveMinimum: 0.1, exclusiveMaximum: 0.1000001}`,
		`{type: integer, multipleOf: 0.7, allOf: [{multipleOf: 3}], minimum: 100}`,
		`{type: integer, exclusiveMinimum: 9007199254740992, maximum: 9007199254740993}`,
		`{type: integer, x-charter-version: true, minimum: 18446744073709551615}`,
		`{type: array, minItems: 200, uniqueItems: true, items: {type: string, maxLength: 3}}`,
		`{type: array, minItems: 50, uniqueItems: true, items: {type: string, format: date}}`,
		`{type: array, minItems: 3, uniqueItems: true, items: {type: object, required: [a], properties: {a: {enum: [1, 2, 3]}}, additionalProperties: false}}`,
		`{type: array, minItems: 4, items: {type: integer}, contains: {minimum: 100}, minContains: 2, maxContains: 2}`,
		`{type: object, minProperties: 3, propertyNames: {pattern: '^x-'}, additionalProperties: {const: 1}}`,
		`{type: object, oneOf: [{required: [a]}, {required: [b]}], required: [a]}`,
		`{type: object, required: [a], if: {required: [a]}, then: {required: [b], properties: {b: {const: 2}}}, dependentRequired: {b: [c]}}`,
		`{type: object, required: [next], properties: {next: {anyOf: [{$ref: '#'}, {type: 'null'}]}}}`,
		`{required: [a], anyOf: [{properties: {b: true}}, {properties: {a: {const: 1}}}], unevaluatedProperties: false, type: object}`,
	} {
		s := parse(t, text)
		for _, full := range []bool{false, true} {
			value, err := sample.New(compile.New(), 1).Valid(s, sample.Options{Full: full})
			if err != nil {
				t.Errorf("%s: %v", text, err)
				continue
			}
			confirm(t, oracle.New(wire.Neutral), s, value, true, text)
		}
	}
}

func TestImpossibleAndHardSchemasGiveDifferentErrors(t *testing.T) {
	for text, want := range map[string]error{
		`{type: integer, minimum: 1, maximum: 6, multipleOf: 7}`:                sample.ErrImpossible,
		`{type: string, pattern: '^a{3}$', minLength: 4}`:                       sample.ErrImpossible,
		`{type: object, required: [next], properties: {next: {$ref: '#'}}}`:     sample.ErrImpossible,
		`{type: array, minItems: 3, uniqueItems: true, items: {type: boolean}}`: sample.ErrImpossible,
		`{type: string, minLength: 9223372036854775807}`:                        sample.ErrNotFound,
		`{type: array, minItems: 90000, items: {type: array, minItems: 90000}}`: sample.ErrNotFound,
		`{type: string, pattern: '^[a-z](?=.*secret)(?=.*phrase)[a-z]{12}$'}`:   sample.ErrNotFound,
	} {
		if value, err := sample.New(compile.New(), 1).Valid(parse(t, text), sample.Options{}); !errors.Is(err, want) {
			t.Errorf("%s: got %.80s, %v; want %v", text, value, err, want)
		}
	}
}

func TestOptions(t *testing.T) {
	s := parse(t, `
type: object
required: [id, secret]
properties:
  id: {const: 1, readOnly: true}
  secret: {const: 2, writeOnly: true}
  contactEmail: {type: string, examples: [7, x@example.org]}`)
	for o, want := range map[sample.Options]string{
		{}:                                     `{"id":1,"secret":2}`,
		{Direction: wire.Request}:              `{"secret":2}`,
		{Direction: wire.Response, Full: true}: `{"id":1,"contactEmail":"ada@example.com"}`,
		{Full: true, Examples: true}:           `{"id":1,"secret":2,"contactEmail":"x@example.org"}`,
	} {
		if got, err := sample.New(compile.New(), 1).Valid(s, o); string(got) != want {
			t.Errorf("%+v: got %s, %v; want %s", o, got, err, want)
		}
	}
}

func TestValuesDependOnlyOnTheSeed(t *testing.T) {
	s, other := parse(t, `{type: string, format: uuid}`), parse(t, `{type: string, pattern: '^[a-z]+$'}`)
	used := sample.New(compile.New(), 1)
	if _, err := used.Valid(other, sample.Options{}); err != nil {
		t.Fatal(err)
	}
	late, _ := used.Valid(s, sample.Options{})
	first, _ := sample.New(compile.New(), 1).Valid(s, sample.Options{})
	reseeded, _ := sample.New(compile.New(), 2).Valid(s, sample.Options{})
	if !bytes.Equal(first, late) || bytes.Equal(first, reseeded) {
		t.Errorf("first %s, after another call %s, with another seed %s", first, late, reseeded)
	}
}

func TestEachViolationBreaksItsConstraintAlone(t *testing.T) {
	s := parse(t, `type: object
additionalProperties: false
required: [lines]
properties:
  id: {readOnly: true}
  old: {x-charter-retired: Use lines.}
  lines:
    minItems: 2
    items:
      properties:
        sku: {pattern: '^[a-z]+$', maxLength: 4}
  pay:
    oneOf:
      - {required: [kind], properties: {kind: {const: card}, cvc: {minimum: 100}}}
      - {required: [kind], properties: {kind: {const: cash}}}
      - {type: integer}`)
	c := compile.New()
	var got []string
	for v := range sample.New(c, 1).Violations(s, wire.Request) {
		got = append(got, fmt.Sprintf("%d %s %s", v.Pos.Line, v.Keyword, v.Pointer))
		var invalid *wire.Invalid
		if !errors.As(c.Schema(s).Validate(v.Value, &wire.Options{Direction: wire.Request}), &invalid) || v.Value == nil || len(invalid.Violations) != 1 {
			t.Errorf("%s at %q: %s has violations %+v, want one", v.Keyword, v.Pointer, v.Value, invalid)
		}
	}
	for _, want := range []string{
		"1 type ", "2 additionalProperties /key4", "3 required /lines", "5 readOnly /id", "6 retired /old", "8 minItems /lines",
		"11 pattern /lines/0/sku", "11 maxLength /lines/0/sku", "13 oneOf /pay", "14 minimum /pay/cvc", "14 required /pay/kind",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("no violation %q among %s", want, cmp.Diff(nil, got))
		}
	}
}

// This also tests the solver's proofs that a schema has no value, on which the diff depends.
func TestRandomSchemas(t *testing.T) {
	const schemas = 1500
	notFound := 0
	for seed := range uint64(schemas) {
		r := schematest.New(seed)
		text := r.Schema()
		d := []wire.Direction{wire.Neutral, wire.Request, wire.Response}[seed%3]
		s, g, o := parse(t, string(text)), sample.New(compile.New(), seed), oracle.New(d)
		for _, full := range []bool{false, true} {
			switch value, err := g.Valid(s, sample.Options{Direction: d, Full: full}); {
			case err == nil:
				confirm(t, o, s, value, true, string(text))
			case errors.Is(err, sample.ErrImpossible):
				for range 30 {
					confirm(t, o, s, r.Value(text), false, "impossible "+string(text))
				}
			default:
				notFound++
				t.Logf("no value for %s", text)
			}
		}
		for v := range g.Violations(s, d) {
			if v.Value != nil {
				confirm(t, o, s, v.Value, false, string(text))
			}
		}
	}
	if notFound > schemas/100 {
		t.Errorf("no verdict in %d of %d tries", notFound, 2*schemas)
	}
}
