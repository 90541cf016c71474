package gen_test

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/schemas/contract/load"
)

const shapes = "testdata/shapes"

// The tests beside the contract drive its generated client against its generated server.
func TestEveryShapeOfOperation(t *testing.T) {
	t.Parallel()
	module := gentest.New(t)
	module.Write("api", mustGenerate(t, shapes, gen.Options{}).Files)
	for folder, o := range map[string]gen.Options{
		"middleware": {Parts: []string{"middleware"}}, "all": {Parts: []string{"server", "client", "middleware"}},
		"server": {Parts: []string{"server"}}, "client": {Parts: []string{"client"}}, "tagged": {Tags: []string{"orders"}}, "none": {Tags: []string{"none"}},
	} {
		module.Write(folder, mustGenerate(t, shapes, o).Files)
	}
	untidy, stubs := mustGenerate(t, "testdata/untidy", gen.Options{Package: "untidy"}), jen.NewFile("stubs")
	server := stubServer(stubs, untidy, gentest.ModulePath+"/untidy", "stubs")
	stubs.Func().Id("init").Params().Block(server)
	module.Write("untidy", untidy.Files)
	module.Write("stubs", map[string][]byte{"stubs.go": []byte(stubs.GoString())})
	module.CopyTests(shapes)
	module.Go(nil, "vet", "./...")
	module.Go(nil, "test", "-vet=off", ".")

	for says, program := range map[string]string{
		"does not implement api.PutOrderResult": "var _ api.PutOrderResult = &api.MissingResponse{}",
		"not enough arguments":                  "var _ = api.NewServer(nil)",
		"Reindex undefined":                     "var _ = (*api.Client).Reindex",
		"PlannedOne undefined":                  "var _ = api.Handler.PlannedOne",
	} {
		module.Write("wrong", map[string][]byte{"wrong.go": []byte("package wrong\nimport \"" + gentest.ModulePath + "/api\"\n" + program)})
		build := exec.Command("go", "build", "-trimpath", "./wrong")
		build.Dir, build.Env = module.Dir, append(os.Environ(), "GOWORK=off")
		if output, _ := build.CombinedOutput(); !strings.Contains(string(output), says) {
			t.Errorf("%s: want the compiler to say %q, got %s", program, says, output)
		}
	}
}

func TestPartsAndTagsChooseWhatIsGenerated(t *testing.T) {
	for part, want := range map[string]string{
		"types":      "aliases.go errors.go json.go schemas.go types.go",
		"client":     "aliases.go catalog.go client.go errors.go json.go operations.go schemas.go types.go webhooks.go",
		"middleware": "catalog.go errors.go middleware.go schemas.go",
		"server":     "aliases.go catalog.go complete.json errors.go json.go operations.go schemas.go served.json server.go types.go webhooks.go",
	} {
		files := mustGenerate(t, shapes, gen.Options{Parts: []string{part}}).Files
		if got := strings.Join(slices.Sorted(maps.Keys(files)), " "); got != want {
			t.Errorf("%s: got %s", part, got)
		}
	}
	tagged := mustGenerate(t, shapes, gen.Options{Tags: []string{"orders"}})
	var methods []string
	for _, op := range tagged.Operations {
		methods = append(methods, op.Method)
	}
	if !slices.Equal(methods, []string{"CreateOrder", "ListOrders", "GetOrder"}) || strings.Contains(string(tagged.Files["types.go"]), "Charge") {
		t.Errorf("the tag keeps %v and these types:\n%s", methods, tagged.Files["types.go"])
	}
}

func TestDescriptionsInHTMLBecomePlainComments(t *testing.T) {
	server := string(mustGenerate(t, "testdata/untidy", gen.Options{}).Files["server.go"])
	if !strings.Contains(server, "// Makes a thing, if a < b.\n") {
		t.Error(server)
	}
}

func TestXGoNameNamesTheTypesOfASharedBody(t *testing.T) {
	c, _ := load.Bytes("a.yaml", []byte(`
openapi: 3.0.3
paths: {/a: {put: {operationId: put, requestBody: {$ref: '#/components/requestBodies/Input'}, responses: {200: {$ref: '#/components/responses/Outcome'}}}}}
components:
  requestBodies: {Input: {x-go-name: Plea, content: {application/json: {schema: {properties: {a: {}}}}}}}
  responses: {Outcome: {x-go-name: Verdict, headers: {A: {schema: {}}}, content: {application/json: {schema: {properties: {b: {}}}}}}}`))
	output, findings := gen.Code(c, gen.Options{})
	if findings.Failed() {
		t.Fatal(findings)
	}
	code := string(output.Files["types.go"]) + string(output.Files["operations.go"])
	for _, name := range []string{"PleaBody", "VerdictBody", "VerdictHeaders", "VerdictResponse"} {
		if !strings.Contains(code, "type "+name+" ") {
			t.Errorf("there is no type %s", name)
		}
	}
}
