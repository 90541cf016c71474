package wire

import "fmt"

// writeList writes a nil list as [].
func writeList(e *Encoder, c *codec, n *node, p pointer, start int) int {
	list := *as[sliceHeader](p)
	var item *node
	if n != nil {
		own := n.forType(Array)
		if own.onePass&Array == 0 || len(own.prefix) > 0 || !own.allowsItems(list.length) {
			return writeAndReread(e, c, n, p, start)
		}
		item = own.eachItem
	}
	if list.length == 0 {
		return putEmptyList(e.buf, start)
	}
	if !e.descend() {
		return start
	}
	at := e.writeItems(c.elem, item, list, start)
	e.depth--
	return enclose(e.reserve(at, 2), start, at, '[')
}

func putEmptyList(buf []byte, at int) int {
	store(buf, at, '['|']'<<8)
	return at + len("[]")
}

func (e *Encoder) writeItems(c *codec, n *node, list sliceHeader, at int) int {
	if c.kind == structKind && c.form == Struct && (n == nil || n == c.checked) {
		return e.writeStructs(c, n, list, at)
	}
	if n == nil && c.step == int64Step {
		return e.writeIntegers(sliceAt[int64](list.items, list.length), at)
	}
	if n == nil && c.step == floatStep {
		return e.writeFloats(sliceAt[float64](list.items, list.length), at)
	}
	for i := range uintptr(list.length) {
		*oneAt(e.reserve(at, 1+scalarRoom), at) = ','
		at = c.write(e, c, n, list.items.at(i*c.size), at+1)
	}
	return at
}

// writeIntegers is writeItems for a type whose calls would take as long as its digits.
func (e *Encoder) writeIntegers(list []int64, at int) int {
	for _, v := range list {
		buf := e.reserve(at, 1+scalarRoom)
		*oneAt(buf, at) = ','
		at = putInt(buf, at+1, v)
	}
	return at
}

func (e *Encoder) writeFloats(list []float64, at int) int {
	for i, v := range list {
		buf := e.reserve(at, 1+scalarRoom)
		*oneAt(buf, at) = ','
		if !isFinite(v) {
			return writeFloat(e, nil, nil, pointerTo(&list[i]), at+1) // which fails
		}
		at = putFloat(buf, at+1, v)
	}
	return at
}

// writeMap writes a nil map as {}.
func writeMap(e *Encoder, c *codec, n *node, p pointer, start int) int {
	var value *node
	if n != nil {
		own := n.forType(Object)
		if own.onePass&Object == 0 || len(own.props) > 0 || own.anyOtherKey == nil || !own.allowsProperties(mapLength(p)) {
			return writeAndReread(e, c, n, p, start)
		}
		value = own.anyOtherKey
	}
	if !e.descend() {
		return start
	}
	at := e.writeEntries(c, value, p, start, nil)
	e.depth--
	return enclose(e.reserve(at, 2), start, at, '{')
}

// writeEntries writes the entries of the map at p in the order of their keys, so that equal values are equal bytes.
// declared may be nil. It has the keys that have fields beside the map.
func (e *Encoder) writeEntries(c *codec, n *node, p pointer, at int, declared *index) int {
	count := mapLength(p)
	if count == 0 {
		return at
	}
	// Collecting the values saves looking each one up again.
	names, values := e.sorter.push(count), e.buffers.open(c)
	if values.capacity < count {
		e.buffers.replaceItems(values, count, 0)
	}
	if values.longest == 0 {
		e.filled = append(e.filled, values)
	}
	values.longest = max(values.longest, count)
	c.moveEntries(Entries{p, values.items, names, false})
	order, indexMask := e.sorter.sort(names)
	for _, rank := range order {
		name := names[rank&indexMask]
		if declared != nil && declared.find([]byte(name)) >= 0 {
			e.fail(fmt.Errorf("cannot write JSON: %q is declared, so it belongs in its field and not among the extra keys", name))
		}
		at = c.elem.write(e, c.elem, n, values.item(int(rank&indexMask)), e.putKey(name, at))
	}
	e.sorter.pop(names)
	values.isOpen = false
	return at
}

func (e *Encoder) forgetEntries() {
	for _, values := range e.filled {
		values.clear(values.longest)
		values.longest = 0
	}
	e.filled = e.filled[:0]
	e.sorter.reset()
}

func writePointer(e *Encoder, c *codec, n *node, p pointer, at int) int {
	if as[pointer](p).isNil() {
		e.failAt(at, "holds no value")
		return at
	}
	return c.elem.write(e, c.elem, n, *as[pointer](p), at)
}

// writeWrapper writes an Optional or a Nullable, which is null if it has no value.
func writeWrapper(e *Encoder, c *codec, n *node, p pointer, at int) int {
	if !c.isSet(p) {
		return e.writeNull(n, at)
	}
	return c.elem.write(e, c.elem, n, p.at(c.value), at)
}

// isSet reports whether there is a value at p, for a type that has a way to be absent.
func (c *codec) isSet(p pointer) bool {
	if c.kind != wrapperKind {
		return !as[pointer](p).isNil()
	}
	return *as[bool](p.at(c.set)) && (c.elem.kind != pointerKind || c.elem.isSet(p.at(c.value)))
}

func writeOneOf(e *Encoder, c *codec, n *node, p pointer, at int) int {
	value := as[interfaceHeader](p)
	for i := range c.parts {
		branch := &c.parts[i]
		if branch.dynamicType != value.dynamicType || branch.codec == nil {
			continue
		}
		held := pointerTo(&value.value)
		if branch.fallback != "" && !value.value.isNil() && branch.lacksTag(value.value) {
			held = pointerTo(new(branch.withTag(value.value)))
		}
		if n != nil {
			n = e.branchNode(c, n, i, held)
		}
		if branch.codec.kind == pointerKind && !value.value.isNil() {
			return branch.codec.elem.write(e, branch.codec.elem, n, held.pointerAt(0), at)
		}
		return e.writePart(branch, n, held, at)
	}
	return e.writeUnknown(c, n, p, at)
}

// lacksTag reports whether the discriminator of the branch at p is empty or unset.
func (p *part) lacksTag(branch pointer) bool {
	value, _ := p.tag.find(branch)
	return value.isNil() || p.tag.when == 0 && *as[string](value) == ""
}

// withTag returns a copy of the branch at p, with its discriminator.
func (p *part) withTag(branch pointer) pointer {
	branch = p.codec.elem.clone(branch)
	*as[string](branch.at(p.tag.offset)) = p.fallback
	if p.tag.when&ifSet != 0 {
		*as[bool](branch.at(p.tag.set)) = true
	}
	return branch
}

// writeUnknown writes the raw value of a union that holds none of its known branches.
func (e *Encoder) writeUnknown(c *codec, n *node, p pointer, at int) int {
	raw := c.unknown.bytes(p)
	if len(raw) == 0 {
		e.failAt(at, "holds no branch of "+c.name)
		return at
	}
	return e.putRaw(n, raw, at)
}
