package wire

import "math/bits"

// An Encoder can check a value against a schema while it writes, which saves a second pass over the text. It only
// ever finds that a value is valid: each scalar goes to the rules that the Decoder uses, and a
// Decoder reads the text of any value that takes more. Violations are left to [Schema.Validate].

// writeChecker is what an Encoder needs for that.
type writeChecker struct {
	options Options
	root    frame
	// decoder is nil until it is needed.
	decoder *Decoder
	// reread counts the bytes that decoder has read.
	reread int
}

// frame is an open container, an open anyOf, or the whole text.
type frame struct {
	// whole is the node that the value must satisfy, and own is the part of it that the members or items are checked against.
	whole, own *node
	// next is the node of a value whose key has no name: an item, an entry of a map, or the one value of the frame.
	next *node
	// kind is Object, Array or oneValue.
	kind  Types
	count int
	// field is the first property that may still come, and seen has a bit for each of the first 64 that came.
	field int
	seen  uint64
	// union is set if own is the branch that the generated code has named.
	union  *union
	branch int

	outer, inner *frame
}

// oneValue is the kind of a frame that is no container.
const oneValue Types = 0

// unknownNode is for a value whose schema takes more than its key to find. It passes no check.
var unknownNode = new(node)

// CheckAgainst makes an empty Encoder check the value that it writes next, for [Encoder.Valid].
func (e *Encoder) CheckAgainst(s *Schema, limits *Limits) {
	// No number that is written from a Go scalar is measured.
	const maxFloatExponent = 324
	if limits.numberLength() < numberRoom || limits.exponent() < maxFloatExponent || limits.depth() < 2 {
		return
	}
	if e.checker == nil {
		e.checker = &writeChecker{root: frame{own: anything}}
	}
	c := e.checker
	c.options.Direction, c.options.Limits, c.reread = e.direction, *limits, 0
	c.root.next, c.root.count = s.node(), 0
	e.top, e.checking = &c.root, true
}

// Valid reports whether the schema that was given to CheckAgainst is known to accept the output, in the
// Encoder's direction. If not, only validating the output can tell.
func (e *Encoder) Valid() bool { return e.checking && e.err == nil && e.depth == 0 && e.top.count == 1 }

// stopChecking is for a violation or a limit, after which the whole text is validated anyway.
func (e *Encoder) stopChecking() {
	e.checking, e.topDepth = false, 0
	// A Decoder that has only accepted the content of strings is unchanged, and is kept for the next value.
	if c := e.checker; c.decoder != nil && (c.decoder.data != nil || c.decoder.violationCount > 0) {
		c.decoder.release()
		c.decoder = nil
	}
}

// Branch says which branch of a union is written next, and returns e. A wrong index only costs time.
func (e *Encoder) Branch(index int) *Encoder {
	e.branch = index
	return e
}

// nodeFor returns the node of the value that is written after key.
func (f *frame) nodeFor(key string, direction Direction) *node {
	f.count++
	if len(key) < len(`,"":`) {
		return f.next
	}
	k := []byte(key)
	var head, tail uint64
	if len(k) > 8 {
		head, tail = load(k, 1), load(k, len(k)-8)
	} else {
		head = (loadFour(k, 0) | loadFour(k, len(k)-4)<<(8*uint(len(k)-4)&63)) >> 8
		tail = head
	}
	// Fields are written in the order of the schema, so no key is found twice.
	for props, i := f.own.props, f.field; uint(i) < uint(len(props)); i++ {
		p := &props[i]
		if p.head != head || p.tail != tail || p.length != len(k)-1 || !p.hasMiddle(k, 1) {
			continue
		}
		if p.needsCheck && p.forbiddenIn(direction) {
			break
		}
		f.field, f.seen = i+1, f.seen|1<<uint(i)
		return p.node
	}
	return unknownNode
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

// enter starts the frame of what was just opened.
func (e *Encoder) enter(key string, kind Types) {
	n, f := e.top.nodeFor(key, e.direction), e.top.inner
	if n == unknownNode {
		e.checking = false
		return
	}
	if e.depth >= e.checker.options.Limits.depth() {
		e.stopChecking()
		return
	}
	if f == nil {
		f = &frame{outer: e.top}
		e.top.inner = f
	}
	own, next, u := anything, n, (*union)(nil)
	switch kind {
	case Array:
		own = n.forType(Array)
		next, e.checking = own.eachItem, own.onePass&Array != 0 && len(own.prefix) == 0
	case Object:
		own, next = n.forType(Object), unknownNode
		u = own.unionFor(Object)
		if u != nil && uint(e.branch) < uint(len(u.branches)) && (u.source.Tag != nil || u.branches[e.branch].alone) {
			own, f.branch = u.branches[e.branch].node, e.branch
		}
		e.checking = own.onePass&Object != 0 && !own.requiresMore
	}
	// The items of a list have the same nodes, and storing a pointer is slow while the collector runs.
	if f.whole != n || f.own != own || f.next != next || f.union != u {
		f.whole, f.own, f.next, f.union = n, own, next, u
	}
	f.kind, f.count, f.field, f.seen = kind, 0, 0, 0
	e.top, e.topDepth = f, e.depth
}

// acceptsEntry reports whether the open object takes a key that has no field, and sets the node of its value.
func (f *frame) acceptsEntry(name string) bool {
	f.next = f.own.anyOtherKey
	return f.next != nil && (f.union == nil || f.union.source.Tag != nil) && (len(f.own.props) == 0 || f.own.names.find([]byte(name)) < 0)
}

// leave ends the frame of the value from start, which has just been closed.
func (e *Encoder) leave(start int, kind Types) {
	f, n := e.top, e.top.own
	e.top, e.topDepth = f.outer, e.depth
	known := e.checking && f.kind == kind
	switch kind {
	case Array:
		known = known && n.minItems <= f.count && f.count <= n.maxItems
	case Object:
		known = known && n.required[e.direction]&^f.seen == 0 && n.minProps <= f.count && f.count <= n.maxProps &&
			(f.union == nil || f.union.source.Tag == nil || e.branchOfTag(f.union, start) == f.branch)
	default:
		known = known && f.count == 1
	}
	if !known {
		e.reread(f.whole, start)
	}
}

// branchOfTag returns the branch that the tag of the object from start selects.
func (e *Encoder) branchOfTag(u *union, start int) int {
	d := e.decoderAt(start)
	if d == nil {
		return noBranch
	}
	offset := d.member(u.source.Tag.Property)
	e.checker.reread += d.memo.reread
	return d.branchOfTag(&u.tags, offset)
}

// reread has a Decoder check the value from start. If it cannot, that is left to the frame around the value.
func (e *Encoder) reread(n *node, start int) {
	e.checking = false
	if n == unknownNode {
		return
	}
	if d := e.decoderAt(start); d != nil {
		e.checker.reread += len(d.data)
		d.check(n, false)
		d.expectEnd()
		e.takeVerdict(d)
	}
}

func (e *Encoder) takeVerdict(d *Decoder) {
	e.checking = true
	if d.violationCount > 0 {
		e.stopChecking()
	}
}

// decoderAt returns a Decoder for the value from start. It returns nil if the text is not final, or
// if so much has been read again that the time might no longer be linear.
func (e *Encoder) decoderAt(start int) *Decoder {
	c := e.checker
	if e.err != nil || e.unions > 0 && e.placeholders.texts != nil || c.reread > 2*e.n {
		return nil
	}
	d := c.borrowDecoder()
	d.start(e.buf[start:e.n], nil, &c.options)
	d.maxDepth, d.steps, d.memo = d.maxDepth-e.depth, 0, memo{}
	return d
}

// borrowDecoder returns a Decoder that has no steps for patterns. Their budget is for the whole
// text, so a pattern that needs any is left to the second pass.
func (c *writeChecker) borrowDecoder() *Decoder {
	if c.decoder == nil {
		c.openDecoder()
	}
	return c.decoder
}

func (c *writeChecker) openDecoder() {
	d := open(nil, nil, nil)
	c.decoder, d.failFast, d.noMessages, d.steps = d, true, true, 0
}
