package wire

// readStruct reads an object into a struct. With a node's checker for c, it only validates it.
func readStruct(d *Decoder, c *codec, n *node, p pointer, i int) int {
	if n != c.direct || byteAt(d.data, i) != '{' || d.overlap.open || !d.descendInPlace() {
		d.pos = i
		if !d.enterStruct(c, n, p) {
			return d.pos
		}
	}
	o := objectReader{n: c.layout, start: i, order: c.layout.id}
	if d.tolerance < tolerateExceptConst {
		o.special = o.n.special[d.options.Direction%directions]
	} else {
		o.special = o.n.special[specialIfTolerant]
	}
	for {
		data := d.data
		i++
		if uint(i) < uint(len(data)) && *oneAt(data, i) <= ' ' {
			i = skipIndent(data, i)
		}
		// Compare the text with the predicted key. One more byte must follow it.
		var m *member
		field := int(*d.keyOrder.at(o.order))
		if field < len(c.members) {
			m = &c.members[field]
			if i+m.tailOffset+8 < len(data) && (load(data, i)^m.head|(load(data, i+m.tailOffset)^m.tail))&m.mask == 0 && m.hasMiddle(data, i) {
				o.count++
				o.order, d.step = m.order, i
				i += m.length
				if *oneAt(data, i) <= ' ' {
					i = skipSpace(data, i)
				}
				goto declared
			}
		}
		if !o.readKey(d, i) {
			break
		}
		i, field = d.pos, o.field
		if field == undeclared {
			i = o.readUndeclared(d, c, p)
			goto next
		}
		m = &c.members[field]

	declared:
		switch {
		case m.bit&^(o.seen|o.special) == 0:
			d.pos = i
			i = o.readSpecial(d, c, p, field)
		case m.null != 0 && byteAt(d.data, i) == 'n':
			o.seen |= m.bit
			*as[bool](p.at(m.null)) = true
			i = d.readNull(o.n.props[field].node, i)
		default:
			o.seen |= m.bit
			if m.set != 0 {
				*as[bool](p.at(m.set)) = true
			}
			i = m.read(d, m.codec, m.node, p.at(m.offset), i)
		}

	next:
		if d.stopped {
			return i
		}
		if byteAt(d.data, i) == ',' {
			continue
		}
		if byteAt(d.data, i) != '}' {
			i = skipIndent(d.data, i)
			if byteAt(d.data, i) == ',' {
				continue
			}
		}
		if byteAt(d.data, i) == '}' && o.keys == 0 && !o.n.checksAtEnd && o.n.required[d.options.Direction%directions]&^o.seen == 0 {
			d.ascend()
			return i + 1
		}
		o.close(d, i)
		break
	}
	if o.collected != 0 && !d.stopped {
		o.storeCollected(d, c, p)
	}
	return d.pos
}

// enterStruct opens the object at pos, after any check that one pass cannot make. It returns false if the value has been read.
func (d *Decoder) enterStruct(c *codec, n *node, p pointer) bool {
	if c.isChecker() {
		return d.openObject(n)
	}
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
	return d.openObject(c.layout)
}

// readSpecial reads the value at pos of a property that may occur twice, be forbidden or have no field.
func (o *objectReader) readSpecial(d *Decoder, c *codec, p pointer, field int) int {
	switch n := o.declared(d, field); {
	case n == nil:
	case c.isChecker():
		d.check(n, false)
	case c.parts[field].codec == nil:
		o.drop(d, n)
	default:
		return d.readPart(&c.parts[field], n, p, d.pos)
	}
	return d.pos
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
