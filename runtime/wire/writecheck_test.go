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
func writeChecked(t *testing.T, s *wire.Schema, v any) (known, accepted bool) {
	t.Helper()
	e := wire.NewEncoder(wire.Request)
	defer e.Release()
	text, known, err := e.EncodeChecked(v, s, &wire.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return known, s.Accepts(text, &wire.Options{Direction: wire.Request})
}

// A writer that did not check its value would let it through.
func TestEveryWriterChecksItsValue(t *testing.T) {
	for _, v := range []any{
		new(true), new("text"), new("é\n"), new(1.5), new(int8(1)), new(int16(1)), new(int32(1)), new(int64(-1)),
		new(uint8(1)), new(uint16(1)), new(uint32(1)), new(uint64(1)), new(uint64(math.MaxUint64)),
		new(json.Number("1")), new(json.RawMessage("[1]")), new([16]byte), &wire.Date{Year: 2024, Month: 1, Day: 1}, new(time.Unix(0, 0)),
		wire.Field{Go: new([]byte("a")), As: &wire.Base64}, wire.Field{Go: new(1), As: &wire.Foreign},
		wire.Field{Go: new(int64(1)), As: &wire.QuotedInt64}, wire.Field{Go: new(uint64(1)), As: &wire.QuotedUint64},
		new([]bool), new(map[string]bool), new(new(true)), &anyValue{"text"},
	} {
		for schema, want := range map[string]bool{`{}`: true, `{type: "null"}`: false} {
			if known, _ := writeChecked(t, table(t, schema), v); known != want {
				t.Errorf("%#v under %s: valid=%v", v, schema, known)
			}
		}
	}
}

func TestKeysOfEveryLengthAreWritten(t *testing.T) {
	for length := range 80 {
		name := strings.Repeat("a", length)
		s := &wire.Schema{Properties: []wire.Property{{Name: name, Required: true}, {Name: name + "b", Required: true}}}
		got, err := encoded(reflect.New(structFor(s, []reflect.Type{reflect.TypeFor[bool](), reflect.TypeFor[string]()})).Interface())
		if want := `{"` + name + `":false,"` + name + `b":""}`; got != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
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
				for _, v := range []any{&f, &i} {
					if known, accepted := writeChecked(t, s, v); known != accepted {
						t.Errorf("%s under %+v: valid=%v", text, s, known)
					}
				}
			}
		}
	}
	for _, piece := range []string{"a", "\n", "é", "港", "📦"} {
		for count := range 12 {
			s := &wire.Schema{Length: wire.Range{Min: 2, Max: 9, HasMax: true}}
			if known, _ := writeChecked(t, s, new(strings.Repeat(piece, count))); known != (count >= 2 && count <= 9) {
				t.Errorf("%d of %q: valid=%v", count, piece, known)
			}
		}
	}
}

// The budget for backtracking is for the whole text, so only a second pass can spend it.
func TestCheckedWritingLeavesBacktrackingToASecondPass(t *testing.T) {
	if known, accepted := writeChecked(t, &wire.Schema{Pattern: `^(?=a)\w+$`}, new("abc")); known || !accepted {
		t.Errorf("known=%v, accepted=%v", known, accepted)
	}
}

func TestAValueThatHoldsItselfIsAnError(t *testing.T) {
	list := make([]anyValue, 2)
	list[0].Value, list[1].Value = list, list
	if _, err := encoded(&list); err == nil || !strings.Contains(err.Error(), "holds itself") {
		t.Errorf("got %v", err)
	}
}

func TestAnErrorNamesItsKey(t *testing.T) {
	value := map[string]map[string]float64{"a": {`b,"c`: math.NaN()}}
	if _, err := encoded(&value); err == nil || err.Error() != `cannot write JSON: "b,\"c" is not a finite number` {
		t.Errorf("got %v", err)
	}
}

func TestARefusedStringDoesNotAffectTheNextValue(t *testing.T) {
	s, e := &wire.Schema{Pattern: "^a"}, new(wire.Encoder)
	for _, text := range []string{"a", "a", "b", "a", "b"} {
		e.Reset(wire.Request)
		if _, valid, _ := e.EncodeChecked(&text, s, &wire.Limits{}); valid != (text == "a") {
			t.Errorf("%q: valid is %t", text, valid)
		}
	}
}
