package storage_test

import (
	"fmt"

	"github.com/charter/charter/runtime/storage"
	"github.com/charter/charter/runtime/wire"
)

// Labels stands for a generated type: a map whose values have at most five characters.
type Labels map[string]string

var labelsSchema = &wire.Schema{Types: wire.Object, AdditionalProperties: &wire.Schema{Types: wire.String, Length: wire.Range{Max: 5, HasMax: true}}}

var types = wire.Register([]wire.Type{{Go: (*Labels)(nil), Schema: labelsSchema}})

func (v Labels) MarshalJSON() ([]byte, error)     { return types.Marshal(&v) }
func (v *Labels) UnmarshalJSON(data []byte) error { return types.Unmarshal(data, v) }

func ExampleDecode() {
	var labels Labels
	outdated, err := storage.Decode([]byte(`{"team": "accounting"}`), &labels, nil)
	fmt.Println(labels, outdated, err)
	// Output: map[team:accounting] [body /team: must have at most 5 characters] <nil>
}

func ExampleMergePatch() {
	labels := Labels{"team": "sales", "tier": "gold"}
	patched, err := storage.MergePatch(&labels, []byte(`{"tier": null, "zone": "eu"}`))
	fmt.Println(patched, err)

	_, err = storage.MergePatch(&labels, []byte(`{"team": "accounting"}`))
	fmt.Println(err)
	// Output:
	// &map[team:sales zone:eu] <nil>
	// VALIDATION_FAILED: body /team: must have at most 5 characters
}
