package app

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

func TestLimitsJustBelowAndPastOnBothSides(t *testing.T) {
	for name, c := range map[string]struct {
		value      func(n int) string
		at, status int
	}{
		"size":     {func(n int) string { return `"` + strings.Repeat("a", n-8) + `"` }, 8 << 20, 413},
		"arrays":   {func(n int) string { return strings.Repeat("[", n-1) + strings.Repeat("]", n-1) }, 256, 400},
		"objects":  {func(n int) string { return strings.Repeat(`{"a":`, n-1) + "1" + strings.Repeat("}", n-1) }, 256, 400},
		"digits":   {func(n int) string { return strings.Repeat("1", n) }, 1000, 400},
		"exponent": {func(n int) string { return "1e" + strconv.Itoa(n) }, 1000, 400},
		"negative": {func(n int) string { return "1e-" + strconv.Itoa(n) }, 1000, 400},
	} {
		for n, status := range map[int]int{c.at: 200, c.at + 1: c.status} {
			body := `{"x":` + c.value(n) + `}`
			if w := post("/open", body); w.Code != status {
				t.Errorf("%s %d: the server answers %d %.200s", name, n, w.Code, w.Body)
			}
			for _, compressed := range []bool{false, true} {
				err := receive(t, body, compressed)
				if refused, _ := errors.AsType[*runtime.ContractError](err); status == 200 && err != nil || status != 200 && (refused == nil || refused.Violations[0].Code != "limit") {
					t.Errorf("%s %d, compressed %v: the client says %.200v", name, n, compressed, err)
				}
			}
		}
	}
}

// receive has a generated client read body as a response.
func receive(t *testing.T, body string, compressed bool) error {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if w.Header().Set("Content-Type", "application/json"); compressed {
			w.Header().Set("Content-Encoding", "gzip")
			body = compress(body)
		}
		io.WriteString(w, body)
	}))
	defer server.Close()
	_, err := must(api.NewClient(server.URL)).EchoOpen(t.Context(), &api.Open{})
	return err
}

func compress(text string) string {
	var b bytes.Buffer
	w := must(gzip.NewWriterLevel(&b, gzip.BestSpeed))
	io.WriteString(w, text)
	w.Close()
	return b.String()
}

func TestACompressedRequestIsNotUnpacked(t *testing.T) {
	r, w := httptest.NewRequest("POST", "/open", strings.NewReader(compress("{}"))), httptest.NewRecorder()
	r.Header = http.Header{"Content-Type": {"application/json"}, "Content-Encoding": {"gzip"}}
	if (service{}).handler().ServeHTTP(w, r); w.Code != 415 {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

func TestBacktrackingEndsAtItsBudget(t *testing.T) {
	for length, code := range map[int]string{12: "pattern", 40: "limit"} {
		text := strings.Repeat("a", length) + "b"
		if w := post("/patterns", `["`+text+`"]`); !strings.Contains(w.Body.String(), `"code":"`+code+`"`) {
			t.Errorf("%d: the server answers %d %s", length, w.Code, w.Body)
		}
		_, err := must(api.NewClient("http://127.0.0.1:1")).EchoPatterns(t.Context(), api.Patterns{text})
		if refused, _ := errors.AsType[*runtime.ContractError](err); refused == nil || refused.Violations[0].Code != code {
			t.Errorf("%d: the client says %v", length, err)
		}
	}
}

func TestViolationsAreListedUpToTheLimit(t *testing.T) {
	for _, count := range []int{100, 101} {
		var problem runtime.Problem
		json.Unmarshal(post("/numbers", "["+strings.Repeat("1,", count-1)+"1]").Body.Bytes(), &problem)
		if len(problem.Errors) != 100 {
			t.Errorf("of %d, %d are listed", count, len(problem.Errors))
		}
	}
}

func TestASenderThatStallsIsRefused(t *testing.T) {
	server := httptest.NewUnstartedServer(service{}.handler())
	server.Config.ReadHeaderTimeout, server.Config.ReadTimeout = time.Minute, 50*time.Millisecond
	server.Start()
	defer server.Close()
	conn := must(net.Dial("tcp", server.Listener.Addr().String()))
	defer conn.Close()
	io.WriteString(conn, "POST /open HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: 8000000\r\n\r\n{}")
	if answer := string(must(io.ReadAll(conn))); !strings.HasPrefix(answer, "HTTP/1.1 400") {
		t.Error(answer)
	}
}
