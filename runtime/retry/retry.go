// Package retry makes a generated client repeat calls that fail, and reconnect event streams that break.
//
//	client, err := api.NewClient(url, retry.With(retry.Policy{}))
//
// A request is sent again only if that is safe: its method is idempotent, or its operation declares an
// Idempotency-Key header. Its body must be in memory, so a file or a multipart body is sent once.
package retry

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/option"
)

// Policy says how often and how soon to try again. A zero field takes the default that its comment ends with.
type Policy struct {
	// Attempts limits how often a request is sent, the first time included. A stream starts
	// counting again once a connection has brought an event or lasted 10 seconds. 4, and 10 for a stream.
	Attempts int
	// Delay is the first wait. Each later one is twice as long, and up to a half is added at
	// random. In a stream, the server's retry field takes its place. 500 milliseconds.
	Delay time.Duration
	// MaxDelay limits that growth. If Retry-After asks for more, the call fails at once. 1 minute.
	MaxDelay time.Duration
	// Statuses are the failures that are retried, beside any that has Retry-After. 408, 429, 500, 502, 503 and 504.
	Statuses []int
	// Observe is called before each wait, for logs and metrics. It may be nil.
	Observe func(context.Context, Wait)
}

// Wait describes a retry that is about to happen.
type Wait struct {
	Operation string
	// Attempt is the number of the attempt that has ended, from 1.
	Attempt int
	// Err is why it ended. It is nil only for a stream that the server ended in order.
	Err   error
	Delay time.Duration
}

// Option configures a client, or one call in place of the client's.
type Option interface {
	runtime.ClientOption
	runtime.CallOption
}

// With retries calls after a broken connection or one of the policy's statuses. If the caller leaves a declared
// Idempotency-Key empty, it gets a random value that all attempts share. No wait goes past the context's
// deadline: the call then fails at once, with the error of its last attempt.
func With(policy Policy) Option { return newRepeater(policy, 4, never) }

// Reconnect is [With] for an event stream. If the stream breaks, it goes on after the last event's ID, within the same
// loop. If events came without an ID, it cannot, and the loop gets the error. The stream is complete when the server ends it.
func Reconnect(policy Policy) runtime.CallOption { return newRepeater(policy, 10, afterBreak) }

// ReconnectAlways is [Reconnect] for a stream that has no end. Like a browser, it also reconnects when
// the server ends the stream and when events have no ID. The server stops it by answering 204.
func ReconnectAlways(policy Policy) runtime.CallOption { return newRepeater(policy, 10, always) }

// reconnects says when a stream is reconnected.
type reconnects uint8

const (
	never reconnects = iota
	afterBreak
	always
)

// repeater is the [impl.Repeater] of a policy.
type repeater struct {
	option.ForClient
	option.ForCall
	Policy
	reconnects reconnects
}

func newRepeater(p Policy, attempts int, when reconnects) *repeater {
	p.Attempts = cmp.Or(p.Attempts, attempts)
	p.Delay = cmp.Or(max(p.Delay, 0), 500*time.Millisecond)
	p.MaxDelay = cmp.Or(max(p.MaxDelay, 0), max(time.Minute, p.Delay))
	if p.Statuses == nil {
		p.Statuses = []int{
			http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
			http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
		}
	}
	return &repeater{Policy: p, reconnects: when}
}
