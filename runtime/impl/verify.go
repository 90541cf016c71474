package impl

import (
	"bufio"
	"bytes"
	"errors"
	"log/slog"
	"maps"
	"net"
	"net/http"

	"github.com/charter/charter/runtime"
)

// verifier is a ResponseWriter that buffers a response, or each item of a
// stream, until it has been checked. If the server does not validate responses, it only manages streams.
type verifier struct {
	http.ResponseWriter
	x      *Exchange
	check  *responseCheck // which is the exchange's
	checks bool
	// before holds the headers that were there before the handler's.
	before http.Header

	decided   bool // whether the status is known
	buffering bool // whether the body is collected in pending
	committed bool // whether the headers have been sent
	rejected  bool
	stream    *streamWriter
	index     int // of the next item
}

var errRejected = errors.New("the response breaks the contract")

// watchResponse wraps the response's writer in a verifier.
func (x *Exchange) watchResponse() *verifier {
	s := x.server
	v, c := &verifier{ResponseWriter: x.w, x: x, check: &x.response, checks: s.verifies}, &x.response
	c.catalog, c.route, c.plan, c.header, c.bodiless = s.catalog, x.route, x.plan, x.w.Header(), x.r.Method == http.MethodHead
	c.in.limits, c.in.options = &s.responseLimits, wireOptions(&s.responseLimits, x.plan.responseDirection)
	if len(c.header) > 0 {
		v.before = c.header.Clone()
	}
	x.w, x.verifier = v, v
	return v
}

// detach separates v from its exchange, which will be reused for another request.
func (v *verifier) detach() {
	c := v.check
	c.in.reset()
	c.header, c.code, c.pending = nil, runtime.Code{}, recycle(c.pending)
	v.x, v.check, v.stream, v.decided, v.committed, v.rejected = nil, nil, nil, true, true, true
}

// forgetHeaders removes the headers of a response that will not be sent.
func (v *verifier) forgetHeaders() {
	clear(v.check.header)
	maps.Copy(v.check.header, v.before)
}

func (v *verifier) Unwrap() http.ResponseWriter { return v.ResponseWriter }

// Hijack ends the checks, since what follows is no longer HTTP.
func (v *verifier) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(v.ResponseWriter).Hijack()
	if err == nil {
		v.bypass()
	}
	return conn, buffered, err
}

// bypass returns the writer behind v, for the server's own problem.
func (v *verifier) bypass() http.ResponseWriter {
	v.decided, v.committed, v.checks = true, true, false
	return v.ResponseWriter
}

func (v *verifier) WriteHeader(status int) {
	if v.decided || status < http.StatusOK {
		return
	}
	c := v.check
	v.decided, c.status = true, status
	if v.checks && c.mayBeProblem() {
		v.buffering = true
		return
	}
	c.head()
	if v.checks && !v.passes() {
		return
	}
	checkable := c.in.media != nil && !c.in.kind.Raw()
	v.buffering = v.checks && checkable && !c.in.kind.Streamed()
	if v.buffering {
		return
	}
	v.commit()
	if checkable && c.in.kind.Streamed() {
		v.stream = v.x.newStreamWriter(v.ResponseWriter)
		_ = v.stream.write(nil)
	} else {
		v.checks = false
	}
}

func (v *verifier) commit() {
	v.committed, v.buffering = true, false
	v.ResponseWriter.WriteHeader(v.check.status)
}

// passes reports whether the response may be sent. If not, it has been replaced or cut off.
func (v *verifier) passes() bool {
	violations := v.check.in.responseViolations()
	if violations == nil {
		return true
	}
	x, s := v.x, v.x.server
	err := &runtime.ContractError{Operation: x.route.ID, Response: true, Violations: violations}
	v.checks = false
	if s.mode.ToleratesResponse(x, err) {
		return true
	}
	v.rejected, v.buffering = true, false
	if v.committed {
		s.log(x.ctx, slog.LevelError, errRejected.Error(), x.route, err)
	} else {
		v.forgetHeaders()
		s.fail(v.ResponseWriter, x.r, x.route, x.outcome, s.mode.BrokenResponse().Wrap(err))
	}
	return false
}

func (v *verifier) Write(p []byte) (int, error) {
	v.WriteHeader(http.StatusOK)
	switch {
	case v.rejected && !v.committed:
		return len(p), nil // the problem has been sent in its place
	case v.rejected:
		return 0, errRejected
	case v.stream != nil:
		return len(p), v.writeItems(p)
	case !v.buffering:
		return v.ResponseWriter.Write(p)
	}
	v.check.pending = append(v.check.pending, p...)
	if int64(len(v.check.pending)) > v.check.in.limits.Body {
		v.check.in.refusal = tooLarge(v.check.in.limits.Body)
		v.release()
	}
	return len(p), nil
}

// release sends the buffered body, if it passes.
func (v *verifier) release() {
	if v.passes() {
		v.commit()
		_, _ = v.ResponseWriter.Write(v.check.pending) // it fails only when the caller has gone
	}
}

// writeItems passes on the items that are complete.
func (v *verifier) writeItems(p []byte) error {
	if !v.checks {
		return v.stream.write(p)
	}
	in := &v.check.in
	seen := max(len(v.check.pending)-3, 0)
	v.check.pending = append(v.check.pending, p...)
	end := endOfItems(v.check.pending, seen, in.kind)
	if in.kind == runtime.MediaLines && string(v.check.pending) == " " { // a keep-alive between lines
		v.check.pending = v.check.pending[:0]
		return v.stream.write(p)
	}
	if end == 0 && int64(len(v.check.pending)) <= 2*in.limits.Body {
		return nil
	} else if end == 0 {
		end = len(v.check.pending)
	}
	return v.releaseItems(end)
}

func (v *verifier) releaseItems(end int) error {
	in := &v.check.in
	v.index = in.validateItems(in.media, bytes.NewReader(v.check.pending[:end]), v.index)
	if !v.passes() {
		return errRejected
	}
	if !v.checks {
		end = len(v.check.pending)
	}
	err := v.stream.write(v.check.pending[:end])
	v.check.pending = append(v.check.pending[:0], v.check.pending[end:]...)
	return err
}

// endOfItems returns where the last complete item ends, looking from seen on, or 0.
func endOfItems(b []byte, seen int, kind runtime.MediaKind) (end int) {
	marks := []string{"\n"}
	if kind == runtime.MediaEvents {
		marks = []string{"\n\n", "\n\r\n", "\r\r"}
	}
	for _, mark := range marks {
		if i := bytes.LastIndex(b[seen:], []byte(mark)); i >= 0 {
			end = max(end, seen+i+len(mark))
		}
	}
	return end
}

// Flush does nothing while the response is buffered.
func (v *verifier) Flush() {
	v.WriteHeader(http.StatusOK)
	if v.committed && v.stream == nil {
		_ = http.NewResponseController(v.ResponseWriter).Flush()
	}
}

// finish checks what is still buffered.
func (v *verifier) finish() {
	c := v.check
	v.WriteHeader(http.StatusOK)
	if v.buffering {
		if c.mayBeProblem() {
			c.whole(v.check.pending)
		} else {
			c.body(v.check.pending)
		}
		if c.code != (runtime.Code{}) {
			v.x.outcome.note(c.code)
		}
		v.release()
	}
	if v.stream != nil {
		if v.checks && len(v.check.pending) > 0 {
			_ = v.releaseItems(len(v.check.pending))
		}
		v.stream.close()
	}
	v.x.interrupting = v.x.interrupting || v.rejected && v.committed
}
