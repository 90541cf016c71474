package gateway_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/gateway"
)

const exports = `
openapi: 3.1.0
info: {title: T, version: '1'}
paths:
  /marked: {get: {responses: {200: {description: d, content: {text/csv: {schema: {type: string}, x-charter-stream: true}}}}}}
  /plain: {get: {responses: {200: {description: d, content: {text/csv: {schema: {type: string}}}}}}}
`

func TestALongTextPassesAsItComesAndACutStaysOne(t *testing.T) {
	text, arrived := strings.Repeat("a,b\n", 3<<20), make(chan bool)
	upstream, err := gateway.NewUpstream(listen(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/csv")
		_, _ = io.WriteString(w, text[:1<<16])
		<-arrived
		_, _ = io.WriteString(w, text[1<<16:])
		if r.Header.Get("X-Cut") != "" {
			panic(http.ErrAbortHandler)
		}
	}), time.Minute)
	contract, findings := load.Bytes("a.yaml", []byte(exports))
	if err != nil || findings.Failed() {
		t.Fatal(err, findings.Err())
	}
	defer upstream.Close()
	address := strings.TrimPrefix(listen(t, upstream.Proxy(compile.New().Catalog(contract), gateway.Options{}).ServeHTTP), "http://")
	for _, head := range []string{"GET /marked", "GET /plain", "GET /marked\nX-Cut: 1", "GET /plain\nX-Cut: 1"} {
		_, reader := open(t, address, head)
		got := response(t, reader)
		arrived <- true
		body, err := io.ReadAll(got.Body)
		got.Body.Close()
		if cut := strings.Contains(head, "X-Cut"); got.StatusCode != http.StatusOK || cut != (err != nil) || !cut && string(body) != text {
			t.Errorf("%q: got %d with %d bytes, and %v", head, got.StatusCode, len(body), err)
		}
	}
}
