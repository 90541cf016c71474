package compile_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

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
			checking.CheckAgainst(table, &options.Limits)
			for _, e := range []*wire.Encoder{plain, checking} {
				anyWriter{rand.New(rand.NewPCG(seed, i))}.write(e, "", value)
			}
			want, wantErr := plain.Bytes()
			got, err := checking.Bytes()
			accepted := err == nil && table.Accepts(want, &options)
			if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) || checking.Valid() && !accepted || plain.Valid() {
				t.Fatalf("seed %d, %+v: valid=%v, but a second pass says %v\nschema %s\ngot  %s, %v\nwant %s, %v",
					seed, options, checking.Valid(), accepted, text, got, err, want, wantErr)
			}
			if accepted && options.Limits == (wire.Limits{}) {
				valid++
				if checking.Valid() {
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

// anyWriter writes JSON in any of the ways that generated code could, whatever the schema.
type anyWriter struct{ *rand.Rand }

func (w anyWriter) write(e *wire.Encoder, key string, value []byte) {
	switch w.IntN(24) {
	case 0:
		e.Raw(key, value)
		return
	case 1, 2:
		b := e.AnyOf(key)
		for range w.IntN(3) {
			b.Branch(w.IntN(3), true)
			w.write(e, "", value)
		}
		b.Close(value, "Union")
		return
	}
	switch wire.TypeOf(value) {
	case wire.Null:
		e.Null(key)
	case wire.Boolean:
		e.Bool(key, value[0] == 't')
	case wire.String:
		w.writeString(e, key, wire.Unquote(value))
	case wire.Array:
		w.writeArray(e, key, slices.Collect(wire.Elements(value)))
	case wire.Object:
		w.writeObject(e.Branch(w.IntN(3)), key, value)
	default:
		w.writeNumber(e, key, json.Number(value))
	}
}

func (w anyWriter) writeNumber(e *wire.Encoder, key string, number json.Number) {
	if v, err := number.Int64(); err == nil && w.IntN(3) > 0 {
		e.Int64(key, v)
	} else if v, err := number.Float64(); err == nil && w.IntN(4) > 0 {
		e.Float64(key, v)
	} else {
		e.Decimal(key, number)
	}
}

func (w anyWriter) writeString(e *wire.Encoder, key string, text []byte) {
	if id, ok := format.ParseUUID(text); ok {
		e.UUID(key, id)
	} else if v, err := time.Parse(time.RFC3339, string(text)); err == nil {
		e.Time(key, v)
	} else if date, ok := wire.ParseDate(text); ok {
		e.Date(key, date)
	} else if v, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		e.QuotedInt64(key, v)
	} else if w.IntN(10) == 0 {
		e.Base64(key, text)
	} else {
		e.String(key, string(text))
	}
}

func (w anyWriter) writeArray(e *wire.Encoder, key string, items [][]byte) {
	if w.IntN(4) > 0 {
		wire.WriteList(e, key, items, w.write)
		return
	}
	start := e.Open(key)
	for _, item := range items {
		w.write(e, ",", item)
	}
	e.CloseArray(start)
}

// writeObject writes each member as a field, as an entry of a map, or among the kept keys, where it may be a duplicate.
func (w anyWriter) writeObject(e *wire.Encoder, key string, object []byte) {
	members, entries := map[string][]byte{}, map[string][]byte{}
	for name, value := range wire.Members(object) {
		members[string(name)] = value
	}
	start, fields := e.Open(key), w.IntN(8)
	for i, name := range slices.Sorted(maps.Keys(members)) {
		if i < fields {
			w.write(e, string(wire.AppendKey(nil, name)), members[name])
		} else {
			entries[name] = members[name]
		}
	}
	wire.WriteExtra(e, nil, entries, w.write)
	if w.IntN(20) == 0 {
		e.Retained(`{"a":1}`)
	}
	e.CloseObject(start)
}
