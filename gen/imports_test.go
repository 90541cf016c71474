package gen_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
)

// importing loads a contract that imports the package common, whose sources are among the same files.
func importing(t *testing.T, files fstest.MapFS, shared, sources []string) (*model.Contract, gen.Import) {
	t.Helper()
	common, findings := load.Sources(shared, load.Options{FS: files})
	code, more := gen.Code(common, gen.Options{Package: "common", Parts: []string{"types"}, Exported: true})
	contract, own := load.Sources(sources, load.Options{FS: files, Imports: []load.Import{{Sources: shared, Options: load.Options{Dialect: load.Draft2020}}}})
	if findings.Failed() || more.Failed() || own.Failed() {
		t.Fatal(findings, more, own)
	}
	return contract, gen.Import{Path: gentest.ModulePath + "/common", Folder: ".", Code: code}
}

func TestImportedTypesAgreeWithTheValidator(t *testing.T) {
	// Each place is a schema around a $ref, and a value around one of that schema.
	places := [][2]string{
		{`%s`, `%s`},
		{`{"type":"array","items":%s}`, `[%s]`},
		{`{"type":"object","additionalProperties":%s}`, `{"k":%s}`},
		{`{"allOf":[%s,{"maxProperties":2,"maxItems":2,"maxLength":3}]}`, `%s`},
		{`{"allOf":[%s,{"properties":{"added":{"type":"integer"}}}]}`, `%s`},
		{`{"oneOf":[%s,{"type":"object","required":["other"],"properties":{"other":true}}]}`, `%s`},
		{`{"anyOf":[%s,{"type":"boolean"}]}`, `%s`},
	}
	files := fstest.MapFS{}
	var shared, sources []string
	var trips []trip
	for seed := *firstSeed; seed < *firstSeed+*seeds/4; seed++ {
		random, name, place := schematest.New(seed), fmt.Sprint("Seed", seed), places[seed%uint64(len(places))]
		text := random.Schema()
		files[name+"Value.json"] = &fstest.MapFile{Data: text}
		files[name+".json"] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"type":"object","properties":{"v":`+place[0]+`}}`, `{"$ref":"`+name+`Value.json"}`)}
		shared, sources = append(shared, name+"Value.json"), append(sources, name+".json")
		for i := range 60 {
			trips = append(trips, trip{name + []string{"", "/Request", "/Response"}[i%3], fmt.Sprintf(`{"v":`+place[1]+`}`, random.Value(text))})
		}
	}
	contract, common := importing(t, files, shared, sources)
	compiler, roots := compile.New(), map[string]*model.Schema{}
	for _, s := range contract.Schemas {
		roots[s.Name] = s
	}
	failed := map[string]bool{}
	for i, got := range roundTrips(t, contract, trips, common) {
		name, direction, _ := strings.Cut(trips[i].typeName, "/")
		value := trips[i].value
		want := compiler.Schema(roots[name]).Validate([]byte(value), &wire.Options{Direction: map[string]wire.Direction{"Request": wire.Request, "Response": wire.Response}[direction]})
		problem := ""
		switch refused := strings.HasPrefix(got, "!"); {
		case want == nil && strings.HasPrefix(got, "!range") && strings.Contains(value, "9007199254740993"):
		case refused != (want != nil):
			problem = fmt.Sprintf("the validator says %v", want)
		case !refused:
			problem = loss(compiler.Merger, roots[name], []byte(value), []byte(got))
		}
		if problem != "" && !failed[name] {
			failed[name] = true
			t.Errorf("%s: %s\nschema %s\nimported %s\nvalue %s\ngot %s", trips[i].typeName, problem, files[name+".json"].Data, files[name+"Value.json"].Data, value, got)
		}
	}
}

func TestAnImportedGoTypeIsTakenFromThePackageThatDeclaresIt(t *testing.T) {
	files := fstest.MapFS{
		"Amount.json": {Data: []byte(`{"type":"integer","x-go-type":"Amount"}`)},
		"Price.json":  {Data: []byte(`{"type":"object","properties":{"parts":{"type":"array","x-go-type":"[]Amount"}}}`)},
		"Offer.json":  {Data: []byte(`{"type":"object","allOf":[{"$ref":"Price.json"}],"properties":{"total":{"$ref":"Amount.json"}}}`)},
	}
	contract, common := importing(t, files, []string{"Amount.json", "Price.json"}, []string{"Offer.json"})
	common.Code.Files["amount.go"] = []byte("package common\n\ntype Amount int\n")
	const value = `{"parts":[1],"total":2}`
	if got := roundTrips(t, contract, []trip{{"Offer", value}}, common)[0]; wire.FingerprintOf([]byte(got)) != wire.FingerprintOf([]byte(value)) {
		t.Error(got)
	}
}
