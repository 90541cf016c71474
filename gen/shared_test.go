package gen_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/schematest"
)

func TestSamplesOfRealContractsSurviveTheirTypes(t *testing.T) {
	entries := schematest.Sources(t, "corpus")
	maps.Copy(entries, schematest.Sources(t, "schemas"))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		t.Run(name, func(t *testing.T) { checkSamples(t, loadFile(t, entries[name])) })
	}
}

func loadFile(t *testing.T, path string) *model.Contract {
	t.Helper()
	contract, findings := load.Sources([]string{filepath.Base(path)}, load.Options{Root: filepath.Dir(path)})
	if findings.Failed() {
		t.Fatal(findings)
	}
	return contract
}

// checkSamples sends samples and examples of each named schema through its type.
// They must come out valid, and with every declared key.
func checkSamples(t *testing.T, contract *model.Contract) {
	t.Helper()
	compiler := compile.New()
	generators := []*sample.Generator{sample.New(compiler, 1), sample.New(compiler, 2), sample.New(compiler, 3)}
	var trips []trip
	var origins []*model.Schema
	for _, declared := range typesWithCodecs(typesOnly(t, contract)) {
		for _, generator := range generators {
			for _, options := range []sample.Options{{}, {Full: true}, {Full: true, Examples: true}} {
				// On its own, null decodes to the zero value.
				if value, err := generator.Valid(declared.Schema, options); err == nil && string(value) != "null" {
					trips, origins = append(trips, trip{declared.Name, string(value)}), append(origins, declared.Schema)
				}
			}
		}
	}
	if len(trips) == 0 {
		t.Fatal("there are no samples")
	}
	t.Logf("%d values", len(trips))
	failed := map[string]bool{}
	for i, got := range roundTrips(t, contract, trips) {
		var problem string
		if strings.HasPrefix(got, "!") {
			problem = "it is refused"
		} else if err := compiler.Schema(origins[i]).Validate([]byte(got), nil); err != nil {
			problem = err.Error()
		} else {
			problem = loss(compiler.Merger, origins[i], []byte(trips[i].value), []byte(got))
		}
		if name := trips[i].typeName; problem != "" && !failed[name] {
			failed[name] = true
			t.Errorf("%s: %.300s\nvalue %.400s\ngot %.400s", name, problem, trips[i].value, got)
		}
	}
}

// typesWithCodecs leaves out aliases, whose methods are those of another type.
func typesWithCodecs(output *gen.Output) []gen.Type {
	aliases := map[string]bool{}
	for line := range strings.Lines(string(output.Files["types.go"])) {
		if words := strings.Fields(line); len(words) > 2 && words[0] == "type" && words[2] == "=" {
			aliases[words[1]] = true
		}
	}
	return slices.DeleteFunc(output.Types, func(t gen.Type) bool { return t.Schema.Name == "" || aliases[t.Name] })
}
