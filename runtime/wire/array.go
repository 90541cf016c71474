package wire

// ArrayReader steps through the items of an array.
type ArrayReader struct {
	// Index is the index of the current item.
	Index int

	d     *Decoder
	n     *node // nil if the value was refused before it was opened
	start int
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
	a.start, a.Index = d.pos, -1
	return n
}

// Next moves to the next item, which the caller must then read. At the end of
// the array it checks the count, and returns false.
func (a *ArrayReader) Next() bool {
	d, n := a.d, a.n
	if n == nil || d.stopped {
		return false
	}
	if data, i := d.data, d.pos+1; i < len(data) && *oneAt(data, i-1) == ',' && *oneAt(data, i) > ' ' && a.Index >= len(n.prefix) {
		a.moveTo(i, n.eachItem)
		return true
	}
	return a.advance()
}

// advance is the slow path of Next.
func (a *ArrayReader) advance() bool {
	data, n := a.d.data, a.n
	i := skipSpace(data, a.d.pos)
	if a.Index >= 0 && byteAt(data, i) != ',' {
		return a.close(i)
	}
	i = skipSpace(data, i+1)
	if a.Index < 0 && byteAt(data, i) == ']' {
		return a.close(i)
	}
	item := n.eachItem
	if a.Index+1 < len(n.prefix) {
		item = n.prefix[a.Index+1]
	}
	a.moveTo(i, item)
	return true
}

func (a *ArrayReader) moveTo(i int, item *node) {
	a.Index++
	a.d.pos, a.d.step = i, ^a.Index
	a.d.current = item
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
