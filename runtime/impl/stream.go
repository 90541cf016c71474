package impl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"sync"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/sse"
	"github.com/charter/charter/runtime/wire"
)

// SendItems streams JSON Lines, or events whose schema describes their fields. described may be nil.
func SendItems[T any](r *Reply, mediaType string, items iter.Seq2[T, error], described *wire.Field) {
	var item T
	v := described.For(&item)
	r.stream(mediaType, items == nil, func(s *sender) {
		items(func(next T, err error) bool {
			item = next
			return s.send(sse.Event{}, v, err)
		})
	})
}

// SendEvents streams events whose schema describes their data.
func SendEvents[T any](r *Reply, mediaType string, events iter.Seq2[runtime.Event[T], error], described *wire.Field) {
	var data T
	v := described.For(&data)
	r.stream(mediaType, events == nil, func(s *sender) {
		events(func(next runtime.Event[T], err error) bool {
			data = next.Data
			return s.send(sse.Event{Name: next.Name, ID: next.ID, Retry: next.Retry.Milliseconds()}, v, err)
		})
	})
}

// sender writes the items of one stream.
type sender struct {
	x      *Exchange
	media  *mediaPlan
	out    *streamWriter
	buffer []byte
	done   bool
}

func (r *Reply) stream(mediaType string, empty bool, run func(*sender)) {
	x, m := r.x, r.response.content.named(mediaType)
	if !r.begin(nil, m.header) {
		return
	}
	r.askForBody()
	defer x.duplex()()
	header := x.w.Header()
	delete(header, "Content-Length")
	setDefault(header, "Cache-Control", "no-cache")
	setDefault(header, "X-Accel-Buffering", "no") // otherwise nginx buffers the items
	x.w.WriteHeader(r.status)
	if x.r.Method == http.MethodHead || empty {
		return
	}
	s := &sender{x: x, media: m, out: x.newStreamWriter(x.w)}
	defer s.out.close()
	if x.server.keepAlive > 0 {
		s.out.keepAlive(x.server.keepAlive, m.Kind)
	}
	if s.out.write(nil) == nil {
		run(s)
	}
	// An iterator that sees its context end just returns, with items left.
	if !s.done && x.ctx.Err() != nil && !callerGone(x.r) {
		s.fail(context.Cause(x.ctx))
	}
}

// problemComment starts the comment that ends a stream of events with an error.
// Other clients skip a comment, so it breaks no contract.
const problemComment = "problem "

// send reports whether the stream continues.
func (s *sender) send(event sse.Event, v any, err error) bool {
	if s.done || s.x.ctx.Err() != nil {
		return false
	}
	if err == nil {
		err = s.encode(event, v)
		if err == nil {
			s.done = s.out.write(s.buffer) != nil
			return !s.done
		}
		err = fmt.Errorf("an item of the stream cannot be sent: %s", err.Error())
	}
	s.fail(err)
	return false
}

// fail ends the stream as incomplete, and tells a reader of events why.
func (s *sender) fail(err error) {
	x := s.x
	answer := x.server.answerTo(x.ctx, x.route, err)
	x.outcome.note(answer.Code())
	if s.media.Kind == runtime.MediaEvents {
		last := sse.Event{Comment: string(answer.Problem().AppendJSON([]byte(problemComment)))}
		s.buffer, _ = last.Append(s.buffer[:0]) // JSON has no line break
		_ = s.out.write(s.buffer)
	}
	s.done, x.interrupting = true, true
}

func (s *sender) encode(event sse.Event, v any) error {
	direction := s.x.plan.responseDirection
	e := wire.NewEncoder(direction)
	defer e.Release()
	item, err := e.Encode(v)
	if err == nil {
		s.buffer, err = s.media.appendItem(s.buffer[:0], s.media.Schema.Strip(item, direction), event)
	}
	return err
}

// streamWriter writes and flushes, and gives each write its own timeout instead
// of the one that an http.Server sets for the whole response.
type streamWriter struct {
	x          *Exchange
	w          http.ResponseWriter
	controller *http.ResponseController
	timeout    time.Duration

	mu             sync.Mutex // between the handler and the keep-alive timer
	idle           *time.Timer
	interval       time.Duration
	closed, broken bool
}

// newStreamWriter also arranges for the handler's context to end when the server shuts down.
func (x *Exchange) newStreamWriter(w http.ResponseWriter) *streamWriter {
	x.streaming = true
	x.endOnShutdown()
	return x.timedWriter(w)
}

func (x *Exchange) timedWriter(w http.ResponseWriter) *streamWriter {
	s := &streamWriter{x: x, w: w, controller: http.NewResponseController(w), timeout: 30 * time.Second}
	if host := hostOf(x.ctx); host != nil && host.WriteTimeout > 0 {
		s.timeout = host.WriteTimeout
	}
	return s
}

// copyLongText sends a text for as long as it takes. Unlike a stream of items, it may finish during shutdown.
func (x *Exchange) copyLongText(text io.Reader) error {
	s := x.timedWriter(x.w)
	defer s.close()
	// The caller gets the headers at once, and the server's timeout does not run while the text is made.
	if err := s.write(nil); err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(s, 32<<10)
	if _, err := io.Copy(buffer, text); err != nil {
		return err
	}
	return buffer.Flush()
}

func (s *streamWriter) Write(p []byte) (int, error) {
	if err := s.write(p); err != nil {
		return 0, err
	}
	return len(p), nil
}

// keepAlive writes a comment whenever the stream is idle. Between JSON Lines it writes a
// space, because many readers treat an empty line as malformed JSON.
func (s *streamWriter) keepAlive(interval time.Duration, kind runtime.MediaKind) {
	filler := []byte(" ")
	if kind == runtime.MediaEvents {
		filler = []byte(":\n\n")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interval = interval
	s.idle = time.AfterFunc(interval, func() { _ = s.write(filler) })
}

func (s *streamWriter) write(p []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return http.ErrBodyNotAllowed
	}
	// A writer that has no deadlines or cannot flush still gets the bytes.
	_ = s.controller.SetWriteDeadline(time.Now().Add(s.timeout))
	_, err := s.w.Write(p)
	if err == nil {
		err = s.controller.Flush()
		if errors.Is(err, http.ErrNotSupported) {
			err = nil
		}
	}
	_ = s.controller.SetWriteDeadline(time.Time{})
	if s.idle != nil && err == nil {
		s.idle.Reset(s.interval)
	}
	s.broken = s.broken || err != nil
	return err
}

// close ends the stream. It is complete only if every write succeeded and the handler's context has not ended.
func (s *streamWriter) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.idle != nil {
		s.idle.Stop()
	}
	s.x.interrupting = s.x.interrupting || s.broken || s.x.ctx.Err() != nil
	_ = s.controller.SetWriteDeadline(time.Now().Add(s.timeout))
}
