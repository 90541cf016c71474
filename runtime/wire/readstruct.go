package wire

// readStruct reads an object into a struct. With a node's checker for c, it only validates it.
func readStruct(d *Decoder, c *codec, n *node, p pointer, i int) int {
	if n != c.direct || !d.hasAt(i, '{') || d.overlap.open || len(d.path) >= min(cap(d.path), d.maxDepth) {
		d.pos = i
		if !d.enterStruct(c, n, p) {
			return d.pos
		}
	} else {
		d.push()
	}
	var o objectReader
	o.n, o.start, o.order = c.layout, i, c.layout.id
	if o.n.hasSpecial {
		o.special = d.specialOf(o.n)
	}
	for {
		// i is at the opening brace or at a comma. Compare what follows with the predicted key.
		data, key := d.data, i+1
		if key < len(data) && *oneAt(data, key) <= ' ' {
			key = skipIndent(data, key)
		}
		m := c.member(*d.keyOrder.at(o.order))
		if m != nil && m.startsAt(data, key) && (m.tailOffset <= 8 || m.hasMiddle(data, key)) {
			i = key + m.length
		} else {
			m, i = c.findMember(d.keyOrder.at(o.order), data, key, i)
			data = d.data
		}
		if m != nil {
			o.count++
			o.order, d.step = m.order, key
			if *oneAt(data, i) <= ' ' {
				i = skipSpace(data, i)
			}
		}
		switch {
		case m == nil || m.bit&^(o.seen|o.special) == 0:
			d.pos = i
			if !o.readAny(d, c, m, p) {
				return d.pos
			}
			i = d.pos
		case m.null != 0 && d.hasAt(i, 'n'):
			o.seen |= m.bit
			*as[bool](p.at(m.null)) = true
			i = d.readNull(o.n.props[m.field].node, i)
		default:
			o.seen |= m.bit
			if m.set != 0 {
				*as[bool](p.at(m.set)) = true
			}
			i = m.read(d, m.codec, m.node, p.at(m.offset), i)
		}
		if d.stopped {
			return i
		}
		if d.hasAt(i, ',') {
			continue
		}
		if !d.hasAt(i, '}') {
			i = skipIndent(d.data, i)
			if d.hasAt(i, ',') {
				continue
			}
		}
		if o.endsAt(d, i) {
			d.ascend()
			return i + 1
		}
		o.close(d, i)
		if o.collected != 0 && !d.stopped {
			o.storeCollected(d, c, p)
		}
		return d.pos
	}
}

// specialOf returns the bits of the properties of n for which declared has more to do than to set that bit.
func (d *Decoder) specialOf(n *node) uint64 {
	if d.tolerance >= tolerateExceptConst {
		return n.special[specialIfTolerant]
	}
	return n.special[d.options.Direction%directions]
}

// endsAt reports whether the object ends at i, and needs no further check.
func (o *objectReader) endsAt(d *Decoder, i int) bool {
	return d.hasAt(i, '}') && o.keys == 0 && !o.n.checksAtEnd && o.n.required[d.options.Direction%directions]&^o.seen == 0
}

// enterStruct opens the object at pos, after any check that one pass cannot make. It returns false if the value has been read.
func (d *Decoder) enterStruct(c *codec, n *node, p pointer) bool {
	if !c.isChecker() {
		if other := c.nonObject; other.codec != nil && d.peek() != '{' {
			*as[[]byte](p.at(other.offset)) = d.readRaw(n)
			return false
		}
		if d.enterSlow(n, Object, c.layout) == nil {
			return false
		}
		if d.overlap.open {
			d.overlap.addTarget(d.pos, c.layout)
		}
	}
	return d.openObject(c.layout)
}

// readAny reads the member that follows pos, or the value at pos if m is the member whose key has been read. It
// returns false at the end of the object.
func (o *objectReader) readAny(d *Decoder, c *codec, m *member, p pointer) bool {
	var n *node
	if m != nil {
		o.field = m.field
		n = o.declared(d, o.field)
	} else {
		n = o.next(d)
	}
	switch {
	case n == nil:
		return false
	case c.isChecker():
		checkValue(d, nil, n, pointer{}, d.pos)
	case o.field == undeclared:
		o.readUndeclared(d, c, n, p)
	case c.parts[o.field].codec == nil:
		o.drop(d, n)
	default:
		d.pos = d.readPart(&c.parts[o.field], n, p, d.pos)
	}
	return true
}

func (d *Decoder) readPart(part *part, n *node, p pointer, i int) int {
	return part.codec.read(d, part.codec, n, p.at(part.offset), i)
}

func readBox(d *Decoder, c *codec, n *node, p pointer, i int) int {
	return d.readPart(&c.parts[0], n, p, i)
}

// readWrapper reads an Optional or a Nullable.
func readWrapper(d *Decoder, c *codec, n *node, p pointer, i int) int {
	if c.null != 0 {
		if byteAt(d.data, i) == 'n' {
			*as[bool](p.at(c.null)) = true
			return d.readNull(n, i)
		}
		n = n.notNull()
	}
	*as[bool](p.at(c.set)) = true
	return c.elem.read(d, c.elem, n, p.at(c.value), i)
}

// readNull checks the value at i, which starts like null.
func (d *Decoder) readNull(n *node, i int) int {
	if uint32(d.word(i)) == nullWord && n.literals&Null != 0 {
		return i + len("null")
	}
	return checkValue(d, nil, n, pointer{}, i)
}

func readTuple(d *Decoder, c *codec, n *node, p pointer, start int) int {
	d.pos = start
	n = d.enter(n, Array)
	if n == nil {
		return d.pos
	}
	i, more := d.openArray(start)
	count := 0
	for ; more; count++ {
		d.step = ^count
		switch item := n.item(count); {
		case count < len(c.parts):
			i = d.readPart(&c.parts[count], item, p, i)
		case c.rest.codec != nil && count < d.kept(n.maxItems):
			i = d.appendItem(c.rest.codec, item, p.at(c.rest.offset), i)
		default:
			i = checkValue(d, nil, item, pointer{}, i)
		}
		i, more = d.nextItem(i)
	}
	return d.closeArray(n, start, count, i)
}

// appendItem reads an item that follows a tuple's fields, into the list at p.
func (d *Decoder) appendItem(c *codec, n *node, p pointer, i int) int {
	d.pos = i
	if !d.afford(2 * int(c.elem.size)) { // growing leaves up to half of the room unused
		return i
	}
	valueAt(c, p).Grow(1)
	list := as[sliceHeader](p)
	list.length++
	return c.elem.read(d, c.elem, n, list.items.at(uintptr(list.length-1)*c.elem.size), i)
}
