package compile_test

import (
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
)

func TestDirectionsApplyToUndeclaredKeys(t *testing.T) {
	const whole = `{"name":1,"x-id":2,"secret":3}`
	for _, c := range []struct{ pattern, additional, request, response string }{
		{"readOnly", "writeOnly", `{"name":1,"secret":3}`, `{"name":1,"x-id":2}`},
		{"writeOnly", "readOnly", `{"name":1,"x-id":2}`, `{"name":1,"secret":3}`},
	} {
		contract, findings := load.Bytes("a.yaml", []byte("properties: {name: {}}\npatternProperties: {^x-: {"+c.pattern+": true}}\nadditionalProperties: {"+c.additional+": true}"))
		if findings.Failed() {
			t.Fatal(findings)
		}
		table := compile.New().Schema(contract.Schemas[0])
		for direction, want := range map[wire.Direction]string{wire.Neutral: whole, wire.Request: c.request, wire.Response: c.response} {
			if got := string(table.Strip([]byte(whole), direction)); got != want {
				t.Errorf("%v, direction %v: got %s, want %s", c, direction, got, want)
			}
			options := &wire.Options{Direction: direction}
			if !table.Accepts([]byte(want), options) || table.Accepts([]byte(whole), options) != (want == whole) {
				t.Errorf("%v, direction %v: the wrong keys are refused", c, direction)
			}
		}
	}
}

func TestAKeyThatADirectionForbidsIsNotRequired(t *testing.T) {
	const union = "anyOf: [{properties: {x: {}}}, {properties: {y: {}}}]"
	for _, text := range []string{
		"{required: [a], unevaluatedProperties: {readOnly: true}, " + union + "}",
		"allOf: [{required: [a], properties: {a: {}}, unevaluatedProperties: false, " + union + "}, {properties: {a: {readOnly: true}}}]",
	} {
		contract, _ := load.Bytes("a.yaml", []byte(text))
		table := compile.New().Schema(contract.Schemas[0])
		for direction, want := range map[wire.Direction]bool{wire.Request: true, wire.Response: false} {
			options := &wire.Options{Direction: direction}
			if table.Accepts([]byte(`{}`), options) != want || table.Accepts([]byte(`{"a":1}`), options) == want {
				t.Errorf("%s, direction %v: the wrong value is refused", text, direction)
			}
		}
	}
}
