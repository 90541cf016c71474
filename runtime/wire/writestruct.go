package wire

func writeStruct(e *Encoder, c *codec, n *node, p pointer, start int) int {
	others := c.hasOtherFields(p)
	if others && c.nonObject.isSet(p) {
		return e.writeNonObject(c, n, p, start)
	}
	if n != nil && (n != c.checked || others) && !c.checksEachField(n, p) {
		return writeAndReread(e, c, n, p, start)
	}
	if !e.descend() {
		return start
	}
	at := e.writeFields(c.written[e.direction%directions], n, p, start)
	if others {
		at = e.writeOtherKeys(c, n.and(c.layout.anyOtherKey), p, at)
	}
	e.depth--
	return enclose(e.reserve(at, 2), start, at, '{')
}

// writeStructs is writeItems for structs that need no more than writeFields. It saves each the cost of a call.
func (e *Encoder) writeStructs(c *codec, n *node, list sliceHeader, at int) int {
	if list.length == 0 || !e.descend() {
		return at
	}
	first := c.written[e.direction%directions]
	for i := range uintptr(list.length) {
		p, start := list.items.at(i*c.size), at+1
		*oneAt(e.reserve(at, 1+scalarRoom), at) = ','
		if c.hasOtherFields(p) {
			e.depth--
			at = writeStruct(e, c, n, p, start)
			e.depth++
			continue
		}
		at = e.writeFields(first, n, p, start)
		at = enclose(e.reserve(at, 2), start, at, '{')
	}
	e.depth--
	return at
}

// writeFields writes f and the fields after it, of the struct at p. They are checked unless n is nil.
func (e *Encoder) writeFields(f *field, n *node, p pointer, at int) int {
	for ; f != nil; f = f.next {
		if f.when != 0 && f.isAbsent(p) {
			if f.when&(nullIfAbsent|required) != 0 || f.isNull(p) {
				at = e.writeAbsent(f, n, p, at)
			}
			continue
		}
		buf := e.reserve(at, f.room)
		f.putHead(buf, at)
		at += len(f.key)
		value, step := p.at(f.offset), f.step
		if n != nil {
			step = f.checkedStep
		}
		// A case that does not write the value leaves it to the call below.
		switch step {
		case stringStep:
			if text := *as[string](value); at+len(text)+16 <= len(buf) {
				*oneAt(buf, at), *oneAt(buf, at+1+len(text)) = '"', '"'
				if plain := copyPlain(buf, at+1, []byte(text)); plain == len(text) {
					at += plain + len(`""`)
				} else {
					at = e.finishString(nil, *as[string](p.at(f.offset)), plain, at)
				}
				continue
			}
		case int64Step:
			switch v := *as[int64](value); {
			case uint64(v) < 1e4:
				at = putSmall(buf, at, uint64(v))
				continue
			case v >= 0:
				at = putUint(buf, at, uint64(v))
				continue
			}
		case int32Step:
			switch v := *as[int32](value); {
			case uint32(v) < 1e4:
				at = putSmall(buf, at, uint64(v))
				continue
			case v >= 0:
				at = putUint(buf, at, uint64(v))
				continue
			}
		case floatStep:
			if v := *as[float64](value); isFinite(v) {
				at = putFloat(buf, at, v)
				continue
			}
		case boolStep:
			at = putBool(buf, at, *as[bool](value))
			continue
		case listStep:
			if as[sliceHeader](value).length == 0 {
				at = putEmptyList(buf, at)
				continue
			}
		case pointerStep:
			value = value.pointerAt(0)
		case constantStep:
			value = f.orConstant(value)
		case longKeyStep:
			at = e.writeWithLongKey(f, n, p, at-len(f.key))
			continue
		}
		at = f.write(e, f.codec, n.and(f.node), value, at)
	}
	return at
}

// writeAbsent writes null for a field that has no value, or else notes whether that is a violation.
func (e *Encoder) writeAbsent(f *field, n *node, p pointer, at int) int {
	switch {
	case !f.isNull(p):
		e.checkAbsent(f, n)
		return at
	case f.step == longKeyStep:
		return e.writeWithLongKey(f, n, p, at)
	}
	f.putHead(e.reserve(at, f.room), at)
	return e.writeNull(n.and(f.whole), at+len(f.key))
}

func (e *Encoder) writeWithLongKey(f *field, n *node, p pointer, at int) int {
	value, _ := f.find(p)
	return e.writeField(f, n, value, put(e, at, f.key))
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

// checksEachField reports whether the struct at p is valid under n if its fields are, and none is missing.
func (c *codec) checksEachField(n *node, p pointer) bool {
	n = n.forType(Object)
	return n == c.checked && !c.retained.isSet(p) && !c.undeclared.isSet(p) && (n.anyOtherKey != nil || !c.rest.isSet(p))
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
	at, count, f := start, 0, c.written[Neutral]
	for ; f != nil; f, count = f.next, count+1 {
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
	for ; f != nil; f = f.next {
		if _, written := f.find(p); written || rest.length > 0 {
			e.failAt(start, "has an item after one that is absent")
		}
	}
	if n != nil && !c.layout.allowsItems(count+rest.length) {
		e.checker.valid = false
	}
	e.depth--
	return enclose(e.reserve(at, 2), start, at, '[')
}
