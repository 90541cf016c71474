package schematest_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/schemas/contract/schematest"
)

func TestSchemasCompileAndSomeValuesAreValid(t *testing.T) {
	valid, total := 0, 0
	for seed := range uint64(200) {
		r := schematest.New(seed)
		text := r.Schema()
		if !bytes.Equal(text, schematest.New(seed).Schema()) {
			t.Fatalf("seed %d gives two schemas", seed)
		}
		for _, text := range [][]byte{text, r.Mutate(text)} {
			schema, err := jsonschema.CompileString("mem://random.json", string(text))
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			for range 10 {
				var value any
				if err := json.Unmarshal(r.Value(text), &value); err != nil {
					t.Fatal(err)
				}
				total++
				if schema.Validate(value) == nil {
					valid++
				}
			}
		}
	}
	if valid < total/4 || valid > total*3/4 {
		t.Errorf("%d of %d values are valid, want between a quarter and three quarters", valid, total)
	}
}
