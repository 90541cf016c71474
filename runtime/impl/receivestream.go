package impl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	goruntime "runtime"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/sse"
	"github.com/charter/charter/runtime/wire"
)

// ReceiveItems reads JSON Lines, or events whose schema describes their fields. described may be nil.
//
//go:noinline
func ReceiveItems[T any](c *Call, described *wire.Field) iter.Seq2[T, error] {
	r := c.receiver()
	return func(yield func(T, error) bool) {
		var item, zero T
		r.run(described.For(&item), func(_ *sse.Event, err error) bool {
			if err != nil {
				return yield(zero, err)
			}
			next := item
			item = zero
			return yield(next, nil)
		})
	}
}

// ReceiveEvents reads events whose schema describes their data.
//
//go:noinline
func ReceiveEvents[T any](c *Call, described *wire.Field) iter.Seq2[runtime.Event[T], error] {
	r := c.receiver()
	return func(yield func(runtime.Event[T], error) bool) {
		var data, zero T
		r.run(described.For(&data), func(e *sse.Event, err error) bool {
			if err != nil {
				return yield(runtime.Event[T]{}, err)
			}
			next := runtime.Event[T]{ID: e.ID, Name: e.Name, Retry: time.Duration(e.Retry) * time.Millisecond, Data: data}
			data = zero
			return yield(next, nil)
		})
	}
}

// receiver reads a stream after its call has ended.
type receiver struct {
	operation string
	header    http.Header
	body      io.ReadCloser
	in        messageReader
	used      bool
	cleanup   goruntime.Cleanup
	// reconnect is nil unless the stream may go on over another connection, which again then makes.
	reconnect Reconnect
	again     *Call
	// firstID is the Last-Event-ID with which such a stream has started.
	firstID string
}

func (c *Call) receiver() *receiver {
	r := &receiver{operation: c.route.ID, header: c.response.Header, body: c.response.Body}
	r.in.limits, r.in.options, r.in.media = c.in.limits, c.in.options, c.in.media
	c.kept = c.refused == nil
	if !c.kept {
		r.body = io.NopCloser(bytes.NewReader(c.refused.Body))
	} else if c.reconnect != nil && c.in.kind == runtime.MediaEvents {
		r.reconnect, r.firstID = c.reconnect, c.sent.Header.Get("Last-Event-ID")
		r.again = &Call{client: c.client, route: c.route, plan: c.plan, editors: c.editors, inspectors: c.inspectors, sign: c.sign}
		r.again.in.limits, r.again.in.options = c.in.limits, c.in.options
	}
	// A stream that nobody loops over would otherwise keep its connection for ever.
	r.cleanup = goruntime.AddCleanup(r, func(body io.Closer) { _ = body.Close() }, io.Closer(r.body))
	return r
}

// run decodes each item into v, and calls yield, which must make it zero again. An error is the last thing that it yields.
func (r *receiver) run(v any, yield func(*sse.Event, error) bool) {
	if r.used {
		yield(nil, errors.New(r.operation+": a stream can be read only once"))
		return
	}
	r.used = true
	r.cleanup.Stop()
	defer func() { _ = r.body.Close() }()
	items := itemReader{media: r.in.media, dataless: &r.in.options, lastID: r.firstID}
	items.start(r.body, r.in.limits.Body)
	for index := 0; items.media != nil; index++ {
		item, err := r.next(&items, index)
		if err == io.EOF { //nolint:errorlint // a failure to reconnect may wrap it
			return
		}
		if err != nil {
			yield(nil, err)
			return
		}
		r.in.validateItem(items.media, item, index, v)
		if r.in.violations != nil {
			yield(nil, &runtime.ContractError{Operation: r.operation, Response: true, Violations: r.in.violations})
			return
		}
		if !yield(&items.event, nil) {
			return
		}
	}
}

// next returns the item with an index, io.EOF if the stream is complete, or the error for the caller.
func (r *receiver) next(items *itemReader, index int) ([]byte, error) {
	for {
		item, err := items.next()
		switch {
		case err == nil:
			return item, nil
		case errors.Is(err, errDone) || errors.Is(err, io.EOF) && r.reconnect == nil:
			return nil, io.EOF
		case r.reconnect == nil:
			return nil, r.failure(err)
		}
		end := Disconnect{LastID: items.lastID, Retry: time.Duration(items.retry) * time.Millisecond, Events: index}
		if !errors.Is(err, io.EOF) {
			end.Attempt = Attempt{Err: r.failure(err), Broken: items.disconnected}
		}
		if err := r.connectAgain(end); err != nil {
			return nil, err
		}
		items.start(r.body, r.in.limits.Body)
	}
}

// connectAgain replaces the body by that of a new connection. It returns what [Reconnect] does.
func (r *receiver) connectAgain(end Disconnect) error {
	_ = r.body.Close()
	c, over := r.again, false
	defer c.forgetAttempt()
	err := r.reconnect(end, func(request *http.Request, last func(*http.Request)) Attempt {
		c.forgetAttempt()
		key := c.send(request, last)
		over = c.response != nil && c.response.StatusCode == http.StatusNoContent // how a server says to stop
		if over {
			return Attempt{}
		}
		if key != "" && c.in.media != r.in.media {
			c.Unexpected()
		}
		return c.attempt()
	})
	switch {
	case err != nil:
		return err
	case over:
		return io.EOF
	}
	r.header, r.body, c.kept = c.response.Header, c.response.Body, true
	return nil
}

func (r *receiver) failure(err error) error {
	if ended, ok := errors.AsType[*streamProblem](err); ok {
		if p := parseProblem(ended.body); p != nil {
			return &runtime.ResponseError{Operation: r.operation, Status: p.Status, Header: r.header, Body: ended.body, Problem: p}
		}
	}
	return fmt.Errorf("%s: reading the stream: %w", r.operation, err)
}
