package wire_test

import (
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
