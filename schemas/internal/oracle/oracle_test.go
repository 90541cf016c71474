package oracle_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/oracle"
)

func accepts(t *testing.T, schema string, d wire.Direction, value string) (bool, error) {
	t.Helper()
	c, findings := load.Bytes("schema.yaml", []byte(schema))
	if findings.Failed() {
		t.Fatal(findings.Err())
	}
	return oracle.New(d).Accepts(c.Documents[0].Schema, []byte(value))
}

func TestAccepts(t *testing.T) {
	const directed = `{required: [id], allOf: [{properties: {id: {readOnly: true}, pin: {writeOnly: true}}}]}`
	const tagged = `{discriminator: {propertyName: k}, oneOf: [{properties: {k: {const: a}, n: {maximum: 1}}}, {properties: {k: {const: b}}}]}`
	for _, c := range []struct {
		schema         string
		direction      wire.Direction
		valid, invalid string
	}{
		{directed, wire.Request, `{"pin": 1}`, `{"id": 1}`},
		{directed, wire.Response, `{"id": 1}`, `{"id": 1, "pin": 1}`},
		{directed, wire.Response, `{"id": 1}`, `{}`},
		{directed, wire.Neutral, `{"id": 1, "pin": 1}`, `{"pin": 1}`},
		{`{$schema: "https://spec.openapis.org/oas/3.1/dialect/base", ` + directed[1:], wire.Neutral, `{"pin": 1}`, `{"a": 1, "a": 2}`},
		{tagged, wire.Neutral, `{"k": "b", "n": 2}`, `{"k": "a", "n": 2}`},
		{`{required: [a], additionalProperties: {readOnly: true}}`, wire.Request, `{}`, `{"a": 1}`},
		{`{required: [a], patternProperties: {^a: {writeOnly: true}}}`, wire.Response, `{"b": 1}`, `{"a": 1}`},
		{`{required: [a], unevaluatedProperties: {readOnly: true}}`, wire.Request, `{}`, `{"a": 1}`},
		{`{required: [a], oneOf: [{properties: {a: {readOnly: true}}}]}`, wire.Request, `{}`, `{"a": 1}`},
		{`{format: byte}`, wire.Neutral, `"YQ=="`, `"YQ"`},
		{tagged, wire.Neutral, `{"k": "a"}`, `{"n": 2}`},
		{`{type: integer, x-charter-version: true, allOf: [{minimum: 5}]}`, wire.Neutral, `"5"`, `"4"`},
		{`{type: integer, x-charter-version: true}`, wire.Neutral, `"18446744073709551615"`, `5`},
		{`{format: int32}`, wire.Neutral, `2147483647`, `2147483648`},
		{`{format: int64}`, wire.Neutral, `"-1"`, `"01"`},
		{`{format: date}`, wire.Neutral, `"2024-02-29"`, `"2023-02-29"`},
		{`{pattern: '^(?!a)\w+$'}`, wire.Neutral, `"ba"`, `"ab"`},
		{`{patternProperties: {'^(?=x)': {type: integer}}, additionalProperties: false}`, wire.Neutral, `{"x": 1}`, `{"y": 1}`},
		{`{maxLength: 9223372036854775807, type: string}`, wire.Neutral, `"a"`, `1`},
		{`{properties: {a: {enum: []}}}`, wire.Neutral, `{}`, `{"a": 1}`},
	} {
		for value, want := range map[string]bool{c.valid: true, c.invalid: false} {
			if got, err := accepts(t, c.schema, c.direction, value); got != want || err != nil {
				t.Errorf("%s on %s: got %v, %v", c.schema, value, got, err)
			}
		}
	}
}

func TestNoOpinionOnWhatWouldHangOrPanic(t *testing.T) {
	for schema, value := range map[string]string{
		`{minimum: 1}`: `1e999999999`,
		`{}`:           strings.Repeat("[", 300) + strings.Repeat("]", 300),
		`{anyOf: [{items: {$ref: '#'}, type: array}, {items: {$ref: '#'}, type: array, minItems: 1}]}`: strings.Repeat("[", 24) + "1" + strings.Repeat("]", 24),
	} {
		if got, err := accepts(t, schema, wire.Neutral, value); !errors.Is(err, oracle.ErrNoOpinion) {
			t.Errorf("%s: got %v, %v", schema, got, err)
		}
	}
}

func TestOwnFormatChecksAreUsedOnlyOnRequest(t *testing.T) {
	s, value := &model.Schema{Format: "iri"}, []byte(`"not valid"`)
	if got, err := oracle.New(wire.Neutral).Accepts(s, value); !errors.Is(err, oracle.ErrNoOpinion) {
		t.Errorf("New: got %v, %v", got, err)
	}
	if got, err := oracle.NewWithOwnFormats(wire.Neutral).Accepts(s, value); got || err != nil {
		t.Errorf("NewWithOwnFormats: got %v, %v", got, err)
	}
}
