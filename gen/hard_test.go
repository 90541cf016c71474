package gen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/schemas/contract/load"
)

func TestHardSchemas(t *testing.T) {
	contract := loadFile(t, "testdata/hard.yaml")
	checkSamples(t, contract)
	types := strings.Join(strings.Fields(string(typesOnly(t, contract).Files["types.go"])), " ")
	for _, want := range []string{
		"Next runtime.Nullable[*Node]",
		"[*OwnedCat], [*OwnedDog]", "[*StrayCat], [*StrayDog]", "[*Circle], [*Square]", "[*Cat], [*ThingRock]",
		"// Does nothing. ModeOff Mode = 0 ModeOn Mode = 1 ModeModern Mode = 2",
		`( ModelSmall Model = "small" ModelLarge Model = "large" )`, "MoodU1F600 Mood",
		"Must runtime.Nullable[*SearchOrOther]", "Should runtime.Nullable[*SearchOrOther]", "Limit *IntegerOrString", "Offset runtime.Nullable[*IntegerOrString]",
		"NumberList []float64 NumberListList [][]float64 BoolOrString *BoolOrString WithName *SearchVectorWithName WithPath",
		"Image runtime.Optional[runtime.File]",
	} {
		if !strings.Contains(types, want) {
			t.Errorf("the types lack %s", want)
		}
	}
}

func TestASharedTypeKeepsTheConstraintsOfEachUse(t *testing.T) {
	got := roundTrips(t, loadFile(t, "testdata/hard.yaml"), []trip{
		{"Search", `{"limit":10}`}, {"Search", `{"limit":null}`}, {"Search", `{"offset":10}`}, {"Search", `{"must":{"limit":10}}`},
	})
	if want := `!maximum /limit|!type /limit|{"offset":10}|{"must":{"limit":10}}`; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestForeignTypesMayHaveAnyName(t *testing.T) {
	module := gentest.New(t)
	text := "openapi: 3.1.0\ncomponents: {schemas: {Own: {x-go-type: Own}}}\npaths:\n"
	for _, name := range strings.Fields("body catalog ctx d e item key params runtime v wire") {
		module.Write(name, map[string][]byte{"t.go": []byte("package other\n\ntype T string\n")})
		schema := fmt.Sprintf("{type: array, items: {x-go-type: %s.T, x-go-type-import: {path: %s/%[1]s}}}", name, gentest.ModulePath)
		text += fmt.Sprintf("  /%s: {put: {requestBody: {content: {application/json: {schema: %s}}}, "+
			"responses: {200: {description: OK, content: {application/json: {schema: %[2]s}}}}}}\n", name, schema)
	}
	contract, findings := load.Bytes("openapi.yaml", []byte(text))
	output, more := gen.Code(contract, gen.Options{})
	if findings.Failed() || more.Failed() {
		t.Fatal(findings, more)
	}
	output.Files["own.go"] = []byte("package api\n\ntype Own string\n")
	module.Write("api", output.Files)
	module.Go(nil, "vet", "./api")
}
