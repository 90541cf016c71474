package impl

import (
	"bufio"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"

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
	sniffing  bool // whether the body's first bytes must give the Content-Type
	buffering bool // whether the body is collected in pending
	frozen    bool // whether check.header is a copy, from when the status was written
	committed bool // whether the headers have been sent
	rejected  bool
	stream    *streamWriter
	items     checkedStream
}

var errRejected = errors.New("the response breaks the contract")

// watchResponse wraps the response's writer in a verifier.
func (x *Exchange) watchResponse() *verifier {
	s := x.server
	v, c := &verifier{ResponseWriter: x.w, x: x, check: &x.response, checks: s.verifies}, &x.response
	c.catalog, c.route, c.plan, c.header, c.request = s.catalog, x.route, x.plan, x.w.Header(), x.r
	c.in.limits, c.in.options = &s.responseLimits, wireOptions(&s.responseLimits, x.plan.responseDirection)
	if len(c.header) > 0 {
		v.before = c.header.Clone()
	}
	x.w, x.verifier = v, v
	return v
}

// detach separates v from its exchange, which will be reused for another request.
func (v *verifier) detach() {
	v.decided, v.sniffing, v.committed, v.rejected = true, false, true, true
	if v.items.packed != nil {
		v.items.packed.stop()
	}
	c := v.check
	c.in.reset()
	clear(c.frozenHeader)
	c.header, c.request, c.failure, c.pending = nil, nil, nil, recycle(c.pending)
	v.x, v.check, v.stream = nil, nil, nil
}

// forgetHeaders removes the headers of a response that will not be sent.
func (v *verifier) forgetHeaders() {
	clear(v.Header())
	maps.Copy(v.Header(), v.before)
}

func (v *verifier) Unwrap() http.ResponseWriter { return v.ResponseWriter }

// Hijack ends the checks, since what follows is no longer HTTP.
func (v *verifier) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if v.rejected {
		return nil, nil, errRejected
	}
	v.sniff(nil)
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
	switch {
	case v.decided:
		return
	case status < http.StatusOK && status != http.StatusSwitchingProtocols:
		v.ResponseWriter.WriteHeader(status) // the final status is still to come
		return
	}
	c := v.check
	v.decided, c.status = true, status
	_, typed := c.header["Content-Type"]
	v.sniffing = v.checks && !typed && c.hasBody() && c.header["Content-Encoding"] == nil
	if v.sniffing {
		v.freezeHeaders()
	} else {
		v.begin()
	}
}

// sniff takes the Content-Type from the first bytes of the body, as net/http does for a handler that sets none.
func (v *verifier) sniff(first []byte) {
	if !v.sniffing {
		return
	}
	v.sniffing = false
	if len(first) > 0 {
		v.check.header.Set("Content-Type", http.DetectContentType(first))
	}
	v.begin()
}

// begin checks the status and the headers, and decides how the body will pass.
func (v *verifier) begin() {
	c := v.check
	if v.checks && c.mayBeFailure() {
		v.buffering = true
		v.freezeHeaders()
		return
	}
	c.head()
	if v.checks && !v.passes() {
		return
	}
	switch m := c.in.media; {
	case m != nil && c.in.kind.Streamed():
		v.items.v = v
		if coding := codingOf(c.header); coding != nil && v.checks {
			v.items.packed = newPackedStream(coding, &v.items)
			c.header.Del("Content-Length")
		}
		v.commit()
		v.stream = v.x.newStreamWriter(v.ResponseWriter)
		_ = v.stream.write(nil)
	case m != nil && v.checks && !m.allowsAnyBody(c.in.kind):
		v.buffering = true
		v.freezeHeaders()
	default:
		v.checks = false
		v.commit()
	}
}

// freezeHeaders keeps the headers as they are now, for a response that is sent later.
func (v *verifier) freezeHeaders() {
	if c := v.check; !v.frozen {
		if c.frozenHeader == nil {
			c.frozenHeader = http.Header{}
		}
		maps.Copy(c.frozenHeader, c.header)
		v.frozen, c.header = true, c.frozenHeader
	}
}

// commit sends the status with the headers that were checked. Those that the handler has set since can only be trailers.
func (v *verifier) commit() {
	v.committed, v.buffering = true, false
	header := v.Header()
	if v.frozen && !maps.EqualFunc(header, v.check.header, slices.Equal) {
		defer maps.Copy(header, maps.Clone(header))
		maps.DeleteFunc(header, func(name string, _ []string) bool { return !strings.HasPrefix(name, http.TrailerPrefix) })
		maps.Copy(header, v.check.header)
	}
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
	if v.sniffing && len(p) == 0 {
		return 0, nil
	}
	v.sniff(p)
	switch {
	case v.rejected && !v.committed:
		return len(p), nil // the problem has been sent in its place
	case v.rejected:
		return 0, errRejected
	case v.stream != nil:
		return len(p), v.items.receive(p)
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

// Flush does nothing while the response is buffered.
func (v *verifier) Flush() {
	v.WriteHeader(http.StatusOK)
	v.sniff(nil)
	if v.committed && v.stream == nil {
		_ = http.NewResponseController(v.ResponseWriter).Flush()
	}
}

// noteCode tells the observers of a failure's code, and logs one that the route may not send.
func (v *verifier) noteCode(f *Failure) {
	x := v.x
	if f.Code != (runtime.Code{}) {
		x.outcome.note(f.Code)
	}
	if reason := f.Unlisted(x.server.catalog, x.route, v.check.status); reason != "" {
		x.outcome.noteUnlisted(f.Code)
		x.server.log(x.ctx, slog.LevelWarn, "the response has an unlisted error code", x.route, fmt.Errorf("the code is %s, %s", f, reason))
	}
}

// finish checks what is still buffered.
func (v *verifier) finish() {
	c := v.check
	if !v.decided && v.x.endedByShutdown() {
		v.x.Failed(errShuttingDown) // the handler gave up before it answered
	}
	v.WriteHeader(http.StatusOK)
	v.sniff(nil)
	if v.buffering {
		switch body := c.unpacked(c.pending); {
		case c.in.refusal != nil:
		case c.mayBeFailure():
			c.whole(body)
		default:
			c.body(body)
		}
		if c.failure != nil {
			v.noteCode(c.failure)
		}
		v.release()
	}
	if v.stream != nil {
		v.items.finish()
		v.stream.close()
	}
	v.x.interrupting = v.x.interrupting || v.rejected && v.committed
}
