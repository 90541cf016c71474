package wire_test

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
)

// holding returns a pointer to a struct of s with the values as its fields.
func holding(s *wire.Schema, values ...any) any {
	var types []reflect.Type
	for _, v := range values {
		types = append(types, reflect.TypeOf(v))
	}
	p := reflect.New(structFor(s, types))
	for i, v := range values {
		p.Elem().Field(i).Set(reflect.ValueOf(v))
	}
	return p.Interface()
}

// The loop over a struct writes some types itself, and skips their check where it cannot fail.
func TestAFieldIsWrittenAndCheckedLikeAValueOnItsOwn(t *testing.T) {
	values := []any{
		"", "abc", "é\n", strings.Repeat("long ", 300), true, false, 0.0, -1.5, 1e300, []string{}, []string{"a"},
		int32(0), int32(math.MinInt32), int32(math.MaxInt32), int64(-1), int64(7), int64(math.MinInt64), int64(math.MaxInt64),
		runtime.Some("abc"), runtime.Some(int64(7)), runtime.Null[string](), json.RawMessage(" [1,\n2] "),
	}
	for _, schema := range []string{
		`{}`, `{type: string}`, `{minLength: 1}`, `{maxLength: 2}`, `{pattern: '^é\n$'}`, `{format: uuid}`, `{enum: [abc, 7, true]}`, `{not: {const: 7}}`,
		`{type: integer}`, `{type: number}`, `{type: integer, format: int32}`, `{type: integer, format: int64}`, `{minimum: -2147483647}`,
		`{maximum: 9223372036854775806}`, `{multipleOf: 2}`, `{type: boolean}`, `{type: [array, "null"]}`, `{minItems: 1}`, `{items: {type: integer}}`,
	} {
		own := table(t, schema)
		for _, v := range values {
			alone := reflect.New(reflect.TypeOf(v))
			alone.Elem().Set(reflect.ValueOf(v))
			want, _ := encoded(alone.Interface())
			s := &wire.Schema{Properties: []wire.Property{{Name: "a", Schema: own, Required: true}}}
			for _, limits := range []*wire.Limits{nil, {}} {
				parts := make([][]byte, 1)
				known, err := new(wire.Encoder).EncodeProperties(holding(s, v), s, limits, parts)
				if string(parts[0]) != strings.TrimSpace(want) || err != nil || known != (limits != nil && own.Accepts(parts[0], nil)) {
					t.Errorf("%.20v apart under %s: %.20s, valid=%v, %v", v, schema, parts[0], known, err)
				}
			}
			text, known, err := new(wire.Encoder).EncodeChecked(holding(s, v), s, &wire.Limits{})
			if string(text) != `{"a":`+want+`}` || err != nil || known != s.Accepts(text, nil) {
				t.Errorf("%.20v under %s: %.20s, valid=%v, %v", v, schema, text, known, err)
			}
		}
	}
}

func TestAFieldThatOnlyOneDirectionRequires(t *testing.T) {
	s := table(t, `{required: [a], properties: {a: {writeOnly: true}}}`)
	for direction, want := range map[wire.Direction]bool{wire.Request: false, wire.Response: true} {
		e, v := wire.NewEncoder(direction), holding(s, runtime.Optional[string]{})
		_, whole, _ := e.EncodeChecked(v, s, &wire.Limits{})
		apart, _ := e.EncodeProperties(v, s, &wire.Limits{}, make([][]byte, 1))
		if whole != want || apart != want {
			t.Errorf("direction %d: valid=%v and %v", direction, whole, apart)
		}
		e.Release()
	}
}

// Wherever the buffer ends, each writer has its room. The build tag checked finds any that has not.
func TestStructsAreWrittenAcrossTheEndOfTheBuffer(t *testing.T) {
	s := table(t, `{required: [a, b, c, d, e], properties: {a: {}, b: {}, c: {}, d: {}, e: {}}}`)
	item := holding(s, "", int64(math.MaxInt64), 0.10000000000000002, []bool{}, map[string]string{"k": "\x01", "é": ""})
	list := reflect.New(reflect.SliceOf(reflect.TypeOf(item).Elem()))
	for length := 800; length < 1100; length++ {
		text := strings.Repeat("a", length)
		reflect.ValueOf(item).Elem().Field(0).SetString(text)
		list.Elem().Set(reflect.Append(list.Elem().Slice(0, 0), reflect.ValueOf(item).Elem(), reflect.ValueOf(item).Elem()))
		one := `{"a":"` + text + `","b":9223372036854775807,"c":0.10000000000000002,"d":[],"e":{"k":"\u0001","é":""}}`
		if got, err := new(wire.Encoder).Encode(list.Interface()); string(got) != "["+one+","+one+"]" || err != nil {
			t.Fatalf("%d: %s, %v", length, got, err)
		}
	}
}

func TestEachRawValueIsValidated(t *testing.T) {
	for _, bad := range []string{`{"a":1,"a":2}`, `1 2`, `"` + "\n" + `"`, `[`, ` `} {
		list := []json.RawMessage{[]byte(`{"a":1}`), []byte(bad), []byte(`2`)}
		e := new(wire.Encoder)
		_, plain := e.Encode(&list)
		e.Reset(wire.Request)
		_, _, checked := e.EncodeChecked(&list, nil, &wire.Limits{})
		e.Reset(wire.Request)
		_, next := e.Encode(&list[0])
		if plain == nil || checked == nil || next != nil {
			t.Errorf("%q: %v; %v; %v", bad, plain, checked, next)
		}
	}
}

// A value that its own branch accepts may still fit a second branch of a oneOf, or have the tag of another.
func TestABranchAloneDecidesOnlyWhereTheOthersCannotMatter(t *testing.T) {
	tagged := func(enum ...string) *wire.Schema {
		return &wire.Schema{Types: wire.Object, Properties: []wire.Property{{Name: "kind", Required: true, Schema: &wire.Schema{Enum: enum}}}}
	}
	tag := &wire.Tag{Property: "kind", Cases: []wire.Case{{Value: "1", Branch: 0}, {Value: "2", Branch: 1}}}
	for name, c := range map[string]struct {
		union *wire.Schema
		kind  int64
		valid bool
	}{
		"anyOf":                   {&wire.Schema{AnyOf: []*wire.Schema{tagged(), tagged()}}, 1, true},
		"anyOf of another type":   {&wire.Schema{Types: wire.String, AnyOf: []*wire.Schema{tagged(), {}}}, 1, false},
		"two branches of a oneOf": {&wire.Schema{OneOf: []*wire.Schema{tagged(), tagged()}}, 1, false},
		"a constant tag":          {&wire.Schema{OneOf: []*wire.Schema{tagged("1"), tagged("2")}, Tag: tag}, 1, true},
		"the tag of another":      {&wire.Schema{OneOf: []*wire.Schema{tagged("1", "2"), tagged("3")}, Tag: tag}, 2, false},
		"any tag":                 {&wire.Schema{OneOf: []*wire.Schema{tagged(), tagged("3")}, Tag: tag}, 2, false},
	} {
		branch := reflect.ValueOf(holding(c.union.Branches()[0], c.kind))
		union := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "First", Type: branch.Type()}}))
		union.Elem().Field(0).Set(branch)
		wire.Register([]wire.Type{{Go: reflect.Zero(union.Type()).Interface(), Form: wire.AnyOf, Schema: c.union, Without: []int{1}}})
		if known, accepted := writeChecked(t, c.union, union.Interface()); known != c.valid || accepted != c.valid {
			t.Errorf("%s: known=%v, accepted=%v", name, known, accepted)
		}
	}
}
