package wire_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/wire"
)

var listOfMaps = &wire.Schema{Types: wire.Array, Items: &wire.Schema{Types: wire.Object}}

func mapsOfSizes(t *testing.T, sizes []int) (values []map[string]int64, text []byte) {
	t.Helper()
	for _, size := range sizes {
		entries := map[string]int64{}
		for i := range size {
			entries[strconv.Itoa(i)] = int64(size + i)
		}
		values = append(values, entries)
	}
	text, err := json.Marshal(values)
	if err != nil {
		t.Fatal(err)
	}
	return values, text
}

func decodeMaps(text []byte, memory int) (values []map[string]int64, err error) {
	err = wire.Decode(text, listOfMaps, &wire.Options{Limits: wire.Limits{Memory: memory}}, &values)
	return values, err
}

// A decoder collects a map in room that those before it have left. That must change neither the values nor what counts against the limit.
func TestMapsDoNotDependOnThoseBeforeThem(t *testing.T) {
	sizes := slices.Repeat([]int{0, 1, 8, 9, 60, 896, 897}, 3)
	slices.Sort(sizes)
	_, text := mapsOfSizes(t, sizes)
	low, enough := 0, 1<<24
	for enough-low > 1 {
		middle := (low + enough) / 2
		if _, err := decodeMaps(text, middle); err == nil {
			enough = middle
		} else {
			low = middle
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		random.Shuffle(len(sizes), func(i, j int) { sizes[i], sizes[j] = sizes[j], sizes[i] })
		want, text := mapsOfSizes(t, sizes)
		if got, err := decodeMaps(text, enough); err != nil || !slices.EqualFunc(got, want, maps.Equal) {
			t.Fatalf("sizes %v: other values, or %v", sizes, err)
		}
		if _, err := decodeMaps(text, enough-1); err == nil {
			t.Fatalf("sizes %v fit in less than %d bytes", sizes, enough)
		}
	}
}

func TestAMapRefusesADuplicateKey(t *testing.T) {
	if _, err := decodeMaps([]byte(`[{"a":1,"b":2},{"a":1,"b":2},{"a":1,"a":2}]`), 0); err == nil {
		t.Error("the key was accepted twice")
	}
}

// A search for a key that passes the end of its map is quadratic here, and exceeds the timeout of go test.
func TestMillionsOfEmptyMapsAreRead(t *testing.T) {
	const count = 3_000_000
	values, err := decodeMaps([]byte("[{}"+strings.Repeat(",{}", count-1)+"]"), 1<<30)
	if err != nil || len(values) != count {
		t.Errorf("got %d maps, %v", len(values), err)
	}
}
