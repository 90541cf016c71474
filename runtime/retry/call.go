package retry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
)

var idempotentMethods = []string{"GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE", "QUERY"}

// keyIndex returns the index of the route's idempotency key among its parameters, or -1.
func keyIndex(route *runtime.Route) int {
	return slices.IndexFunc(route.Params.List, func(p runtime.Param) bool { return p.In == runtime.InHeader && IsKey(p.Name) })
}

// IsKey reports whether a header holds an idempotency key.
func IsKey(header string) bool {
	return strings.EqualFold(header, "Idempotency-Key") || strings.EqualFold(header, "X-Idempotency-Key")
}

// Once is for generated code. It sends a request once, and fills in its idempotency key. A
// required key would otherwise be sent empty, and a server would take every call for a repeat of the first.
var Once impl.Repeater = newRepeater(Policy{}, 1, never)

// EditParams fills in an idempotency key that is absent, or has the zero value of a required field.
func (*repeater) EditParams(route *runtime.Route, values [][]byte) {
	i := keyIndex(route)
	if i < 0 {
		return
	}
	if given := bytes.Trim(values[i], `"`); len(given) > 0 && string(given) != zeroKey {
		return
	}
	id := runtime.NewUUID().String()
	for _, key := range []string{id, strings.ReplaceAll(id, "-", "")} {
		if value := wire.AppendString(nil, key); route.Params.Schema.Properties[i].Schema.Accepts(value, nil) {
			values[i] = value
			return
		}
	}
}

var zeroKey = runtime.UUID{}.String()

// call is the state of one call over its attempts.
type call struct {
	*repeater
	route   *runtime.Route
	request *http.Request
	// pinned holds headers that no editor may change between attempts. One with no lines is removed.
	pinned http.Header
	// unsafe says why the request cannot be sent again, or is empty.
	unsafe string
	// attempts counts those since a stream last made progress.
	attempts int

	// Of a stream: when it last connected, and how many events there were before that.
	connected time.Time
	events    int
}

// Send makes the attempts of a call.
func (r *repeater) Send(route *runtime.Route, request *http.Request, try impl.Try) (impl.Reconnect, error) {
	if r.Attempts == 1 && r.reconnects == never {
		try(request, nil) // There is no need to keep a copy.
		return nil, nil
	}
	c := &call{repeater: r, route: route, request: request, pinned: http.Header{}}
	_, err := c.retry(c.try(try), r.Delay, try)
	if r.reconnects == never {
		return nil, err
	}
	return c.reconnect, err
}

func (c *call) try(try impl.Try) impl.Attempt {
	c.attempts++
	r := c.request.Clone(c.request.Context())
	if r.GetBody != nil {
		r.Body, _ = r.GetBody() // it is in memory
	}
	c.pin(r) // so that an editor which signs the request sees them
	result := try(r, func(r *http.Request) {
		c.pin(r)
		c.noteSent(r)
	})
	c.connected = time.Now()
	return result
}

func (c *call) pin(r *http.Request) {
	for name, lines := range c.pinned {
		r.Header[name] = lines
		if lines == nil {
			delete(r.Header, name)
		}
	}
}

// noteSent decides whether a request can be repeated, now that the editors have had it.
func (c *call) noteSent(r *http.Request) {
	key := ""
	if i := keyIndex(c.route); i >= 0 {
		name := c.route.Params.List[i].Name
		key = r.Header.Get(name)
		c.pinned[http.CanonicalHeaderKey(name)] = r.Header.Values(name)
	}
	switch {
	case key == "" && !slices.Contains(idempotentMethods, r.Method):
		c.unsafe = "a " + r.Method + " needs an Idempotency-Key to be sent again"
	case !replayable(r) || !replayable(c.request):
		c.unsafe = "its body cannot be sent again"
	}
}

func replayable(r *http.Request) bool {
	return r.Body == nil || r.Body == http.NoBody || r.GetBody != nil
}

// retry makes attempts for as long as last is a failure that may pass, and returns the final one.
// Its error is set only if the context ends during a wait.
func (c *call) retry(last impl.Attempt, firstDelay time.Duration, try impl.Try) (impl.Attempt, error) {
	ctx := c.request.Context()
	for last.Err != nil && c.unsafe == "" && c.attempts < c.Attempts && ctx.Err() == nil {
		delay, ok := c.delayAfter(last, c.attempts, firstDelay)
		if deadline, has := ctx.Deadline(); !ok || has && time.Until(deadline) <= delay {
			break
		}
		if err := c.wait(ctx, last.Err, delay); err != nil {
			return last, fmt.Errorf("%w, and then the wait for a retry ended: %w", last.Err, err)
		}
		last = c.try(try)
	}
	return last, nil
}

func (c *call) wait(ctx context.Context, cause error, delay time.Duration) error {
	if c.Observe != nil {
		c.Observe(ctx, Wait{Operation: c.route.ID, Attempt: c.attempts, Err: cause, Delay: delay})
	}
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// steady is how long a silent connection must last to count as progress.
const steady = 10 * time.Second

// reconnect is an [impl.Reconnect].
func (c *call) reconnect(end impl.Disconnect, try impl.Try) error {
	inOrder := end.Err == nil
	switch {
	case inOrder && c.reconnects != always:
		return io.EOF
	case c.unsafe != "":
		return c.notReconnected(end, c.unsafe)
	case end.LastID == "" && end.Events > 0 && c.reconnects != always:
		return c.notReconnected(end, "its events have no ID to go on from")
	}
	if inOrder || end.Events > c.events || time.Since(c.connected) >= steady {
		c.attempts, c.events = 1, end.Events
	}
	c.pinned["Last-Event-Id"] = nil
	if end.LastID != "" {
		c.pinned["Last-Event-Id"] = []string{end.LastID}
	}
	firstDelay, last := c.Delay, end.Attempt
	if end.Retry > 0 {
		firstDelay = end.Retry
	}
	if inOrder {
		if err := c.wait(c.request.Context(), nil, c.backoff(1, firstDelay)); err != nil {
			return fmt.Errorf("%s: waiting to reconnect: %w", c.route.ID, err)
		}
		last = c.try(try)
	}
	last, err := c.retry(last, firstDelay, try)
	if err != nil {
		return err
	}
	return last.Err
}

func (c *call) notReconnected(end impl.Disconnect, reason string) error {
	if end.Err == nil {
		end.Err = errors.New(c.route.ID + ": the server ended the stream")
	}
	return fmt.Errorf("%w (it is not reconnected, because %s)", end.Err, reason)
}
