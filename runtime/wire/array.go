package wire

// ArrayReader steps through the items of an array.
type ArrayReader struct {
	// Index is that of the current item.
	Index int

	d     *Decoder
	n     *node // nil if the value was refused before it was opened
	start int
	count int
	// before is the byte that leads to the next item: a bracket, and then a comma.
	before byte
}

func (a *ArrayReader) open(d *Decoder, n *node) { a.d, a.n = d, a.begin(d, n) }

// begin is like ObjectReader's.
func (a *ArrayReader) begin(d *Decoder, n *node) *node {
	if n == nil {
		return nil
	}
	if !d.descend() {
		d.tooDeep()
		return nil
	}
	a.start, a.before = d.pos, '['
	return n
}

// Next moves to the next item, which the caller must then read. At the end of
// the array it checks the count, and returns false.
func (a *ArrayReader) Next() bool {
	d, n := a.d, a.n
	if n == nil || d.stopped {
		return false
	}
	data, i := d.data, d.pos
	if byteAt(data, i) != a.before {
		if i = skipSpace(data, i); byteAt(data, i) != a.before {
			return a.close(i)
		}
	}
	if i++; byteAt(data, i)|0x20 == '}' || byteAt(data, i) <= ' ' {
		if i = skipSpace(data, i); a.count == 0 && byteAt(data, i) == ']' {
			return a.close(i)
		}
	}
	d.pos, d.step = i, ^a.count
	item := n.eachItem
	if a.count < len(n.prefix) {
		item = n.prefix[a.count]
	}
	d.expect(item)
	a.Index, a.count, a.before = a.count, a.count+1, ','
	return true
}

func (a *ArrayReader) close(i int) bool {
	d, n := a.d, a.n
	d.ascend()
	if byteAt(d.data, i) != ']' {
		d.malformed(i, "a comma or a closing bracket")
		return false
	}
	d.pos = i + 1
	if a.count < n.minItems || a.count > n.maxItems {
		d.badCount(a.start, a.count, n.minItems, n.maxItems, "Items", "item", "items")
	}
	return false
}
