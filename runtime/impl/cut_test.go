package impl_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/runtime/impl"
)

var cuts = flag.Int("cuts", 600, "how many responses TestACutResponseIsNeverASuccess cuts")

// cutCase is one response of rows numbers, which is cut before the one with the index at.
type cutCase struct {
	mediaType, cause, protocol, front string
	rows, at                          int
	// sized is whether a file states its length.
	sized bool
}

var (
	cutMediaTypes = []string{"application/jsonl", "application/json-seq", "text/event-stream", "application/octet-stream"}
	cutCauses     = []string{"none", "shutdown", "EndStreams", "deadline", "cancel", "panic", "error", "EOF", "dropped"}
	cutProtocols  = []string{"HTTP/1.0", "HTTP/1.1", "HTTP/2"}
	cutFronts     = []string{"none", "validation", "middleware", "recovery", "guard", "gateway"}
)

func pickOne[T any](r *rand.Rand, list []T) T { return list[r.IntN(len(list))] }

// Guarantee 2: the caller gets every row or an error, and no row that was not sent.
func TestACutResponseIsNeverASuccess(t *testing.T) {
	catalogs := map[string]*runtime.Catalog{}
	for _, mediaType := range cutMediaTypes {
		schema := "{schema: {type: integer}}"
		if mediaType == "application/octet-stream" {
			schema = "{}"
		}
		catalogs[mediaType] = catalogOf(t, "  /x: {get: {responses: {'200': {description: Rows, content: {"+mediaType+": "+schema+"}}}}}")
	}
	for seed := range *cuts {
		r := rand.New(rand.NewPCG(2, uint64(seed)))
		c := cutCase{pickOne(r, cutMediaTypes), pickOne(r, cutCauses), pickOne(r, cutProtocols), pickOne(r, cutFronts), 1 + r.IntN(8), 0, r.IntN(2) == 0}
		c.at = r.IntN(c.rows)
		if r.IntN(8) == 0 { // past the buffers of net/http
			c.rows, c.at = c.rows+600, c.at+600
		}
		rows, err := c.run(t, catalogs[c.mediaType])
		switch {
		case c.cause == "none" && (err != nil || rows != c.rows):
			t.Errorf("seed %d, %+v: got %d rows and %v", seed, c, rows, err)
		case err == nil && rows != c.rows:
			t.Errorf("seed %d, %+v: %d rows came as a success", seed, c, rows)
		}
	}
}

const firstRow = 1_000_000 // so that a row which is cut short is a number too

// cutRun is the state of one case.
type cutRun struct {
	cutCase
	front  atomic.Pointer[httptest.Server]
	ending atomic.Pointer[runtime.Server]
	cancel atomic.Pointer[func()]
}

// cut ends the response in one way. A nil error means that the iterator just returns.
func (c *cutRun) cut(ctx context.Context) error {
	switch c.cause {
	case "shutdown":
		ended, cancel := context.WithCancel(context.Background())
		cancel()
		_ = c.front.Load().Config.Shutdown(ended)
	case "EndStreams":
		c.ending.Load().EndStreams()
	case "deadline", "cancel":
		(*c.cancel.Load())()
	case "dropped":
		c.front.Load().CloseClientConnections()
	case "panic":
		panic("cut")
	case "error":
		return errors.New("cut")
	case "EOF":
		return fmt.Errorf("cut: %w", io.EOF)
	}
	if c.mediaType == "application/octet-stream" {
		return context.Canceled // a reader cannot just return
	}
	<-ctx.Done()
	return nil
}

func (c *cutRun) serve(x *impl.Exchange) {
	ctx := x.Context()
	if c.mediaType == "application/octet-stream" {
		var text strings.Builder
		for i := range c.rows {
			fmt.Fprintln(&text, firstRow+i)
		}
		f := runtime.File{Content: io.MultiReader(strings.NewReader(text.String()))}
		if c.cause != "none" {
			f.Content = io.MultiReader(strings.NewReader(text.String()[:8*c.at]), readerFunc(func([]byte) (int, error) { return 0, c.cut(ctx) }))
		}
		if c.sized {
			f.Size = int64(text.Len())
		}
		x.Reply("200").SendFile(c.mediaType, f)
		return
	}
	impl.SendItems(x.Reply("200"), c.mediaType, func(yield func(int64, error) bool) {
		for i := range c.rows {
			if i == c.at && c.cause != "none" {
				if err := c.cut(ctx); err != nil {
					yield(0, err)
				}
				return
			}
			if !yield(int64(firstRow+i), nil) {
				return
			}
		}
	}, nil)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// expired is a context whose deadline passes when it is cancelled.
type expired struct{ context.Context }

func (c expired) Err() error {
	if c.Context.Err() != nil {
		return context.DeadlineExceeded
	}
	return nil
}

func (c expired) Value(key any) any {
	if _, isCancelKey := key.(*int); isCancelKey {
		return nil // so that a child asks Err
	}
	return c.Context.Value(key)
}

var silent = log.New(io.Discard, "", 0)

func (c cutCase) run(t *testing.T, catalog *runtime.Catalog) (rows int, err error) {
	run, options := &cutRun{cutCase: c}, []runtime.ServerOption{quiet}
	switch c.front {
	case "validation":
		options = append(options, runtime.WithResponseValidation())
	case "middleware":
		options = append(options, runtime.WithMiddleware(func(_ *runtime.Route, next http.Handler) http.Handler { return next }))
	}
	handler := impl.NewServer(catalog, run.serve, nil, options)
	switch c.front {
	case "guard":
		handler = guard.New(catalog, handler, quiet, runtime.WithResponseValidation())
	case "gateway":
		upstream := httptest.NewServer(handler)
		defer upstream.Close()
		address, _ := url.Parse(upstream.URL)
		proxy := httputil.NewSingleHostReverseProxy(address)
		proxy.ErrorLog, proxy.Transport = silent, upstream.Client().Transport
		handler = guard.New(catalog, proxy, quiet, guard.AsGateway(), runtime.WithResponseValidation())
	}
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if c.front == "recovery" {
			defer func() { _ = recover() }()
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		run.cancel.Store((*func())(&cancel))
		if c.cause == "deadline" {
			ctx = expired{ctx}
		}
		handler.ServeHTTP(w, r.WithContext(ctx))
	}))
	run.front.Store(front)
	run.ending.Store(handler)
	front.Config.ErrorLog, front.Config.Protocols = silent, new(http.Protocols)
	front.Config.Protocols.SetHTTP1(true)
	front.Config.Protocols.SetUnencryptedHTTP2(true)
	front.Start()
	defer front.Close()

	transport := &http.Transport{Protocols: new(http.Protocols)}
	defer transport.CloseIdleConnections()
	transport.Protocols.SetHTTP1(c.protocol != "HTTP/2")
	transport.Protocols.SetUnencryptedHTTP2(c.protocol == "HTTP/2")
	if c.protocol == "HTTP/1.0" {
		if c.cause == "dropped" {
			return c.rows, nil // that is how HTTP/1.0 ends a body, so nobody can tell
		}
		transport.DialContext = func(_ context.Context, network, address string) (net.Conn, error) {
			conn, err := net.Dial(network, address)
			return oldConn{conn}, err
		}
	}
	return readRows(t, catalog, front.URL, c.mediaType, transport)
}

// oldConn turns a request into one of HTTP/1.0.
type oldConn struct{ net.Conn }

func (c oldConn) Write(p []byte) (int, error) {
	return c.Conn.Write([]byte(strings.Replace(string(p), "HTTP/1.1", "HTTP/1.0", 1)))
}

func newCall(t *testing.T, c *runtime.Catalog, route *runtime.Route, address string, options ...runtime.ClientOption) *impl.Call {
	t.Helper()
	client, err := impl.NewClient(c, &address, options)
	if err != nil {
		t.Fatal(err)
	}
	return client.Begin(t.Context(), route, nil)
}

func readRows(t *testing.T, catalog *runtime.Catalog, address, mediaType string, transport http.RoundTripper) (rows int, err error) {
	call := newCall(t, catalog, catalog.Routes[0], address, runtime.WithHTTPClient(&http.Client{Transport: transport}))
	if call.Do() == "" {
		return 0, call.End()
	}
	if mediaType == "application/octet-stream" {
		f := call.Download()
		defer f.Close()
		text, err := io.ReadAll(f)
		return strings.Count(string(text), "\n"), errors.Join(err, call.End())
	}
	items := impl.ReceiveItems[int64](call, nil)
	if err := call.End(); err != nil {
		return 0, err
	}
	for n, err := range items {
		if err != nil {
			return rows, err
		}
		if n != int64(firstRow+rows) {
			t.Errorf("row %d came as %d", rows, n)
		}
		rows++
	}
	return rows, nil
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// answering is a transport that gives one response.
func answering(contentType string, body io.Reader) http.RoundTripper {
	return transportFunc(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {contentType}}, Body: io.NopCloser(body), ContentLength: -1}, nil
	})
}

func TestAConnectionThatDropsAtAnyByteIsAnError(t *testing.T) {
	for mediaType, body := range map[string]string{
		"application/jsonl":    "1000000\n1000001\n",
		"application/json-seq": "\x1e1000000\n\x1e\n1000001\n",
		"text/event-stream":    "data: 1000000\r\n\r\n: hello\n\nid: 1\ndata: 1000001\n\n",
	} {
		catalog := catalogOf(t, "  /x: {get: {responses: {'200': {description: Rows, content: {"+mediaType+": {schema: {type: integer}}}}}}}")
		for at := range len(body) + 1 {
			for _, cause := range []error{io.ErrUnexpectedEOF, &net.OpError{Op: "read", Err: io.EOF}} {
				cut := io.MultiReader(iotest.OneByteReader(strings.NewReader(body[:at])), iotest.ErrReader(cause))
				if rows, err := readRows(t, catalog, "http://api.test", mediaType, answering(mediaType, cut)); err == nil {
					t.Errorf("%q and then %v came as %d rows", body[:at], cause, rows)
				}
			}
		}
	}
}

func TestARequestThatDropsAtAnyByteNeverReachesTheHandlerWhole(t *testing.T) {
	for contentType, body := range map[string]string{
		jsonType: "1234", "text/plain": "1234", formType: "x=12&name=ab", "application/jsonl": "12\n34\n",
		"application/json-seq": "\x1e12\n\x1e34\n", partsType: parts("x\r\n\r\n12", "file; filename=a\r\n\r\nab"), "image/png": "1234",
	} {
		catalog := catalogOf(t, withBody(`application/json: {schema: {type: integer}}, text/plain: {}, application/jsonl: {}, application/json-seq: {},
      image/png: {}, multipart/form-data: `+point+", "+formType+": "+point))
		server := impl.NewServer(catalog, func(x *impl.Exchange) {
			var err error
			if x.BodyType() == "image/png" {
				_, err = io.Copy(io.Discard, x.File())
			}
			if x.Valid() && !x.Failed(err) {
				x.Reply("204").Empty()
			}
		}, nil, []runtime.ServerOption{quiet})
		expect(t, serve(server, post(contentType, body)), 204, "")
		for at := range len(body) {
			for _, length := range []int64{-1, int64(len(body))} {
				r := post(contentType, "")
				r.ContentLength, r.Body = length, io.NopCloser(io.MultiReader(strings.NewReader(body[:at]), iotest.ErrReader(io.ErrUnexpectedEOF)))
				expect(t, serve(server, r), 400, "")
			}
		}
	}
}

func TestAFileWhoseSizeIsWrongIsNeverASuccess(t *testing.T) {
	catalog := catalogOf(t, "  /x: {put: {requestBody: {content: {image/png: {}}}, responses: {'200': {description: Image, content: {image/png: {}}}}}}")
	content := strings.Repeat("x", 5000)
	for name, bad := range map[string]func() runtime.File{
		"longer": func() runtime.File {
			return runtime.File{Content: io.MultiReader(strings.NewReader(content)), Size: 4999}
		},
		"shorter": func() runtime.File {
			return runtime.File{Content: io.MultiReader(strings.NewReader(content)), Size: 5001}
		},
		"fails at its end": func() runtime.File {
			return runtime.File{Content: io.MultiReader(strings.NewReader(content), iotest.ErrReader(errors.New("wrong checksum"))), Size: 5000}
		},
	} {
		var stored atomic.Int32
		server := httptest.NewServer(impl.NewServer(catalog, func(x *impl.Exchange) {
			n, err := io.Copy(io.Discard, x.File())
			if !x.Failed(err) {
				stored.Add(int32(n))
				x.Reply("200").SendFile("image/png", bad())
			}
		}, nil, []runtime.ServerOption{quiet}))
		if _, err := readRows(t, catalog, server.URL, "application/octet-stream", server.Client().Transport); err == nil {
			t.Errorf("%s: the download is a success", name)
		}
		call := newCall(t, catalog, catalog.Routes[0], server.URL)
		call.File("image/png", bad())
		call.Do()
		err := call.End()
		server.Close()
		if err == nil || stored.Load() > 0 {
			t.Errorf("%s: the upload gave %v, and the handler got %d bytes", name, err, stored.Load())
		}
	}
}

func TestShutdownEndsAStreamWheneverItStarts(t *testing.T) {
	catalog := catalogOf(t, "  /x: {get: {responses: {'200': {description: Rows, content: {application/json: {}, application/jsonl: {}}}}}}")
	for _, c := range []struct {
		accept string
		late   bool
		want   int
	}{{"application/jsonl", false, 503}, {"application/jsonl", true, 503}, {jsonType, false, 200}, {jsonType, true, 200}} {
		arrived, begun := make(chan struct{}), make(chan struct{})
		arrive := sync.OnceFunc(func() { close(arrived) })
		handler := impl.NewServer(catalog, func(x *impl.Exchange) {
			arrive()
			<-begun
			if c.want == 503 {
				<-x.Context().Done()
			}
			if !x.Failed(x.Context().Err()) {
				x.Reply("200").Send(jsonType, new(true))
			}
		}, nil, []runtime.ServerOption{quiet})
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if c.late {
				arrive()
				<-begun
			}
			handler.ServeHTTP(w, r)
		}))
		var bases atomic.Int32
		server.Config.BaseContext = func(net.Listener) context.Context { bases.Add(1); return context.Background() }
		server.Config.RegisterOnShutdown(func() { close(begun) })
		server.Start()
		go func() {
			<-arrived
			_ = server.Config.Shutdown(t.Context())
		}()
		r, _ := http.NewRequest(http.MethodGet, server.URL+"/x", nil)
		r.Header.Set("Accept", c.accept)
		response, err := (&http.Client{Timeout: time.Minute}).Do(r)
		if err != nil {
			t.Fatalf("%+v: %v", c, err)
		}
		_ = response.Body.Close()
		if response.StatusCode != c.want || bases.Load() != 1 {
			t.Errorf("%+v: got %d, and %d calls of BaseContext", c, response.StatusCode, bases.Load())
		}
		server.Close()
	}
}
