package wire

import (
	"bytes"
	"slices"
)

// field is what the loop of writeStruct needs for one property.
type field struct {
	when presence
	// These are for the value inside any wrapper and pointer. Its flags are at set and null.
	write             writer
	codec             *codec
	node              *node
	offset, set, null uintptr
	// index is that of the property, and bit is its bit in node.required.
	index int
	bit   uint64
	// key is `,"name":`, and head is its start, which is copied with no call.
	key  string
	head [2][16]byte
	// whole is the node of the property, which may allow null.
	whole *node
	// constant is written in place of a zero value.
	constant pointer
}

// presence says when a field is written. It is 0 for one that always is.
type presence uint8

const (
	ifSet presence = 1 << iota
	ifNotNil
	throughPointer
	// A Nullable that has no value is written as null if its flag says so, or always.
	nullIfFlagged
	nullIfAbsent
	orConstant
)

func newField(key string, p part, n *node, required bool, constant string) field {
	c := p.codec
	f := field{offset: p.offset, node: n, whole: n, key: key}
	copy(f.head[0][:], key)
	copy(f.head[1][:], key[min(len(key), len(f.head[0])):])
	if c.kind == wrapperKind && (c.null != 0 || !required) {
		f.when, f.offset, f.set, f.null = ifSet, p.offset+c.value, p.offset+c.set, p.offset+c.null
		if c.null != 0 && required {
			f.when |= nullIfAbsent
		} else if c.null != 0 {
			f.when |= nullIfFlagged
		}
		c = c.elem
	} else if c.kind == nilableKind && !required {
		f.when = ifNotNil
	}
	if c.kind == pointerKind && (f.when != 0 || !required) {
		f.when, c = f.when|ifNotNil|throughPointer, c.elem
	}
	if c.kind == stringKind || c.kind == structKind && c.form == Struct && c.nonObject.codec == nil {
		f.node = n.notNull()
	}
	if constant != "" {
		f.when, f.constant = orConstant, c.allocate()
		d := open([]byte(constant), nil)
		c.read(d, c, anything, f.constant, 0)
		d.release()
	}
	f.write, f.codec = c.write, c
	return f
}

// find returns the address of the value to write for the struct at p. That is nil for null, and if the field is left out.
func (f *field) find(p pointer) (value pointer, written bool) {
	value = p.at(f.offset)
	if f.when&ifSet != 0 && !*as[bool](p.at(f.set)) || f.when&ifNotNil != 0 && as[pointer](value).isNil() {
		return pointer{}, f.when&nullIfAbsent != 0 || f.when&nullIfFlagged != 0 && *as[bool](p.at(f.null))
	}
	if f.when&throughPointer != 0 {
		return *as[pointer](value), true
	}
	return value, true
}

// orConstant returns the address of the constant if the value at p is zero.
func (f *field) orConstant(p pointer) pointer {
	if f.codec.kind == stringKind && *as[string](p) == "" || f.codec.kind != stringKind && valueAt(f.codec, p).IsZero() {
		return f.constant
	}
	return p
}

// text returns what a field of strings writes for the struct at p, or "".
func (f *field) text(p pointer) string {
	value, _ := f.find(p)
	if f.when == orConstant {
		value = f.orConstant(value)
	}
	if value.isNil() {
		return ""
	}
	return *as[string](value)
}

func writeStruct(e *Encoder, c *codec, n *node, p pointer, start int) int {
	others := c.hasOtherKeys(p)
	if c.nonObject.isSet(p) {
		return e.writeNonObject(c, n, p, start)
	}
	if n != nil && (n != c.direct || n.checksAtEnd || others) && !c.checksEachField(n, p) {
		return writeAndReread(e, c, n, p, start)
	}
	if !e.descend() {
		return start
	}
	at, seen, fields := start, uint64(0), c.written[e.direction%directions]
	for i := range fields {
		f := &fields[i]
		value := p.at(f.offset)
		if f.when != 0 {
			var written bool
			value, written = f.find(p)
			if !written {
				continue
			}
			if f.when == orConstant {
				value = f.orConstant(value)
			}
		}
		buf := e.reserve(at, len(f.key)+scalarRoom)
		*sixteenAt(buf, at), *sixteenAt(buf, at+16) = f.head[0], f.head[1]
		if len(f.key) > 32 {
			copy(buf[at:], f.key)
		}
		at, seen = at+len(f.key), seen|f.bit
		switch {
		case value.isNil():
			at = e.writeNull(n.and(f.whole), at)
		default:
			at = f.write(e, f.codec, n.and(f.node), value, at)
		}
	}
	if n != nil && c.layout.required[e.direction%directions]&^seen != 0 {
		e.checker.valid = false
	}
	if others {
		at = e.writeOtherKeys(c, n.and(c.layout.anyOtherKey), p, at)
	}
	return e.close(start, at, '{', '}')
}

// writeField writes what find has returned, in a value of the node n.
func (e *Encoder) writeField(f *field, n *node, value pointer, at int) int {
	switch {
	case value.isNil():
		return e.writeNull(n.and(f.whole), at)
	case f.when == orConstant:
		value = f.orConstant(value)
	}
	return f.write(e, f.codec, n.and(f.node), value, at)
}

// and returns the node of a part of n's value, or nil if that value is not checked.
func (n *node) and(part *node) *node {
	if n == nil {
		return nil
	}
	return part
}

// checksEachField reports whether the struct at p is valid under n if its fields are, and the required ones are there.
func (c *codec) checksEachField(n *node, p pointer) bool {
	n = n.forType(Object)
	return n == c.layout && n.onePass&Object != 0 && !n.requiresMore && n.source.PropertyCount == Range{} &&
		!c.retained.isSet(p) && !c.undeclared.isSet(p) && (n.anyOtherKey != nil || !c.rest.isSet(p))
}

func (s *structure) hasOtherKeys(p pointer) bool {
	return s.undeclared.isSet(p) || s.rest.isSet(p) || s.retained.isSet(p)
}

// isSet reports whether the struct at p has this field, which is a string or may be nil, and holds something there.
func (f *part) isSet(p pointer) bool { return f.codec != nil && !as[pointer](p.at(f.offset)).isNil() }

// bytes returns the content of a field that is a string or raw JSON.
func (f *part) bytes(p pointer) []byte {
	switch {
	case f.codec == nil:
		return nil
	case f.codec.kind == stringKind:
		return []byte(*as[string](p.at(f.offset)))
	}
	return *as[[]byte](p.at(f.offset))
}

// writeOtherKeys writes the members that have no field of their own. n is the node of those in the map.
func (e *Encoder) writeOtherKeys(c *codec, n *node, p pointer, at int) int {
	if c.rest.codec != nil {
		at = e.writeEntries(c.rest.codec, n, p.at(c.rest.offset), at, &c.layout.names)
	}
	at = e.writeMembers(c.retained.bytes(p), at)
	// Kept keys go only into a request, which returns them to the server that sent them, unless the value needs them.
	if kept := c.undeclared.bytes(p); e.direction == Request || byteAt(kept, 0) == neededMark {
		at = e.writeMembers(kept, at)
	}
	return at
}

func (e *Encoder) writeMembers(object []byte, at int) int {
	if len(object) > 0 && TypeOf(bytes.TrimSpace(object)) != Object {
		e.failAt(0, "holds undeclared keys that are not a JSON object")
	}
	for name, value := range Members(object) {
		at = e.putRaw(nil, value, e.putKey(string(name), at))
	}
	return at
}

// putKey writes what goes before the value of a member.
func (e *Encoder) putKey(name string, at int) int {
	return e.putMark(e.putString(nil, name, e.putMark(at, ',')), ':')
}

// writeNonObject writes the raw value of a struct, which fails if another of its fields is set.
func (e *Encoder) writeNonObject(c *codec, n *node, p pointer, at int) int {
	set := 0
	for _, field := range valueAt(c, p).Fields() {
		if !field.IsZero() {
			set++
		}
	}
	if set > 1 {
		e.failAt(at, "has both NonObject and another field set")
	}
	return e.putRaw(n, c.nonObject.bytes(p), at)
}

func (e *Encoder) writePart(part *part, n *node, p pointer, at int) int {
	return part.codec.write(e, part.codec, n, p.at(part.offset), at)
}

func writeBox(e *Encoder, c *codec, n *node, p pointer, at int) int {
	return e.writePart(&c.parts[0], n, p, at)
}

func writeTuple(e *Encoder, c *codec, n *node, p pointer, start int) int {
	if n != nil && (n.forType(Array) != c.layout || c.layout.onePass&Array == 0) {
		return writeAndReread(e, c, n, p, start)
	}
	if !e.descend() {
		return start
	}
	at, count, fields := start, 0, c.written[Neutral]
	for ; count < len(fields); count++ {
		f := &fields[count]
		value, written := f.find(p)
		if !written {
			break
		}
		at = e.writeField(f, n, value, e.putMark(at, ','))
	}
	var rest sliceHeader
	if c.rest.codec != nil {
		rest = *as[sliceHeader](p.at(c.rest.offset))
		at = e.writeItems(c.rest.codec.elem, n.and(c.layout.eachItem), rest, at)
	}
	// An item after an absent one would move to the wrong index.
	isWritten := func(f field) bool { _, written := f.find(p); return written }
	if count < len(fields) && (rest.length > 0 || slices.ContainsFunc(fields[count:], isWritten)) {
		e.failAt(start, "has an item after one that is absent")
	}
	if n != nil && !c.layout.allowsItems(count+rest.length) {
		e.checker.valid = false
	}
	return e.close(start, at, '[', ']')
}
