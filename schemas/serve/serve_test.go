package serve_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charter/charter/schemas/gateway"
	"github.com/charter/charter/schemas/serve"
)

// running is a server in a folder of its own, with what it has logged.
type running struct {
	*serve.Server
	shop string
	stop func() error

	mu  sync.Mutex
	log strings.Builder
}

func (r *running) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func (r *running) logged() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.String()
}

func start(t *testing.T, o serve.Options, edits ...string) *running {
	t.Helper()
	text, err := os.ReadFile("../testdata/shop.yaml")
	if err != nil {
		t.Fatal(err)
	}
	r := &running{shop: strings.NewReplacer(edits...).Replace(string(text))}
	t.Chdir(t.TempDir())
	save(t, r.shop)
	o.Sources, o.Addr, o.AdminAddr, o.Docs = []string{"shop.yaml"}, "127.0.0.1:0", "127.0.0.1:0", "/docs"
	o.Log, o.Broken = slog.New(slog.NewTextHandler(r, nil)), func(err error) { fmt.Fprintln(r, err) }
	r.Server, err = serve.Listen(o)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- r.Run(ctx) }()
	r.stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	t.Cleanup(func() { _ = r.stop() })
	return r
}

func save(t *testing.T, text string) {
	t.Helper()
	if err := os.WriteFile("shop.yaml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func get(address, path string) string {
	request, _ := http.NewRequest(http.MethodGet, "http://"+address+path, nil)
	request.Header.Set("Authorization", "Bearer SECRET")
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(body), err)
}

// await waits until text contains all the parts.
func await(t *testing.T, text func() string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		for deadline := time.Now().Add(20 * time.Second); !strings.Contains(text(), part); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("no %q in:\n%.3000s", part, text())
			}
		}
	}
}

func at(address, path string) func() string { return func() string { return get(address, path) } }

func TestLogsMetricsAndThePage(t *testing.T) {
	s := start(t, serve.Options{})
	for _, path := range []string{"/v1/orders/SECRET", "/v1/orders/latest?key=SECRET", "/v1/orders?limit=SECRET", "/metrics?SECRET"} {
		get(s.Addr, path)
	}
	await(t, s.logged, "route=/v1/orders/{id} operation=getOrder status=200", "status=400 code=VALIDATION_FAILED", "path=/metrics status=404")
	if strings.Contains(s.logged(), "SECRET") {
		t.Error(s.logged())
	}
	await(t, at(s.AdminAddr, "/metrics"), `charter_requests_total{code="VALIDATION_FAILED",operation="listOrders",status="400"} 1`,
		`charter_requests_total{code="ROUTE_NOT_FOUND",operation="",status="404"} 1`, `charter_request_duration_seconds_count{operation="getOrder"} 1`)
	await(t, at(s.AdminAddr, "/healthz"), "200 ok")
	await(t, at(s.Addr, "/"), "Error codes", "This server is a mock")
	await(t, at(s.Addr, "/docs/error-order-locked.html"), "200 ", "ORDER_LOCKED")
	await(t, at(s.Addr, "/openapi.json"), `"version": "3"`)
}

func TestContractRoutesWinOverThePage(t *testing.T) {
	s := start(t, serve.Options{}, "example/v1", "example", "/orders/{id}:", "/docs/{id}:")
	await(t, at(s.Addr, "/docs/page.js"), `"product"`)
	await(t, s.logged, "/docs/-/")
	await(t, at(s.Addr, "/docs/-/page.js"), "setUpSearch")
}

func TestEditsAreReloaded(t *testing.T) {
	s := start(t, serve.Options{})
	save(t, strings.Replace(s.shop, "id: o-17", "id: o-18", 1))
	await(t, at(s.Addr, "/v1/orders"), "o-18")
	save(t, strings.Replace(s.shop, "schemas/Order", "schemas/Ordre", 1))
	await(t, s.logged, "Ordre", "the last good contract is kept")
	await(t, at(s.Addr, "/v1/orders"), "o-18")
	save(t, strings.Replace(s.shop, "id: o-17", "id: o-19", 1))
	await(t, at(s.Addr, "/v1/orders"), "o-19")
	await(t, at(s.Addr, "/openapi.json"), "o-19")
	await(t, at(s.AdminAddr, "/metrics"), `charter_reloads_total{result="failed"}`)
}

func TestShutdownFinishesRequestsAndEndsStreams(t *testing.T) {
	arrived, release := make(chan struct{}), make(chan struct{})
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/events" {
			w.Header().Set("Content-Type", "application/jsonl")
			fmt.Fprintln(w, `{"quantity":1}`)
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
			return
		}
		arrived <- struct{}{}
		<-release
		w.WriteHeader(http.StatusNoContent)
	}))
	defer upstream.Close()
	s := start(t, serve.Options{Proxy: upstream.URL})
	stream, err := http.Get("http://" + s.Addr + "/v1/events")
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Body.Close()
	slow, stopped := make(chan string), make(chan error)
	go func() { slow <- get(s.Addr, "/v1/socket") }()
	<-arrived
	go func() { stopped <- s.stop() }()
	await(t, at(s.AdminAddr, "/readyz"), "503")
	if _, err := io.ReadAll(stream.Body); err == nil {
		t.Error("a stream that shutdown cut ended as a success")
	}
	close(release)
	if got, err := <-slow, <-stopped; !strings.HasPrefix(got, "204") || err != nil {
		t.Errorf("the request got %s, and the server %v", got, err)
	}
}

func TestReportOnlyIsCounted(t *testing.T) {
	upstream := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer upstream.Close()
	s := start(t, serve.Options{Proxy: upstream.URL, Gateway: gateway.Options{ReportOnly: true}})
	get(s.Addr, "/v1/orders?limit=0")
	get(s.Addr, "/v1/orders/7")
	await(t, at(s.AdminAddr, "/metrics"), `charter_tolerated_total{code="VALIDATION_FAILED",operation="listOrders"} 1`,
		`charter_tolerated_total{code="UPSTREAM_INVALID",operation="getOrder"} 1`)
}

func TestSlowClientsAreDisconnected(t *testing.T) {
	const timeout = 300 * time.Millisecond
	ended := make(chan error, 1)
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.Copy(io.Discard, r.Body); err != nil || r.Method == http.MethodPut {
			time.Sleep(2 * timeout) // a slow upstream must not count against the client
			w.WriteHeader(http.StatusNoContent)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		var err error
		for err == nil {
			_, err = w.Write(make([]byte, 1<<20))
		}
		ended <- err
	}))
	defer upstream.Close()
	s := start(t, serve.Options{Proxy: upstream.URL, ClientTimeout: timeout})
	dial := func(head string) net.Conn {
		conn, err := net.Dial("tcp", s.Addr)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
		fmt.Fprint(conn, strings.ReplaceAll(head, "\n", "\r\n"))
		return conn
	}
	const rest = " HTTP/1.1\nHost: h\nConnection: close\nContent-Length: 40960\n"
	const post, put = "POST /v1/orders" + rest + "Content-Type: application/json\n", "PUT /v1/orders/7/label" + rest + "\n"
	var group sync.WaitGroup
	for _, c := range []struct {
		head string
		// piece is how many bytes are sent at a time.
		piece  int
		answer string
	}{
		{"GET /v1/orders HTTP/1.1\nX-Slow: ", 1, ""},
		{post + "Authorization: Bearer t\n\n", 1, "HTTP/1.1 400"},
		{post + "\n", 1, "HTTP/1.1 401"},
		{put, 1, ""},
		{put, 1024, "HTTP/1.1 204"},
	} {
		conn := dial(c.head)
		go func() {
			for sent, err := 0, error(nil); sent < 40960 && err == nil; sent += c.piece {
				time.Sleep(timeout / 20)
				_, err = conn.Write([]byte(strings.Repeat("a", c.piece)))
			}
		}()
		group.Go(func() {
			if got, err := io.ReadAll(conn); os.IsTimeout(err) || !strings.HasPrefix(string(got), c.answer) {
				t.Errorf("%q in pieces of %d: got %q, %v", c.head, c.piece, got, err)
			}
		})
	}
	dial("GET /v1/orders/7/label HTTP/1.1\nHost: h\n\n")
	t.Log("the download that nobody read ended with:", <-ended)
	group.Wait()
}

func TestDeprecatedUsesAreCounted(t *testing.T) {
	s := start(t, serve.Options{}, "operationId: listOrders", "operationId: listOrders\n      deprecated: true", "name: limit,", "name: limit, deprecated: true,")
	get(s.Addr, "/v1/orders?limit=5")
	get(s.Addr, "/v1/orders")
	await(t, at(s.AdminAddr, "/metrics"), `charter_deprecated_uses_total{kind="operation",name="listOrders",operation="listOrders"} 2`,
		`charter_deprecated_uses_total{kind="parameter",name="limit",operation="listOrders"} 1`)
	await(t, s.logged, `deprecated="operation listOrders, parameter limit"`)
}
