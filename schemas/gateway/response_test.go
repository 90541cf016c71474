package gateway_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charter/charter/schemas/gateway"
)

func answering(status int, mediaType, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestResponsesAreChecked(t *testing.T) {
	const json, problem, invalid = "application/json", "application/problem+json", "UPSTREAM_INVALID"
	padded := func(n int) string { return order + strings.Repeat(" ", n-len(order)) }
	for name, c := range map[string]struct {
		upstream http.HandlerFunc
		want     []string
	}{
		"valid":                  {answering(200, json, " "+order), []string{"200  " + order}},
		"declared error":         {answering(404, json, `{"message":"no"}`), []string{"404 "}},
		"standard code":          {answering(429, problem, `{"code":"RATE_LIMITED"}`), []string{"429 "}},
		"unlisted code":          {answering(409, problem, `{"code":"ORDER_LOCKED"}`), []string{"502 ", invalid}},
		"wrong body":             {answering(200, json, `{"id":"SECRET"}`), []string{"502 ", invalid, "!SECRET"}},
		"writeOnly":              {answering(200, json, `{"card":"SECRET",`+order[1:]), []string{"502 ", "!SECRET"}},
		"wrong status":           {answering(202, json, order), []string{"502 ", invalid}},
		"wrong type":             {answering(200, "text/html", order), []string{"502 ", invalid}},
		"compressed":             {answering(200, json, gzipped(order), "Content-Encoding", "gzip"), []string{"200 " + gzipped(order)}},
		"compressed and wrong":   {answering(200, json, gzipped("{}"), "Content-Encoding", "gzip"), []string{"502 ", invalid}},
		"compressed and cut":     {answering(200, json, gzipped(order)[:30], "Content-Encoding", "gzip"), []string{"502 ", invalid}},
		"unpacks to the limit":   {answering(200, json, gzipped(padded(8<<20)), "Content-Encoding", "gzip"), []string{"200 "}},
		"unpacks past the limit": {answering(200, json, gzipped(padded(8<<20+1)), "Content-Encoding", "gzip"), []string{"502 ", invalid}},
		"unknown coding":         {answering(200, json, order, "Content-Encoding", "br"), []string{"502 ", invalid}},
		"304 unasked":            {answering(304, json, ""), []string{"502 ", invalid}},
		"206 unasked":            {answering(206, json, "SECRET", "Content-Range", "bytes 0-5/9"), []string{"502 ", "!SECRET"}},
		"cut short":              {answering(200, json, order, "Content-Length", "999"), []string{"502 ", "UPSTREAM_UNREACHABLE"}},
		"below the limit":        {answering(200, json, padded(8<<20)), []string{"200 "}},
		"past the limit":         {answering(200, json, padded(8<<20+1)), []string{"502 ", invalid}},
	} {
		want(t, name, send(t, front(t, listen(t, c.upstream), 0, gateway.Options{}), "GET /v1/orders/7", ""), c.want...)
	}
	wrong := listen(t, answering(200, json, "{}", "Set-Cookie", "session=1"))
	want(t, "report only", send(t, front(t, wrong, 0, gateway.Options{ReportOnly: true}), "GET /v1/orders/7", ""), "200 {}")
	want(t, "skipped", send(t, front(t, wrong, 0, gateway.Options{SkipResponses: true}), "GET /v1/orders/7", ""), "200 {}")
	_, reader := open(t, front(t, wrong, 0, gateway.Options{}), "GET /v1/orders/7")
	got := response(t, reader)
	defer got.Body.Close()
	want(t, "the headers of a refused response", fmt.Sprint(got.Header), "!session", problem)
}

func TestADeadOrSlowUpstream(t *testing.T) {
	dead := httptest.NewServer(nil)
	dead.Close()
	want(t, "dead", send(t, front(t, dead.URL, 0, gateway.Options{}), "GET /v1/orders/7", ""), "502 ", "UPSTREAM_UNREACHABLE", "!127.0.0.1")

	stalling := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/orders/midway" {
			answering(200, "application/json", "{")(w, r)
			_ = http.NewResponseController(w).Flush()
		}
		<-r.Context().Done()
	})
	address := front(t, stalling, 50*time.Millisecond, gateway.Options{})
	for _, id := range []string{"silent", "midway"} {
		want(t, id, send(t, address, "GET /v1/orders/"+id, ""), "504 ", "UPSTREAM_TIMEOUT")
	}
}

func TestAnUpstreamThatTakesNoUpload(t *testing.T) {
	done := make(chan struct{})
	defer close(done)
	address := front(t, listen(t, func(http.ResponseWriter, *http.Request) { <-done }), 50*time.Millisecond, gateway.Options{})
	conn, reader := open(t, address, putRaw+"\nContent-Length: 1000000000")
	go func() {
		for err := error(nil); err == nil; {
			_, err = conn.Write(make([]byte, 1<<20))
		}
	}()
	got := response(t, reader)
	defer got.Body.Close()
	want(t, "the status", got.Status, "504")
}

// Each side goes on only once the other has seen its first bytes, which buffering would prevent.
func TestStreamsAndUploadsAreNotBuffered(t *testing.T) {
	seen := make(chan struct{})
	address := front(t, listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			_, _ = io.ReadFull(r.Body, make([]byte, 3))
			seen <- struct{}{}
			_, _ = io.Copy(io.Discard, r.Body)
			w.WriteHeader(http.StatusNoContent)
			return
		}
		mediaType := map[bool]string{true: "application/jsonl", false: "application/octet-stream"}[r.URL.Path == "/v1/events"]
		answering(200, mediaType, "{\"quantity\":1}\n")(w, r)
		_ = http.NewResponseController(w).Flush()
		<-seen
		fmt.Fprint(w, "{\"quantity\":\"SECRET\"}\n")
	}), 0, gateway.Options{})

	conn, reader := open(t, address, putRaw+"\nTransfer-Encoding: chunked")
	fmt.Fprint(conn, "3\r\nabc\r\n")
	<-seen
	fmt.Fprint(conn, "0\r\n\r\n")
	got := response(t, reader)
	want(t, "upload", got.Status, "204")
	got.Body.Close()

	for path, rest := range map[string][]string{"/v1/events": {"!SECRET", "unexpected EOF"}, "/v1/orders/7/label": {"SECRET", "<nil>"}} {
		_, reader = open(t, address, "GET "+path)
		got = response(t, reader)
		lines := bufio.NewReader(got.Body)
		first, _ := lines.ReadString('\n')
		want(t, path, first, `{"quantity":1}`)
		seen <- struct{}{}
		text, err := io.ReadAll(lines)
		want(t, path, fmt.Sprint(string(text), err), rest...)
		got.Body.Close()
	}
}

func TestADeclaredUpgradeIsTunnelled(t *testing.T) {
	address := front(t, listen(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		line, _ := buffered.ReadString('\n')
		fmt.Fprint(conn, "echo ", line)
	}), 0, gateway.Options{})
	conn, reader := open(t, address, "GET /v1/socket\nConnection: Upgrade\nUpgrade: websocket")
	got := response(t, reader)
	defer got.Body.Close()
	fmt.Fprint(conn, "hello\n")
	echo, _ := reader.ReadString('\n')
	want(t, "the tunnel", got.Status+echo, "101", "echo hello")
}

func TestConcurrentCallersGetTheirOwnBytes(t *testing.T) {
	echo := listen(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		answering(201, "application/json", `{"id":"1",`+string(body[1:]))(w, r)
	})
	address := front(t, echo, 0, gateway.Options{})
	var group sync.WaitGroup
	for caller := range 8 {
		group.Go(func() {
			for quantity := range 50 {
				rest := fmt.Sprintf(`"product":"%s","quantity":%d}`, strings.Repeat("abcdefgh"[caller:][:1], 2+100*quantity), quantity%5)
				answer := map[bool]string{true: "400 ", false: `201 {"id":"1",` + rest}[quantity%5 == 0]
				want(t, "the echo", send(t, address, postJSON, "{"+rest), answer)
			}
		})
	}
	group.Wait()
}

func TestTheUpstreamsPath(t *testing.T) {
	saw := make(recordingShop, 1)
	url := listen(t, saw.ServeHTTP)
	for path, arrives := range map[string]string{"/": "/v1", "/v1/": "/v1", "/a%2Fb": "/a%2Fb/v1", "/shop/v1": "/shop/v1"} {
		send(t, front(t, url+path, 0, gateway.Options{}), "GET /v1/orders/x%3Fy", "")
		want(t, path, saw.last(), "GET "+arrives+"/orders/x%3Fy\n")
	}
}
