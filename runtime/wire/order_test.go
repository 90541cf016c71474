package wire_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/wire"
)

func TestMapsAreWrittenInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	pieces := []string{"", "\x00", "a", "b", "é", "a long shared piece", strings.Repeat("longer ", 10)}
	for range 500 {
		entries := map[string]map[string]bool{}
		for range random.IntN(1 << random.IntN(12)) {
			var name strings.Builder
			for range random.IntN(8) {
				name.WriteString(pieces[random.IntN(len(pieces))])
			}
			entries[name.String()] = map[string]bool{"y": true, "x": false}
		}
		e := wire.NewEncoder(wire.Request)
		text, err := e.Encode(&entries)
		var names []string
		for name, value := range wire.Members(text) {
			names = append(names, string(name))
			if string(value) != `{"x":false,"y":true}` {
				t.Fatalf("%q is %s", name, value)
			}
		}
		if err != nil || !slices.Equal(names, slices.Sorted(maps.Keys(entries))) {
			t.Fatalf("got %q, %v", names, err)
		}
		e.Release()
	}
}

func TestAGuardRefusesANumberThatRoundsToItsBound(t *testing.T) {
	s := table(t, `{exclusiveMinimum: 0, maximum: 1}`)
	for text, want := range map[string]bool{"1e-400": false, "1e-300": true, "0.99999999999999999999": true} {
		if err := s.Validate([]byte(text), &wire.Options{DistinctKeys: true}); (err == nil) != want || !s.Accepts([]byte(text), nil) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
