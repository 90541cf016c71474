package gen_test

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
)

// trip is a value for a generated type to decode and encode again.
type trip struct {
	// typeName may end in /Request or /Response, for a struct that is to be coded in that direction,
	// or in /Stored or /Patched, for those types of testdata/directed.go.txt.
	typeName, value string
}

// roundTrips generates a contract's types, vets them, and returns what each
// trip gives: JSON, or "!CODE POINTER" for a value that is refused.
func roundTrips(t *testing.T, contract *model.Contract, trips []trip, imports ...gen.Import) []string {
	t.Helper()
	output, findings := gen.Code(contract, gen.Options{Parts: []string{"types"}, Imports: imports})
	if findings.Failed() || slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == "import-differs" }) {
		t.Fatal(findings)
	}
	program, err := os.ReadFile("testdata/roundtrip.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	directed, err := os.ReadFile("testdata/directed.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	var input, registry strings.Builder
	registered := map[string]bool{}
	for _, trip := range trips {
		fmt.Fprintln(&input, trip.typeName, trip.value)
		if registered[trip.typeName] {
			continue
		}
		registered[trip.typeName] = true
		if name, direction, ok := strings.Cut(trip.typeName, "/"); direction == "Stored" || direction == "Patched" {
			fmt.Fprintf(&registry, "types[%q] = func() json.Unmarshaler { return new(api.%sValue[api.%s, *api.%[3]s]) }\n", trip.typeName, direction, name)
		} else if ok {
			directed = fmt.Appendf(directed, "func New%s%s() *Directed { return &Directed{wire.%[2]s, new(%[1]s)} }\n", name, direction)
			fmt.Fprintf(&registry, "types[%q] = func() json.Unmarshaler { return api.New%s%s() }\n", trip.typeName, name, direction)
		} else {
			fmt.Fprintf(&registry, "types[%q] = func() json.Unmarshaler { return new(api.%[1]s) }\n", trip.typeName)
		}
	}
	output.Files["directed.go"] = directed
	module := gentest.New(t)
	for _, imported := range imports {
		module.Write(path.Base(imported.Path), imported.Code.Files)
	}
	module.Write("api", output.Files)
	module.Write(".", map[string][]byte{
		"main.go":  program,
		"types.go": fmt.Appendf(nil, "package main\nimport (%q; %q)\nfunc init() {\n%s}\n", "encoding/json", gentest.ModulePath+"/api", &registry),
	})
	module.Go(nil, "vet", "./api")
	return strings.Split(string(module.Go([]byte(input.String()), "run", "-gcflags="+gentest.ModulePath+"/...=-N -l", ".")), "\n")[:len(trips)]
}
