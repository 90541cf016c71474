package gen_test

import (
	"bytes"
	"go/format"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
)

func shapesContract(t *testing.T, more string) *model.Contract {
	t.Helper()
	text, err := os.ReadFile("testdata/shapes.yaml")
	if err != nil {
		t.Fatal(err)
	}
	contract, findings := load.Bytes("shapes.yaml", []byte(strings.Replace(string(text), "  schemas:\n", "  schemas:\n"+more, 1)))
	if findings.Failed() {
		t.Fatal(findings)
	}
	return contract
}

func typesOnly(t *testing.T, contract *model.Contract) *gen.Output {
	t.Helper()
	output, findings := gen.Code(contract, gen.Options{Parts: []string{"types"}})
	if findings.Failed() {
		t.Fatal(findings)
	}
	return output
}

// The program compiles only if the names and types are those that a user would write.
func TestTypesAsAUserWritesThem(t *testing.T) {
	program, err := os.ReadFile("testdata/shapes.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	module := gentest.New(t)
	module.Write("api", typesOnly(t, shapesContract(t, "")).Files)
	module.Write(".", map[string][]byte{"main.go": program})
	want := `{"id":"00000000-0000-0000-0000-000000000000","lines":[]} <nil>
{"id":"00000000-0000-0000-0000-000000000000","_id":1,"note":null,"status":"so_so","lines":[{"sku":"a"}],"labels":{"a":"1","b":"2"},"total":0.10,"big":"-5","revision":"9007199254740993","day":"2027-01-02","wait":1000000000,"2xl":false,"@odata.count":0} <nil>
open map[tier:basic]
{"kind":"Cat","lives":9} <nil>
{"amount":5,"card":"visa"} <nil>
[1,2.5,"home",true] <nil>
 cannot write JSON: a value has an item after one that is absent
 cannot write JSON: a value holds no branch of Size
 cannot write JSON: "host" is declared, so it belongs in its field and not among the extra keys
 cannot write JSON: the value holds itself, or is nested more than 10,000 deep
<nil>
18446744073709551615 <nil>
7 2
`
	if got := string(module.Go(nil, "run", ".")); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestValuesSurviveTheirTypes(t *testing.T) {
	const order = `"id":"7a95693a-bf5d-4904-aad9-dba34ab16734","lines":[]`
	// Both branches match at every level, which would be 2^100 values if they were not shared.
	chain := strings.Repeat(`{"next":`, 100) + "{}" + strings.Repeat(`,"left":1,"right":2}`, 100)
	cases := []struct{ typeName, in, out string }{
		{"Order", `{` + order + `,"other":1}`, `{` + order + `}`},
		{"Order", `{` + order + `,"total":12345678901234567890.10,"at":"2027-01-02T03:04:05.25+05:30"}`, ""},
		{"Order", `{` + order + `,"@odata.count":9223372036854775808}`, "!range /@odata.count"},
		{"Order", `{` + order + `,"at":"2016-12-31T23:59:60Z"}`, "!range /at"},
		{"Order", `{` + order + `,"old":1}`, "!retired /old"},
		{"RushOrder", `{` + order + `,"hours":49}`, "!maximum /hours"},
		{"Purchase", `{` + order + `}`, ""},
		{"Amount", `-1`, "!minimum "},
		{"Amount", `null`, "!type "},
		{"Level", `3`, "!enum "},
		{"Forest", `[[],[[]]]`, ""},
		{"Size", `"large"`, ""},
		{"Loose", `[1]`, ""},
		{"Loose", `null`, ""},
		{"Headers", `{"host":"h","x-a":1,"y":2}`, `{"host":"h","x-a":1}`},
		{"Parcel", `{"box":{"sealed":true,"width":1,"other":1},"air":1}`, `{"box":{"width":1,"sealed":true},"air":1}`},
		{"Pet", `{"kind":"Dog","name":"Rex","bark":"loud","lives":1}`, `{"kind":"Dog","name":"Rex","bark":"loud"}`},
		{"Contact", `{}`, "!anyOf "},
		{"Chain", chain, ""},
	}
	var trips []trip
	for _, c := range cases {
		trips = append(trips, trip{c.typeName, c.in})
	}
	for i, got := range roundTrips(t, shapesContract(t, ""), trips) {
		if c := cases[i]; got != c.out && (c.out != "" || got != c.in) {
			t.Errorf("%s %s: got %s, want %s", c.typeName, c.in, got, c.out)
		}
	}
}

func TestAnUnrelatedSchemaChangesNoDeclaration(t *testing.T) {
	before := typesOnly(t, shapesContract(t, "")).Files["types.go"]
	after := typesOnly(t, shapesContract(t, `    AAA:
      allOf: [{$ref: '#/components/schemas/RushOrder'}, {properties: {extra: {enum: [a, b]}}}]
`)).Files["types.go"]
	declarations := strings.Split(string(after), "\n\n")
	for declaration := range strings.SplitSeq(string(before), "\n\n") {
		if !slices.Contains(declarations, declaration) {
			t.Errorf("this is gone:\n%s", declaration)
		}
	}
}

func TestOnlyATypePassesAsXGoType(t *testing.T) {
	for _, text := range []string{"func() int { panic(1) }()", "unknown.Type", "int; var x int"} {
		_, findings := gen.Code(shapesContract(t, "    Bad: {type: string, x-go-type: '"+text+"'}\n"), gen.Options{})
		if len(findings) != 1 || findings[0].Rule != "go-type-invalid" || findings[0].Pos.Line != 6 {
			t.Errorf("%s: got %v", text, findings)
		}
	}
}

func TestGeneratedCodeIsReadable(t *testing.T) {
	const pair = `    Pair:
      type: object
      additionalProperties: {type: string}
      properties:
        low: {type: integer, minimum: -1, maximum: 977}
        high: {type: integer, minimum: -1, maximum: 977}
        "code\n*/": {type: string, pattern: '^q$'}
        other: {type: string, pattern: '^q$'}
        either: {oneOf: [{type: string}, {type: array, prefixItems: [{title: First, type: string}]}]}
`
	files := typesOnly(t, shapesContract(t, pair)).Files
	for name, parts := range map[string][]string{
		"json.go":    {"{Go: (*Pair)(nil), Form: wire.Struct, Schema: &schemaPair},", "\t\t{Go: (*PairEitherString)(nil)},\n"},
		"schemas.go": {"var sharedIntegerMinMinus1Max977 = ", "var sharedStringPattern_"},
		"types.go":   {"Extra map[string]string `json:\"-\"`"},
	} {
		for _, part := range parts {
			if !strings.Contains(string(files[name]), part) {
				t.Errorf("%s lacks %s", name, part)
			}
		}
		if formatted, _ := format.Source(files[name]); !bytes.Equal(formatted, files[name]) {
			t.Errorf("gofmt would change %s", name)
		}
	}
	const unrelated = "    AAA: {properties: {a: {type: string, pattern: '^r$'}, b: {type: string, pattern: '^r$'}}}\n"
	after := string(typesOnly(t, shapesContract(t, pair+unrelated)).Files["schemas.go"])
	for line := range strings.Lines(string(files["schemas.go"])) {
		if strings.HasPrefix(line, "var shared") && !strings.Contains(after, line) {
			t.Errorf("an unrelated schema changed %s", line)
		}
	}
}
