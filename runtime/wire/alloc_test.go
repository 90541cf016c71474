//go:build !race

package wire_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/runtime/wire"
)

// The race detector makes sync.Pool drop values, and so allocate.
func TestValidationAllocatesNothing(t *testing.T) {
	s := table(t, `
type: object
required: [id]
properties:
  id: {format: uuid}
  at: {format: date-time}
  price: {multipleOf: 0.01, maximum: 1e3}
  version: {type: integer, x-charter-version: true}
  tags: {uniqueItems: true, items: {pattern: '^(?!x)[a-zé]+$'}, contains: {const: é}}
  pet: {oneOf: [{properties: {a: {type: string}}, required: [a]}, {properties: {a: {enum: [1.5, [1]]}}}]}
if: {required: [missing]}
else: {propertyNames: {minLength: 2}}
unevaluatedProperties: {type: integer}`)
	value := []byte(`{"other":1,"id":"7a95693a-bf5d-4904-aad9-dba34ab16734","at":"2027-01-02T03:04:05+01:00","price":9.99e1,
		"version":"18446744073709551615","tags":["a","\u00e9"],"pet":{"a":[1]},"more":2}`)
	allocations := testing.AllocsPerRun(50, func() {
		if err := s.Validate(value, nil); err != nil {
			t.Fatal(err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// The encoder reads strings as bytes, and counts on the compiler not to copy them.
func TestEncodingAllocatesNothing(t *testing.T) {
	var e wire.Encoder
	long := strings.Repeat("a long text, with \"größe\" ", 20)
	value := map[string][]string{long: {long}, "a": nil}
	allocations := testing.AllocsPerRun(50, func() {
		e.Reset(wire.Response)
		if _, err := e.Encode(&value); err != nil {
			t.Fatal(err)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
