package main

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"

	shapes "github.com/charter/charter/bench/generated/shapes/api"
	ogenshapes "github.com/charter/charter/bench/generated/shapes/ogenclient"
	standard "github.com/charter/charter/bench/generated/standard/api"
	ogenstandard "github.com/charter/charter/bench/generated/standard/ogenclient"
	"github.com/charter/charter/runtime"
)

// canned is a transport that reads each request, and answers it with answer.
type canned struct {
	answer   []byte
	body     bytes.Reader
	response http.Response
}

func (c *canned) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		must(io.Copy(io.Discard, r.Body))
		check(r.Body.Close())
	}
	c.body.Reset(c.answer)
	c.response = http.Response{
		StatusCode: http.StatusOK, Header: jsonHeader, Body: io.NopCloser(&c.body), ContentLength: int64(len(c.answer)), Request: r,
	}
	return &c.response, nil
}

var jsonHeader = http.Header{"Content-Type": {"application/json"}}

func calling() []comparison {
	const origin = "http://bench.test"
	transport := new(canned)
	plain := &http.Client{Transport: transport}
	a, b := must(standard.NewClient(origin, runtime.WithHTTPClient(plain))), must(ogenstandard.NewClient(origin, ogenstandard.WithClient(plain)))
	c, d := must(shapes.NewClient(origin, runtime.WithHTTPClient(plain))), must(ogenshapes.NewClient(origin, ogenshapes.WithClient(plain)))

	device := decoded[standard.Device](request("small").Body)
	ourParams := standard.GetDeviceParams{
		Site: "north-depot", DeviceID: device.ID, Limit: runtime.Some[int32](25), Verbose: runtime.Some(true), XRequestID: "req-0123456789abcdef",
	}
	peerParams := ogenstandard.GetDeviceParams{
		Site: ourParams.Site, DeviceId: [16]byte(device.ID), Limit: ogenstandard.NewOptInt32(25), Verbose: ogenstandard.NewOptBool(true), XRequestID: ourParams.XRequestID,
	}
	small := request("small").Body
	return append([]comparison{
		echoing(transport, "small", a.RegisterDevice, b.RegisterDevice),
		echoing(transport, "medium", a.CreateOrder, b.CreateOrder),
		echoing(transport, "large", a.CreateBatch, b.CreateBatch),
		echoing(transport, "union", a.PostEvents, b.PostEvents),
		echoing(transport, "text", a.CreateDocument, b.CreateDocument),
		inProcess("params",
			orBareCall(func() { transport.answer = small; must(a.GetDevice(context.Background(), ourParams)) }, transport, "small", false),
			func() { transport.answer = small; must(b.GetDevice(context.Background(), peerParams)) }),
		echoing(transport, "untagged", c.EchoPayments, d.EchoPayments),
		echoing(transport, "nested", c.EchoFilter, d.EchoFilter),
		echoing(transport, "allOf", c.EchoStaff, d.EchoStaff),
		echoing(transport, "recursive", c.EchoFolder, d.EchoFolder),
		echoing(transport, "numbers", c.EchoReadings, d.EchoReadings),
		echoing(transport, "floats", c.EchoEmbedding, d.EchoEmbedding),
		echoing(transport, "map", c.EchoCounters, d.EchoCounters),
		echoing(transport, "objectMap", c.EchoInventory, d.EchoInventory),
		echoing(transport, "wide", c.EchoProfile, d.EchoProfile),
		echoing(transport, "unicode", c.EchoArticle, d.EchoArticle),
		echoing(transport, "plain", c.EchoLog, d.EchoLog),
		echoing(transport, "tiny", c.EchoBooking, d.EchoBooking),
		echoing(transport, "labelled", c.EchoCluster, d.EchoCluster),
	}, callingPayloads(origin, transport)...)
}

// echoing compares two clients that each send a body, and get it back.
func echoing[Ours, Peer any](
	transport *canned, name string,
	ours func(context.Context, *Ours, ...runtime.CallOption) (*Ours, error), peer func(context.Context, *Peer) (*Peer, error),
) comparison {
	body := request(name).Body
	a, b := decoded[Ours](body), decoded[Peer](body)
	return inProcess(name,
		orBareCall(func() { transport.answer = body; must(ours(context.Background(), a)) }, transport, name, true),
		func() { transport.answer = body; must(peer(context.Background(), b)) })
}

// orBareCall returns call, or else its floor if the flag asks for that. The floor allocates a request, with a body that
// is ready if it sends one. It reads the answer, which is the body with a name, and allocates what that decodes into.
func orBareCall(call func(), transport *canned, name string, sends bool) func() {
	if !*floor {
		return call
	}
	r := request(name)
	c := codecs[r.Schema][0]
	allocate := orFloor(func() { check(c.Decode(r.Body)) }, c)
	write := writingFloor(c)
	var answer bytes.Buffer
	return func() {
		block := new(struct {
			request http.Request
			url     url.URL
			body    bytes.Reader
		})
		block.request.URL, block.request.Header = &block.url, http.Header{"Accept": jsonType}
		if sends {
			block.body.Reset(write(nil))
			block.request.Body, block.request.Header["Content-Type"] = io.NopCloser(&block.body), jsonType
		}
		transport.answer = r.Body
		response := must(transport.RoundTrip(&block.request)) //nolint:bodyclose // it is closed below
		answer.Reset()
		must(answer.ReadFrom(response.Body))
		check(response.Body.Close())
		allocate()
	}
}
