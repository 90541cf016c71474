package wire_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/charter/charter/runtime/wire"
)

var texts = []string{
	`{"a":1,"b":[true,false,null],"a very long property name":"x","c":{"d":-0.5e+3}}`, ` [ 1 , "é\u00e9\ud83c\udf32\n" ] `,
	`{"a":1,"\u0061":2}`, `{"x":1,"x":2}`, `[1,]`, `{"a":1,}`, `01`, `1234567890.0e1`, `12345678:9`, `1.`, `-`, `1e`, `"\ud83c"`, "\"\xc0\x80\"", "\"\xed\xa0\x80 and more text\"",
	`"утром в гавани тихо, 港の朝は静か, 한국어, हिन्दी 📦"`, `nul`, `{"a"}`, `[}`, `{]`, "\"a\tb\"", `[[[[]]]]`, `{"b":["x"],"a":12345678}`,
}

// lenient accepts every value, but has properties and a union so that their code runs.
var lenient = func() *wire.Schema {
	value := &wire.Schema{}
	object := &wire.Schema{Types: wire.Object, AdditionalProperties: value, Properties: []wire.Property{
		{Name: "a", Schema: value}, {Name: "b", Schema: value}, {Name: "a very long property name", Schema: value},
	}}
	needy := &wire.Schema{Types: wire.Object, Properties: []wire.Property{{Name: "c", Required: true}}}
	value.AnyOf = []*wire.Schema{needy, object, {Types: wire.Array, Items: value, UniqueItems: true}, {}}
	return value
}()

// anyValue is the type that would be generated for a union of all JSON types.
type anyValue struct{ Value any }

var anyValueSchema = &wire.Schema{OneOf: []*wire.Schema{
	{Types: wire.Object}, {Types: wire.Array}, {Types: wire.String}, {Types: wire.Boolean}, {Types: wire.Number}, {Types: wire.Null},
}}

func init() {
	anyValueSchema.OneOf[0].AdditionalProperties, anyValueSchema.OneOf[1].Items = anyValueSchema, anyValueSchema
	wire.Register([]wire.Type{{Go: (*anyValue)(nil), Form: wire.OneOf, Schema: anyValueSchema, Fields: []wire.Field{
		{Go: (*map[string]anyValue)(nil)}, {Go: (*[]anyValue)(nil)}, {Go: (*string)(nil)}, {Go: (*bool)(nil)}, {Go: (*float64)(nil)}, {Go: (*json.RawMessage)(nil)},
	}}})
}

// plain returns the value as encoding/json holds it.
func (v anyValue) plain() any {
	switch value := v.Value.(type) {
	case map[string]anyValue:
		entries := map[string]any{}
		for key, entry := range value {
			entries[key] = entry.plain()
		}
		return entries
	case []anyValue:
		items := []any{}
		for _, item := range value {
			items = append(items, item.plain())
		}
		return items
	case json.RawMessage:
		return nil
	}
	return v.Value
}

func violation(err error) wire.Violation {
	var invalid *wire.Invalid
	if errors.As(err, &invalid) {
		return invalid.Violations[0]
	}
	return wire.Violation{}
}

// FuzzDecoder compares validity with jsontext, and the value with encoding/json. Run it and
// FuzzEncoder with -tags checked, which checks every unsafe access.
func FuzzDecoder(f *testing.F) {
	for _, text := range texts {
		f.Add([]byte(text))
	}
	f.Fuzz(checkDecoder)
}

func checkDecoder(t *testing.T, text []byte) {
	var integer int64
	if wire.Decode(text, nil, nil, &integer) == nil {
		if exact, ok := new(big.Rat).SetString(string(bytes.TrimSpace(text))); !ok || !json.Valid(text) || exact.Cmp(big.NewRat(integer, 1)) != 0 {
			t.Fatalf("%q was read as the integer %d", text, integer)
		}
	}
	input := bytes.Clone(text)
	var got, again anyValue
	var want any
	err := wire.Decode(input, anyValueSchema, nil, &got)
	validated := lenient.Validate(input, nil)
	clear(input)
	if code := violation(err).Code; code == "limit" || code == "range" {
		return
	}
	valid := jsontext.Value(text).IsValid()
	if (err == nil) != valid || (validated == nil) != valid || lenient.Accepts(text, nil) != valid {
		t.Fatalf("%q: valid is %v, but Decode says %v and Validate says %v", text, valid, err, validated)
	}
	if valid && (json.Unmarshal(text, &want) != nil || !reflect.DeepEqual(got.plain(), want)) {
		t.Fatalf("%q: got %#v, want %#v", text, got, want)
	}
	if !valid {
		return
	}
	written, err := encoded(&got)
	if err != nil || wire.Decode([]byte(written), anyValueSchema, nil, &again) != nil || !reflect.DeepEqual(again, got) {
		t.Fatalf("%q was written as %s: %v", text, written, err)
	}
}

func TestDecoderOnMutatedTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 60_000 {
		text := []byte(texts[random.IntN(len(texts))])
		for range random.IntN(3) {
			other := texts[random.IntN(len(texts))]
			from, at := random.IntN(len(other)), random.IntN(len(text)+1)
			piece := other[from:min(len(other), from+random.IntN(6))]
			text = append(text[:at:at], append([]byte(piece), text[min(len(text), at+random.IntN(3)):]...)...)
		}
		checkDecoder(t, text)
	}
}

func encoded(v any) (string, error) {
	data, err := new(wire.Package).Marshal(v)
	return string(data), err
}

// FuzzEncoder compares strings and numbers with those of the standard library.
func FuzzEncoder(f *testing.F) {
	for i, text := range texts {
		f.Add(text, float64(i)/7, int64(i)<<40)
	}
	f.Fuzz(func(t *testing.T, text string, number float64, integer int64) {
		checkString(t, text)
		checkFloat(t, number)
		checkInteger(t, integer)
	})
}

func checkString(t *testing.T, text string) {
	got, err := encoded(&text)
	if (err == nil) != utf8.ValidString(text) {
		t.Fatalf("%q: %v", text, err)
	}
	want, _ := jsontext.AppendQuote(nil, text)
	if err == nil && got != string(want) {
		t.Fatalf("%q: got %s, want %s", text, got, want)
	}
	length := utf8.RuneCountInString(text)
	exact := &wire.Schema{Length: wire.Range{Min: length, Max: length, HasMax: true}}
	if raw := `"` + text + `"`; err == nil && !exact.Accepts(want, nil) || err != nil && exact.Accepts([]byte(raw), nil) {
		t.Fatalf("%q: the wrong result for its length of %d", text, length)
	}
}

func checkFloat(t *testing.T, v float64) {
	got, err := encoded(&v)
	if math.IsNaN(v) || math.IsInf(v, 0) {
		if err == nil {
			t.Fatalf("%v was written as %s", v, got)
		}
		return
	}
	if want, _ := json.Marshal(v); v != 0 && got != string(want) && !strings.Contains(got, "e") {
		t.Fatalf("%b: got %s, want %s", v, got, want)
	}
	var back float64
	if err := wire.Decode([]byte(got), nil, nil, &back); err != nil || back != v {
		t.Fatalf("%s read back as %v: %v", got, back, err)
	}
}

func checkInteger(t *testing.T, v int64) {
	got, _ := encoded(&v)
	var back int64
	err := wire.Decode([]byte(got+"        "), nil, nil, &back)
	if got != strconv.FormatInt(v, 10) || err != nil || back != v {
		t.Fatalf("%d was written as %s and read as %d: %v", v, got, back, err)
	}
}

func TestStringsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	pieces := []string{"a", "plain text", " ", "!", `"`, `\`, "\n", "\x01", "\x7f", "é", "ж", "\u0080", "\u07ff", "\u0800", "港", "한", "\ud7ff", "\ue000", "ह", "📦"}
	broken := []string{"\x80", "\xc0\x80", "\xc1\xbf", "\xc3", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xe6\xb8", "\xf4\x90\x80\x80", "\xff"}
	for range 40_000 {
		var text strings.Builder
		first := random.IntN(len(pieces))
		for range random.IntN(24) {
			if random.IntN(60) == 0 {
				text.WriteString(broken[random.IntN(len(broken))])
			}
			text.WriteString(pieces[first+random.IntN(len(pieces)-first)])
		}
		checkString(t, text.String())
	}
}

func TestNumbersAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 100_000 {
		scale := math.Pow10(random.IntN(26) - 8)
		checkFloat(t, random.NormFloat64()*scale)
		checkFloat(t, float64(random.Int64N(1<<random.IntN(54)))/math.Pow10(random.IntN(12)))
		checkFloat(t, math.Float64frombits(random.Uint64()>>random.IntN(40)<<random.IntN(52)|uint64(1000+random.IntN(80))<<52))
		checkInteger(t, int64(random.Uint64())>>random.IntN(64))

		digits := strconv.FormatInt(random.Int64()>>random.IntN(60), 10)
		text := "0." + strings.Repeat("0", random.IntN(12)) + digits
		if point := random.IntN(len(digits)); point > 0 {
			text = digits[:point] + "." + digits[point:]
		}
		var got float64
		err := wire.Decode([]byte(text), nil, nil, &got)
		if want, _ := strconv.ParseFloat(text, 64); err != nil || got != want {
			t.Fatalf("%s: got %v, want %v: %v", text, got, want, err)
		}
	}
	checkInteger(t, math.MinInt64)
	checkInteger(t, math.MaxInt64)
}

func TestBoundsAgreeWithExactArithmetic(t *testing.T) {
	numbers := strings.Fields(`0 -0 0.0 1 -1 0.5 -0.5 1.0 1e0 10e-1 0.1 0.30 0.3 0.30000000000000004 0.07 0.01 3 2.5 -2.5 1e2 100 1e-30 1e30 1e400
		9007199254740992 9007199254740993 -9007199254740993 9007199254740992.5 999999999999999999 999999999999999998 9223372036854775808
		9223372036854775807 9223372036854775806 -9223372036854775807 -9223372036854775808 5000000000000000000 5000000000000000000.5 9100000000000000000 18446744073709551617
		123456789012345678901234567890 0.123456789012345678901 1.00000000000000000001 0.99999999999999999999`)
	exact := func(text string) *big.Rat { r, _ := new(big.Rat).SetString(text); return r }
	for _, limit := range numbers {
		for _, value := range numbers {
			order := exact(value).Cmp(exact(limit))
			cases := map[*wire.Schema]bool{
				{Minimum: limit}: order >= 0, {ExclusiveMinimum: limit}: order > 0, {Maximum: limit}: order <= 0, {ExclusiveMaximum: limit}: order < 0,
				{Enum: []string{limit}}: order == 0, {Types: wire.Integer, Minimum: limit}: order >= 0 && exact(value).IsInt(),
			}
			if exact(limit).Sign() > 0 {
				cases[&wire.Schema{MultipleOf: limit}] = new(big.Rat).Quo(exact(value), exact(limit)).IsInt()
			}
			for s, want := range cases {
				text := []byte(value + "        ")
				decoded := wire.Decode(text, s, nil, new(float64))
				integer := wire.Decode(text, s, nil, new(int64))
				if s.Accepts(text, nil) != want || integer == nil && !want || (decoded == nil || violation(decoded).Code == "range") != want {
					t.Errorf("%s against %+v: want %v", value, s, want)
				}
			}
		}
	}
}

func TestTimesAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 20_000 {
		nanos := random.Int64N(1e9) / int64(math.Pow10(random.IntN(10))) * int64(math.Pow10(random.IntN(4))) % 1e9
		zone := []*time.Location{time.UTC, time.FixedZone("", 60*(random.IntN(2800)-1400))}[random.IntN(2)]
		v := time.Unix(random.Int64N(300e9)-60e9, nanos).In(zone)
		if got, err := encoded(&v); got != `"`+v.Format(time.RFC3339Nano)+`"` {
			t.Fatalf("%v was written as %s: %v", v, got, err)
		}
	}
}
