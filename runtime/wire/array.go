package wire

// ArrayReader steps through the items of an array.
type ArrayReader struct {
	// Index is the index of the current item.
	Index int

	d     *Decoder
	n     *node // nil if the value was refused before it was opened
	start int
	// before is the byte that must precede the next item: first a bracket, then a comma.
	before byte
	// counted is set once a list has been allocated at its final size.
	counted bool
}

func (a *ArrayReader) open(d *Decoder, n *node) { a.d, a.n = d, a.begin(d, n) }

// begin works like [ObjectReader.begin].
func (a *ArrayReader) begin(d *Decoder, n *node) *node {
	if n == nil {
		return nil
	}
	if !d.descend() {
		d.tooDeep()
		return nil
	}
	a.start, a.Index, a.before = d.pos, -1, '['
	return n
}

// enterList is Open and the first Next in one call. It returns the value for a.n, or nil if there is no item.
func (a *ArrayReader) enterList(d *Decoder) *node {
	if n, data, i := d.current(), d.data, d.pos+1; i < len(data) && *oneAt(data, i-1) == '[' && n.onePass&Array != 0 && len(n.prefix) == 0 {
		switch c := *oneAt(data, i); {
		case c == ']':
			if n.minItems == 0 && len(d.path) < d.maxDepth {
				d.pos = i + 1
				return nil
			}
		case c > ' ' && d.descendInPlace():
			a.start, a.before = i-1, ','
			d.pos, d.step = i, ^0
			d.moveTo(n.eachItem)
			return n
		}
	}
	a.Open(d)
	if !a.Next() {
		return nil
	}
	return a.n
}

// Next moves to the next item, which the caller must then read. At the end of
// the array it checks the count, and returns false.
func (a *ArrayReader) Next() bool {
	d, n := a.d, a.n
	if n == nil || d.stopped {
		return false
	}
	data, i := d.data, d.pos
	index := a.Index + 1
	// Fast path: the item directly follows its comma.
	if i+1 < len(data) && *oneAt(data, i) == ',' && *oneAt(data, i+1) > ' ' && index > len(n.prefix) {
		a.Index, d.pos, d.step = index, i+1, ^index
		d.moveTo(n.eachItem)
		return true
	}
	if i >= len(data) {
		return a.afterValue()
	}
	if c := *oneAt(data, i); c != a.before {
		if c != ']' || index < n.minItems || index > n.maxItems {
			return a.afterValue()
		}
		d.ascend()
		d.pos = i + 1
		return false
	}
	i++
	if i < len(data) && *oneAt(data, i) <= ' ' {
		i = skipIndent(data, i)
	}
	if index == 0 {
		if byteAt(data, i) == ']' {
			return a.close(i)
		}
		a.before = ','
	}
	a.Index, d.pos, d.step = index, i, ^index
	if index < len(n.prefix) {
		d.moveTo(n.prefix[index])
	} else {
		d.moveTo(n.eachItem)
	}
	return true
}

// afterValue is Next where no comma follows at once.
func (a *ArrayReader) afterValue() bool {
	d := a.d
	if i := skipIndent(d.data, d.pos); i != d.pos {
		d.pos = i
		return a.Next()
	}
	return a.close(d.pos)
}

func (a *ArrayReader) close(i int) bool {
	d, n := a.d, a.n
	d.ascend()
	if byteAt(d.data, i) != ']' {
		d.malformed(i, "a comma or a closing bracket")
		return false
	}
	d.pos = i + 1
	if count := a.Index + 1; count < n.minItems || count > n.maxItems {
		d.refuseCount(a.start, count, n.minItems, n.maxItems, "Items", "item", "items")
	}
	return false
}
