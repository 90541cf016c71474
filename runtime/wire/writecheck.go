package wire

import "math/bits"

// An Encoder can check a value against a schema while it writes, which saves a second pass over the text. It only
// ever finds that a value is valid: each scalar goes to the rules that the Decoder uses, and a Decoder reads the
// text of any value that takes more. What lies inside such a value is written unchecked, so no byte is read twice.
// Violations are left to [Schema.Validate].

// writeChecker is what an Encoder needs for that.
type writeChecker struct {
	// valid is cleared by the first value that is not known to be valid.
	valid   bool
	options Options
	// decoder is nil until it is needed.
	decoder *Decoder
}

// EncodeChecked is Encode. valid is set if s is known to accept the text, in the Encoder's direction. If it is not
// set, only validating the text can tell.
func (e *Encoder) EncodeChecked(v any, s *Schema, limits *Limits) (text []byte, valid bool, err error) {
	c, p := e.codecs.find(v)
	e.startChecking(limits)
	text, err = e.encode(c, s.node(), p)
	return text, e.finishChecking(), err
}

func (e *Encoder) startChecking(limits *Limits) {
	// No number that is written from a Go scalar is measured.
	const maxNumberLength, maxFloatExponent = 48, 324
	c := &e.checker
	c.valid = limits.numberLength() >= maxNumberLength && limits.exponent() >= maxFloatExponent && limits.depth() > 1
	c.options.Direction, c.options.Limits, e.maxDepth = e.direction, *limits, min(limits.depth(), maxWrittenDepth)
}

func (e *Encoder) finishChecking() (valid bool) {
	// A Decoder that has only accepted the content of strings is unchanged, and is kept for the next value.
	if d := e.checker.decoder; d != nil && (d.data != nil || d.violationCount > 0) {
		d.release()
		e.checker.decoder = nil
	}
	return e.checker.valid && e.err == nil
}

// forType returns a node that gives the same verdicts as n on values of a type other than Null. It
// passes through the references and unions that the type alone decides.
func (n *node) forType(kind Types) *node {
	if n.onePass&kind != 0 {
		return n
	}
	return n.branchForType(kind)
}

func (n *node) branchForType(kind Types) *node {
	if n.orNull != nil {
		return n.orNull.forType(kind)
	}
	if u := n.unionFor(kind); u != nil && (kind != Object || u.source.Tag == nil) {
		if i := u.byType[bits.TrailingZeros8(uint8(kind))&7]; i >= 0 {
			return u.branches[i].node.forType(kind)
		}
	}
	return n
}

// unionFor returns n's union if that is all that applies to values of a type, or else nil.
func (n *node) unionFor(kind Types) *union {
	if n.union != nil && n.union.onlyKeyword && n.types&kind != 0 {
		return n.union
	}
	return nil
}

// branchNode returns the node to check the branch of a union against, whose field is at p. That is n, unless the
// branch alone decides, or is a struct whose tag or keys leave one candidate.
func (e *Encoder) branchNode(c *codec, n *node, index int, p pointer) *node {
	branch, u := &c.parts[index], c.layout.union
	if n != nil && branch.sufficient != nil && n.notNull() == c.layout {
		return branch.sufficient
	}
	s := branch.structCodec()
	if n == nil || s == nil || n.notNull().unionFor(Object) != u || as[pointer](p).isNil() {
		return n
	}
	p = *as[pointer](p)
	switch {
	case s.nonObject.isSet(p):
	case branch.tag != nil && !s.layout.props[branch.tag.index].forbiddenIn(e.direction):
		if i := u.tags.strings.find([]byte(branch.tag.text(p))); i >= 0 {
			return u.branches[u.tags.branches[i]].node
		}
	case u.source.Tag == nil && u.branches[index].alone && u.branches[index].node == s.layout && !s.hasOtherFields(p):
		return s.layout
	}
	return n
}

// writeAndReread is the writer for a container that takes more than its entries' own checks.
func writeAndReread(e *Encoder, c *codec, n *node, p pointer, start int) int {
	end := c.write(e, c, nil, p, start)
	e.reread(n, start, end)
	return end
}

// reread has a Decoder check the value from start to end.
func (e *Encoder) reread(n *node, start, end int) {
	if c := &e.checker; n != nil && c.valid && e.err == nil {
		d := c.borrowDecoder()
		d.start(e.buf[start:end], &c.options)
		d.maxDepth, d.steps, d.memo = d.maxDepth-e.depth, 0, memo{}
		d.check(n, false)
		d.expectEnd()
		c.valid = d.violationCount == 0
	}
}

// borrowDecoder returns a Decoder that has no steps for patterns. Their budget is for the whole
// text, so a pattern that needs any is left to the second pass.
func (c *writeChecker) borrowDecoder() *Decoder {
	if c.decoder == nil {
		d := open(nil, nil)
		c.decoder, d.failFast, d.noMessages, d.steps = d, true, true, 0
	}
	return c.decoder
}

// checkAbsent is for a field that is left out.
func (e *Encoder) checkAbsent(f *field, n *node) {
	if f.when&required != 0 && n != nil {
		e.checker.valid = false
	}
}

// The methods below check a scalar that has just been written from start to end.

func (e *Encoder) checkLiteral(n *node, kind Types, start, end int) {
	if n.literals&kind == 0 && (kind == Null || n.forType(kind).literals&kind == 0) {
		e.reread(n, start, end)
	}
}

func (e *Encoder) checkInteger(n *node, v int64, start, end int) {
	n = n.forType(Integer)
	if n.onePass&Integer == 0 || !n.number.acceptsInteger(shortNumber{digits: v}) {
		e.reread(n, start, end)
	}
}

func (e *Encoder) checkFloat(n *node, v float64, start, end int) {
	n = n.forType(Integer)
	if n.onePass&Number != 0 && n.number.acceptsFloat(v) {
		return
	}
	// A bound itself is often a small integer.
	if small := int32(v); n.onePass&Integer == 0 || float64(small) != v || !n.number.acceptsInteger(shortNumber{digits: int64(small)}) {
		e.reread(n, start, end)
	}
}

// checkPlain is for a string of ASCII with no escape.
func (e *Encoder) checkPlain(n *node, format knownFormat, start, end int) {
	n = n.forType(String)
	switch r := &n.text; {
	case n.onePass&String == 0 || !r.fits(end-start-len(`""`)):
		e.reread(n, start, end)
	case r.content && (format == noFormat || format != r.known):
		e.checkContent(n, e.buf[start+1:end-1])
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

// checkEscaped is for any other string.
func (e *Encoder) checkEscaped(n *node, text string, start, end int) {
	n = n.forType(String)
	switch r := &n.text; {
	case n.onePass&String == 0 || !r.fits(r.measure([]byte(text))):
		e.reread(n, start, end)
	case r.content:
		copied := put(e, end, text) // The checks take bytes, and the output has room for them.
		e.checkContent(n, e.buf[end:copied])
	}
}

func (e *Encoder) checkContent(n *node, text []byte) {
	if c := &e.checker; c.valid {
		d := c.borrowDecoder()
		d.checkContent(n, text, 0)
		c.valid = d.violationCount == 0
	}
}
