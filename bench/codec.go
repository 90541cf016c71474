package main

import (
	"encoding/json"
	"fmt"

	"github.com/go-faster/jx"

	shapes "github.com/charter/charter/bench/generated/shapes/api"
	ogenshapes "github.com/charter/charter/bench/generated/shapes/ogenserver"
	standard "github.com/charter/charter/bench/generated/standard/api"
	ogenstandard "github.com/charter/charter/bench/generated/standard/ogenserver"
	"github.com/charter/charter/bench/workload"
	"github.com/charter/charter/runtime/wire"
)

// codec is one side's way with a body. decode validates too, and encode writes what was last decoded.
type codec struct {
	decode func(body []byte) error
	encode func(use func([]byte))
}

// codecs holds charter's codec and ogen's for each body's schema.
var codecs = map[string][2]codec{
	"Device":    {ours(standard.EncodeDevice), ogen[ogenstandard.Device]()},
	"Order":     {ours(standard.EncodeOrder), ogen[ogenstandard.Order]()},
	"Batch":     {ours(standard.EncodeBatch), ogen[ogenstandard.Batch]()},
	"EventList": {ours(standard.EncodeEventList), ogen[ogenstandard.EventList]()},
	"Document":  {ours(standard.EncodeDocument), ogen[ogenstandard.Document]()},
	"Payments":  {ours(shapes.EncodePayments), ogen[ogenshapes.Payments]()},
	"Filter":    {ours(shapes.EncodeFilter), ogen[ogenshapes.Filter]()},
	"Staff":     {ours(shapes.EncodeStaff), ogen[ogenshapes.Staff]()},
	"Folder":    {ours(shapes.EncodeFolder), ogen[ogenshapes.Folder]()},
	"Readings":  {ours(shapes.EncodeReadings), ogen[ogenshapes.Readings]()},
	"Embedding": {ours(shapes.EncodeEmbedding), ogen[ogenshapes.Embedding]()},
	"Counters":  {ours(shapes.EncodeCounters), ogen[ogenshapes.Counters]()},
	"Inventory": {ours(shapes.EncodeInventory), ogen[ogenshapes.Inventory]()},
	"Profile":   {ours(shapes.EncodeProfile), ogen[ogenshapes.Profile]()},
	"Article":   {ours(shapes.EncodeArticle), ogen[ogenshapes.Article]()},
	"Log":       {ours(shapes.EncodeLog), ogen[ogenshapes.Log]()},
}

func ours[T any](encode func(*T, *wire.Encoder, string)) codec {
	value := new(T)
	return codec{
		decode: any(value).(json.Unmarshaler).UnmarshalJSON,
		encode: func(use func([]byte)) {
			e := wire.NewEncoder(wire.Response)
			encode(value, e, "")
			use(must(e.Bytes()))
			e.Release()
		},
	}
}

func ogen[T any]() codec {
	value := new(T)
	methods := any(value).(interface {
		Decode(*jx.Decoder) error
		Encode(*jx.Encoder)
	})
	// A type with nothing to check has no Validate.
	validator, validates := methods.(interface{ Validate() error })
	d, e := new(jx.Decoder), new(jx.Encoder)
	return codec{
		decode: func(body []byte) error {
			*value = *new(T)
			d.ResetBytes(body)
			if err := methods.Decode(d); err != nil || !validates {
				return err
			}
			return validator.Validate()
		},
		encode: func(use func([]byte)) {
			e.Reset()
			methods.Encode(e)
			use(e.Bytes())
		},
	}
}

// bodies returns the requests that have a JSON body.
func bodies() (requests []workload.Request) {
	for _, r := range workload.All() {
		if r.Schema != "" {
			requests = append(requests, r)
		}
	}
	return requests
}

// expect panics unless a side's verdict on a request's body is the right one.
func expect(r workload.Request, err error) {
	if (err == nil) != (r.Status < 400) {
		panic(fmt.Sprintf("%s should get %d, but the verdict is %v", r.Name, r.Status, err))
	}
}

func decoding() (cases []comparison) {
	for _, r := range bodies() {
		side := func(c codec) func() { return func() { expect(r, c.decode(r.Body)) } }
		cases = append(cases, inProcess(r.Name, side(codecs[r.Schema][0]), side(codecs[r.Schema][1])))
	}
	return cases
}

func encoding() (cases []comparison) {
	for _, r := range bodies() {
		// The other bodies hold the same value as medium, or none.
		if r.Status >= 400 || r.Schema == "Order" && r.Name != "medium" {
			continue
		}
		side := func(c codec) func() {
			check(c.decode(r.Body))
			c.encode(func(text []byte) { check(codecs[r.Schema][0].decode(text)) })
			return func() { c.encode(func([]byte) {}) }
		}
		cases = append(cases, inProcess(r.Name, side(codecs[r.Schema][0]), side(codecs[r.Schema][1])))
	}
	return cases
}
