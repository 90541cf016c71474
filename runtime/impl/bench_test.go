package impl_test

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"github.com/charter/charter/runtime/impl"
)

// discard is a ResponseWriter that costs nothing.
type discard struct{ header http.Header }

func (w discard) Header() http.Header         { return w.header }
func (w discard) Write(p []byte) (int, error) { return len(p), nil }
func (w discard) WriteHeader(int)             {}

// fixedCosts returns requests whose values need almost no work, so that the pipeline is all that is measured.
func fixedCosts(t testing.TB) map[string]func() {
	const answer = "responses: {'200': {description: Done, content: {application/json: {schema: {type: boolean}}}}}"
	catalog := catalogOf(t, `  /empty: {get: {`+answer+`}}
  /body: {post: {requestBody: {content: {application/json: {schema: {type: boolean}}}}, `+answer+`}}
  /sites/{site}/devices/{id}:
    get:
      parameters:
        - {name: site, in: path, required: true, schema: {type: string}}
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: view, in: query, schema: {type: string}}
        - {name: verbose, in: query, schema: {type: boolean}}
        - {name: X-Request-Id, in: header, schema: {type: string}}
      `+answer)
	server := impl.NewServer(catalog, func(x *impl.Exchange) {
		if !x.Valid() {
			t.Fatal("the request is refused")
		}
		x.Reply("200").Send(jsonType, &yes)
	}, nil, nil)
	costs := map[string]func(){}
	for name, r := range map[string]*http.Request{
		"empty":  request("GET", "/empty", ""),
		"body":   request("POST", "/body", "true", "Content-Type", jsonType),
		"params": request("GET", "/sites/north-depot/devices/1234?limit=25&view=full&verbose=true", "", "X-Request-Id", "req-0123456789abcdef"),
	} {
		w, content, body := discard{http.Header{}}, []byte("true"), new(bytes.Reader)
		r.Body = io.NopCloser(body)
		costs[name] = func() {
			body.Reset(content)
			server.ServeHTTP(w, r)
		}
	}
	return costs
}

func TestThePipelineAllocatesNothing(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector makes pools drop their items")
	}
	for name, run := range fixedCosts(t) {
		if n := testing.AllocsPerRun(100, run); n > 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}

func BenchmarkFixedCost(b *testing.B) {
	for name, run := range fixedCosts(b) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}

var yes = true
