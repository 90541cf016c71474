package gateway_test

import (
	"bufio"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/gateway"
)

const (
	order    = `{"id":"o-1","product":"tea","quantity":2}`
	postJSON = "POST /v1/orders\nAuthorization: Bearer t\nContent-Type: application/json"
)

var quiet = runtime.WithLogger(slog.New(slog.DiscardHandler))

// front returns the address of a gateway to the shop at that URL.
func front(t *testing.T, url string, timeout time.Duration, o gateway.Options) string {
	t.Helper()
	contract, findings := load.Sources([]string{"shop.yaml"}, load.Options{Root: "../testdata"})
	upstream, err := gateway.NewUpstream(url, timeout)
	if err != nil || findings.Failed() {
		t.Fatal(err, findings.Err())
	}
	t.Cleanup(upstream.Close)
	o.Server = append([]runtime.ServerOption{quiet}, o.Server...)
	return strings.TrimPrefix(listen(t, upstream.Proxy(compile.New().Catalog(contract), o).ServeHTTP), "http://")
}

func listen(t *testing.T, h http.HandlerFunc) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

// recordingShop is a shop that answers every request well, and reports what it received.
type recordingShop chan string

func (saw recordingShop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s\r\n", r.Method, r.RequestURI)
	_ = r.Header.Write(&text)
	_ = r.Trailer.Write(&text)
	saw <- strings.ReplaceAll(text.String(), "\r\n", "\n") + "\n" + string(body)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Total", "0")
	switch {
	case r.URL.Path == "/v1/orders" && r.Method == http.MethodGet:
		fmt.Fprint(w, "[]")
	case r.URL.Path == "/v1/orders":
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, order)
	case r.Method == http.MethodGet && r.URL.Path != "/v1/socket":
		fmt.Fprint(w, order)
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}

func (saw recordingShop) last() string {
	select {
	case text := <-saw:
		return text
	default:
		return ""
	}
}

// open sends the head of a request as it is written, without a client that would normalize it.
func open(t *testing.T, address, head string) (net.Conn, *bufio.Reader) {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	line, headers, _ := strings.Cut(head+"\nHost: gateway", "\n")
	fmt.Fprint(conn, strings.ReplaceAll(line+" HTTP/1.1\n"+headers+"\n\n", "\n", "\r\n"))
	return conn, bufio.NewReader(conn)
}

func response(t *testing.T, r *bufio.Reader) *http.Response {
	t.Helper()
	got, err := http.ReadResponse(r, nil)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// send returns the status and the body of the response, as one text.
func send(t *testing.T, address, head, body string) string {
	t.Helper()
	if body != "" && !strings.Contains(head, "chunked") {
		head += fmt.Sprint("\nContent-Length: ", len(body))
	}
	conn, reader := open(t, address, head)
	defer conn.Close()
	fmt.Fprint(conn, body)
	got := response(t, reader)
	defer got.Body.Close()
	text, err := io.ReadAll(got.Body)
	if err != nil {
		text = append(text, "(cut off)"...)
	}
	return fmt.Sprint(got.StatusCode, " ", string(text))
}

func chunked(body, trailer string) string {
	return fmt.Sprintf("%x\r\n%s\r\n0\r\n%s\r\n", len(body), body, trailer)
}

func want(t *testing.T, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, ok := strings.CutPrefix(part, "!"); ok == strings.Contains(got, absent) {
			t.Errorf("%q: want %q of:\n%.600s", what, part, got)
		}
	}
}
