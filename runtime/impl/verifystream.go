package impl

import (
	"bytes"
	"errors"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/sse"
)

// checkedStream passes on the items of a stream, each once it has been checked.
type checkedStream struct {
	v       *verifier
	scanner itemScanner
	index   int // of the next item
	// packed is nil unless the stream is compressed.
	packed *packedStream
}

// receive takes bytes as the handler wrote them.
func (s *checkedStream) receive(p []byte) error {
	if s.packed == nil {
		_, err := s.Write(p)
		return err
	}
	return s.checkUnpacking(s.packed.unpack(p))
}

// checkUnpacking cuts the stream off after an error. What follows one cannot be read.
func (s *checkedStream) checkUnpacking(err error) error {
	if v := s.v; err != nil && !v.rejected {
		if !errors.Is(err, errNotSent) {
			v.check.in.refuseBody("", "syntax", "cannot be unpacked")
			v.passes()
		}
		v.rejected = true
	}
	return err
}

var errNotSent = errors.New("the caller cannot be written to")

func (s *checkedStream) send(p []byte) error {
	if s.packed == nil {
		return s.v.stream.write(p)
	}
	if err := s.v.stream.write(s.packed.pack(p)); err != nil {
		return errors.Join(errNotSent, err)
	}
	return nil
}

// Write takes unpacked bytes, and passes on the items that are complete.
func (s *checkedStream) Write(p []byte) (int, error) {
	switch {
	case s.v.rejected:
		return 0, errRejected
	case !s.v.checks:
		return len(p), s.send(p)
	}
	c := s.v.check
	end := 0
	for at := 0; ; {
		length := s.scanner.end(c.in.media, p[at:])
		if length < 0 {
			break
		}
		at += length
		end = len(c.pending) + at
	}
	c.pending = append(c.pending, p...)
	if end > 0 {
		if err := s.release(end, ""); err != nil {
			return 0, err
		}
	}
	if int64(len(c.pending)) > 2*c.in.limits.Body {
		return len(p), s.release(len(c.pending), "")
	}
	if len(c.pending) <= len(p) && isKeepAlive(c.pending, c.in.kind) {
		keepAlive := c.pending
		c.pending = c.pending[:0]
		return len(p), s.send(keepAlive)
	}
	return len(p), nil
}

// release checks the first bytes that are pending, as if ending came after them, and sends the items that pass.
func (s *checkedStream) release(end int, ending string) error {
	c := s.v.check
	if ending != "" {
		c.pending = append(c.pending, ending...)[:end]
	}
	s.index = c.in.validateItems(c.in.media, bytes.NewReader(c.pending[:end+len(ending)]), s.index)
	if !s.v.passes() {
		if valid := c.in.validPrefix(c.pending[:end]); valid > 0 {
			_ = s.send(c.pending[:valid]) // the stream is cut off in any case
		}
		return errRejected
	}
	if !s.v.checks {
		end = len(c.pending)
	}
	err := s.send(c.pending[:end])
	c.pending = append(c.pending[:0], c.pending[end:]...)
	return err
}

// finish checks and sends what is left. A last event may lack its blank line.
func (s *checkedStream) finish() {
	v := s.v
	if v.x.ctx.Err() != nil {
		return // the stream is incomplete, and is cut off
	}
	if s.packed != nil {
		s.packed.stop()
		_ = s.checkUnpacking(s.packed.err)
	}
	if c := v.check; v.checks && !v.rejected && len(c.pending) > 0 {
		ending := ""
		if c.in.kind == runtime.MediaEvents {
			ending = "\n\n"
		}
		_ = s.release(len(c.pending), ending) // a rejection is in v
	}
	if s.packed != nil && !v.rejected {
		_ = v.stream.write(s.packed.end()) // it fails only when the caller has gone
	}
}

// validPrefix returns where the items before the first wrong one end.
func (in *messageReader) validPrefix(b []byte) (valid int) {
	probe := messageReader{limits: in.limits, options: in.options}
	var scanner itemScanner
	for {
		length := scanner.end(in.media, b[valid:])
		if length < 0 {
			return valid
		}
		probe.validateItems(in.media, bytes.NewReader(b[valid:valid+length]), 0)
		if probe.violations != nil {
			return valid
		}
		valid += length
	}
}

// isKeepAlive reports whether b, which follows an item, is only white space or whole lines of comments.
func isKeepAlive(b []byte, kind runtime.MediaKind) bool {
	if kind == runtime.MediaLines {
		return len(b) > 0 && len(bytes.Trim(b, " \t")) == 0
	}
	for line := range bytes.FieldsFuncSeq(b, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if line[0] != ':' {
			return false
		}
	}
	return bytes.HasSuffix(b, []byte("\n"))
}

// itemScanner finds where the items of a stream end.
type itemScanner struct {
	records          sse.RecordScanner
	midLine, afterCR bool
}

// end reads on in the stream. It returns how many bytes of p are left of the current item, or -1 if it goes on after p.
func (s *itemScanner) end(m *mediaPlan, p []byte) int {
	if m.sequence() {
		return s.records.End(p)
	}
	if m.Kind == runtime.MediaLines {
		if i := bytes.IndexByte(p, '\n'); i >= 0 {
			return i + 1
		}
		return -1
	}
	for i, c := range p {
		endsLine := c == '\r' || c == '\n' && !s.afterCR
		blank := endsLine && !s.midLine
		s.midLine, s.afterCR = c != '\r' && c != '\n', c == '\r'
		if blank && bytes.HasPrefix(p[i:], []byte("\r\n")) {
			s.afterCR = false
			return i + 2
		} else if blank {
			return i + 1
		}
	}
	return -1
}
