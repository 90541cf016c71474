package compile_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/schematest"
)

var seeds = flag.Uint64("seeds", 2000, "how many random schemas to try")

// jsonschema/v5 reads the schema's text itself, so the loader and the merger are on trial too.
func TestValidatorAgreesWithJSONSchemaV5(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range *seeds {
		random := schematest.New(seed)
		text := random.Schema()
		contract, findings := load.Bytes("schema.json", text)
		if findings.Failed() {
			t.Fatalf("seed %d: %s: %v", seed, text, findings)
		}
		table, oracle := compile.New().Schema(contract.Documents[0].Schema), compileV5(t, text)
		for range 40 {
			value := random.Value(text)
			want := oracle.Validate(decode(t, value)) == nil
			verdicts[want]++
			if err := table.Validate(value, nil); (err == nil) != want || table.Accepts(value, nil) != want {
				t.Fatalf("seed %d: want valid=%v, got %v\nschema %s\nvalue %s", seed, want, err, text, value)
			}
		}
	}
	t.Logf("%d valid and %d invalid values", verdicts[true], verdicts[false])
	if min(verdicts[true], verdicts[false])*5 < max(verdicts[true], verdicts[false]) {
		t.Errorf("the values lean too far to one side: %v", verdicts)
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
