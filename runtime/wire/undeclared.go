package wire

import (
	"bytes"
	"encoding/json"
)

// A struct drops a key that it has no field for, with two exceptions. A client keeps a newer
// server's keys, to send them back. And a key is retained if the value is not valid without it.

// Drop reads a member that has no field.
func (o *ObjectReader) Drop() {
	d := o.d
	d.changed = d.changed || o.n.minProps > 0 || d.watched(o.start)
	d.Skip()
}

// Keep is Drop, except that a tolerant decoder collects an undeclared member for [ObjectReader.Kept].
func (o *ObjectReader) Keep() {
	d := o.d
	o.Drop()
	if d.options.Tolerant && o.Field == Undeclared && !d.stopped && !d.anyTargetStores(o.start, o.key) {
		d.overlap.kept = d.overlap.kept || d.overlap.open
		o.collect()
	}
}

// neededMark starts the kept keys of a value that is not valid without them, and has no other
// field to retain them in. To any other reader it is white space.
const neededMark = " "

// Retain reports whether the current member is needed for the value to stay valid. If so, it has
// read the member, for [ObjectReader.Retained].
func (o *ObjectReader) Retain() bool {
	d := o.d
	if !d.retains || o.Field != Undeclared {
		return false
	}
	d.Skip()
	if !d.stopped {
		o.retaining = true
		o.collect()
	}
	return true
}

// collect adds the member that was just read to the decoder's stack of members.
func (o *ObjectReader) collect() {
	d := o.d
	member := d.data[o.key:d.pos]
	d.collected = append(append(d.collected, ','), member...)
	o.collected += 1 + len(member)
}

// takeCollected returns the collected members as an object, which is valid until the next one is read.
func (o *ObjectReader) takeCollected() []byte {
	d := o.d
	start := len(d.collected) - o.collected
	object := CloseContainer(d.collected, start, "{}")[start:]
	d.collected, o.collected = d.collected[:start], 0
	return object
}

// Kept sets *kept to the members that Keep collected, as an object, or to nil.
func (o *ObjectReader) Kept(kept *json.RawMessage) {
	if o.collected != 0 || *kept != nil {
		o.storeKept(kept)
	}
}

// storeKept is apart from Kept, so that generated code has no store, which is slow to compile.
//
//go:noinline
func (o *ObjectReader) storeKept(kept *json.RawMessage) {
	*kept = nil
	if o.collected != 0 && !o.retaining {
		*kept = o.takeKept()
	}
}

func (o *ObjectReader) takeKept() []byte {
	if o.d.retains {
		return append([]byte(neededMark), o.takeCollected()...)
	}
	return bytes.Clone(o.takeCollected())
}

// KeptString is Kept for a field that is a string.
func (o *ObjectReader) KeptString(kept *string) {
	if o.collected != 0 || *kept != "" {
		o.storeKeptString(kept)
	}
}

//go:noinline
func (o *ObjectReader) storeKeptString(kept *string) {
	*kept = ""
	if o.collected != 0 {
		*kept = string(o.takeKept())
	}
}

// Retained returns the members that Retain collected, as an object, or "".
func (o *ObjectReader) Retained() string {
	if !o.retaining {
		return ""
	}
	return string(o.takeCollected())
}

// CloseWithKept is CloseObject, after the members that [ObjectReader.Kept] stored. It writes them only
// in a request, which returns them to the server that sent them, or if the value needs them.
func (e *Encoder) CloseWithKept(start int, kept json.RawMessage) {
	if len(kept) == 0 && e.closeInPlace(start, '{', '}') {
		return
	}
	if len(kept) > 0 && (e.Request() || kept[0] == neededMark[0]) {
		e.members(kept)
	}
	e.close(start, '{', '}', Object)
}

// CloseWithKeptString is CloseWithKept for a field that is a string.
func (e *Encoder) CloseWithKeptString(start int, kept string) {
	if kept == "" {
		e.CloseObject(start)
	} else {
		e.CloseWithKept(start, []byte(kept))
	}
}

// Retained writes the members that [ObjectReader.Retained] returned.
func (e *Encoder) Retained(retained string) {
	if retained != "" {
		e.members([]byte(retained))
	}
}

func (e *Encoder) members(object json.RawMessage) {
	e.checking = false // a key may occur twice
	if TypeOf(bytes.TrimSpace(object)) != Object {
		e.failAt("", "holds undeclared keys that are not a JSON object")
	}
	for name, value := range Members(object) {
		e.String(",", string(name))
		e.Raw(":", value)
	}
}
