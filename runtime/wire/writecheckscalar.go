package wire

import "unicode/utf8"

// The methods in this file check a scalar that an Encoder has just written, from start and after key. See writecheck.go.

// checkText is for a value of which only the text is known.
func (e *Encoder) checkText(key string, start int) {
	if e.checking {
		e.reread(e.top.nodeFor(key, e.direction), start)
	}
}

// checkWord is for null, true, false and an empty list.
func (e *Encoder) checkWord(key string, start int, kind Types) {
	n := e.top.nodeFor(key, e.direction)
	if n.literals&kind != 0 {
		return
	}
	if own := n.forType(kind); own.literals&kind == 0 && (own.onePass&kind != Array || own.minItems > 0) {
		e.reread(n, start)
	}
}

func (e *Encoder) checkInteger(key string, start int, v int64) {
	n := e.top.nodeFor(key, e.direction).forType(Integer)
	if n.onePass&Integer == 0 || e.n-start > maxShortDigits || !n.number.acceptsInteger(shortNumber{digits: v}) {
		e.reread(n, start)
	}
}

func (e *Encoder) checkFloat(key string, start int, v float64) {
	n := e.top.nodeFor(key, e.direction).forType(Integer)
	if n.onePass&Number != 0 && n.number.acceptsFloat(v) {
		return
	}
	// A bound itself is often a small integer.
	if small := int32(v); n.onePass&Integer == 0 || float64(small) != v || !n.number.acceptsInteger(shortNumber{digits: int64(small)}) {
		e.reread(n, start)
	}
}

// checkPlain is for a string of ASCII with no escape.
func (e *Encoder) checkPlain(key string, start int, format knownFormat) {
	n := e.top.nodeFor(key, e.direction).forType(String)
	switch r := &n.text; {
	case n.onePass&String == 0 || !r.fits(e.n-start-len(`""`)):
		e.reread(n, start)
	case !r.content || format != noFormat && format == r.known:
	default:
		d := e.checker.borrowDecoder()
		d.checkContent(n, e.buf[start+1:e.n-1], 0)
		e.takeVerdict(d)
	}
}

// knownFormat is the format that a string has because of its Go type.
type knownFormat uint8

const (
	noFormat knownFormat = iota
	uuidFormat
	timeFormat
	dateFormat
	base64Format
)

var knownFormats = map[string]knownFormat{"uuid": uuidFormat, "date-time": timeFormat, "date": dateFormat, "byte": base64Format}

// checkEscaped is for any other string, which had size bytes before it was escaped.
func (e *Encoder) checkEscaped(key string, start, size int) {
	n := e.top.nodeFor(key, e.direction).forType(String)
	if r := &n.text; n.onePass&String == 0 || r.content || !r.fits(size) || !r.fits((size+utf8.UTFMax-1)/utf8.UTFMax) {
		e.reread(n, start)
	}
}
