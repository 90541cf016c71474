package viewer_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/schemas/viewer"
)

func TestTryItInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the page left its origin for %s", r.URL)
	}))
	defer elsewhere.Close()

	shown := make(chan []byte, 1)
	api := http.NewServeMux()
	api.HandleFunc("POST /shop/v1/orders", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "made %s", bytes.Join(bytes.Fields(body), nil))
	})
	api.HandleFunc("GET /events", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "watched") })
	api.HandleFunc("GET /driver", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/driver.html") })
	api.HandleFunc("POST /done", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		shown <- body
	})
	server := httptest.NewServer(viewer.Mount(api, bytes.ReplaceAll(document(t), []byte("http://elsewhere"), []byte(elsewhere.URL))))
	defer server.Close()

	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	exited := browse(ctx, t, chromium, server.URL+"/driver")
	select {
	case text := <-shown:
		for _, want := range []string{`made {"quantity":2}`, "watched", "title: Shop <script>alert(1)</script> reference", "ORDER_LOCKED"} {
			if !strings.Contains(string(text), want) {
				t.Errorf("the page does not show %q:\n%s", want, text)
			}
		}
		stop()
		<-exited
	case output := <-exited:
		t.Errorf("the browser ended before the page had answered:\n%s", output)
	}
}

// browse opens url until ctx ends, and then sends the browser's output.
func browse(ctx context.Context, t *testing.T, chromium, url string) <-chan []byte {
	args := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --no-proxy-server " +
		"--disable-background-networking --disable-component-update --disable-sync")
	args = append(args, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+t.TempDir())
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // without which it does not start as root
	}
	cmd := exec.CommandContext(ctx, chromium, append(args, url)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	exited := make(chan []byte, 1)
	go func() {
		output, _ := cmd.CombinedOutput() // an interrupt is how it should end
		exited <- output
	}()
	return exited
}
