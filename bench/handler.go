package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"sync"
	"time"

	payloads "github.com/charter/charter/bench/generated/payloads/api"
	ogenpayloads "github.com/charter/charter/bench/generated/payloads/ogenserver"
	routes "github.com/charter/charter/bench/generated/routes/api"
	ogenroutes "github.com/charter/charter/bench/generated/routes/ogenserver"
	shapes "github.com/charter/charter/bench/generated/shapes/api"
	ogenshapes "github.com/charter/charter/bench/generated/shapes/ogenserver"
	standard "github.com/charter/charter/bench/generated/standard/api"
	ogenstandard "github.com/charter/charter/bench/generated/standard/ogenserver"
	"github.com/charter/charter/bench/workload"
)

// These add to the generated Echo the operations that have no body to echo.
type (
	ourStandard struct {
		standard.Echo
		device *standard.Device
	}
	ogenStandard struct {
		ogenstandard.Echo
		device *ogenstandard.Device
	}
	ourShapes  struct{ shapes.Echo }
	ogenShapes struct{ ogenshapes.Echo }
	ourRoutes  struct{ routes.Echo }
	ogenRoutes struct{ ogenroutes.Echo }
)

func (h *ourStandard) GetDevice(context.Context, standard.GetDeviceParams) (*standard.Device, error) {
	return h.device, nil
}

func (h *ogenStandard) GetDevice(context.Context, ogenstandard.GetDeviceParams) (*ogenstandard.Device, error) {
	return h.device, nil
}

func (ourShapes) SignUp(context.Context, *shapes.Signup) error      { return nil }
func (ogenShapes) SignUp(context.Context, *ogenshapes.Signup) error { return nil }

func (ourRoutes) GetTeamsInvoices(context.Context, routes.GetTeamsInvoicesParams) error { return nil }
func (ogenRoutes) GetTeamsInvoices(context.Context, ogenroutes.GetTeamsInvoicesParams) error {
	return nil
}

// servers returns charter's server and ogen's for each contract.
func servers() map[string][2]http.Handler {
	small := request("small").Body
	return map[string][2]http.Handler{
		"standard": {
			standard.NewServer(&ourStandard{device: decoded[standard.Device](small)}),
			must(ogenstandard.NewServer(&ogenStandard{device: decoded[ogenstandard.Device](small)})),
		},
		"shapes":   {shapes.NewServer(ourShapes{}), must(ogenshapes.NewServer(ogenShapes{}))},
		"payloads": {payloads.NewServer(ourPayloads{}, ourPayloads{}), must(ogenpayloads.NewServer(ogenPayloads{}, ogenPayloads{}))},
		"routes":   {routes.NewServer(ourRoutes{}), must(ogenroutes.NewServer(ogenRoutes{}))},
	}
}

func decoded[T any](body []byte) *T {
	value := new(T)
	check(any(value).(interface{ UnmarshalJSON([]byte) error }).UnmarshalJSON(body))
	return value
}

func request(name string) workload.Request {
	for _, r := range workload.All() {
		if r.Name == name {
			return r
		}
	}
	panic("no request is named " + name)
}

func newRequest(r workload.Request, origin string) *http.Request {
	made := must(http.NewRequest(r.Method, origin+r.Target, bytes.NewReader(r.Body)))
	for name, value := range r.Headers {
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

// replay returns a function that has h serve r, with no network and little cost of its own.
func replay(h http.Handler, r workload.Request) func() {
	made, body := newRequest(r, "http://bench.test"), bytes.NewReader(nil)
	if r.Body != nil {
		made.Body = io.NopCloser(body)
	}
	w, unread := &sink{header: http.Header{}}, made.Body
	return func() {
		made.Body, made.Form, made.PostForm, w.status = unread, nil, nil, http.StatusOK
		body.Reset(r.Body)
		clear(w.header)
		if h.ServeHTTP(w, made); w.status != r.Status {
			panic(fmt.Sprintf("%s got %d from %T, and should get %d", r.Name, w.status, h, r.Status))
		}
	}
}

func handling() (cases []comparison) {
	all := servers()
	for _, r := range workload.All() {
		ours := all[r.Contract][0]
		if *floor {
			ours = bare(r)
		}
		cases = append(cases, inProcess(r.Name, replay(ours, r), replay(all[r.Contract][1], r)))
	}
	return cases
}

// bare returns the floor of a server for one request. It reads the body, allocates what a JSON body decodes into, and
// writes an answer that is ready. It does not route, parse, check or encode.
func bare(r workload.Request) http.Handler {
	allocate, answer := func() {}, r.Body
	if r.Schema != "" {
		c := codecs[r.Schema][0]
		allocate = orFloor(func() { expect(r, c.Decode(r.Body)) }, c)
	} else if r.Contract == "payloads" {
		answer = request("api-toggle").Body
	} else if r.Body == nil {
		answer = request("small").Body
	}
	var body bytes.Buffer
	return http.HandlerFunc(func(w http.ResponseWriter, sent *http.Request) {
		if sent.ContentLength > 0 {
			body.Reset()
			must(body.ReadFrom(sent.Body))
			allocate()
		}
		if r.Status == http.StatusNoContent {
			w.WriteHeader(r.Status)
			return
		}
		w.Header()["Content-Type"] = jsonType
		w.WriteHeader(r.Status)
		must(w.Write(answer))
	})
}

// scaling compares the elapsed time of the same requests to one server on two cores and on one.
func scaling() (cases []comparison) {
	server := servers()["standard"][0]
	for name, count := range map[string]int{"small": 200_000, "medium": 20_000} {
		on := func(cores int) func() time.Duration {
			calls := []func(){replay(server, request(name)), replay(server, request(name))}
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
		cases = append(cases, comparison{name: name, ours: on(2), peer: on(1)})
	}
	return cases
}
