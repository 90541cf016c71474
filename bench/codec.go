package main

import (
	"fmt"

	"github.com/charter/charter/bench/codec"
	shapes "github.com/charter/charter/bench/generated/shapes/api"
	ogenshapes "github.com/charter/charter/bench/generated/shapes/ogenserver"
	standard "github.com/charter/charter/bench/generated/standard/api"
	ogenstandard "github.com/charter/charter/bench/generated/standard/ogenserver"
	"github.com/charter/charter/bench/workload"
)

// codecs holds charter's codec and ogen's for each body's schema.
var codecs = map[string][2]codec.Codec{
	"Device":    {codec.Charter(standard.EncodeDevice), codec.Ogen[ogenstandard.Device]()},
	"Order":     {codec.Charter(standard.EncodeOrder), codec.Ogen[ogenstandard.Order]()},
	"Batch":     {codec.Charter(standard.EncodeBatch), codec.Ogen[ogenstandard.Batch]()},
	"EventList": {codec.Charter(standard.EncodeEventList), codec.Ogen[ogenstandard.EventList]()},
	"Document":  {codec.Charter(standard.EncodeDocument), codec.Ogen[ogenstandard.Document]()},
	"Payments":  {codec.Charter(shapes.EncodePayments), codec.Ogen[ogenshapes.Payments]()},
	"Filter":    {codec.Charter(shapes.EncodeFilter), codec.Ogen[ogenshapes.Filter]()},
	"Staff":     {codec.Charter(shapes.EncodeStaff), codec.Ogen[ogenshapes.Staff]()},
	"Folder":    {codec.Charter(shapes.EncodeFolder), codec.Ogen[ogenshapes.Folder]()},
	"Readings":  {codec.Charter(shapes.EncodeReadings), codec.Ogen[ogenshapes.Readings]()},
	"Embedding": {codec.Charter(shapes.EncodeEmbedding), codec.Ogen[ogenshapes.Embedding]()},
	"Counters":  {codec.Charter(shapes.EncodeCounters), codec.Ogen[ogenshapes.Counters]()},
	"Inventory": {codec.Charter(shapes.EncodeInventory), codec.Ogen[ogenshapes.Inventory]()},
	"Profile":   {codec.Charter(shapes.EncodeProfile), codec.Ogen[ogenshapes.Profile]()},
	"Article":   {codec.Charter(shapes.EncodeArticle), codec.Ogen[ogenshapes.Article]()},
	"Log":       {codec.Charter(shapes.EncodeLog), codec.Ogen[ogenshapes.Log]()},
	"Booking":   {codec.Charter(shapes.EncodeBooking), codec.Ogen[ogenshapes.Booking]()},
	"Cluster":   {codec.Charter(shapes.EncodeCluster), codec.Ogen[ogenshapes.Cluster]()},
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
		side := func(c codec.Codec) func() { return func() { expect(r, c.Decode(r.Body)) } }
		ours, peer := codecs[r.Schema][0], codecs[r.Schema][1]
		cases = append(cases, inProcess(r.Name, orFloor(side(ours), ours), side(peer)))
	}
	return cases
}

func encoding() (cases []comparison) {
	for _, r := range bodies() {
		// The other bodies hold the same value as medium, or none.
		if r.Status >= 400 || r.Schema == "Order" && r.Name != "medium" {
			continue
		}
		cases = append(cases, encodingOf(r.Name, r.Body, codecs[r.Schema][0], codecs[r.Schema][1]))
	}
	return cases
}

// encodingOf compares two sides that each encode their value of a body. charter must accept both texts.
func encodingOf(name string, body []byte, ours, peer codec.Codec) comparison {
	side := func(c codec.Codec) func() {
		check(c.Decode(body))
		c.Encode(func(text []byte) { check(ours.Decode(text)) })
		return func() { c.Encode(func([]byte) {}) }
	}
	encode := side(ours)
	if *floor {
		write, buffer := writingFloor(ours), []byte(nil)
		encode = func() { buffer = write(buffer[:0]) }
	}
	return inProcess(name, encode, side(peer))
}
