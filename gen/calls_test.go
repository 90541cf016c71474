package gen_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/report/view"
)

// callsProgram runs the examples against a server that accepts no call. The client validates before it
// sends, so any other error shows that the example's value is wrong.
const callsProgram = `package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/charter/charter/runtime"
)

var ctx, baseURL, token, key, username, password = context.Background(), "", "t", "k", "u", "p"
var examples = map[string]func() error{}

func main() {
	server := httptest.NewServer(http.NotFoundHandler())
	baseURL = server.URL
	for id, call := range examples {
		err := call()
		if _, answered := errors.AsType[*runtime.ResponseError](err); !answered {
			fmt.Println(id, err)
		}
	}
}
`

// runExampleCalls runs the examples that a package keeps for its reference, and returns their text. Each is in a file
// that imports just the packages which it names. paths has those beyond the usual ones, by name.
func runExampleCalls(t *testing.T, m *gentest.Module, c *model.Contract, o gen.Options, paths map[string]string) (all string) {
	t.Helper()
	code, findings := gen.Code(c, o)
	if findings.Failed() {
		t.Fatal(findings)
	}
	packages := map[string]string{
		o.Package: gentest.ModulePath + "/" + o.Package, "runtime": gen.RuntimePath, "fmt": "fmt", "json": "encoding/json", "strings": "strings", "time": "time",
	}
	maps.Copy(packages, paths)
	files := map[string][]byte{"main.go": []byte(callsProgram)}
	v, stored, live := view.New(c, view.Options{}), view.StoredCalls(code.Files["calls.json"]), gen.NewCalls(c, o)
	for i, op := range v.Operations {
		call := stored(view.Call{Operation: op})
		if call == "" {
			t.Fatalf("%s has no example", op.ID)
		}
		if got := live.Call(v.Call(v.Request(op, v.RequestMedia(op)))); got != call {
			t.Errorf("charter serve shows\n%s\nand the generated server\n%s", got, call)
		}
		all += call + "\n"
		call = strings.Replace(call, o.Package+".ServerURL", "baseURL", 1)
		text := "package main\n"
		for name, path := range packages {
			if regexp.MustCompile(`(?m)^[^"]*("([^"\\]|\\.)*"[^"]*)*\b` + name + `\.[A-Z]`).MatchString(call) {
				text += fmt.Sprintf("import %s %q\n", name, path)
			}
		}
		files[fmt.Sprint("example", i, ".go")] = fmt.Appendf(nil, "%sfunc init() { examples[%q] = func() error {\n%s\nreturn nil\n} }\n", text, op.ID, call)
	}
	m.Write(o.Package, code.Files)
	m.Write(".", files)
	if out := m.Go(nil, "run", "."); len(out) > 0 {
		t.Errorf("%s", out)
	}
	return all
}

func runExampleCallsOf(t *testing.T, file string) string {
	t.Helper()
	c, findings := load.Sources([]string{filepath.Base(file)}, load.Options{Root: filepath.Dir(file)})
	if findings.Failed() {
		t.Fatal(findings)
	}
	return runExampleCalls(t, gentest.New(t), c, gen.Options{Package: "api"}, nil)
}

func TestExampleCallsRun(t *testing.T) {
	all := runExampleCallsOf(t, "../schemas/viewer/testdata/zoo.yaml")
	for _, want := range []string{`runtime.PartHeader("photo", "X-Sizes", "4,3")`, "for item, err := range result {"} {
		if !strings.Contains(all, want) {
			t.Errorf("no example has %s:\n%s", want, all)
		}
	}
}

func TestExampleCallsWithImportsRun(t *testing.T) {
	files := fstest.MapFS{
		"Money.json": {Data: []byte(`{"type": "object", "required": ["tax", "unit", "fees", "by"], "properties": {
			"fees": {"type": "array", "minItems": 1, "items": {"type": "object", "required": ["on"], "properties": {"on": {"type": "string", "format": "date"}}}},
			"by": {"oneOf": [{"type": "object", "required": ["card"], "properties": {"card": {"enum": ["a", "b"]}}}, {"type": "integer"}]},
			"tax": {"type": "object", "required": ["cents"], "properties": {"cents": {"type": "integer"}}}, "unit": {"enum": ["EUR", "USD"]}}}`)},
		"Rates.json": {Data: []byte(`{"type": "array", "minItems": 1, "items": {"type": "object", "required": ["n"], "properties": {"n": {"enum": [1, 2]}}}}`)},
		"shop.yaml": {Data: []byte(`
openapi: 3.1.0
info: {title: Shop, version: '1'}
paths:
  /orders:
    post:
      operationId: order
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [day, due, price, rates, from, at]
              properties:
                day: {type: string, format: date}
                due: {type: string, x-go-type: date.Text, x-go-type-import: {path: ` + gentest.ModulePath + `/date}}
                price: {$ref: Money.json}
                rates: {$ref: Rates.json}
                from: {type: string, format: ipv4, x-go-type: netip.Addr, x-go-type-import: {path: net/netip}}
                at: {type: string, format: date-time}
      responses: {'200': {description: A receipt, content: {application/pdf: {}}}}`)},
	}
	// Most imported packages are called api too, and a package may have the name of an example's variable.
	for _, name := range []string{"api", "client"} {
		t.Run(name, func(t *testing.T) {
			c, common := importing(t, files, []string{"Money.json", "Rates.json"}, []string{"shop.yaml"})
			common.Path += "/api"
			m := gentest.New(t)
			m.Write("common/api", common.Code.Files)
			m.Write("date", map[string][]byte{"date.go": []byte("package date\n\ntype Text string\n")})
			paths := map[string]string{"commonapi": common.Path, "date": gentest.ModulePath + "/date", "netip": "net/netip"}
			all := runExampleCalls(t, m, c, gen.Options{Package: name, Imports: []gen.Import{common}}, paths)
			if !strings.Contains(all, "commonapi.MoneyTax{") || !strings.Contains(all, "defer result.Close()") {
				t.Error(all)
			}
		})
	}
}

func TestExampleCallsOfRealContractsRun(t *testing.T) {
	corpus := schematest.Folder(t, "corpus")
	for _, name := range []string{"camara-qod/quality-on-demand.yaml", "qdrant/openapi.json"} {
		t.Run(name, func(t *testing.T) { runExampleCallsOf(t, filepath.Join(corpus, name)) })
	}
}
