package impl_test

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
)

func TestACallerThatWaitsForContinueGetsAnAnswer(t *testing.T) {
	catalog := catalogOf(t, "  /x: {put: {requestBody: {content: {image/png: {}}}, responses: {'200': {description: Image, content: {image/png: {}}}, '403': {description: No, content: {image/png: {}}}}}}")
	server := httptest.NewServer(impl.NewServer(catalog, func(x *impl.Exchange) {
		body := x.File()
		if x.Request().URL.RawQuery == "refuse" {
			x.Reply("403").SendFile("image/png", runtime.File{})
		} else {
			x.Reply("200").SendFile("image/png", runtime.File{Content: body.Content})
		}
	}, nil, []runtime.ServerOption{quiet}))
	defer server.Close()
	for query, want := range map[string]string{"refuse": "403 Forbidden ", "echo": "200 OK hello"} {
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
		_, _ = io.WriteString(conn, "PUT /x?"+query+" HTTP/1.1\r\nHost: a\r\nContent-Type: image/png\r\nContent-Length: 5\r\nExpect: 100-continue\r\n\r\n")
		got := ""
		for replies := bufio.NewReader(conn); got == ""; {
			response, err := http.ReadResponse(replies, nil)
			if err != nil {
				got = err.Error()
				break
			}
			body, _ := io.ReadAll(response.Body)
			_ = response.Body.Close()
			if response.StatusCode == http.StatusContinue && query == "echo" {
				_, _ = io.WriteString(conn, "hello")
			} else {
				got = response.Status + " " + string(body)
			}
		}
		_ = conn.Close()
		if got != want {
			t.Errorf("%s: got %q", query, got)
		}
	}
}
