package main

import (
	"fmt"
	"slices"

	"github.com/charter/charter/bench/codec"
	payloads "github.com/charter/charter/bench/generated/payloads/api"
	ogenpayloads "github.com/charter/charter/bench/generated/payloads/ogenserver"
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

	"Charge":     {codec.Charter(payloads.EncodeCharge), codec.Ogen[ogenpayloads.Charge]()},
	"Push":       {codec.Charter(payloads.EncodePush), codec.Ogen[ogenpayloads.Push]()},
	"Chat":       {codec.Charter(payloads.EncodeChat), codec.Ogen[ogenpayloads.Chat]()},
	"Chunk":      {codec.Charter(payloads.EncodeChunk), codec.Ogen[ogenpayloads.Chunk]()},
	"Deployment": {codec.Charter(payloads.EncodeDeployment), codec.Ogen[ogenpayloads.Deployment]()},
	"Hits":       {codec.Charter(payloads.EncodeHits), codec.Ogen[ogenpayloads.Hits]()},
	"Metrics":    {codec.Charter(payloads.EncodeMetrics), codec.Ogen[ogenpayloads.Metrics]()},
	"Features":   {codec.Charter(payloads.EncodeFeatures), codec.Ogen[ogenpayloads.Features]()},
	"Records":    {codec.Charter(payloads.EncodeRecords), codec.Ogen[ogenpayloads.Records]()},
	"Contacts":   {codec.Charter(payloads.EncodeContacts), codec.Ogen[ogenpayloads.Contacts]()},
	"Routing":    {codec.Charter(payloads.EncodeRouting), codec.Ogen[ogenpayloads.Routing]()},
	"Agenda":     {codec.Charter(payloads.EncodeAgenda), codec.Ogen[ogenpayloads.Agenda]()},
	"Spans":      {codec.Charter(payloads.EncodeSpans), codec.Ogen[ogenpayloads.Spans]()},
	"Mail":       {codec.Charter(payloads.EncodeMail), codec.Ogen[ogenpayloads.Mail]()},
	"Book":       {codec.Charter(payloads.EncodeBook), codec.Ogen[ogenpayloads.Book]()},
	"Product":    {codec.Charter(payloads.EncodeProduct), codec.Ogen[ogenpayloads.Product]()},
	"Toggle":     {codec.Charter(payloads.EncodeToggle), codec.Ogen[ogenpayloads.Toggle]()},
	"Login":      {codec.Charter(payloads.EncodeLogin), codec.Ogen[ogenpayloads.Login]()},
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

// fewerBodies leaves out the payloads, for the rows whose peers are so far behind that more inputs would only cost time.
func fewerBodies() []workload.Request {
	return slices.DeleteFunc(bodies(), func(r workload.Request) bool { return r.Contract == "payloads" })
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
