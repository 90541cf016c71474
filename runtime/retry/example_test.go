package retry_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/retry"
)

// ping stands for api.NewClient, and a call of one of its methods.
func ping(url string, options ...runtime.ClientOption) error {
	route := &runtime.Route{ID: "ping", Method: http.MethodGet, Path: "/ping", Responses: []runtime.Response{{Status: "204"}}}
	client, err := impl.NewClient(&runtime.Catalog{Routes: []*runtime.Route{route}}, &url, options)
	if err != nil {
		return err
	}
	call := client.Begin(context.Background(), route, nil)
	call.Do()
	return call.End()
}

func ExampleWith() {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		status := http.StatusNoContent
		if requests.Add(1) < 3 {
			status = http.StatusServiceUnavailable
		}
		w.WriteHeader(status)
	}))
	defer server.Close()

	policy := retry.Policy{Delay: time.Millisecond, Observe: func(_ context.Context, w retry.Wait) { fmt.Println(w.Attempt, w.Err) }}
	fmt.Println(ping(server.URL, retry.With(policy)))
	// Output:
	// 1 ping: 503 Service Unavailable
	// 2 ping: 503 Service Unavailable
	// <nil>
}
