package impl

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/charter/charter/runtime"
)

// Repeater is an option that may send a call's request more than once. Package retry
// implements it, so that a program which never retries does not carry that code.
type Repeater interface {
	// EditParams gets the JSON of each parameter, or nil if it is absent. It may replace one by a valid value.
	EditParams(route *runtime.Route, values [][]byte)
	// Send calls try at least once. The call's result is that of the last attempt, unless err is set.
	Send(route *runtime.Route, r *http.Request, try Try) (reconnect Reconnect, err error)
}

// OrRepeater gives the call a Repeater, unless its options have.
func (c *Call) OrRepeater(r Repeater) *Call {
	if c.repeater == nil {
		c.repeater = r
	}
	return c
}

// Try makes one attempt. It calls last, unless that is nil, after the credentials and the editors have changed r.
type Try func(r *http.Request, last func(*http.Request)) Attempt

// Attempt is the result of sending a request once.
type Attempt struct {
	// Err is what the caller would get, or nil.
	Err error
	// Broken is whether Err is a failure of the connection.
	Broken bool
}

// Reconnect is called when a connection of an event stream has ended. It returns nil once try has
// succeeded, io.EOF if the stream is complete, and else the error for the caller.
type Reconnect func(end Disconnect, try Try) error

// Disconnect is how a connection of an event stream has ended. Err is nil if the server ended it in order.
type Disconnect struct {
	Attempt
	// LastID and Retry are the last values of the fields id and retry, in blocks that were complete.
	LastID string
	Retry  time.Duration
	// Events counts those that the caller has had, from all connections.
	Events int
}

// send completes r and sends it. It returns what [Call.Do] does. last may be nil.
func (c *Call) send(r *http.Request, last func(*http.Request)) string {
	c.fail(c.client.authorize(r, c.route.Security, &c.draft.texts))
	c.edit(r, c.client.editors)
	c.edit(r, c.editors)
	if c.err == nil && last != nil {
		last(r)
	}
	if c.err == nil && c.sign != nil {
		c.signRequest(r)
	}
	if c.err != nil {
		if r.Body != nil {
			_ = r.Body.Close()
		}
		return ""
	}
	response, err := c.client.doer.Do(r) //nolint:bodyclose // End closes it
	if err != nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			failed.URL, _, _ = strings.Cut(failed.URL, "?") // the query may hold a key
		}
		c.fail(err)
		c.broken = response == nil // a refused redirect comes with its response
		return ""
	}
	c.sent, c.response = r, response
	for _, inspect := range c.inspectors {
		inspect(response)
	}
	return c.receive()
}

func (c *Call) edit(r *http.Request, editors []runtime.RequestEditor) {
	for i := 0; i < len(editors) && c.err == nil; i++ {
		c.fail(editors[i](r))
	}
}

// repeat is send with a Repeater.
func (c *Call) repeat(r *http.Request) (key string) {
	var err error
	c.reconnect, err = c.repeater.Send(c.route, r, func(r *http.Request, last func(*http.Request)) Attempt {
		c.forgetAttempt()
		key = c.send(r, last)
		return c.attempt()
	})
	if err != nil {
		c.err, key = err, ""
	}
	return key
}

func (c *Call) attempt() Attempt {
	cutShort := c.refused == nil && c.in.refusal != nil && c.in.refusal.Cause() != nil
	return Attempt{Err: c.result(), Broken: c.broken || cutShort}
}

// forgetAttempt closes the response's body, unless the caller has it.
func (c *Call) forgetAttempt() {
	if c.response != nil && c.response.Body != nil && !c.kept {
		_ = c.response.Body.Close()
	}
	c.in.reset()
	c.sent, c.response, c.refused, c.err, c.broken, c.kept = nil, nil, nil, nil, false, false
}

// Pager is an option that makes a call ask for one page of a list. Package paging implements it.
type Pager interface {
	// EditParams and EditBody may change the request's JSON, before it is validated.
	EditParams(route *runtime.Route, object []byte) []byte
	EditBody(value []byte) []byte
	// EditURL may change where the request goes, before it has credentials.
	EditURL(u *url.URL)
	// Received is called after a success. body is valid JSON or nil, and must not be kept.
	Received(sent *http.Request, response *http.Response, body []byte)
}
