package main

import (
	"bytes"
	"io"
	"net/http"
	"net/url"

	"github.com/charter/charter/bench/side"
	"github.com/charter/charter/bench/workload"
)

// canned is a transport that reads each request, and answers it with status and answer.
type canned struct {
	status   int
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
	c.response = http.Response{StatusCode: c.status, Body: io.NopCloser(&c.body), ContentLength: int64(len(c.answer)), Request: r}
	if c.answer != nil {
		c.response.Header = jsonHeader
	}
	return &c.response, nil
}

var jsonHeader = http.Header{"Content-Type": jsonType}

// calling compares two clients that each send the values of a message, and get its answer.
func calling() []comparison {
	return eachInput(func(in workload.Input) bool { return !in.ServerOnly }, func(in workload.Input) (ours, peer []func()) {
		transport := &canned{status: in.Status}
		a, b := callsOf(in, codeFor(in).Charter, transport), callsOf(in, codeFor(in).Ogen, transport)
		for i, m := range in.Messages {
			answer := in.AnswerTo(m)
			answered := func(call side.Call) func() {
				return func() {
					transport.answer = answer
					check(call.Do())
				}
			}
			call := answered(a[i])
			if *floor {
				call()
				call = bareCall(in, m, a[i].Result, transport)
			}
			ours, peer = append(ours, call), append(peer, answered(b[i]))
		}
		return ours, peer
	})
}

// callsOf returns a call of one side's client for each message. Its values are what that side's server decodes.
func callsOf(in workload.Input, s side.Side, transport http.RoundTripper) []side.Call {
	send := func(server http.Handler) {
		for _, m := range in.Messages {
			replay(server, in, m)()
		}
	}
	return must(s.Calls(in.Answer, send, &http.Client{Transport: transport}))
}

// bareCall returns the floor of a call. It allocates a request, with a JSON body that is
// ready if the message has one. It reads the answer, and allocates a copy of result.
func bareCall(in workload.Input, m workload.Message, result any, transport *canned) func() {
	allocate, answer := memoryOf(result).allocate(), in.AnswerTo(m)
	var write func([]byte) []byte
	if hasJSON(in) {
		write = writingFloor(decoded(in, m.Body))
	}
	var received bytes.Buffer
	return func() {
		block := new(struct {
			request http.Request
			url     url.URL
			body    bytes.Reader
		})
		block.request.URL, block.request.Header = &block.url, http.Header{"Accept": jsonType}
		if write != nil {
			block.body.Reset(write(nil))
			block.request.Body, block.request.Header["Content-Type"] = io.NopCloser(&block.body), jsonType
		}
		transport.answer = answer
		response := must(transport.RoundTrip(&block.request)) //nolint:bodyclose // it is closed below
		received.Reset()
		must(received.ReadFrom(response.Body))
		check(response.Body.Close())
		allocate()
	}
}
