package wire

// The entries of a map are first collected in a buffer, so that it is allocated once, at its final size.

func readMap(d *Decoder, c *codec, n *node, p pointer, i int) int {
	d.pos = i
	n = d.enter(n, Object)
	if n == nil || !d.openObject(n) {
		return d.pos
	}
	if d.overlap.open {
		d.overlap.addTarget(i, nil)
	}
	o := objectReader{n: n, start: i, intoMap: true}
	elem, b, first := c.elem, d.buffers.open(c), len(d.names)
	d.spend(mapHeaderSize)
	for key, value := o.nextEntry(d); value != nil; key, value = o.nextEntry(d) {
		count := len(d.names) - first
		if count == b.capacity {
			if count*(b.itemSize+sizeOf[string]()) < maxBufferSize/2 {
				d.double(b, count)
			} else {
				d.putEntries(c, p, b, first)
				count = 0
			}
		}
		d.names = append(d.names, key)
		d.pos = elem.read(d, elem, value, b.item(count), d.pos)
	}
	d.putEntries(c, p, b, first)
	b.isOpen = false
	if mapLength(p) < o.count && !d.stopped {
		// A key may have occurred twice. Validate again to report which.
		d.rewind(i)
		d.check(anything, false)
	}
	return d.pos
}

// putEntries moves the keys from first on, and their values, into the map at p.
func (d *Decoder) putEntries(c *codec, p pointer, b *buffer, first int) {
	keys, before := d.names[first:], mapLength(p)
	d.spend(tableSize(before+len(keys), b.itemSize) - tableSize(before, b.itemSize))
	c.moveEntries(Entries{p, b.items, keys, true})
	clear(keys)
	d.names = d.names[:first]
}

// nextEntry is next for a map. It skips the members that need not be stored.
func (o *objectReader) nextEntry(d *Decoder) (key string, value *node) {
	// Fast path: the schema says nothing of the keys.
	if n := o.n; n.anyOtherKey != nil && len(n.props) == 0 && o.count < n.maxProps && !d.stopped {
		if d.at('}') && o.count >= n.minProps {
			d.ascend()
			d.pos++
			return "", nil
		}
		if start := skipIndent(d.data, d.pos+1); (o.count == 0 || d.at(',')) && d.hasAt(start, '"') {
			if end := plainEnd(d.data, start); end > 0 && d.hasAt(end, ':') {
				o.count++
				d.step, d.pos = start, skipSpace(d.data, end+1)
				return d.copyString(d.data[start+1 : end-1]), n.anyOtherKey
			}
		}
	}
	for value = o.next(d); value != nil; value = o.next(d) {
		if !o.refused(d, value) {
			return o.copyName(d), value
		}
		d.check(value, false)
	}
	return "", nil
}

func (o *objectReader) copyName(d *Decoder) string {
	if o.field == undeclared {
		return d.copyString(o.name(d))
	}
	return o.n.props[o.field].Name
}

// refused reports whether the current member, whose node is n, makes its object invalid, so that it need not be stored.
func (o *objectReader) refused(d *Decoder, n *node) bool {
	return o.count > o.n.maxProps && !d.options.Stored || n == skippedMember && d.violationCount > 0
}

// readEntry reads the current member into the map at p, which holds a struct's other keys.
func (o *objectReader) readEntry(d *Decoder, c *codec, n *node, p pointer) {
	if as[pointer](p).isNil() {
		d.spend(mapHeaderSize)
	}
	b, first := d.buffers.open(c), len(d.names)
	if b.capacity == 0 {
		d.double(b, 0)
	}
	d.names = append(d.names, o.copyName(d))
	d.pos = c.elem.read(d, c.elem, n, b.item(0), d.pos)
	d.putEntries(c, p, b, first)
	b.isOpen = false
}
