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
	schema  *Schema
}

// NeedsOriginal sets what the anyOf was decoded from, which may be nil. If it returns true, the
// caller must call ReadOriginal.
func (b *BranchWriter) NeedsOriginal(original *Original, typeSchema *Schema) bool {
	e := b.e
	if original == nil || original.message == nil || e.unedited && e.originals == nil {
		return false
	}
	e.checking = false
	b.original, b.originalKey = original, originalKey{original.message, original.offset, typeSchema}
	b.originals = e.originals[b.originalKey]
	return b.originals == nil && !e.unedited
}

// ReadOriginal finds out how each branch was encoded before any edit, given the methods of a new
// value. That also covers every anyOf inside the value, so the text is decoded only once more.
func (b *BranchWriter) ReadOriginal(decode func(*Decoder), encode func(*Encoder, string)) {
	e, original := b.e, b.original
	options := original.message.options
	err := Decode(original.text, b.originalKey.schema, &options, func(d *Decoder) {
		d.within, d.retains = original, original.message.retains
		decode(d)
	})
	if err != nil {
		e.Fail(err)
		return
	}
	if e.originals == nil {
		e.originals = map[originalKey][]branchText{}
	}
	e.unedited = true
	encode(e, "")
	e.unedited, e.n = false, b.start
	b.originals = e.originals[b.originalKey]
}

// branchText is how the branch with an index was encoded. It may hold placeholders.
type branchText struct {
	index int
	text  []byte
}

// before returns the text that the current branch had before any edit, or nil if it was not set.
func (b *BranchWriter) before(now []byte) []byte {
	if b.e.unedited {
		return now
	}
	for _, branch := range b.originals {
		if branch.index == b.index {
			return branch.text
		}
	}
	return nil
}
