package wire

import (
	"bytes"
	"encoding/json"
)

func writeRaw(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	return e.putRaw(n, *as[[]byte](p), at)
}

// putRaw writes JSON text, on one line. An empty one is null.
func (e *Encoder) putRaw(n *node, raw []byte, at int) int {
	if len(raw) == 0 {
		return e.writeNull(n, at)
	}
	end := put(e, at, raw)
	e.reread(n, at, end)
	if (n == nil || !e.checker.valid) && !e.isJSON(raw) {
		e.failAt(at, "holds raw text that is not JSON")
		return at
	}
	// In valid JSON a line break is always white space. In a stream it would end the value.
	if first := raw[0]; first|0x20 == '{' || first <= ' ' || raw[len(raw)-1] <= ' ' {
		joinLines(e.buf[at:end])
	}
	return end
}

func joinLines(text []byte) {
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') < 0 {
		return
	}
	for i, c := range text {
		if c == '\n' || c == '\r' {
			text[i] = ' '
		}
	}
}

// isJSON validates raw text. Most is a short scalar, so one Decoder reads all that a value has.
func (e *Encoder) isJSON(raw []byte) bool {
	if e.rawDecoder == nil {
		e.rawDecoder = open(nil, nil)
		e.rawDecoder.failFast, e.rawDecoder.noMessages = true, true
	}
	d := e.rawDecoder
	d.start(raw, nil)
	d.maxDepth = maxWrittenDepth
	d.check(anything, false)
	d.expectEnd()
	return d.violationCount == 0
}

var anyDepth = Options{Limits: Limits{Depth: maxWrittenDepth}}

// writeForeign writes an x-go-type, through encoding/json.
func writeForeign(e *Encoder, c *codec, n *node, p pointer, at int) int {
	raw, err := json.Marshal(p.like(c.nilPointer))
	if err != nil {
		e.fail(err)
	}
	return e.putRaw(n, raw, at)
}
