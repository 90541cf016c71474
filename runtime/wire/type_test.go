package wire_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/charter/charter/runtime/wire"
)

// Nil pointers of different types have the same hash, so a map that they were the keys of would split for ever.
func TestThousandsOfTypesAreRegistered(t *testing.T) {
	s := &wire.Schema{Properties: []wire.Property{{Name: "a", Required: true}}}
	for range 3000 {
		v := reflect.New(structFor(s, []reflect.Type{reflect.TypeFor[bool]()})).Interface()
		if got, err := encoded(v); got != `{"a":false}` || err != nil || wire.SchemaOf(v) != s {
			t.Fatalf("got %s, %v", got, err)
		}
	}
}

// The codecs write slices and interfaces as words, and ask any map for its length in the same way.
func TestLayouts(t *testing.T) {
	if err := wire.CompareLayouts(); err != nil {
		t.Error(err)
	}
}

// A map has the same entries whether its type has a function to move them or not.
func TestMapsWithAndWithoutReflection(t *testing.T) {
	type (
		typed     []string
		reflected []string
	)
	wire.Register([]wire.Type{{Go: (*map[string]typed)(nil), Entries: wire.MoveEntries[typed]}})
	for _, text := range []string{`{}`, `{"a":[]}`, `{"":["x"],"b":["y","z"],"c":[]}`} {
		for _, v := range []any{new(map[string]typed), new(map[string]reflected)} {
			err := wire.Decode([]byte(text), nil, nil, v)
			plain, _ := json.Marshal(v)
			if got, _ := encoded(v); err != nil || got != text || string(plain) != text {
				t.Errorf("%s as %T: got %s and %s, %v", text, v, got, plain, err)
			}
		}
	}
}
