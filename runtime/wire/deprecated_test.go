package wire_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
)

func deprecationsOf(t testing.TB, schema string) *wire.Deprecations {
	t.Helper()
	c, findings := load.Bytes("Root.yaml", []byte(schema))
	if findings.Failed() {
		t.Fatal(findings)
	}
	return compile.New().Schema(c.Documents[0].Schema).Deprecations()
}

func deprecatedIn(d *wire.Deprecations, value string) string {
	var found []string
	d.Visit([]byte(value), nil, func(parent, name string) { found = append(found, parent+"."+name) })
	return strings.Join(found, " ")
}

func TestDeprecationsAreFoundUnderEveryKeyword(t *testing.T) {
	const old = "{properties: {old: {deprecated: true}}}"
	const tagged = "oneOf: [{required: [k], properties: {k: {const: a}, old: {deprecated: true, type: string}}}, {required: [k], properties: {k: {const: b}, old: {}}}]"
	for _, c := range []struct{ schema, value, want string }{
		{old, ` { "new" : { "old": 1 } , "\u006fld" : null } `, ".old"},
		{old, `["old"]`, ""},
		{"properties: {a: {items: " + old + "}, b: " + old + "}", `{"a": [{}, [ ], {"old": 1 } ], "b": {"old": "]}"}}`, "a.old b.old"},
		{"properties: {a: {$ref: '#/$defs/A'}}\n$defs: {A: {deprecated: true}}", `{"a": 1}`, ".a"},
		{"properties: {m: {additionalProperties: " + old + "}}", `{"m": {"chosen by the caller": {"old": 1}}}`, "m.old"},
		{"patternProperties: {'^x': " + old + "}", `{"x1": {"old": 1}}`, ".old"},
		{"prefixItems: [{}, " + old + "]", `[{"old": 1}, {"old": 1}, {"old": 1}]`, ".old"},
		{"contains: " + old, `[{"old": 1}]`, ".old"},
		{"unevaluatedItems: " + old, `[{"old": 1}]`, ".old"},
		{"allOf: [" + old + ", {required: [a]}]", `{"a": 1, "old": 1}`, ".old"},
		{tagged, `{"old": "", "k": "a"}`, ".old"},
		{tagged, `{"old": 1, "k": "a"}`, ".old"},
		{tagged, `{"old": "", "k": "b"}`, ""},
		{"anyOf: [{required: [a], properties: {old: {deprecated: true}}}, {required: [b]}]", `{"b": 1, "old": 1}`, ""},
		{"if: {required: [a]}\nthen: " + old, `{"a": 1, "old": 1}`, ".old"},
		{"if: {required: [a]}\nthen: " + old, `{"old": 1}`, ""},
		{"if: {required: [a]}\nelse: " + old, `{"old": 1}`, ".old"},
		{"dependentSchemas: {a: " + old + "}", `{"old": 1, "a": 1}`, ".old"},
		{"dependentSchemas: {a: " + old + "}", `{"old": 1}`, ""},
		{"properties: {next: {$ref: '#'}, old: {deprecated: true}}", `{"next": {"next": {"next": {"old": 1}}}}`, "next.old"},
	} {
		if got := deprecatedIn(deprecationsOf(t, c.schema), c.value); got != c.want {
			t.Errorf("%s\n%s: got %q, want %q", c.schema, c.value, got, c.want)
		}
	}
	if deprecationsOf(t, "deprecated: true\nproperties: {next: {$ref: '#/$defs/A'}, gone: {deprecated: true, x-charter-retired: No.}}\n$defs: {A: {items: {$ref: '#/$defs/A'}}}") != nil {
		t.Error("a schema with no deprecated property has a finder")
	}
}

func TestARecursiveUnionPastTheBudgetMissesNothing(t *testing.T) {
	d := deprecationsOf(t, "anyOf: [{type: array, items: {$ref: '#'}}, {type: object, properties: {old: {deprecated: true}}}]")
	value := strings.Repeat("[", 200) + `{"old": "` + strings.Repeat("x", 1<<20) + `"}` + strings.Repeat("]", 200)
	if got := deprecatedIn(d, value); got != ".old" {
		t.Errorf("got %q", got)
	}
}
