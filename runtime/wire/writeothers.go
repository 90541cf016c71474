package wire

import "bytes"

// The functions in this file are for the fields of a struct that are no properties.

// hasOtherFields reports whether the struct at p has other keys, or holds a value that is no object.
func (s *structure) hasOtherFields(p pointer) bool {
	for _, offset := range s.otherFields {
		if !p.pointerAt(offset).isNil() {
			return true
		}
	}
	return false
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
	buf, start := e.reserve(at, len(name)+len(`,"":`)+scalarRoom), at+1
	*oneAt(buf, at), *oneAt(buf, start) = ',', '"'
	if plain := copyPlain(buf, start+1, []byte(name)); plain < len(name) {
		return e.putMark(e.finishString(nil, name, plain, start), ':')
	}
	end := start + 1 + len(name)
	*oneAt(buf, end), *oneAt(buf, end+1) = '"', ':'
	return end + len(`":`)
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
