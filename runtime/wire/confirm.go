package wire

import (
	"bytes"
	"math"
)

// A Go value may differ from the text that was validated: a number is rounded, a UUID loses its
// letter case, a key is dropped. Usually no keyword can see that. Where one could, the reader sets
// Decoder.changed, and the finished value is encoded and validated again.
//
// A keyword of the value's own schema is known to its reader. Any other that looks at the value,
// such as uniqueItems or oneOf, does so in a pass of its own, and that pass calls watch.

// watch notes that a keyword has looked at the text up to end, beyond what its readers check.
func (d *Decoder) watch(end int) { d.watchedEnd = max(d.watchedEnd, end) }

// watched reports whether a change to the value at start could affect an enclosing keyword.
func (d *Decoder) watched(start int) bool { return start < d.watchedEnd }

// readConfirmed reads the whole text, and makes sure that the value is valid as it is encoded. If it is not, it
// decodes again and retains the undeclared keys that a struct has room for. If that does not help, the
// value is refused with the code range.
func (d *Decoder) readConfirmed(c *codec, root *node, p pointer) {
	start := d.pos
	d.spendOnce(len(d.data))
	d.pos = c.read(d, c, root, p, start)
	if d.changed && d.violationCount == 0 && d.violationsAsHeld(c, root, p) != nil {
		d.readRetaining(c, root, p, start)
	}
}

func (d *Decoder) readRetaining(c *codec, root *node, p pointer, start int) {
	d.retains = true
	d.memo.values, d.message = nil, nil
	d.memoryLeft, d.reserved = d.options.Limits.memory(len(d.data))-len(d.data), 0
	c.clear(p)
	d.pos = c.read(d, c, root, p, start)
	if d.violationCount > 0 {
		return
	}
	for _, v := range d.violationsAsHeld(c, root, p) {
		if d.countViolation() {
			d.add(Violation{v.Pointer, "range", "is valid as written, but not as its Go type holds it: it " + v.Message, start})
		}
	}
}

// violationsAsHeld encodes the value at p, and validates that.
func (d *Decoder) violationsAsHeld(c *codec, root *node, p pointer) []Violation {
	e := NewEncoder(Neutral)
	defer e.Release()
	e.Attachments, e.merging = d.options.Attachments, merging{used: true, unedited: true}
	text, err := e.encode(c, nil, p)
	if err != nil {
		return []Violation{{Message: "cannot be encoded again"}}
	}
	options := d.optionsAsHeld()
	options.Tolerant = false
	if root.source.Accepts(text, &options) {
		return nil
	}
	// A client's value needs tolerance only if the text did.
	options.Tolerant = d.options.Tolerant && !root.source.Accepts(d.data, &options)
	if !options.Tolerant {
		// An x-go-type may write a property that the direction forbids, which is never sent.
		text = root.source.Strip(text, options.Direction)
	}
	again := open(text, &options)
	defer again.release()
	again.check(root, false)
	return again.violations
}

// optionsAsHeld are the options for a value that was encoded again. The limits on numbers were for
// the sender's spelling.
func (d *Decoder) optionsAsHeld() Options {
	options := d.options
	options.Limits.NumberLength = max(options.Limits.NumberLength, DefaultNumberLength)
	options.Limits.Exponent = max(options.Limits.Exponent, DefaultExponent)
	return options
}

// acceptsAsHeld reports whether n accepts the text of a converted value.
func (d *Decoder) acceptsAsHeld(n *node, text []byte) bool {
	options := d.optionsAsHeld()
	return n.source.Accepts(text, &options)
}

// rewrite returns the text of a scalar that has been read, which is valid until the next call.
func (d *Decoder) rewrite(write writer, p pointer) ([]byte, error) {
	if d.encoder == nil {
		d.encoder = new(Encoder)
	}
	d.encoder.Reset(Neutral)
	return d.encoder.encode(&codec{write: write}, nil, p)
}

// noteConversion is for the value from start to pos, which has the schema n and is encoded as text.
func (d *Decoder) noteConversion(n *node, start int, text []byte) {
	if !d.changed && !bytes.Equal(text, d.data[start:d.pos]) {
		d.changed = d.watched(start) || !d.acceptsAsHeld(n, text)
	}
}

// nearestValid returns f, the nearest float64 to the number from start to pos. If n refuses f but
// accepts the float64 beside it, it returns that one: under exclusiveMinimum: 0, 1e-400 is 5e-324.
func (d *Decoder) nearestValid(n *node, f float64, start int) float64 {
	if d.violationCount > 0 || d.options.Stored || !n.number.any && !d.watched(start) {
		return f
	}
	d.changed = d.changed || d.watched(start)
	for _, candidate := range [...]float64{f, math.Nextafter(f, math.Inf(1)), math.Nextafter(f, math.Inf(-1))} {
		text, err := d.rewrite(writeFloat, pointerTo(new(candidate)))
		if err == nil && (n.number.acceptsFloat(candidate) && n.onePass != 0 || d.acceptsAsHeld(n, text)) {
			return candidate
		}
	}
	d.changed = true
	return f
}
