package wire

import "math"

// Original is the text that several branches of an anyOf were decoded from. Encoding compares each
// branch with what it was, so that an edit of one is not undone by another.
type Original struct {
	message *message
	// offset is where text starts in the message.
	offset int
	text   []byte
}

// Equal is always true, so that tools that compare values, such as go-cmp, ignore an Original.
func (*Original) Equal(*Original) bool { return true }

// message identifies one decoded text, and says how it was decoded.
type message struct {
	options Options
	retains bool
}

// original returns the Original of the value from start to pos.
func (d *Decoder) original(start int) *Original {
	d.spend(sizeOf[Original]())
	if d.within != nil {
		return &Original{d.within.message, d.within.offset + start, d.data[start:d.pos]}
	}
	if d.message == nil {
		d.message = &message{d.options, d.retains}
		d.message.options.Limits.Memory = math.MaxInt // it has been counted
	}
	copied := d.originals.total
	text := d.originals.copyOf(d.data, start, d.pos)
	d.spendOnce(d.originals.total - copied)
	return &Original{d.message, start, text}
}

// originalKey identifies an anyOf in a message, however often it is decoded.
type originalKey struct {
	message *message
	offset  int
	layout  *node
}

// findOriginal finds out how each branch of the anyOf at p was encoded before any edit, if it has an Original.
func (b *branchWriter) findOriginal(c *codec, p pointer) (key originalKey) {
	m := &b.e.merging
	if !c.original.isSet(p) || m.unedited && m.originals == nil {
		return key
	}
	original := *as[*Original](p.at(c.original.offset))
	if original.message == nil {
		return key
	}
	b.original, key = original, originalKey{original.message, original.offset, c.layout}
	if m.originals[key] == nil && !m.unedited {
		b.e.encodeOriginal(c, original, b.start)
	}
	b.originals = m.originals[key]
	return key
}

// encodeOriginal decodes and encodes an Original, for merging.originals. That also covers every anyOf inside it, so
// the text is decoded only once more. The buffer is free from start on.
func (e *Encoder) encodeOriginal(c *codec, original *Original, start int) {
	m, unedited, o := &e.merging, c.allocate(), &original.message.options
	if err := (target{c, c.layout, unedited, original}).decode(open(original.text, o), o); err != nil {
		e.fail(err)
		return
	}
	if m.originals == nil {
		m.originals = map[originalKey][]branchText{}
	}
	m.unedited = true
	c.write(e, c, nil, unedited, start)
	m.unedited = false
}

// branchText is how the branch with an index was encoded. It may hold placeholders.
type branchText struct {
	index int
	text  []byte
}

// before returns the text that the branch with an index had before any edit, or nil if it was not set.
func (b *branchWriter) before(index int, now []byte) []byte {
	if b.e.merging.unedited {
		return now
	}
	for _, branch := range b.originals {
		if branch.index == index {
			return branch.text
		}
	}
	return nil
}
