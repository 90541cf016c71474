package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/charter/charter/runtime"
)

const (
	// maxBody is what is read of a response: one byte past what can be checked.
	maxBody = 8<<20 + 1
	// maxStream and listening bound a stream, which may never end.
	maxStream = 256 << 10
	listening = time.Second
)

// reply is what came of one request.
type reply struct {
	call call
	// Response is nil if err is set.
	*http.Response
	err  error
	body []byte
	// code is that of a failure with a JSON body.
	code string
}

func (r *run) send(c call) *reply {
	ctx, stop := context.WithTimeout(r.ctx, r.Timeout)
	defer stop()
	got := &reply{call: c}
	response, err := r.transport.RoundTrip(c.request(false).WithContext(ctx))
	got.err = err
	if err != nil {
		return got
	}
	defer response.Body.Close()
	got.Response = response
	switch kind := runtime.KindOf(response.Header.Get("Content-Type"), nil); {
	case response.StatusCode == http.StatusSwitchingProtocols:
	case kind.Streamed():
		defer time.AfterFunc(listening, stop).Stop()
		got.readStream(kind)
	default:
		got.body, got.err = io.ReadAll(io.LimitReader(response.Body, maxBody))
	}
	var problem struct{ Code string }
	if response.StatusCode >= http.StatusBadRequest && json.Unmarshal(got.body, &problem) == nil {
		got.code = problem.Code
	}
	return got
}

var wholeItems = map[runtime.MediaKind]*regexp.Regexp{
	runtime.MediaLines:  regexp.MustCompile(`(?s)^.*\n`),
	runtime.MediaEvents: regexp.MustCompile(`(?s)^.*(\n\r?\n|\r\r)`),
}

// readStream keeps, of a stream that was left before its end, the items that are whole.
func (r *reply) readStream(kind runtime.MediaKind) {
	r.body, r.err = io.ReadAll(io.LimitReader(r.Body, maxStream))
	if len(r.body) == maxStream || errors.Is(r.err, context.Canceled) || errors.Is(r.err, context.DeadlineExceeded) {
		r.body, r.err = wholeItems[kind].Find(r.body), nil
	}
}

// violations returns what the contract finds wrong with the response.
func (r *reply) violations(c *runtime.Catalog, route *runtime.Route) []runtime.Violation {
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(r.body)), int64(len(r.body))
	return c.CheckResponse(route, r.Response)
}

// shownCode is what a code looks like. Other text from a server is not repeated.
var shownCode = regexp.MustCompile(`^[\w.:-]{1,64}$`)

func (r *reply) String() string {
	if shownCode.MatchString(r.code) {
		return fmt.Sprint(r.StatusCode, " ", r.code)
	}
	return fmt.Sprint(r.StatusCode)
}

func (r *reply) isProblem() bool {
	return strings.HasPrefix(r.Header.Get("Content-Type"), "application/problem+json")
}

func (r *reply) timedOut() bool { return errors.Is(r.err, context.DeadlineExceeded) }

func (r *reply) cause() string {
	if r.timedOut() {
		return "the time ran out"
	}
	return r.err.Error()
}

var digits = regexp.MustCompile(`[0-9]+`)

// resembles reports whether two replies differ only in what they repeat of their requests, and in times.
func (r *reply) resembles(other *reply) bool {
	shape := func(r *reply) string {
		u := r.Request.URL
		text := strings.NewReplacer(u.RequestURI(), "", u.EscapedPath(), "", u.Path, "", r.Request.Method, "").Replace(string(r.body))
		return fmt.Sprint(r.StatusCode, r.Header["Content-Type"], digits.ReplaceAllString(text, ""))
	}
	// What needs credentials for an unknown path tells nothing, so any 404 may be the one.
	return other.StatusCode != http.StatusNotFound || shape(r) == shape(other) || r.Request.Method == http.MethodHead
}

// learnNotFound asks for a path that no contract has, which also shows that the server is there.
func (r *run) learnNotFound(like *runtime.Route) error {
	const unknown = "/charter-test/no/such/path/at/any/depth"
	route := &runtime.Route{Method: http.MethodGet, BasePath: like.BasePath, Path: unknown, Security: like.Security}
	request, err := r.Catalog.NewRequest(r.ctx, r.url, route, runtime.RequestValues{})
	if err != nil {
		return err
	}
	if request.URL.User != nil || request.URL.RawQuery != "" {
		return errors.New("the URL cannot have credentials or a query: give --header or --credential")
	}
	r.prefix, r.rooted = strings.CutSuffix(strings.TrimSuffix(request.URL.EscapedPath(), unknown), like.BasePath)
	r.notFound = r.send(r.dressed(request, route, nil, false))
	if r.notFound.Response == nil {
		return fmt.Errorf("no answer from %s: %s", r.url, r.notFound.cause())
	}
	return nil
}
