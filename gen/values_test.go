package gen_test

import (
	"encoding/json"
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

// places are where testdata/values/main.go.txt can send a value.
var places = []struct {
	name      string
	direction wire.Direction
}{
	{"unmarshal", wire.Neutral}, {"response", wire.Response}, {"item", wire.Response},
	{"body", wire.Request}, {"line", wire.Request}, {"query", wire.Request}, {"header", wire.Request},
	{"form", wire.Request}, {"multipart", wire.Request},
}

// randomAPI is a generated server and client whose values have a property for each random schema.
type randomAPI struct {
	t        *testing.T
	module   *gentest.Module
	compiler *compile.Compiler
	all      *model.Schema
	schemas  map[string][]byte
	values   []randomValue
}

// randomValue is an object with the key v, for the property name.
type randomValue struct{ name, object string }

func (v randomValue) text() string { return fmt.Sprintf(`{%q:%s}`, v.name, v.object) }

func TestRandomValues(t *testing.T) {
	t.Parallel()
	a := newRandomAPI(t)
	a.checkValuesStayValid()
	a.checkClientSendsOnlyValidValues()
	a.checkEditsAreEncoded()
	a.checkMemory()
}

func newRandomAPI(t *testing.T) *randomAPI {
	a := &randomAPI{t: t, module: gentest.New(t), compiler: compile.New(), schemas: map[string][]byte{}}
	files := fstest.MapFS{"openapi.yaml": {Data: readFile(t, "testdata/values/openapi.yaml")}}
	var all, lists []string
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		random, name := schematest.NewLossy(seed), fmt.Sprint("Seed", seed)
		a.schemas[name] = random.Schema()
		files[name+".json"] = &fstest.MapFile{Data: a.schemas[name]}
		all = append(all, fmt.Sprintf(`%q:{"type":"object","properties":{"v":{"$ref":"%[1]s.json"}}}`, name))
		lists = append(lists, fmt.Sprintf(`%q:{"type":"array","items":{"$ref":"all.json#/properties/%[1]s"}}`, name))
		for range 5 * len(places) {
			a.values = append(a.values, randomValue{name, fmt.Sprintf(`{"v":%s}`, random.Value(a.schemas[name]))})
		}
	}
	for name, properties := range map[string][]string{"all.json": all, "lists.json": lists} {
		files[name] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"type":"object","properties":{%s}}`, strings.Join(properties, ","))}
	}
	contract, findings := load.Sources([]string{"openapi.yaml"}, load.Options{FS: files})
	if findings.Failed() {
		t.Fatal(findings)
	}
	output, findings := gen.Code(contract, gen.Options{})
	if findings.Failed() {
		t.Fatal(findings)
	}
	for _, declared := range output.Types {
		if declared.Name == "All" {
			a.all = declared.Schema
		}
	}
	a.module.Write("api", output.Files)
	a.module.Write(".", map[string][]byte{"main.go": readFile(t, "testdata/values/main.go.txt")})
	return a
}

// run returns the program's answer to each line.
func (a *randomAPI) run(lines []string) []string {
	output := a.module.Go([]byte(strings.Join(lines, "\n")), "run", "-gcflags="+gentest.ModulePath+"/...=-N -l", ".")
	return strings.Split(string(output), "\n")[:len(lines)]
}

// fail reports the first problem of each schema.
func (a *randomAPI) fail(v randomValue, format string, args ...any) {
	if schema := a.schemas[v.name]; schema != nil {
		a.t.Errorf("%s\nvalue %s\nschema %s", fmt.Sprintf(format, args...), v.text(), schema)
		delete(a.schemas, v.name)
	}
}

func (a *randomAPI) validate(text string, direction wire.Direction) error {
	return a.compiler.Schema(a.all).Validate([]byte(text), &wire.Options{Direction: direction})
}

// A value that arrives is valid when it is encoded again, and has every declared key. A valid value
// is refused only with the code range, and seldom.
func (a *randomAPI) checkValuesStayValid() {
	lines := make([]string, len(a.values))
	for i, v := range a.values {
		lines[i] = places[i%len(places)].name + " " + v.text()
	}
	valid, outOfRange := 0, 0
	for i, got := range a.run(lines) {
		v, place := a.values[i], places[i%len(places)]
		refused := strings.HasPrefix(got, "!")
		if err := a.validate(v.text(), place.direction); err != nil {
			// A client accepts more.
			if !refused && place.direction != wire.Response || strings.HasPrefix(got, "!encode") {
				a.fail(v, "%s: %v, but got %s", place.name, err, got)
			}
			continue
		}
		valid++
		switch {
		case strings.HasPrefix(got, "!range"):
			outOfRange++
			a.t.Logf("%s %s: %s", place.name, v.text(), got)
		case refused:
			a.fail(v, "%s: a valid value got %s", place.name, got)
		case a.validate(got, place.direction) != nil:
			a.fail(v, "%s: arrives as %s: %v", place.name, got, a.validate(got, place.direction))
		default:
			if problem := loss(a.compiler.Merger, a.all, []byte(v.text()), []byte(got)); problem != "" {
				a.fail(v, "%s: arrives as %s: %s", place.name, got, problem)
			}
		}
	}
	a.t.Logf("%d of %d values are valid, and %d of those are out of range", valid, len(lines), outOfRange)
	if valid*5 < len(lines) || outOfRange*25 > valid {
		a.t.Error("too few values arrive")
	}
}

// A client checks a body while it encodes it. Its verdict is that of validating the text afterwards.
func (a *randomAPI) checkClientSendsOnlyValidValues() {
	lines := make([]string, len(a.values))
	for i, v := range a.values {
		lines[i] = "call " + v.text()
	}
	counts := map[string]int{}
	for i, got := range a.run(lines) {
		outcome, text, _ := strings.Cut(got, " ")
		counts[outcome]++
		// A refused value is shown with the readOnly properties that the client left out.
		asSent := !strings.Contains(string(a.schemas[a.values[i].name]), "readOnly")
		if err := a.validate(text, wire.Request); outcome == "sent" && err != nil || outcome == "refused" && err == nil && asSent {
			a.fail(a.values[i], "the client has %s, but the validator says %v", got, err)
		}
	}
	a.t.Logf("calls: %v", counts)
	if min(counts["sent"], counts["refused"])*20 < len(lines) {
		a.t.Error("too few are sent, or too few refused")
	}
}

// Any one edit of a decoded value changes what is encoded, or makes encoding fail.
func (a *randomAPI) checkEditsAreEncoded() {
	lines := make([]string, len(a.values))
	for i, v := range a.values {
		lines[i] = "edit " + v.text()
	}
	edits := 0
	for i, got := range a.run(lines) {
		var count int
		if json.Unmarshal([]byte(got), &count) != nil {
			a.fail(a.values[i], "%s", got)
		}
		edits += count
	}
	a.t.Logf("%d edits", edits)
	if edits < len(lines)/4 {
		a.t.Error("that is too few")
	}
}

// A list of equal values keeps no more alive than Limits.Memory allows, is decoded and encoded with
// allocations in proportion to that and to its text, and is not refused if it takes far less.
func (a *randomAPI) checkMemory() {
	const limit = 1 << 18 // as in the program
	counts := []int{200, 800, 3200, 12800}
	var lines []string
	var sent []randomValue
	for i := 0; i < len(a.values); i += 5 * len(places) {
		var longest randomValue
		for _, v := range a.values[i : i+5*len(places)] {
			if len(v.object) > len(longest.object) && a.validate(v.text(), wire.Request) == nil {
				longest = v
			}
		}
		// Scalars are all alike, and each measurement takes several collections.
		if !strings.ContainsAny(strings.TrimPrefix(longest.object, "{"), "{[") || i%3 == 1 {
			continue
		}
		sent = append(sent, longest)
		for _, count := range counts {
			lines = append(lines, fmt.Sprintf(`memory {%q:[%s]}`, longest.name, strings.Repeat(","+longest.object, count)[1:]))
		}
	}
	refusals, heldBefore := 0, 0
	for i, got := range a.run(lines) {
		v, size := sent[i/len(counts)], len(lines[i])
		var accepted bool
		var held, allocated int
		if _, err := fmt.Sscan(got, &accepted, &held, &allocated); err != nil {
			a.t.Fatal(got)
		}
		switch {
		case held > limit*5/4:
			a.fail(v, "%d bytes keep %d alive", size, held)
		case allocated > 40*limit+100*size && !gentest.Race(): // the race detector makes pools drop decoders
			a.fail(v, "%d bytes allocate %d", size, allocated)
		case !accepted && i%len(counts) > 0 && heldBefore > 0 && 4*heldBefore+size < limit/5:
			a.fail(v, "%d bytes are refused, though a quarter of them take %d", size, heldBefore)
		}
		heldBefore = 0
		if accepted {
			heldBefore = held
		} else {
			refusals++
		}
	}
	a.t.Logf("%d of %d lists are refused", refusals, len(lines))
	if refusals == 0 || refusals == len(lines) {
		a.t.Error("the lists do not reach the limit from both sides")
	}
}
