package gateway_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/gateway"
)

const (
	postForm      = "POST /v1/orders\nAuthorization: Bearer t\nContent-Type: application/x-www-form-urlencoded"
	postMultipart = "POST /v1/orders/7/label\nContent-Type: multipart/form-data; boundary=b"
	putRaw        = "PUT /v1/orders/7/label\nContent-Type: application/octet-stream"
	spaced        = "{ \"quantity\": 2.0,\t\"product\": \"t\\u0065a\", \"more\": 1e2 }"
)

func parts(names ...string) (body string) {
	for _, name := range names {
		body += "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\n300\r\n"
	}
	return body + "--b--\r\n"
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	fmt.Fprint(w, text)
	w.Close()
	return b.String()
}

// guards returns the addresses of a gateway and of middleware, both in front of saw.
func guards(t *testing.T, saw recordingShop, o gateway.Options) map[string]string {
	document, _ := os.ReadFile("../testdata/shop.yaml")
	o.Server = append([]runtime.ServerOption{quiet}, o.Server...)
	middleware, err := gateway.Middleware(document, o)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"gateway":    front(t, listen(t, saw.ServeHTTP), 0, o),
		"middleware": strings.TrimPrefix(listen(t, middleware(saw).ServeHTTP), "http://"),
	}
}

func TestWhatPassesArrivesAsItWasValidated(t *testing.T) {
	saw := make(recordingShop, 1)
	for name, address := range guards(t, saw, gateway.Options{}) {
		for _, c := range [][]string{
			{postJSON, spaced, "\n\n" + spaced, "Authorization: Bearer t"},
			{postJSON + "\nTransfer-Encoding: chunked", chunked(spaced, ""), "\n\n" + spaced},
			{postJSON + "; utf-8", spaced, "Content-Type: application/json; charset=utf-8\n"},
			{postJSON + ";charset=UTF-8;charset=UTF-8", spaced, "Content-Type: application/json; charset=utf-8\n"},
			{postJSON + ";charset=UTF-8", spaced, "Content-Type: application/json;charset=UTF-8\n"},
			{postForm, "quantity=%32&product=tea", "\n\nquantity=%32&product=tea"},
			{postMultipart, parts("scan", "dpi"), "\n\n" + parts("scan", "dpi")},
			{putRaw, "\x00\xff", "\n\n\x00\xff"},
			{"GET /v1/orders/a%3Fb%25%41", "", "GET /v1/orders/a%3Fb%25%41\n"},
			{"GET /v1/orders/docs%2Fa.md", "", "GET /v1/orders/docs%2Fa.md\n"},
			{"GET /v1/orders/7\nX-Original-URL: /v1/orders/7", "", "GET /v1/orders/7\n", "!X-Original"},
			{"GET /v1/orders/a%2Cb|c#d", "", "GET /v1/orders/a%2Cb%7Cc%23d\n"},
			{"GET /v1/orders/a..b;c", "", "GET /v1/orders/a..b%3Bc\n"},
			{postForm, "product=tea&quantity=2&z=1;quantity=0", "\n\nproduct=tea&quantity=2&z=1%3Bquantity=0"},
			{"GET /v1/orders\nCookie: a=1\nCookie: region=north", "", "Cookie: a=1; region=north\n"},
			{"GET /v1/orders?z=%zz&limit=%35&note=a+b", "", "?z=%zz&limit=%35&note=a+b\n"},
			{"GET /v1/orders?z=1;limit=999#&limit=5", "", "?z=1%3Blimit=999%23&limit=5\n"},
			{"GET /v1/orders?note=é", "", "?note=%C3%A9\n"},
			{"GET /v1/orders\nX-Shop: a\nX-Shop: b", "", "X-Shop: a, b\n"},
			{"GET /v1/orders\nAccept-Encoding: br, gzip;q=0.5, *", "", "Accept-Encoding: gzip;q=0.5\n"},
			{"GET /v1/orders\nAccept-Encoding: zstd", "", "Accept-Encoding: identity\n"},
			{"GET /v1/orders\nRange: bytes=0-0", "", "!Range"},
			{"GET /v1/orders\nContent-Type: application/json", "{}", "GET /v1/orders\n", "!{}"},
		} {
			want(t, name+" "+c[0], send(t, address, c[0], c[1])[:2], "20")
			want(t, name+" "+c[0], saw.last(), c[2:]...)
		}
	}
}

func TestWhatIsRefusedNeverArrives(t *testing.T) {
	saw := make(recordingShop, 1)
	for name, address := range guards(t, saw, gateway.Options{}) {
		for _, c := range [][]string{
			{postJSON, `{"product":"tea","quantity":0}`, "400 ", "/quantity"},
			{postJSON, `{"product":"tea","quantity":1,"quantity":0}`, "400 "},
			{"POST /v1/orders", "{}", "401 "},
			{"PATCH /v1/orders", "", "405 "},
			{"GET /v1/admin", "", "404 "},
			{"GET /v1/orders/../admin", "", "404 "},
			{"GET /v1/orders/..", "", "404 "},
			{"GET /v1//orders", "", "404 "},
			{"GET //v1/orders", "", "404 "},
			{"GET /v1/orders/%2e%2E", "", "400 ", "ambiguous"},
			{"GET /v1/orders/..%2Fadmin", "", "400 ", "ambiguous"},
			{`GET /v1/orders/..\admin`, "", "400 ", "ambiguous"},
			{"GET /v1/orders/..;", "", "400 ", "ambiguous"},
			{"GET /v1/orders/a%00", "", "400 ", "ambiguous"},
			{"GET /v1/orders/7%2Flabel", "", "400 ", "another operation"},
			{"GET /v1/orders/%2Flatest", "", "400 ", "another operation"},
			{"GET /v1/orders/latest;x", "", "400 ", "another operation"},
			{"GET /v1/orders/%6Catest?key=k", "", "400 ", "another operation"},
			{"GET /v1/orders?limit=5&limit=999", "", "400 "},
			{"GET /v1/orders?limit=5&%6Cimit=999", "", "400 "},
			{"GET /v1/orders?LIMIT=999", "", "400 ", "ambiguous"},
			{"GET /v1/orders?limit[]=999", "", "400 "},
			{"GET /v1/orders\nX_Shop: a", "", "400 ", "underscores"},
			{"GET /v1/orders\nCookie: region=north; region=west", "", "400 ", "twice"},
			{"GET /v1/orders/7?_method=DELETE", "", "400 ", "another method"},
			{"GET /v1/orders/7\nX-HTTP-Method-Override: DELETE", "", "400 ", "another method"},
			{"GET /v1/orders/7\nX_Original_URL: /admin", "", "400 ", "another method or path"},
			{postJSON, `{"product":"tea","quantity":1,"Quantity":-5}`, "400 ", "only in case"},
			{postForm, "product=tea&quantity=1&_method=DELETE", "400 ", "another method"},
			{postMultipart, parts("scan", "_method"), "400 ", "another method"},
			{"GET /v1/orders/LATEST", "", "400 ", "letter case"},
			{"GET /v1/orders??limit=999", "", "400 ", "ambiguous"},
			{"GET /v1/orders?[limit]=999", "", "400 ", "ambiguous"},
			{"GET /v1/orders?+limit=999", "", "400 ", "ambiguous"},
			{"GET /v1/orders?limit=1e2", "", "400 ", "exponent"},
			{"GET /v1/orders?" + strings.Repeat("a&", 1000) + "limit=5", "", "400 ", "stop reading"},
			{"GET /v1/orders\nCookie: region =west", "", "400 "},
			{"GET /v1/orders\nCookie: region =west; region=north", "", "400 "},
			{"GET /v1/orders\nCookie: a=1, region=west", "", "400 ", "inside another"},
			{"GET /v1/orders\nCookie: region=%6Eorth", "", "400 ", "escaped letter"},
			{"GET /v1/orders\nContent-Type: application/json", `{"limit":999}`, "400 ", "not declared"},
			{"POST /v1/orders?quantity=0\nAuthorization: Bearer t\nContent-Type: application/x-www-form-urlencoded", "product=tea&quantity=1", "400 ", "field of the body"},
			{postJSON + "\nTransfer-Encoding: chunked\nTrailer: Authorization", chunked(spaced, "Authorization: x\r\n"), "400 ", "trailer"},
			{postMultipart, strings.ReplaceAll(parts("scan", "dpi"), "\r\n", "\n"), "400 ", "ambiguous"},
			{postMultipart, parts("scan") + parts("dpi"), "400 ", "ambiguous"},
			{postMultipart, parts("scan", `dpi"; name*="utf-8''other`), "400 ", "ambiguous"},
			{postMultipart, parts("scan", `dpi"; filename="a`), "400 ", "file name"},
			{postJSON + "; charset=utf-16; x", spaced, "415 "},
			{postJSON + "; charset=utf-16; charset*=utf-8''utf-8", spaced, "!201 "},
			{postJSON + "\nContent-Type: text/plain", spaced, "415 "},
			{postJSON + "\nContent-Encoding: gzip", gzipped(spaced), "415 "},
			{postJSON + "; charset=utf-16", spaced, "415 "},
		} {
			want(t, name+" "+c[0], send(t, address, c[0], c[1]), c[2:]...)
			if arrived := saw.last(); arrived != "" {
				t.Errorf("%s let through:\n%s", name, arrived)
			}
		}
	}
}

func TestHopHeaders(t *testing.T) {
	saw := make(recordingShop, 1)
	address := front(t, listen(t, saw.ServeHTTP), 0, gateway.Options{})
	want(t, "a credential for this hop", send(t, address, postJSON+"\nConnection: authorization", spaced), "401 ")
	want(t, "a media type for this hop", send(t, address, postJSON+"\nConnection: close, Content-Type", spaced), "415 ")
	for _, c := range [][]string{
		{"GET /v1/orders\nConnection: X-Hop\nX-Hop: 1\nKeep-Alive: 5\nProxy-Authorization: x", "", "!X-Hop", "!Keep-Alive", "!Proxy-"},
		{"GET /v1/orders\nConnection: Upgrade\nUpgrade: websocket", "", "!Upgrade"},
		{"GET /v1/socket\nConnection: Upgrade\nUpgrade: h2c", "", "!Upgrade"},
		{"GET /v1/orders\nX-Forwarded-For: 192.0.2.1\nX-Forwarded-Proto: https", "", "For: 192.0.2.1, 127.0.0.1\n", "Proto: https", "Host: gateway"},
		{postJSON + "\nTransfer-Encoding: chunked\nTrailer: X-Late", chunked(spaced, "X-Late: 1\r\n"), "X-Late: 1\n"},
		{putRaw + "\nTransfer-Encoding: chunked\nTrailer: X-Late", chunked("a", "X-Late: 1\r\n"), "X-Late: 1\n"},
		{"OPTIONS /v1/orders?limit=999\nOrigin: http://app\nAccess-Control-Request-Method: GET\nX-Shop: a\nCookie: region=west", "", "OPTIONS /v1/orders\n", "!X-Shop", "!west"},
		{"GET /v1/orders\nVia: 1.1 edge", "", "Via: 1.1 edge\nVia: 1.1 charter\n"},
		{"OPTIONS /v1/orders/7\nOrigin: http://app\nAccess-Control-Request-Method: DELETE", "", "OPTIONS /v1/orders/7\n"},
	} {
		want(t, c[0], send(t, address, c[0], c[1])[:2], "20")
		want(t, c[0], saw.last(), c[2:]...)
	}
}

func TestAPreflightGetsNoData(t *testing.T) {
	address := front(t, listen(t, answering(200, "application/json", order)), 0, gateway.Options{})
	want(t, "a preflight", send(t, address, "OPTIONS /v1/orders/latest\nOrigin: http://app\nAccess-Control-Request-Method: GET", ""), "200 ", "!tea")
}

func TestLimitsJustBelowAndPast(t *testing.T) {
	const size = 4096
	saw := make(recordingShop, 1)
	limits := runtime.WithLimits(runtime.Limits{Body: size, Upload: size, Parts: 3})
	more := func(value string) string { return `{"product":"tea","quantity":1,"more":` + value + "}" }
	padded := func(n int) string { return spaced + strings.Repeat(" ", n-len(spaced)) }
	nested := func(n int) string { return more(strings.Repeat("[", n-1) + strings.Repeat("]", n-1)) }
	const inChunks = "\nTransfer-Encoding: chunked"
	for name, address := range guards(t, saw, gateway.Options{Server: []runtime.ServerOption{limits}}) {
		for _, c := range []struct{ what, head, below, past, refusal string }{
			{"body", postJSON, padded(size), padded(size + 1), "413 "},
			{"chunked body", postJSON + inChunks, chunked(padded(size), ""), chunked(padded(size+1), ""), "413 "},
			{"upload", putRaw, padded(size), padded(size + 1), "413 "},
			{"chunked upload", putRaw + inChunks, chunked(padded(size), ""), chunked(padded(size+1), ""), "413 "},
			{"parts", postMultipart, parts("scan", "a", "b"), parts("scan", "a", "b", "c"), "413 "},
			{"nesting", postJSON, nested(256), nested(257), "400 "},
			{"digits", postJSON, more(strings.Repeat("1", 1000)), more(strings.Repeat("1", 1001)), "400 "},
			{"exponent", postJSON, more("1e1000"), more("1e1001"), "400 "},
		} {
			want(t, name+" below "+c.what, send(t, address, c.head, c.below)[:2], "20")
			saw.last()
			// Behind middleware, it is the handler that meets the limit of an upload in chunks.
			if got := send(t, address, c.head, c.past); name == "gateway" || c.what != "chunked upload" {
				want(t, name+" past "+c.what, got, c.refusal)
			}
			if saw.last() != "" {
				t.Errorf("%s let a whole request past the limit on its %s", name, c.what)
			}
		}
	}
}

func TestReportOnlyLogsAndForwards(t *testing.T) {
	saw, log := make(recordingShop, 1), make(recordingShop, 10)
	logger := runtime.WithLogger(slog.New(slog.NewTextHandler(log, nil)))
	options := gateway.Options{ReportOnly: true, Server: []runtime.ServerOption{logger, runtime.WithLimits(runtime.Limits{Body: 100})}}
	for name, address := range guards(t, saw, options) {
		for _, c := range [][]string{
			{postJSON, `{"product":"SECRET","quantity":1}`, "/product", "!SECRET"},
			{postJSON, `{"product":`, "VALIDATION_FAILED"},
			{postJSON + "\nTransfer-Encoding: chunked", strings.Repeat("long", 500), "PAYLOAD_TOO_LARGE"},
			{postMultipart, parts("dpi"), "/scan"},
			{"POST /v1/orders\nContent-Type: application/json", spaced, "UNAUTHENTICATED"},
			{"PUT /elsewhere?key=SECRET", "text", "ROUTE_NOT_FOUND: PUT /elsewhere", "!SECRET"},
		} {
			body := c[1]
			if strings.Contains(c[0], "chunked") {
				body = chunked(body, "")
			}
			want(t, name+" "+c[0], send(t, address, c[0], body)[:2], "20")
			want(t, name+" "+c[0], saw.last(), "\n\n"+c[1])
			want(t, name+" "+c[0], log.last(), c[2:]...)
		}
	}
}

func (saw recordingShop) Write(line []byte) (int, error) {
	saw <- string(line)
	return len(line), nil
}

func TestABodyThatAHandlerKeepsStaysItsOwn(t *testing.T) {
	document, _ := os.ReadFile("../testdata/shop.yaml")
	middleware, _ := gateway.Middleware(document, gateway.Options{SkipResponses: true})
	var kept []io.Reader
	h := middleware(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { kept = append(kept, r.Body) }))
	body := func(i int) string { return fmt.Sprintf(`{"product":"tea","quantity":%d}`, i+1) }
	for i := range 20 {
		r := httptest.NewRequest(http.MethodPost, "/v1/orders", strings.NewReader(body(i)))
		r.Header = http.Header{"Authorization": {"Bearer t"}, "Content-Type": {"application/json"}}
		h.ServeHTTP(httptest.NewRecorder(), r)
	}
	for i := range 20 {
		if got, _ := io.ReadAll(kept[i]); string(got) != body(i) {
			t.Errorf("body %d has become %s", i, got)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	_, err := gateway.Middleware([]byte("openapi: 3.1.0\npaths: {/a: {$ref: '#/nowhere'}}"), gateway.Options{})
	want(t, "a broken document", fmt.Sprint(err), "openapi:2:", "nowhere")
	for _, url := range []string{"localhost:3000", "ftp://host", "http://user:secret@host", "http://host?key=secret"} {
		_, err := gateway.NewUpstream(url, 0)
		want(t, url, fmt.Sprint(err), "the upstream's URL", "!secret")
	}
}
