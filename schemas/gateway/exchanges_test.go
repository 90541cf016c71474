package gateway_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"math/rand/v2"
	"mime"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
)

const origin = "https://app.test"

var modified = time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)

// correctService keeps to testdata/exchanges.yaml. The request's seed chooses which features of HTTP it uses.
func correctService(w http.ResponseWriter, request *http.Request) {
	seed, _ := strconv.ParseUint(request.URL.Query().Get("seed"), 10, 64)
	r, header := rand.New(rand.NewPCG(seed, 1)), w.Header()
	if request.URL.Path == "/socket" {
		switchProtocols(w, r.IntN(2) == 0)
		return
	}
	if r.IntN(4) == 0 {
		header.Set("Link", "</a.css>; rel=preload")
		w.WriteHeader(http.StatusEarlyHints)
	}
	if request.Header.Get("Origin") != "" {
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Allow-Credentials", "true")
	}
	header["Set-Cookie"] = []string{"a=1", "b=2"}
	if request.URL.Path == "/upload" {
		echoUpload(w, request, r.IntN(4) == 0)
		return
	}
	mediaType, body := randomBody(r, request.URL.Path)
	if mediaType != "text/plain" || r.IntN(2) == 0 {
		header.Set("Content-Type", mediaType)
	}
	if streams := request.URL.Path == "/events" || request.URL.Path == "/lines"; !streams && r.IntN(2) == 0 {
		header.Set("Etag", `"v1"`)
		http.ServeContent(w, request, "", modified, strings.NewReader(body))
		return
	}
	writeInPieces(w, request, r, body)
}

func randomBody(r *rand.Rand, path string) (mediaType, body string) {
	count := func() string { return fmt.Sprintf(`{"n":%d}`, r.IntN(1000)) }
	switch path {
	case "/json":
		return "application/json", count() + strings.Repeat(" ", pick(r, 0, 5000))
	case "/text":
		return "text/plain", strings.Repeat("some text ", pick(r, 1, 500))
	case "/lines":
		for range r.IntN(4) {
			body += count() + pick(r, "\n", "\r\n", "\n\n", "\n ")
		}
		return "application/jsonl", body + pick(r, "", count())
	case "/events":
		for range r.IntN(6) {
			body += pick(r, "data: a\n\n", "data:a\ndata: b\n\n", "event: e\nid: 1\ndata: a\n\n", "data\n\n", ": comment\n", ":\n\n",
				"event: ping\n\n", "id: 7\n\n", "retry: 500\n\n", "other: 1\n\n", "\n")
		}
		body = pick(r, "", "", "\ufeff") + body + pick(r, "", "", "data: [DONE]\n\n", "data: [DONE]\n")
		return "text/event-stream", strings.ReplaceAll(body, "\n", pick(r, "\n", "\r\n", "\r"))
	}
	return "application/octet-stream", strings.Repeat("\x00\xff0123", pick(r, 2, 2000))
}

// writeInPieces may compress the body, and follow it by a trailer.
func writeInPieces(w http.ResponseWriter, request *http.Request, r *rand.Rand, body string) {
	var packer interface {
		io.WriteCloser
		Flush() error
	}
	header, coding, trailer := w.Header(), pick(r, "", "gzip", "deflate"), pick(r, "", "", "X-Sum", http.TrailerPrefix+"X-Sum")
	if coding != "" && header["Content-Type"] != nil && (r.IntN(4) == 0 || strings.Contains(request.Header.Get("Accept-Encoding"), coding)) {
		header.Set("Content-Encoding", coding)
		packer = zlib.NewWriter(w)
		if coding == "gzip" {
			packer = gzip.NewWriter(w)
		}
		defer packer.Close()
	}
	if trailer == "X-Sum" {
		header.Set("Trailer", trailer)
	}
	w.WriteHeader(http.StatusOK)
	header.Set("X-Too-Late", "1")
	for first := true; first || body != ""; first = false {
		n := min(len(body), pick(r, 1, 3, 10, 4000))
		if packer != nil {
			fmt.Fprint(packer, body[:n])
			_ = packer.Flush()
		} else {
			fmt.Fprint(w, body[:n])
		}
		body = body[n:]
		if r.IntN(2) == 0 || trailer != "" {
			_ = http.NewResponseController(w).Flush()
		}
	}
	if trailer != "" {
		header.Set(trailer, "7")
	}
}

func echoUpload(w http.ResponseWriter, request *http.Request, refuse bool) {
	if refuse && request.Header["Expect"] != nil {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	body, _ := io.ReadAll(request.Body)
	w.Header().Set("Content-Type", "application/octet-stream")
	fmt.Fprint(w, string(body), request.Trailer)
}

// switchProtocols answers in one of the two ways of WebSocket libraries, and echoes a line.
func switchProtocols(w http.ResponseWriter, beforeHijack bool) {
	if beforeHijack {
		w.Header().Set("Connection", "Upgrade")
		w.Header().Set("Upgrade", "websocket")
		w.WriteHeader(http.StatusSwitchingProtocols)
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	if !beforeHijack {
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
	}
	line, _ := buffered.ReadString('\n')
	fmt.Fprint(conn, "echo ", line)
}

func correctRequest(seed uint64, base string) *http.Request {
	r := rand.New(rand.NewPCG(seed, 2))
	path := pick(r, "/json", "/json", "/file", "/file", "/text", "/events", "/events", "/lines", "/upload", "/socket")
	request, _ := http.NewRequest(pick(r, "GET", "GET", "GET", "HEAD"), fmt.Sprint(base, path, "?seed=", seed), nil)
	maybe := func(name string, values ...string) {
		if value := pick(r, values...); r.IntN(3) == 0 {
			request.Header.Set(name, value)
		}
	}
	maybe("Origin", origin)
	switch path {
	case "/socket":
		request.Method, request.Header["Upgrade"], request.Header["Connection"] = "GET", []string{"websocket"}, []string{pick(r, "Upgrade", "keep-alive, Upgrade")}
	case "/upload":
		body := strings.Repeat("x", pick(r, 1, 10000))
		request.Method, request.Body, request.ContentLength = "PUT", io.NopCloser(strings.NewReader(body)), int64(len(body))
		if r.IntN(2) == 0 {
			request.ContentLength, request.Trailer = -1, http.Header{"X-Sum": {"7"}}
		}
		maybe("Expect", "100-continue")
	default:
		maybe("Accept-Encoding", "gzip", "gzip, deflate, br, zstd", "br;q=1, deflate;q=0.5", "identity")
		maybe(pick(r, "If-None-Match", "If-Match", "If-Range"), `"v1"`, `"v0"`, "*")
		maybe(pick(r, "If-Modified-Since", "If-Unmodified-Since"), modified.Format(http.TimeFormat), modified.Add(-time.Hour).Format(http.TimeFormat))
		maybe("Range", "bytes=0-3", "bytes=-2", "bytes=0-1,4-5", "bytes=99999-")
	}
	return request
}

// outcome describes all that a caller can see of an exchange, but for the headers that are named and those of the connection.
func outcome(transport http.RoundTripper, request *http.Request, ignored ...string) (text string) {
	trace := &httptrace.ClientTrace{Got1xxResponse: func(status int, header textproto.MIMEHeader) error {
		if status != http.StatusContinue {
			text += fmt.Sprintln(status, header["Link"])
		}
		return nil
	}}
	got, err := transport.RoundTrip(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
	if err != nil {
		return err.Error()
	}
	defer got.Body.Close()
	var body []byte
	if tunnel, ok := got.Body.(io.Writer); ok {
		fmt.Fprintln(tunnel, "hello")
		body, err = bufio.NewReader(got.Body).ReadBytes('\n')
	} else {
		body, err = io.ReadAll(got.Body)
	}
	if coding := got.Header.Get("Content-Encoding"); coding != "" && err == nil && request.Method != http.MethodHead {
		body, err = unpack(coding, body)
	}
	if request.Method != http.MethodHead || got.Header["Etag"] == nil {
		got.Header.Del("Content-Length")
	}
	for _, name := range append(ignored, "Date", "Via", "Connection", "Trailer") {
		got.Header.Del(name)
	}
	text += fmt.Sprintf("%d %v %q %v %v", got.StatusCode, got.Header, body, got.Trailer["X-Sum"], err)
	if _, parameters, _ := mime.ParseMediaType(got.Header.Get("Content-Type")); parameters["boundary"] != "" {
		text = strings.ReplaceAll(text, parameters["boundary"], "")
	}
	return text
}

func unpack(coding string, packed []byte) (_ []byte, err error) {
	var r io.Reader
	if coding == "gzip" {
		r, err = gzip.NewReader(bytes.NewReader(packed))
	} else {
		r, err = zlib.NewReader(bytes.NewReader(packed))
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func TestACorrectExchangeHasTheSameOutcome(t *testing.T) {
	catalog, service := catalogOf(t, "testdata/exchanges.yaml"), listen(t, correctService)
	cors := runtime.WithCORS(runtime.CORS{Origins: []string{origin}, Credentials: true})
	fronts := []struct {
		name, url string
		adds      []string
	}{
		{"gateway", proxyTo(t, catalog, service), nil},
		{"gateway with CORS", proxyTo(t, catalog, service, cors), []string{"Vary", "Access-Control-Expose-Headers"}},
		{"middleware", listen(t, guard.Middleware(catalog, quiet)(http.HandlerFunc(correctService)).ServeHTTP), nil},
	}
	transport := &http.Transport{DisableCompression: true, ExpectContinueTimeout: time.Minute, ResponseHeaderTimeout: 20 * time.Second}
	defer transport.CloseIdleConnections()
	for seed, failures := uint64(0), 0; seed < *seeds && failures < 10; seed++ {
		front, direct := fronts[seed%3], correctRequest(seed, service)
		if direct.URL.Path == "/json" {
			direct.Header.Del("Range") // a part of a checked body is never sent
		}
		adds := front.adds
		if direct.URL.Path == "/socket" && adds != nil {
			adds = append(adds, "Access-Control-Allow-Origin", "Access-Control-Allow-Credentials")
		}
		request := correctRequest(seed, front.url)
		if want, got := outcome(transport, direct, adds...), outcome(transport, request, adds...); got != want {
			t.Errorf("seed %d, %s: %s %s %v\nwant %.400s … %s\ngot  %.400s … %s", seed, front.name, request.Method, request.URL.Path, request.Header,
				want, want[max(len(want)-40, 0):], got, got[max(len(got)-40, 0):])
			failures++
		}
	}
}
