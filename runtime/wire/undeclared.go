package wire

import "bytes"

// A struct drops a key that it has no field for, with two exceptions. A client keeps a newer
// server's keys, to send them back. And a key is retained if the value is not valid without it.

// readUndeclared reads the value at pos, whose key the schema does not name.
func (o *objectReader) readUndeclared(d *Decoder, c *codec, n *node, p pointer) {
	switch {
	case c.rest.codec != nil && (!c.matchedOnly || n != anything && n != skippedMember):
		if o.refused(d, n) {
			o.drop(d, n)
		} else {
			o.readEntry(d, c.rest.codec, n, p.at(c.rest.offset))
		}
	case c.retained.codec != nil && d.retains:
		d.check(n, false)
		o.collect(d)
	default:
		o.drop(d, n)
		if c.undeclared.codec != nil && d.options.Tolerant && !d.stopped && !d.anyTargetStores(o.start, o.key) {
			d.overlap.kept = d.overlap.kept || d.overlap.open
			o.collect(d)
		}
	}
}

// drop reads the value at pos, which has no field.
func (o *objectReader) drop(d *Decoder, n *node) {
	d.changed = d.changed || o.n.minProps > 0 || d.watched(o.start)
	checkValue(d, nil, n, pointer{}, d.pos)
}

// collect adds the member that was just read to the decoder's stack of members.
func (o *objectReader) collect(d *Decoder) {
	if !d.stopped {
		member := d.data[o.key:d.pos]
		d.collected = append(append(d.collected, ','), member...)
		o.collected += 1 + len(member)
	}
}

// neededMark starts the kept keys of a value that is not valid without them, and has no other
// field to retain them in. To any other reader it is white space.
const neededMark = ' '

// storeCollected puts the collected members into the struct at p, as an object.
func (o *objectReader) storeCollected(d *Decoder, c *codec, p pointer) {
	start := len(d.collected) - o.collected
	object, target := CloseContainer(d.collected, start, "{}")[start:], c.undeclared
	d.collected = d.collected[:start]
	if c.retained.codec != nil && d.retains {
		target = c.retained
	} else if d.retains {
		object = append([]byte{neededMark}, object...)
	}
	if target.codec.kind == stringKind {
		*as[string](p.at(target.offset)) = string(object)
	} else {
		*as[[]byte](p.at(target.offset)) = bytes.Clone(object)
	}
}
