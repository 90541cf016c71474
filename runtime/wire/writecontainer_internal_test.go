package wire

import (
	"slices"
	"strings"
	"testing"
)

func TestEncoderKeepsNothingOfMaps(t *testing.T) {
	value := []map[string]map[string]string{{"b": {"z": "1", "y": "2", "x": "3"}, "a": {"w": "4"}}, {"c": {"v": "5"}}}
	const want = `[{"a":{"w":"4"},"b":{"x":"3","y":"2","z":"1"}},{"c":{"v":"5"}}]`
	var e Encoder
	for range 2 {
		if text, err := e.Encode(&value); string(text) != want || err != nil {
			t.Fatalf("got %s, %v", text, err)
		}
		if names := e.sorter.names; slices.Max(names[:cap(names)]) != "" {
			t.Errorf("it keeps the keys %q", names[:cap(names)])
		}
		for _, b := range e.buffers.byID {
			for i := 0; b != nil && i < b.capacity; i++ {
				if item := valueAt(b.elem, b.item(i)); !item.IsZero() {
					t.Errorf("it keeps the value %v", item)
				}
			}
		}
	}
}

func TestALargeBufferIsKeptOnlyWhileItIsNeeded(t *testing.T) {
	var e Encoder
	for _, step := range []struct {
		size int
		kept bool
	}{{usualOutput + 1, true}, {usualOutput / 2, true}, {10, false}, {maxPooledOutput, false}} {
		if _, err := e.Encode(new(strings.Repeat("a", step.size))); err != nil {
			t.Fatal(err)
		}
		e.Reset(Neutral)
		if kept := e.buf != nil; kept != step.kept {
			t.Errorf("after %d bytes, kept is %v", step.size, kept)
		}
	}
}
