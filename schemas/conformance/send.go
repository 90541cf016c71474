package conformance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// maxBody is how much of a response is read: one byte more than can be validated.
var maxBody = runtime.Limits{}.WithDefaults().Body + 1

const (
	// maxStream and streamReadTime limit a stream, which may never end.
	maxStream      = 256 << 10
	streamReadTime = time.Second
)

// reply is the result of one request.
type reply struct {
	call call
	// Response is nil if err is set.
	*http.Response
	err  error
	body []byte
	// failure is what a JSON error body says, or nil, and code the error code in it.
	failure *impl.Failure
	code    string

	// draft is the request before the session filled it in, and sent is its body afterwards.
	draft draft
	sent  []byte
	// bindings has one for each use of the operation. needs has the created items that the path or the values name.
	bindings []binding
	needs    []*item
	// preparation is the reply to the draft's prepare, or nil.
	preparation *reply
	// created is the item that the request has made, or nil.
	created *item
}

func (r *reply) succeeded() bool {
	return r != nil && r.err == nil && r.StatusCode < http.StatusMultipleChoices
}

// accepted is true for a redirect too.
func (r *reply) accepted() bool {
	return r != nil && r.err == nil && r.StatusCode < http.StatusBadRequest
}

func (r *reply) hasStatus(statuses ...int) bool {
	return r != nil && r.err == nil && slices.Contains(statuses, r.StatusCode)
}

func (r *reply) isNotFound() bool { return r.hasStatus(http.StatusNotFound, http.StatusGone) }

// crashed reports whether the server answered 500, or not at all.
func (r *reply) crashed() bool {
	return r != nil && (r.err != nil || r.StatusCode == http.StatusInternalServerError)
}

// call waits for its turn and sends a request. Other workers run meanwhile.
func (r *run) call(c call) *reply {
	wait := time.Until(r.nextRequest)
	if r.Rate > 0 {
		r.nextRequest = time.Now().Add(max(wait, 0) + time.Duration(float64(time.Second)/r.Rate))
	}
	r.mu.Unlock()
	defer r.mu.Lock()
	time.Sleep(wait)
	return r.roundTrip(c)
}

// roundTrip finishes even if the run is stopped, so that what the request creates is known and can be deleted.
func (r *run) roundTrip(c call) *reply {
	ctx, stop := context.WithTimeout(context.WithoutCancel(r.ctx), r.Timeout)
	defer stop()
	got := &reply{call: c}
	transport := r.transport
	if c.anonymous && r.hasCertificate() {
		transport = r.anonymousTransport
	}
	request := c.request(false).WithContext(ctx)
	if request.GetBody != nil {
		request.Body, _ = request.GetBody() // it is in memory
	}
	response, err := transport.RoundTrip(request)
	got.err = err
	if err != nil {
		return got
	}
	defer response.Body.Close()
	impl.Unpack(response)
	got.Response = response
	switch kind := mediatype.KindOf(response.Header.Get("Content-Type"), nil); {
	case response.StatusCode == http.StatusSwitchingProtocols:
	case kind.Streamed():
		limit := streamReadTime
		if c.brief {
			limit /= 10
		}
		defer time.AfterFunc(limit, stop).Stop()
		got.readStream(kind)
	default:
		got.body, got.err = io.ReadAll(io.LimitReader(response.Body, maxBody))
	}
	if response.StatusCode >= http.StatusBadRequest {
		got.failure = impl.ReadFailure(r.Catalog, response.StatusCode, got.body)
	}
	if got.failure != nil {
		got.code = got.failure.Spelling
	}
	return got
}

var completeItems = map[runtime.MediaKind]*lazyregexp.Regexp{
	runtime.MediaLines:  lazyregexp.New(`(?s)^.*\n`),
	runtime.MediaEvents: lazyregexp.New(`(?s)^.*(\n\r?\n|\r\r)`),
}

// readStream reads a stream up to the limits. If it stops early, it drops the last, incomplete item.
func (r *reply) readStream(kind runtime.MediaKind) {
	r.body, r.err = io.ReadAll(io.LimitReader(r.Body, maxStream))
	if len(r.body) == maxStream || errors.Is(r.err, context.Canceled) || errors.Is(r.err, context.DeadlineExceeded) {
		r.body, r.err = completeItems[kind].Find(r.body), nil
	}
}

// violations validates the response against the contract.
func (r *reply) violations(c *runtime.Catalog, route *runtime.Route) []runtime.Violation {
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(r.body)), int64(len(r.body))
	return impl.CheckResponse(c, route, r.Response)
}

// printableCode matches an error code. Other text from a server is never printed.
var printableCode = lazyregexp.New(`^[\w.:-]{1,64}$`)

func (r *reply) String() string {
	if printableCode.MatchString(r.code) {
		return fmt.Sprint(r.StatusCode, " ", r.code)
	}
	return fmt.Sprint(r.StatusCode)
}

func (r *reply) isProblem() bool {
	return mediatype.Essence(r.Header.Get("Content-Type")) == "application/problem+json"
}

func (r *reply) timedOut() bool { return errors.Is(r.err, context.DeadlineExceeded) }

func (r *reply) cause() string {
	if r.timedOut() {
		return "the request timed out"
	}
	// The error's own text has port numbers, which a baseline could not match.
	if _, ok := errors.AsType[*net.OpError](r.err); ok || errors.Is(r.err, io.EOF) || errors.Is(r.err, io.ErrUnexpectedEOF) {
		return "the connection was closed"
	}
	return r.err.Error()
}

var digits = lazyregexp.New(`[0-9]+`)

// resembles reports whether two replies are equal, apart from numbers and text copied from their requests.
func (r *reply) resembles(other *reply) bool {
	shape := func(r *reply) string {
		u := r.Request.URL
		text := strings.NewReplacer(u.RequestURI(), "", u.EscapedPath(), "", u.Path, "", r.Request.Method, "").Replace(string(r.body))
		return fmt.Sprint(r.StatusCode, r.Header["Content-Type"], digits.ReplaceAllString(text, ""))
	}
	// If the unknown path got no 404 (it may need credentials), there is nothing to compare, so any 404 matches.
	return other.StatusCode != http.StatusNotFound || shape(r) == shape(other) || r.Request.Method == http.MethodHead
}

// probeNotFound requests a path that no contract has. This also checks that the server is reachable.
func (r *run) probeNotFound(selected []*operation) error {
	like := new(runtime.Route)
	if selected != nil {
		like = selected[0].Route
	}
	const unknown = "/charter-test/no/such/path/at/any/depth"
	route := &runtime.Route{Method: http.MethodGet, BasePath: like.BasePath, Path: unknown, Security: like.Security}
	request, err := impl.NewRequest(r.ctx, r.Catalog, r.url, route, impl.RequestValues{})
	if err != nil {
		return err
	}
	if request.URL.User != nil || request.URL.RawQuery != "" {
		return errors.New("the URL cannot have credentials or a query: give --header or --credential")
	}
	r.prefix, r.hasBasePath = strings.CutSuffix(strings.TrimSuffix(request.URL.EscapedPath(), unknown), like.BasePath)
	r.notFound = r.roundTrip(r.withCredentials(request, route, nil, false))
	if r.notFound.Response == nil {
		return fmt.Errorf("no answer from %s: %w", r.url, r.notFound.err)
	}
	return nil
}
