package compile_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/internal/oracle"
)

var seeds = flag.Uint64("seeds", 2000, "how many random schemas to try")

// jsonschema/v5 reads the schema's text itself, so this tests the loader and the merger too.
func TestValidatorAgreesWithJSONSchemaV5(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range *seeds {
		random := schematest.New(seed)
		text := random.Schema()
		contract, findings := load.Bytes("schema.json", text)
		if findings.Failed() {
			t.Fatalf("seed %d: %s: %v", seed, text, findings)
		}
		table, library := compile.New().Schema(contract.Documents[0].Schema), compileV5(t, text)
		for range 40 {
			value := random.Value(text)
			want := library.Validate(decode(t, value)) == nil
			verdicts[want]++
			if err := table.Validate(value, nil); (err == nil) != want || table.Accepts(value, nil) != want {
				t.Fatalf("seed %d: want valid=%v, got %v\nschema %s\nvalue %s", seed, want, err, text, value)
			}
		}
	}
	t.Logf("%d valid and %d invalid values", verdicts[true], verdicts[false])
	if min(verdicts[true], verdicts[false])*5 < max(verdicts[true], verdicts[false]) {
		t.Errorf("too few values are valid, or too few invalid: %v", verdicts)
	}
}

func TestValidatorAgreesWithTheOracleInEachDirection(t *testing.T) {
	dependOnDirection := 0
	for seed := range *seeds {
		random := schematest.New(seed)
		text := random.Schema()
		contract, findings := load.Bytes("schema.json", text)
		if findings.Failed() {
			t.Fatalf("seed %d: %s: %v", seed, text, findings)
		}
		s := contract.Documents[0].Schema
		model.Walk(func(s *model.Schema) { s.PlainJSONSchema = s.PlainJSONSchema && seed%2 == 0 }, s)
		table := compile.New().Schema(s)
		oracles := map[wire.Direction]*oracle.Oracle{}
		for _, d := range []wire.Direction{wire.Neutral, wire.Request, wire.Response} {
			oracles[d] = oracle.New(d)
		}
	values:
		for range 20 {
			value, results := random.Value(text), map[bool]bool{}
			for d, o := range oracles {
				want, err := o.Accepts(s, value)
				if err != nil {
					continue
				}
				results[want] = true
				if table.Accepts(value, &wire.Options{Direction: d}) != want {
					t.Errorf("seed %d, direction %v: want valid=%v\nschema %s\nvalue %s", seed, d, want, text, value)
					break values
				}
			}
			if len(results) > 1 {
				dependOnDirection++
			}
		}
	}
	if dependOnDirection < int(*seeds)/10 {
		t.Errorf("the direction matters for only %d values", dependOnDirection)
	}
}

func compileV5(t *testing.T, text []byte) *jsonschema.Schema {
	t.Helper()
	c := jsonschema.NewCompiler()
	c.AssertFormat = true
	if err := c.AddResource("mem://schema.json", bytes.NewReader(text)); err != nil {
		t.Fatal(err)
	}
	s, err := c.Compile("mem://schema.json")
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return s
}

func decode(t *testing.T, text []byte) (value any) {
	t.Helper()
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	if err := d.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}
