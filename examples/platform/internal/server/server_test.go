package server_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/auth"
	"github.com/charter/charter/examples/platform/internal/database"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
	"github.com/charter/charter/examples/platform/internal/devices"
	"github.com/charter/charter/examples/platform/internal/metadata"
	"github.com/charter/charter/examples/platform/internal/server"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/feed"
)

// fixture is the service on an empty database, whose responses are validated against the contract.
type fixture struct {
	*testing.T
	// ctx ends a call that would otherwise hang the test.
	ctx     context.Context
	url     string
	key     *auth.Key
	db      *database.DB
	devices *devices.Service
	// stopFeed is the first step of a shutdown.
	stopFeed func()
}

func onEach(t *testing.T, test func(*fixture)) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		f := &fixture{T: t, ctx: ctx, db: databasetest.Open(t, kind(t))}
		f.key = must(auth.NewKey(strings.Repeat("k", 32)))(f)
		f.devices = devices.New(f.db)

		items := metadata.New(f.db, feed.Options{Poll: time.Hour}) // no poll hides a missed signal
		running, stop := context.WithCancel(ctx)
		var background sync.WaitGroup
		background.Go(func() { items.Run(running) })
		t.Cleanup(background.Wait)

		host := httptest.NewServer(server.New(f.key, f.devices, items, runtime.WithResponseValidation()))
		t.Cleanup(host.Close)
		f.url, f.stopFeed = host.URL, stop
		test(f)
	})
}

// must ends the test if a call has failed, as in must(call())(f).
func must[T any](value T, err error) func(*fixture) T {
	return func(f *fixture) T {
		f.Helper()
		if err != nil {
			f.Fatal(err)
		}
		return value
	}
}

func (f *fixture) wantError(err, want error) {
	f.Helper()
	if !errors.Is(err, want) {
		f.Errorf("got error %v, want %v", err, want)
	}
}

func (f *fixture) token(user, org string) string {
	return must(f.key.Issue(auth.Caller{User: user, Organisation: org, Expires: time.Now().Add(time.Hour)}))(f)
}

func (f *fixture) client(user, org string) *api.Client { return f.clientWith(f.token(user, org)) }

func (f *fixture) clientWith(token string) *api.Client {
	return must(api.NewClient(f.url, api.WithBearer(token), runtime.WithStrictResponses()))(f)
}

// send is for the requests that the generated client would refuse to make.
func (f *fixture) send(token, method, path, body string) (status int, answer string) {
	f.Helper()
	request := must(http.NewRequestWithContext(f.ctx, method, f.url+api.ServerURL+path, strings.NewReader(body)))(f)
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		f.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body))(f))
}

// wantViolation sends a body that must be refused for the value at pointer alone.
func (f *fixture) wantViolation(method, path, body, pointer string) {
	f.Helper()
	status, answer := f.send(f.token("u1", "o1"), method, path, body)
	var problem runtime.Problem
	err := json.Unmarshal([]byte(answer), &problem)
	if err != nil || status != 400 || problem.Code != "VALIDATION_FAILED" || len(problem.Errors) != 1 || problem.Errors[0].Pointer != pointer {
		f.Errorf("%.80s: got %d %s, want a violation at %s", body, status, answer, pointer)
	}
}

func TestAnonymousCallersGet401(t *testing.T) {
	onEach(t, func(f *fixture) {
		expired := must(f.key.Issue(auth.Caller{User: "u1", Organisation: "o1", Expires: time.Now().Add(-time.Minute)}))(f)
		for _, token := range []string{"", "nonsense", expired} {
			for _, path := range []string{"/notifications/devices", "/notifications/devices/a", "/metadata/items/view/a", "/metadata/watch"} {
				for _, method := range []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"} {
					if status, _ := f.send(token, method, path, "{"); status != http.StatusUnauthorized {
						f.Errorf("%s %s with the token %q: got %d", method, path, token, status)
					}
				}
			}
		}
		_, err := must(api.NewClient(f.url))(f).RegisterDevice(f.ctx, phone("a", "t1"))
		f.wantError(err, api.ErrUnauthenticated)
	})
}
