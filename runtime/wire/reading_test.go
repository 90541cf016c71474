package wire_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/charter/charter/runtime/wire"
)

// similarNames have every length around a word's, and differ from each other in one byte at each place.
func similarNames() (names []string) {
	for length := 1; length <= 40; length += 1 + length/8 {
		names = append(names, strings.Repeat("k", length))
		for at := 0; at < length; at += 1 + length/12 {
			names = append(names, strings.Repeat("k", at)+"x"+strings.Repeat("k", length-at-1))
		}
	}
	return append(names, "", "é", `a"b`)
}

var lastStruct atomic.Int64

// structFor registers a new type, which has a field for each property of s.
func structFor(s *wire.Schema, types []reflect.Type) reflect.Type {
	fields, unique := make([]reflect.StructField, len(types)), reflect.StructTag(fmt.Sprint(lastStruct.Add(1)))
	for i, t := range types {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: t, Tag: unique}
	}
	t := reflect.StructOf(fields)
	wire.Register([]wire.Type{{Go: reflect.Zero(reflect.PointerTo(t)).Interface(), Form: wire.Struct, Schema: s}})
	return t
}

// A decoder predicts each key from the objects before it, so every object here follows one of another order.
func TestKeysAreFoundInAnyOrderAndLayout(t *testing.T) {
	random, names := rand.New(rand.NewPCG(5, 5)), similarNames()
	space := func() string {
		return []string{"", "", "", " ", "\n" + strings.Repeat(" ", random.IntN(20)), "\r\n\t"}[random.IntN(6)]
	}
	for range 300 {
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		s := &wire.Schema{Types: wire.Object}
		for _, name := range names[:1+random.IntN(len(names))] {
			s.Properties = append(s.Properties, wire.Property{Name: name, Schema: &wire.Schema{Types: wire.Integer}})
		}
		goType := structFor(s, slices.Repeat([]reflect.Type{reflect.TypeFor[*int64]()}, len(s.Properties)))
		keys := slices.Clone(names[:min(len(names), len(s.Properties)+12)])
		random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		keys = keys[:min(len(keys), 20)]
		for range 10 {
			keys[random.IntN(len(keys))] = names[random.IntN(len(names))]
			var members []string
			want, twice := map[int]int64{}, false
			for i, key := range keys {
				members = append(members, space()+strconv.Quote(key)+space()+":"+space()+strconv.Itoa(i)+space())
				twice = twice || slices.Contains(keys[:i], key)
				if field := slices.Index(names[:len(s.Properties)], key); field >= 0 {
					want[field] = int64(i)
				}
			}
			text, got := "{"+strings.Join(members, ",")+"}", map[int]int64{}
			value := reflect.New(goType)
			err := wire.Decode([]byte(text), s, nil, value.Interface())
			for i := range goType.NumField() {
				if field := value.Elem().Field(i); !field.IsNil() {
					got[i] = field.Elem().Int()
				}
			}
			if twice != (violation(err).Code == "duplicateKey") || !twice && (err != nil || !maps.Equal(got, want)) {
				t.Fatalf("%s: got %v, %v; want %v", text, got, err, want)
			}
		}
	}
}

func TestEnumsTellSimilarStringsApart(t *testing.T) {
	names := similarNames()
	s := &wire.Schema{}
	for i := 0; i < len(names); i += 2 {
		s.Enum = append(s.Enum, strconv.Quote(names[i]))
	}
	for i, name := range names {
		var got string
		err := wire.Decode([]byte(strconv.Quote(name)+"        "), s, nil, &got)
		if (err == nil) != (i%2 == 0) || err == nil && got != name {
			t.Errorf("%q: got %q, %v", name, got, err)
		}
	}
}

func TestContainersAreSkippedWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	var value func(depth int) any
	value = func(depth int) any {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString([]string{`"`, `\`, "[", "]", "{", "}", "y_Y", "é", "plain text"}[random.IntN(9)])
		}
		switch random.IntN(min(depth+1, 4)) {
		case 0:
			return text.String()
		case 1:
			return map[string]any{text.String(): value(depth - 1), "n": 1}
		}
		return []any{value(depth - 1), value(depth - 1), []int{}}
	}
	for range 3000 {
		text, _ := json.Marshal([]any{value(4), value(4), value(1)})
		var want []json.RawMessage
		_ = json.Unmarshal(text, &want)
		if got := slices.Collect(wire.Elements(text)); !slices.EqualFunc(got, want, func(a []byte, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
			t.Fatalf("%s: got %q", text, got)
		}
	}
}

func TestExponentsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 50_000 {
		digits := strconv.FormatUint(1+random.Uint64()>>1>>random.IntN(63), 10)
		if point := random.IntN(len(digits)); point > 0 {
			digits = digits[:point] + "." + digits[point:]
		}
		text := fmt.Sprintf("%s%se%d", "-"[:random.IntN(2)], digits, random.IntN(60)-35)
		var got float64
		err := wire.Decode([]byte(text), nil, nil, &got)
		if want, _ := strconv.ParseFloat(text, 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s: got %v, want %v: %v", text, got, want, err)
		}
		checkDecoder(t, []byte(text))
	}
}

// Lists may share an allocation or take one from the decoder, depending on the lists before them.
func TestListsAreIndependent(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	var all, wanted [][][]string
	for round := range 60 {
		want := make([][]string, random.IntN(1<<random.IntN(13)))
		for i := range want {
			want[i] = make([]string, random.IntN(2+round%5))
			if random.IntN(400) == 0 {
				want[i] = make([]string, random.IntN(2000))
			}
			for j := range want[i] {
				want[i][j] = strconv.Itoa(random.Int())
			}
		}
		text, _ := json.Marshal(want)
		_ = wire.Decode(text[:random.IntN(len(text))], nil, nil, new([][]string))
		all = append(all, nil)
		if err := wire.Decode(text, nil, nil, &all[round]); err != nil {
			t.Fatal(err)
		}
		for _, list := range all[round] {
			_ = append(list, "appended")
		}
		wanted = append(wanted, want)
	}
	if !reflect.DeepEqual(all, wanted) {
		t.Error("a list has changed, or was read wrongly")
	}
}

func TestRawValuesAreIndependent(t *testing.T) {
	var got struct {
		Before string
		Raw    json.RawMessage
		After  string
	}
	s := &wire.Schema{PrefixItems: make([]*wire.Schema, 3)}
	wire.Register([]wire.Type{{Go: reflect.Zero(reflect.TypeOf(&got)).Interface(), Form: wire.Tuple, Schema: s}})
	err := wire.Decode([]byte(`["before",[1],"after"]        `), s, nil, &got)
	before, raw, after := got.Before, got.Raw, got.After
	clear(append(raw, "more"...))
	clear(raw[:cap(raw)])
	if err != nil || before != "before" || after != "after" {
		t.Errorf("got %q, %q, %v", before, after, err)
	}
}

func TestAKeptListKeepsOnlyItsSectionAlive(t *testing.T) {
	const sectionSize, itemSize = 64 << 10, 100
	item := `"` + strings.Repeat("x", itemSize-len(`[""],`)) + `"`
	huge := `"` + strings.Repeat("x", 2*sectionSize) + `"`
	// decode returns the list in the middle, and a weak pointer to every item.
	decode := func(lists ...string) (kept []*string, items []weak.Pointer[string]) {
		var all [][]*string
		err := wire.Decode([]byte("[["+strings.Join(lists, "],[")+"]]"), nil, nil, &all)
		for _, item := range slices.Concat(all...) {
			items = append(items, weak.Make(item))
		}
		kept = all[len(all)/2]
		if err != nil {
			t.Fatal(err)
		}
		return kept, items
	}
	alive := func(items []weak.Pointer[string]) (size int) {
		runtime.GC() // one collection leaves the decoder in its pool
		for _, item := range items {
			if text := item.Value(); text != nil {
				size += len(*text)
			}
		}
		return size
	}
	many := func(count int) []string { return slices.Repeat([]string{item}, count) }

	for name, lists := range map[string][]string{
		"a long text":                     many(5000),
		"a huge item in the next list":    slices.Concat(many(101), []string{huge}, many(99)),
		"a huge item in the list before":  slices.Concat(many(99), []string{huge}, many(101)),
		"a huge item in a list that grew": slices.Concat(many(101), []string{huge + strings.Repeat(","+item, 2000)}, many(99)),
	} {
		_, before := decode(many(50)...)
		kept, items := decode(lists...)
		_, after := decode(many(50)...)
		if size := alive(items); size == 0 || size > sectionSize {
			t.Errorf("%s: %d bytes are alive", name, size)
		}
		if size := alive(slices.Concat(before, after)); size > 0 {
			t.Errorf("%s: %d bytes of other texts are alive", name, size)
		}
		runtime.KeepAlive(kept)
	}
}

func TestAListPastItsMaximumIsRefused(t *testing.T) {
	s := &wire.Schema{Items: &wire.Schema{ItemCount: wire.Range{Max: 3, HasMax: true}}}
	for _, count := range []int{4, 5, 100_000} {
		text := "[" + strings.Repeat(`["a"],`, 20) + "[" + strings.Repeat(`"a",`, count-1) + `"a"],["a"]]`
		err := wire.Decode([]byte(text), s, nil, new([][]string))
		if want := "/20 maxItems: must have at most 3 items"; listed(err) != want {
			t.Errorf("%d items: got %v, want %s", count, err, want)
		}
	}
}
