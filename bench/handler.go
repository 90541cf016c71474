package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/charter/charter/bench/side"
	"github.com/charter/charter/bench/workload"
)

func newRequest(m workload.Message, origin string) *http.Request {
	made := must(http.NewRequest(m.Method, origin+m.Target, bytes.NewReader(m.Body)))
	for name, value := range m.Headers {
		made.Header.Set(name, value)
	}
	return made
}

// sink is a ResponseWriter that keeps only the status.
type sink struct {
	header http.Header
	status int
}

func (s *sink) Header() http.Header         { return s.header }
func (s *sink) Write(b []byte) (int, error) { return len(b), nil }
func (s *sink) WriteHeader(status int)      { s.status = status }

// replay returns a function that has h serve m, with no network and little cost of its own.
func replay(h http.Handler, in workload.Input, m workload.Message) func() {
	made, body := newRequest(m, side.Origin), bytes.NewReader(nil)
	if m.Body != nil {
		made.Body = io.NopCloser(body)
	}
	w, unread := &sink{header: http.Header{}}, made.Body
	return func() {
		made.Body, made.Form, made.PostForm, w.status = unread, nil, nil, http.StatusOK
		body.Reset(m.Body)
		clear(w.header)
		h.ServeHTTP(w, made)
		if w.status != in.Status {
			panic(fmt.Sprintf("%s: %s %s got %d from %T, and should get %d", in.Name, m.Method, m.Target, w.status, h, in.Status))
		}
	}
}

func handling(kind workload.Kind) func() []comparison {
	return func() []comparison {
		return eachInput(func(in workload.Input) bool { return in.Kind == kind }, func(in workload.Input) (ours, peer []func()) {
			a, b := must(codeFor(in).Charter.Server(in.Answer)), must(codeFor(in).Ogen.Server(in.Answer))
			for _, m := range in.Messages {
				if *floor {
					a = bareServer(in, m)
				}
				ours, peer = append(ours, replay(a, in, m)), append(peer, replay(b, in, m))
			}
			return ours, peer
		})
	}
}

// bareServer returns the floor of a server for one message. It reads the body, allocates what a JSON body decodes
// into, and writes an answer that is ready. It does not route, parse, check or encode.
func bareServer(in workload.Input, m workload.Message) http.Handler {
	allocate, answer := func() {}, in.AnswerTo(m)
	if hasJSON(in) {
		allocate = decodingFloor(in, m)
	}
	var body bytes.Buffer
	return http.HandlerFunc(func(w http.ResponseWriter, sent *http.Request) {
		if sent.ContentLength > 0 {
			body.Reset()
			must(body.ReadFrom(sent.Body))
			allocate()
		}
		if answer == nil {
			w.WriteHeader(in.Status)
			return
		}
		w.Header()["Content-Type"] = jsonType
		w.WriteHeader(in.Status)
		must(w.Write(answer))
	})
}

// scaling compares the elapsed time of the same requests to one server on two cores and on one.
func scaling() (cases []comparison) {
	for name, count := range map[string]int{"small": 200_000, "medium": 20_000} {
		in := inputNamed(name)
		server := must(codeFor(in).Charter.Server(nil))
		on := func(cores int) work {
			calls := []func(){replay(server, in, in.Messages[0]), replay(server, in, in.Messages[0])}
			return func() time.Duration {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
				var group sync.WaitGroup
				start := time.Now()
				for _, call := range calls {
					group.Go(func() {
						for range count {
							call()
						}
					})
				}
				group.Wait()
				return time.Since(start) / time.Duration(2*count)
			}
		}
		cases = append(cases, comparison{input: input{name: name}, sides: func() (ours, peer work) { return on(2), on(1) }})
	}
	return cases
}
