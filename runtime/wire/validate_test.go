package wire_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
)

func table(t testing.TB, schema string) *wire.Schema {
	t.Helper()
	contract, findings := load.Bytes("schema.yaml", []byte(schema))
	if findings.Failed() {
		t.Fatal(findings)
	}
	return compile.New().Schema(contract.Documents[0].Schema)
}

// listed formats each violation as "POINTER CODE: MESSAGE".
func listed(err error) string {
	var invalid *wire.Invalid
	if !errors.As(err, &invalid) {
		return ""
	}
	var lines []string
	for _, v := range invalid.Violations {
		lines = append(lines, fmt.Sprintf("%s %s: %s", v.Pointer, v.Code, v.Message))
	}
	return strings.Join(lines, "\n")
}

const (
	pets = `
oneOf:
  - {type: object, required: [kind], additionalProperties: false, properties: {kind: {const: cat}, lives: {maximum: 9}, coat: {enum: [short, long]}}}
  - {type: object, required: [kind, bark], properties: {kind: {const: dog}}}`
	account = `
$schema: https://spec.openapis.org/oas/3.1/dialect/base
required: [id, secret]
properties: {id: {readOnly: true}, secret: {writeOnly: true}}`
	secrets  = `{anyOf: [{properties: {a: true}}, {properties: {b: true}}], unevaluatedProperties: {writeOnly: true}}`
	untagged = `
oneOf:
  - {type: object, required: [a], additionalProperties: false, properties: {a: {enum: [1, 2]}}}
  - {type: object, required: [b]}`
)

func TestViolations(t *testing.T) {
	request, response := &wire.Options{Direction: wire.Request}, &wire.Options{Direction: wire.Response}
	tolerant, partial := &wire.Options{Tolerant: true}, &wire.Options{Partial: true}
	for _, c := range []struct {
		schema, value string
		options       *wire.Options
		want          string
	}{
		{`{properties: {items: {items: {properties: {n: {minimum: 1}}}}}}`, `{"items":[{"n":1},{"n":0}]}`, nil, "/items/1/n minimum: must be at least 1"},
		{`{required: [a/b], additionalProperties: false}`, `{"~":1}`, nil, "/a~1b required: is required\n/~0 additionalProperties: is not a declared property"},
		{`{type: [string, "null"]}`, `[{"x":1}]`, nil, " type: must be a string or null"},
		{`{propertyNames: {maxLength: 1}}`, `{"ab":1}`, nil, "/ab propertyNames: has a name that must have at most 1 character"},
		{`{dependentRequired: {a: [b]}}`, `{"a":1}`, nil, "/b dependentRequired: is required with a"},
		{`{anyOf: [{properties: {a: true}}, {required: [b]}], unevaluatedProperties: false}`, `{"a":1,"b":2}`, nil, "/b unevaluatedProperties: is not a declared property"},
		{`{properties: {old: {x-charter-retired: Write new.}}}`, `{"old":null}`, nil, "/old retired: is retired: Write new."},
		{`{type: integer, x-charter-version: true, minimum: 1}`, `"0"`, nil, " minimum: must be at least 1"},
		{`{type: integer, x-charter-version: true}`, `"18446744073709551615"`, nil, ""},
		{`{uniqueItems: true}`, `[{"a":1,"b":"x"},{"b":"\u0078","a":1.0}]`, nil, " uniqueItems: must not repeat an item"},
		{`{not: {required: [a]}}`, `{"b":1,"b":2}`, nil, "/b duplicateKey: occurs twice in its object"},
		{`{}`, `{"a":[1,}`, nil, "/a/1 syntax: is not JSON: expected a value at byte 8"},
		{`{}`, `1 2`, nil, " syntax: is followed by more text"},

		{pets, `{"lives":10,"kind":"cat"}`, nil, "/lives maximum: must be at most 9"},
		{pets, `{"kind":"fox"}`, nil, `/kind discriminator: must be one of "cat", "dog"`},
		{pets, `{}`, nil, "/kind required: is required"},
		{untagged, `{"a":3}`, nil, "/a enum: must be one of 1, 2"},
		{untagged, `{}`, nil, " oneOf: must match one of alternative 1 (with a), alternative 2 (with b)"},
		{`{oneOf: [{minimum: 1}, {type: integer}]}`, `2`, nil, " oneOf: must match only one alternative, but matches alternative 1 and alternative 2 (an integer)"},

		{account, `{}`, nil, ""},
		{account, `{"id":1}`, request, "/secret required: is required\n/id readOnly: is read-only"},
		{account, `{"secret":1}`, response, "/id required: is required\n/secret writeOnly: is write-only"},

		{secrets, `{"a":1,"key":2}`, response, "/key writeOnly: is write-only"},
		{account, `{"Secret":1,"other":1}`, &wire.Options{DistinctKeys: true}, "/Secret ambiguous: differs only in case from the property secret"},

		{pets, `{"kind":"cat","coat":"none","new":1}`, tolerant, ""},
		{pets, `{"kind":"fox"}`, tolerant, ""},
		{pets, `{"kind":"cat","lives":10}`, tolerant, "/lives maximum: must be at most 9"},
		{pets, `{}`, tolerant, "/kind required: is required"},
		{`{not: {enum: [1, 2]}}`, `3`, tolerant, ""},
		{`{properties: {a: {type: string, nullable: true}}}`, `{"a":null}`, tolerant, ""},
		{`{properties: {a: {type: string, nullable: true}}}`, `{"a":null}`, nil, "/a type: must be a string"},
		{pets, `{"lives":1}`, partial, ""},
		{`{not: {required: [a]}, required: [b]}`, `{}`, partial, ""},
	} {
		if got := listed(table(t, c.schema).Validate([]byte(c.value), c.options)); got != c.want {
			t.Errorf("%s against %s:\n got %s\nwant %s", c.value, c.schema, got, c.want)
		}
	}
}

func TestRequiredPastTheSixtyFourthProperty(t *testing.T) {
	s := &wire.Schema{}
	for i := range 200 {
		s.Properties = append(s.Properties, wire.Property{Name: fmt.Sprint("p", i), Required: i == 130})
	}
	for value, want := range map[string]string{
		`{"p130":{"p130":1}}`: "", `{"p2":1,"p66":1}`: "/p130 required: is required", `{"p130":1,"p130":2}`: "/p130 duplicateKey: occurs twice in its object",
	} {
		if got := listed(s.Validate([]byte(value), nil)); got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestLimitsJustBelowAndPast(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, c := range []struct {
		schema, within, past string
		limits               wire.Limits
	}{
		{`{}`, nested(256), nested(257), wire.Limits{}},
		{`{}`, nested(3), nested(4), wire.Limits{Depth: 3}},
		{`{}`, strings.Repeat("9", 1000), strings.Repeat("9", 1001), wire.Limits{}},
		{`{}`, "123", "1234", wire.Limits{NumberLength: 3}},
		{`{}`, "1e-1000", "1e-1001", wire.Limits{}},
		{`{not: {pattern: '^(?=a)(a+)+\1$'}}`, `"aaab"`, `"` + strings.Repeat("a", 200) + `b"`, wire.Limits{PatternSteps: 10_000}},
	} {
		s, options := table(t, c.schema), &wire.Options{Limits: c.limits}
		if err := s.Validate([]byte(c.within), options); err != nil {
			t.Errorf("%.20s: %v", c.within, err)
		}
		if code := violation(s.Validate([]byte(c.past), options)).Code; code != "limit" {
			t.Errorf("%.20s: got the code %q, want limit", c.past, code)
		}
	}
}

func TestTheListOfViolationsIsBounded(t *testing.T) {
	s := table(t, `{additionalProperties: {items: {type: integer}}}`)
	for key, want := range map[string]int{"k": 100, strings.Repeat("k", 100_000): 1} {
		var invalid *wire.Invalid
		if err := s.Validate([]byte(`{"`+key+`":[`+strings.Repeat(`"x",`, 500)+`1]}`), nil); !errors.As(err, &invalid) || len(invalid.Violations) != want {
			t.Errorf("with a key of %d bytes, want %d violations", len(key), want)
		}
	}
}

// Each of these would take 2^100 steps, or 100 passes, without the memo.
func TestRecursionThatReadsTwiceStaysLinear(t *testing.T) {
	const next = `properties: {next: {$ref: '#'}, kind: {const: %s}}`
	deep := func(leaf, after string) []byte {
		return []byte(strings.Repeat(`{"next":`, 100) + leaf + strings.Repeat(after, 100))
	}
	for _, c := range []struct{ schema, leaf, after string }{
		{`{oneOf: [{` + next + `}, {` + next + `}]}`, `{"kind":"b"}`, `,"kind":"b"}`},
		{`{oneOf: [{required: [kind], ` + next + `}, {required: [kind], ` + next + `}]}`, `{"kind":"b"}`, `,"kind":"b"}`},
		{`{if: {` + next + `}, else: {` + next + `}, unevaluatedProperties: false}`, `{"kind":"b"}`, `,"kind":"b"}`},
	} {
		s := table(t, fmt.Sprintf(c.schema, "a", "b"))
		if accepted, remembered := wire.Reread(s, deep(c.leaf, c.after)); !accepted || !remembered {
			t.Errorf("%s: accepted %v, remembered %v", c.schema, accepted, remembered)
		}
		if s.Validate(deep(`{"kind":"c"}`, c.after), nil) == nil {
			t.Errorf("%s accepts a wrong leaf", c.schema)
		}
	}
}

func TestStrip(t *testing.T) {
	s := table(t, `
properties:
  id: {readOnly: true}
  keys: {items: {properties: {secret: {anyOf: [{type: string, writeOnly: true}, {type: "null"}]}}}}
  login:
    oneOf:
      - {required: [user], properties: {code: {writeOnly: true}}}
      - {required: [error], properties: {code: {type: integer}}}`)
	for value, want := range map[string]string{
		`{"id":1, "keys":[{"secret":"s","name":"n"},{"secret":"t"}]}`: `{"id":1,"keys":[{"name":"n"},{}]}`,
		`{"login":{"user":1,"code":2}}`:                               `{"login":{"user":1}}`,
		`{"login":{"error":1,"code":2}}`:                              `{"login":{"error":1,"code":2}}`,
		`{"login":{"code":2}}`:                                        `{"login":{}}`,
	} {
		if got := s.Strip([]byte(value), wire.Response); string(got) != want {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
	if got := table(t, secrets).Strip([]byte(`{"a":1,"key":2}`), wire.Response); string(got) != `{"a":1}` {
		t.Errorf("got %s of unevaluated keys", got)
	}
	if got := s.Strip([]byte(`{"id":1,"x":2}`), wire.Request); string(got) != `{"x":2}` {
		t.Errorf("got %s in a request", got)
	}
}

// The first attempt assumes that the second item is its only candidate branch, and fails inside it.
func TestATolerantDecoderTellsANewBranchFromAKnownOne(t *testing.T) {
	list := table(t, `{items: {oneOf: [{type: object, required: [a], properties: {a: {type: integer}}}, {type: string}]}}`)
	type known struct {
		A          int64
		Undeclared json.RawMessage
	}
	type name string
	type union struct {
		Value   any
		Unknown json.RawMessage
	}
	wire.Register([]wire.Type{
		{Go: (*known)(nil), Form: wire.Struct, Schema: list.Items.OneOf[0]},
		{Go: (*union)(nil), Form: wire.OneOf, Schema: list.Items, Fields: []wire.Field{{Go: (*known)(nil)}, {Go: (*name)(nil)}}},
	})
	var got []union
	err := wire.Decode([]byte(`[{"a":1,"new":2},{"a":"x"},"b"]`), list, &wire.Options{Tolerant: true}, &got)
	want := []union{{Value: &known{1, []byte(`{"new":2}`)}}, {Unknown: []byte(`{"a":"x"}`)}, {Value: name("b")}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}
