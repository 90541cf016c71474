package wire_test

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/runtime/wire"
)

// writeChecked writes a value under a schema. It returns whether the Encoder found it valid, and whether a second pass does.
func writeChecked(t *testing.T, s *wire.Schema, write func(*wire.Encoder)) (known, accepted bool) {
	t.Helper()
	e := wire.NewEncoder(wire.Request)
	defer e.Release()
	e.CheckAgainst(s, &wire.Limits{})
	write(e)
	text, err := e.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return e.Valid(), s.Accepts(text, &wire.Options{Direction: wire.Request})
}

// A writer that did not check its value would let an optional property through.
func TestEveryWriterChecksItsValue(t *testing.T) {
	values := []any{true, "text", "é\n", 1.5, int8(1), int16(1), int32(1), int64(-1), uint8(1), uint16(1), uint32(1), uint64(1), uint64(math.MaxUint64),
		json.Number("1"), json.RawMessage("[1]"), []byte("a"), [16]byte{}, wire.Date{Year: 2024, Month: 1, Day: 1}, time.Unix(0, 0)}
	for method := range reflect.TypeFor[*wire.Encoder]().Methods() {
		if m := method.Type; m.NumIn() != 3 || m.In(1).Kind() != reflect.String || m.IsVariadic() || method.Name == "Missing" {
			continue
		}
		tried := false
		for _, value := range values {
			if wanted := method.Type.In(2); wanted != reflect.TypeOf(value) && wanted.Kind() != reflect.Interface {
				continue
			}
			tried = true
			for schema, want := range map[string]bool{`{properties: {a: {}}}`: true, `{properties: {a: {type: "null"}}}`: false} {
				known, _ := writeChecked(t, table(t, schema), func(e *wire.Encoder) {
					start := e.Open("")
					method.Func.Call([]reflect.Value{reflect.ValueOf(e), reflect.ValueOf(`,"a":`), reflect.ValueOf(value)})
					e.CloseObject(start)
				})
				if known != want {
					t.Errorf("%s(%v) under %s: valid=%v", method.Name, value, schema, known)
				}
			}
		}
		if !tried {
			t.Errorf("there is no value for %s", method.Name)
		}
	}
}

func TestCheckedWritingTellsKeysOfEveryLengthApart(t *testing.T) {
	for length := 1; length < 40; length++ {
		name := strings.Repeat("a", length)
		for i := range length {
			other := name[:i] + "b" + name[i+1:]
			s := &wire.Schema{Properties: []wire.Property{{Name: other}, {Name: name + "a"}, {Name: name, Schema: &wire.Schema{Types: wire.Null}}}}
			for key, want := range map[string]bool{name: false, other: true} {
				known, _ := writeChecked(t, s, func(e *wire.Encoder) {
					start := e.Open("")
					e.Bool(string(wire.AppendKey(nil, key)), true)
					e.CloseObject(start)
				})
				if known != want {
					t.Fatalf("%s beside %s: valid=%v", name, other, known)
				}
			}
		}
	}
}

func TestCheckedWritingAtTheEdgesOfScalars(t *testing.T) {
	numbers := strings.Fields(`0 1 -1 0.5 0.1 2147483648 9007199254740993 999999999999999999 3000000000000000000 5000000000000000000 -5000000000000000000 1e21 1e-7`)
	for _, limit := range numbers {
		for _, s := range []*wire.Schema{
			{Minimum: limit}, {ExclusiveMinimum: limit}, {Maximum: limit}, {ExclusiveMaximum: limit}, {Enum: []string{limit}},
			{Types: wire.Integer, Minimum: limit}, {Types: wire.Integer, Format: "int32"}, {MultipleOf: "0.5"},
		} {
			for _, text := range numbers {
				f, _ := json.Number(text).Float64()
				i, _ := json.Number(text).Int64()
				for _, write := range []func(*wire.Encoder){func(e *wire.Encoder) { e.Float64("", f) }, func(e *wire.Encoder) { e.Int64("", i) }} {
					if known, accepted := writeChecked(t, s, write); known != accepted {
						t.Errorf("%s under %+v: valid=%v", text, s, known)
					}
				}
			}
		}
	}
	for _, piece := range []string{"a", "\n", "é", "港", "📦"} {
		for count := range 12 {
			s := &wire.Schema{Length: wire.Range{Min: 2, Max: 9, HasMax: true}}
			if known, _ := writeChecked(t, s, func(e *wire.Encoder) { e.String("", strings.Repeat(piece, count)) }); known != (count >= 2 && count <= 9) {
				t.Errorf("%d of %q: valid=%v", count, piece, known)
			}
		}
	}
}

// The budget for backtracking is for the whole text, so only a second pass can spend it.
func TestCheckedWritingLeavesBacktrackingToASecondPass(t *testing.T) {
	if known, accepted := writeChecked(t, &wire.Schema{Pattern: `^(?=a)\w+$`}, func(e *wire.Encoder) { e.String("", "abc") }); known || !accepted {
		t.Errorf("known=%v, accepted=%v", known, accepted)
	}
}

// Each level here is found to need a Decoder only after the levels below it have been read.
func TestCheckedWritingDoesNotReadEachLevelAgain(t *testing.T) {
	s := new(wire.Schema)
	s.Properties = []wire.Property{{Name: "next", Schema: s}}
	var write func(e *wire.Encoder, key string, depth int)
	write = func(e *wire.Encoder, key string, depth int) {
		start := e.Open(key)
		if depth > 0 {
			write(e, `,"next":`, depth-1)
		} else {
			e.String(`,"text":`, strings.Repeat("a", 1e5))
		}
		e.Retained(`{"kept":1}`)
		e.CloseObject(start)
	}
	if known, accepted := writeChecked(t, s, func(e *wire.Encoder) { write(e, "", 200) }); known || !accepted {
		t.Errorf("known=%v, accepted=%v", known, accepted)
	}
}

func TestARefusedStringDoesNotAffectTheNextValue(t *testing.T) {
	s, e := &wire.Schema{Pattern: "^a"}, new(wire.Encoder)
	for _, text := range []string{"a", "a", "b", "a", "b"} {
		e.Reset(wire.Request)
		e.CheckAgainst(s, &wire.Limits{})
		e.String("", text)
		if e.Valid() != (text == "a") {
			t.Errorf("%q: Valid is %t", text, e.Valid())
		}
	}
}
