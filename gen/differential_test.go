package gen_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random schema")
	seeds     = flag.Uint64("seeds", 250, "how many random schemas to generate code for")
)

func TestDecodersAgreeWithTheValidator(t *testing.T) {
	files, schemas := fstest.MapFS{}, map[string][]byte{}
	var sources []string
	var trips []trip
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		random, name := schematest.New(seed), fmt.Sprint("Seed", seed)
		text := random.Schema()
		// As a property, the schema can hold null too.
		files[name+"Value.json"] = &fstest.MapFile{Data: text}
		files[name+".json"] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"type":"object","properties":{"v":{"$ref":"%sValue.json"}}}`, name)}
		sources, schemas[name] = append(sources, name+".json"), text
		for i := range 90 {
			trips = append(trips, trip{name + []string{"", "/Request", "/Response"}[i%3], fmt.Sprintf(`{"v":%s}`, random.Value(text))})
		}
	}
	contract, findings := load.Sources(sources, load.Options{FS: files})
	if findings.Failed() {
		t.Fatal(findings)
	}
	compiler, roots := compile.New(), map[string]*model.Schema{}
	for _, s := range contract.Schemas {
		roots[s.Name] = s
	}

	valid, failed := 0, map[string]bool{}
	for i, got := range roundTrips(t, contract, trips) {
		trip := trips[i]
		name, direction, _ := strings.Cut(trip.typeName, "/")
		options := &wire.Options{Direction: map[string]wire.Direction{"Request": wire.Request, "Response": wire.Response}[direction]}
		want := compiler.Schema(roots[name]).Validate([]byte(trip.value), options)
		problem := ""
		switch refused := strings.HasPrefix(got, "!"); {
		case want == nil && strings.HasPrefix(got, "!range") && strings.Contains(trip.value, "9007199254740993"):
			// float64 has no such number, and a keyword may see that.
		case refused != (want != nil):
			problem = fmt.Sprintf("the validator says %v", want)
		case !refused:
			valid++
			problem = loss(compiler.Merger, roots[name], []byte(trip.value), []byte(got))
		}
		if problem != "" && !failed[trip.typeName] {
			failed[trip.typeName] = true
			t.Errorf("%s: %s\nschema %s\nvalue %s\ngot %s", trip.typeName, problem, schemas[name], trip.value, got)
		}
	}
	t.Logf("%d of %d values are valid", valid, len(trips))
	if valid*5 < len(trips) || valid*5 > len(trips)*4 {
		t.Errorf("%d of %d values are valid, which leans too far to one side", valid, len(trips))
	}
}

// loss describes how out differs from in, beyond dropping undeclared keys, rounding to a float and respelling a scalar.
func loss(m *model.Merger, s *model.Schema, in, out []byte) string {
	if s == nil {
		s = new(model.Schema)
	}
	flat := m.Flat(s)
	switch {
	case wire.FingerprintOf(in) == wire.FingerprintOf(out):
		return ""
	case sameScalar(in, out):
		return ""
	case in[0] == '{' && out[0] == '{':
		return lostMembers(m, flat, in, out)
	case in[0] == '[' && out[0] == '[':
		sent, kept := slices.Collect(wire.Elements(in)), slices.Collect(wire.Elements(out))
		if len(sent) != len(kept) {
			break
		}
		for i := range sent {
			if problem := loss(m, flat.Item(i), sent[i], kept[i]); problem != "" {
				return problem
			}
		}
		return ""
	}
	return fmt.Sprintf("%s became %s", in, out)
}

func lostMembers(m *model.Merger, flat *model.Schema, in, out []byte) string {
	kept := map[string][]byte{}
	for key, value := range wire.Members(out) {
		kept[string(key)] = value
	}
	for name, value := range wire.Members(in) {
		key := string(name)
		if kept[key] != nil {
			if problem := loss(m, m.Member(flat, key), value, kept[key]); problem != "" {
				return problem
			}
		} else if m.Member(flat, key) != nil || len(flat.Branches()) == 0 && slices.Contains(m.Keys(flat), key) {
			return fmt.Sprintf("the declared key %q is lost", key)
		}
		delete(kept, key)
	}
	if len(kept) > 0 {
		return fmt.Sprintf("%s gained keys: %s", in, out)
	}
	return ""
}

// sameScalar reports whether two texts are the same float, time, UUID or bytes.
func sameScalar(in, out []byte) bool {
	x, isNumber := as[float64](in)
	if y, ok := as[float64](out); isNumber && ok {
		return float32(x) == float32(y) // the narrowest x-go-type of these tests
	}
	a, isTime := as[time.Time](bytes.ToUpper(in))
	if b, ok := as[time.Time](out); isTime && ok {
		return a.Equal(b)
	}
	if _, isUUID := as[runtime.UUID](in); isUUID {
		return bytes.EqualFold(in, out)
	}
	data, isBytes := as[[]byte](in)
	again, _ := as[[]byte](out)
	return isBytes && in[0] == '"' && out[0] == '"' && bytes.Equal(data, again)
}

func as[T any](text []byte) (value T, ok bool) {
	err := json.Unmarshal(text, &value)
	return value, err == nil && text[0] != 'n'
}
