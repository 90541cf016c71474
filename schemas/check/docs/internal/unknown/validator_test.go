package unknown_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/docs/internal/literal"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/contract/source"
)

var seeds = flag.Uint64("seeds", 800, "how many random schemas to try")

func table(t *testing.T, schema []byte) *wire.Schema {
	t.Helper()
	contract, findings := load.Bytes("schema.json", schema)
	if findings.Failed() {
		t.Fatalf("%s: %v", schema, findings)
	}
	return compile.New().Schema(contract.Documents[0].Schema)
}

// hide makes random parts of a value unknown.
func hide(r *rand.Rand, n *source.Node, parts unknown.Parts) {
	switch choice := r.IntN(6); {
	case choice == 0:
		parts.SetValue(n)
	case choice > 2:
	case n.Kind == source.String:
		n.Text, parts[n] = unknown.Ellipsis, unknown.Part{Kind: unknown.Text}
	case n.Kind == source.Array:
		from := r.IntN(len(n.Items) + 1)
		n.Items = slices.Delete(n.Items, from, from+r.IntN(len(n.Items)-from+1))
		parts.Open(n, from)
	case n.Kind == source.Object:
		n.Members = slices.DeleteFunc(n.Members, func(source.Member) bool { return r.IntN(2) == 0 })
		parts.Open(n, 0)
	}
	for _, item := range n.Items {
		hide(r, item, parts)
	}
	for _, m := range n.Members {
		hide(r, m.Value, parts)
	}
}

func TestHidingPartsNeverFalsifiesAVerdict(t *testing.T) {
	invalid, stillRejected := 0, 0
	for seed := range *seeds {
		random, r := schematest.New(seed), rand.New(rand.NewPCG(seed, 0))
		schema := random.Schema()
		s := table(t, schema)
		for range 30 {
			text, parts := random.Value(schema), unknown.Parts{}
			value, err := source.ParseJSON("", text)
			if err != nil {
				continue
			}
			hide(r, value, parts)
			options := wire.Options{Direction: wire.Direction(r.IntN(3))}
			v, valid := unknown.NewValidator(parts, options), s.Accepts(text, &options)
			violations := v.Violations(s, value)
			if valid && violations != nil || !valid && v.MustAccept(s, value) {
				t.Fatalf("seed %d: valid=%v, got %v\nschema %s\nvalue %s\nshown %s", seed, valid, violations, schema, text, value.JSON())
			}
			if !valid && len(parts) > 0 {
				invalid++
				stillRejected += min(len(violations), 1)
			}
		}
	}
	if stillRejected*3 < invalid {
		t.Errorf("only %d of %d invalid values still fail", stillRejected, invalid)
	}
}

func TestDefiniteErrorsRemain(t *testing.T) {
	const (
		integer = `{"type": "integer"}`
		tagged  = `{"oneOf": [{"required": ["k"], "properties": {"k": {"const": "a"}, "n": ` + integer + `}}, {"required": ["k"], "properties": {"k": {"const": "b"}, "n": {"type": "boolean"}}}]}`
		ifThen  = `{"if": {"required": ["k"], "properties": {"k": {"const": "a"}}}, "then": {"properties": {"n": ` + integer + `}}, "else": {"properties": {"n": {"type": "boolean"}}}}`
	)
	for _, c := range [][3]string{
		{`{"required": ["a", "b"]}`, `{a: x}`, "/b required"},
		{`{"required": ["a"], "properties": {"b": ` + integer + `}}`, `{...x, b: "1"}`, "/b type"},
		{`{"properties": {"a": {}}, "additionalProperties": false}`, `{...x, b: y}`, "/b additionalProperties"},
		{`{"patternProperties": {"^a": ` + integer + `}}`, `{a1: x, a2: "2"}`, "/a2 type"},
		{`{"properties": {"a": {}}, "unevaluatedProperties": ` + integer + `}`, `{a: x, b: y, c: "3"}`, "/c type"},
		{`{"properties": {"a": {"readOnly": true}}}`, `{a: x}`, "/a readOnly"},
		{`{"items": ` + integer + `}`, "[x, `${y}`, ...z]", "/1 type"},
		{`{"maxItems": 1, "minItems": 1}`, `[x, y, ...z]`, " maxItems"},
		{`{"minProperties": 2}`, `{a: x}`, " minProperties"},
		{`{"uniqueItems": true}`, `[x, y]`, ""},
		{`{"uniqueItems": true}`, `[1, 1, x]`, " uniqueItems"},
		{`{"contains": ` + integer + `}`, "[`${x}`]", " contains"},
		{`{"enum": [{"a": 1, "b": 2}]}`, `{a: 2, b: x}`, " const"},
		{`{"not": {"required": ["a", "b"]}}`, `{a: x, b: y, ...z}`, " not"},
		{`{"dependentRequired": {"a": ["b"]}}`, `{a: x}`, "/b dependentRequired"},
		{`{"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}`, `{a: x, b: y}`, " oneOf"},
		{tagged, `{k: "a", n: true, ...x}`, "/n type"},
		{tagged, `{k: x, n: true}`, ""},
		{tagged, `{k: x, n: "1"}`, " anyOf"},
		{ifThen, `{k: "a", n: true, ...x}`, "/n type"},
		{ifThen, `{k: x, n: true}`, ""},
		{ifThen, `{n: "1", ...x}`, " anyOf"},
	} {
		parts := unknown.Parts{}
		values, err := literal.Read([]byte(c[1]), literal.Script).Values(parts)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, v := range unknown.NewValidator(parts, wire.Options{Direction: wire.Request}).Violations(table(t, []byte(c[0])), values[0]) {
			got = append(got, v.Pointer+" "+v.Code)
		}
		if strings.Join(got, ", ") != c[2] {
			t.Errorf("%s against %s: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}
