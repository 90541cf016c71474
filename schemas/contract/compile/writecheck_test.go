package compile_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/format"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/schematest"
)

// An Encoder that checks its value writes the same text, and finds it valid only if a second pass does.
func TestCheckedWritingAgreesWithASecondPass(t *testing.T) {
	limits := []wire.Limits{{}, {}, {}, {Depth: 1}, {Depth: 2}, {Depth: 3}, {NumberLength: 2}, {PatternSteps: 1}}
	valid, known := 0, 0
	for seed := range *seeds {
		random := []func(uint64) *schematest.Random{schematest.New, schematest.NewLossy}[seed%2](seed)
		text := random.Schema()
		contract, findings := load.Bytes("schema.json", text)
		if findings.Failed() {
			t.Fatalf("seed %d: %s: %v", seed, text, findings)
		}
		table := compile.New().Schema(contract.Documents[0].Schema)
		for i := range uint64(48) {
			value, options := random.Value(text), wire.Options{Direction: wire.Direction(i % 3), Limits: limits[i%uint64(len(limits))]}
			plain, checking := wire.NewEncoder(options.Direction), wire.NewEncoder(options.Direction)
			v := anyType{rand.New(rand.NewPCG(seed, i))}.value(table, value)
			want, wantErr := plain.Encode(v.Addr().Interface())
			got, isKnown, err := checking.EncodeChecked(v.Addr().Interface(), table, &options.Limits)
			accepted := err == nil && table.Accepts(want, &options)
			if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) || isKnown && !accepted {
				t.Fatalf("seed %d, %+v: valid=%v, but a second pass says %v\nschema %s\ngot  %s, %v\nwant %s, %v",
					seed, options, isKnown, accepted, text, got, err, want, wantErr)
			}
			if accepted && options.Limits == (wire.Limits{}) {
				valid++
				if isKnown {
					known++
				}
			}
			plain.Release()
			checking.Release()
		}
	}
	t.Logf("%d of %d valid values need no second pass", known, valid)
	if valid < int(*seeds) || known*10 < valid*9 {
		t.Error("that is too few")
	}
}

// anyType gives JSON any of the Go types that could be generated, whatever the schema.
type anyType struct{ *rand.Rand }

func addressable[T any](v T) reflect.Value { return reflect.ValueOf(&v).Elem() }

// value returns a Go value for a text. s is the schema that applies to it, or nil.
func (r anyType) value(s *wire.Schema, text []byte) reflect.Value {
	for s != nil && s.Ref != nil {
		s = s.Ref
	}
	if s == nil || r.IntN(24) == 0 {
		s = new(wire.Schema)
	}
	if r.IntN(24) == 0 {
		return addressable(json.RawMessage(text))
	}
	if len(s.Branches()) > 0 && r.IntN(4) > 0 {
		return r.union(s, text)
	}
	switch wire.TypeOf(text) {
	case wire.Null:
		return addressable(runtime.Null[string]())
	case wire.Boolean:
		return addressable(text[0] == 't')
	case wire.String:
		return textValue(wire.Unquote(text))
	case wire.Array:
		return r.array(s, slices.Collect(wire.Elements(text)))
	case wire.Object:
		return r.object(s, text)
	}
	number := json.Number(text)
	if v, err := number.Int64(); err == nil && r.IntN(3) > 0 {
		return addressable(v)
	} else if v, err := number.Float64(); err == nil && r.IntN(4) > 0 {
		return addressable(v)
	}
	return addressable(number)
}

func textValue(text []byte) reflect.Value {
	if id, ok := format.ParseUUID(text); ok {
		return addressable(id)
	} else if v, err := time.Parse(time.RFC3339, string(text)); err == nil {
		return addressable(v)
	} else if date, ok := wire.ParseDate(text); ok {
		return addressable(date)
	}
	return addressable(string(text))
}

var lastStruct atomic.Int64

// structOf registers a new type, and returns a value of it. A field has the name that others gives it, or else a number.
func structOf(described wire.Type, values []reflect.Value, others map[int]string) reflect.Value {
	unique := reflect.StructTag(fmt.Sprint(lastStruct.Add(1)))
	var fields []reflect.StructField
	for i, value := range values {
		fields = append(fields, reflect.StructField{Name: cmp.Or(others[i], fmt.Sprint("F", i)), Type: value.Type(), Tag: unique})
	}
	v := reflect.New(reflect.StructOf(fields)).Elem()
	for i, value := range values {
		v.Field(i).Set(value)
	}
	described.Go = reflect.Zero(v.Addr().Type()).Interface()
	wire.Register([]wire.Type{described})
	return v
}

// union holds a text as one branch of s, or as two, whether or not they accept it.
func (r anyType) union(s *wire.Schema, text []byte) reflect.Value {
	branches, described := s.Branches(), wire.Type{Form: wire.AnyOf, Schema: s}
	first, second := r.IntN(len(branches)), r.IntN(4*len(branches))
	if accepting := slices.IndexFunc(branches, func(b *wire.Schema) bool { return b.Accepts(text, nil) }); accepting >= 0 && r.IntN(3) > 0 {
		first = accepting
	}
	var values []reflect.Value
	for i, branch := range branches {
		if i == first || i == second {
			values = append(values, r.value(branch, text).Addr())
		} else {
			described.Without = append(described.Without, i)
		}
	}
	if len(values) == 1 && wire.SchemaOf(values[0].Interface()) != nil && r.IntN(2) == 0 {
		described.Form, described.Fields = wire.OneOf, []wire.Field{{Go: reflect.Zero(values[0].Type()).Interface()}}
		values[0] = addressable(values[0].Interface())
	}
	return structOf(described, values, nil)
}

func (r anyType) array(s *wire.Schema, items [][]byte) reflect.Value {
	if len(s.PrefixItems) == 0 || len(items) < len(s.PrefixItems) {
		return r.list(s.Items, items)
	}
	var values []reflect.Value
	for i, item := range s.PrefixItems {
		values = append(values, r.value(item, items[i]))
	}
	return structOf(wire.Type{Form: wire.Tuple, Schema: s, RequiredItems: len(values)}, append(values, r.list(s.Items, items[len(values):])), nil)
}

// list is raw where its items have different types.
func (r anyType) list(s *wire.Schema, items [][]byte) reflect.Value {
	list := addressable([]bool(nil))
	for i, item := range items {
		v := r.value(s, item)
		if i == 0 {
			list = reflect.New(reflect.SliceOf(v.Type())).Elem()
		} else if v.Type() != list.Type().Elem() {
			raw := make([]json.RawMessage, len(items))
			for i := range items {
				raw[i] = items[i]
			}
			return addressable(raw)
		}
		list.Set(reflect.Append(list, v))
	}
	return list
}

// object holds each member in a field, in a map, or among the kept keys, where it may be a duplicate.
func (r anyType) object(s *wire.Schema, text []byte) reflect.Value {
	entries := map[string]json.RawMessage{}
	for name, value := range wire.Members(text) {
		entries[string(name)] = value
	}
	if r.IntN(6) == 0 {
		return addressable(entries)
	}
	var values []reflect.Value
	for _, p := range s.Properties {
		value := addressable((*bool)(nil))
		if entries[p.Name] != nil {
			value = r.value(p.Schema, entries[p.Name]).Addr()
		} else if p.IsAlwaysSent() {
			return addressable(json.RawMessage(text))
		}
		values = append(values, value)
		delete(entries, p.Name)
	}
	kept := json.RawMessage(nil)
	if r.IntN(20) == 0 {
		kept = []byte(`{"a":1}`)
	}
	values = append(values, addressable(entries), addressable(kept))
	return structOf(wire.Type{Form: wire.Struct, Schema: s}, values, map[int]string{len(values) - 1: wire.UndeclaredField})
}
