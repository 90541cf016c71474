package wire

// noItems is what an empty list points to, so that it is not nil.
var noItems = pointerTo(new([0]uint64))

func readList(d *Decoder, c *codec, n *node, p pointer, start int) int {
	if n.onePass&Array == 0 || !d.hasAt(start, '[') {
		d.pos = start
		n = d.enterSlow(n, Array, nil)
		if n == nil {
			return d.pos
		}
	}
	list, i := as[sliceHeader](p), start+1
	if d.hasAt(i, ']') && n.minItems == 0 && len(d.path) < d.maxDepth {
		list.items = noItems
		return i + 1
	}
	if i < len(d.data) && *oneAt(d.data, i) > ' ' && *oneAt(d.data, i) != ']' && len(d.path) < min(cap(d.path), d.maxDepth) {
		d.push()
	} else {
		var more bool
		i, more = d.openArray(start)
		if !more {
			list.items = noItems
			return d.closeArray(n, start, 0, i)
		}
	}
	elem, b := c.elem, d.buffers.open(c)
	count, counted := 0, false
	for more := true; more; {
		d.step = ^count
		if b.used+count == b.capacity {
			d.pos = i
			var fits bool
			fits, counted = d.growList(b, n, count)
			if !fits {
				b.isOpen = false
				return d.checkItems(n, start, count, i, !d.stopped, false)
			}
		}
		i = elem.read(d, elem, n.item(count), b.item(count), i)
		count++
		if d.itemFollows(i) {
			i++
		} else if d.hasAt(i, ']') {
			break
		} else {
			i, more = d.nextItem(i)
		}
	}
	if d.hasAt(i, ']') && !d.stopped && n.allowsItems(count) {
		d.ascend()
		d.pos = i + 1
	} else {
		d.pos = d.closeArray(n, start, count, i)
	}
	if !counted {
		d.spend(count * b.itemSize)
	}
	*list = sliceHeader{d.takeItems(b, start, count), count, count}
	return d.pos
}

// growList makes room for the item at pos, which follows count others. A list that outgrows every buffer is counted, so
// that it is allocated once, and only if it is allowed. If it is not, it does not fit, and its items are dropped.
func (d *Decoder) growList(b *buffer, n *node, count int) (fits, counted bool) {
	maxItems := d.kept(n.maxItems)
	if count < maxItems && (2*count*b.itemSize <= maxBufferSize || count < b.longest) {
		d.double(b, count)
		return true, false
	}
	total := count + 1
	for c := (cursor{data: d.data, value: d.pos}); total <= maxItems && c.next(d.skipValue(c.value)); {
		total++
	}
	if total <= maxItems && d.afford(total*b.itemSize) {
		d.buffers.replaceItems(b, total, count)
		return true, true
	}
	d.buffers.replaceItems(b, 0, count)
	return false, false
}

// readPointer treats the value as a list of one, so that many small ones share an allocation.
func readPointer(d *Decoder, c *codec, n *node, p pointer, start int) int {
	elem := c.elem
	d.pos = start
	if !d.afford(int(elem.size)) {
		return start
	}
	b := d.buffers.open(c)
	if b.used == b.capacity {
		if b.countsAlone(d.section(start)) {
			b.isOpen = false
			value := elem.allocate()
			*as[pointer](p) = value
			return elem.read(d, elem, n, value, start)
		}
		d.double(b, 0)
	}
	d.pos = elem.read(d, elem, n, b.item(0), start)
	*as[pointer](p) = d.takeItems(b, start, 1)
	return d.pos
}
