package gen_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/report/finding"
)

func generateFolder(folder string, o gen.Options) (*gen.Output, finding.List) {
	contract, findings := load.Sources([]string{"openapi.yaml"}, load.Options{Root: folder})
	if findings.Failed() {
		return nil, findings
	}
	return gen.Code(contract, o)
}

func mustGenerate(t *testing.T, folder string, o gen.Options) *gen.Output {
	t.Helper()
	output, findings := generateFolder(folder, o)
	if output == nil {
		t.Fatal(folder, findings)
	}
	return output
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// All the cases go into one module, so that one build serves them.
func TestRequestCases(t *testing.T) {
	t.Parallel()
	expectations, _ := filepath.Glob("testdata/requests/*/expect.json")
	if len(expectations) == 0 {
		t.Fatal("there are no cases")
	}
	module, registry := gentest.New(t), jen.NewFile("app")
	for i, path := range expectations {
		var expected struct {
			Refuse     string
			Roundtrips []struct{ Schema string }
		}
		folder, text := filepath.Dir(path), readFile(t, path)
		if err := json.Unmarshal(text, &expected); err != nil {
			t.Fatal(err)
		}
		if expected.Refuse != "" {
			if output, findings := generateFolder(folder, gen.Options{}); output != nil || !strings.Contains(strings.ToLower(fmt.Sprint(findings)), expected.Refuse) {
				t.Errorf("%s: want a refusal that says %q, got %v", folder, expected.Refuse, findings)
			}
			continue
		}
		name := fmt.Sprint("case", i)
		output, api := mustGenerate(t, folder, gen.Options{Package: name}), gentest.ModulePath+"/"+name
		module.Write(name, output.Files)
		types := jen.Dict{}
		for j, trip := range expected.Roundtrips {
			types[jen.Lit(j)] = jen.New(jen.Qual(api, trip.Schema))
		}
		server := stubServer(registry, output, api, "stubs"+name)
		registry.Func().Id("TestCase" + name).Params(jen.Id("t").Op("*").Qual("testing", "T")).Block(
			jen.Id("runCase").Call(jen.Id("t"), jen.Lit(filepath.Base(folder)), jen.Lit(string(text)), server, jen.Index().Any().Values(types)))
	}
	module.Write(".", map[string][]byte{"cases_test.go": []byte(registry.GoString()), "runcase_test.go": readFile(t, "testdata/runcase.go.txt")})
	module.Go(nil, "vet", "./...")
	module.Go(nil, "test", "-vet=off", ".")
}

// stubServer declares a type with every stub, and returns the expression for its server.
func stubServer(f *jen.File, output *gen.Output, api, name string) jen.Code {
	f.Type().Id(name).Struct()
	for _, stub := range append(output.Stubs(api), output.AuthenticatorStubs(api, jen.Any())...) {
		f.Func().Params(jen.Id(name)).Id(stub.Name).Add(stub.Signature).Block(stub.Return)
	}
	arguments := []jen.Code{jen.Id(name).Values()}
	if output.Names.Authenticator != "" {
		arguments = append(arguments, jen.Id(name).Values())
	}
	return jen.Qual(api, output.Names.NewServer).Call(arguments...)
}
