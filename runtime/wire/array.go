package wire

// ArrayReader steps through the items of an array.
type ArrayReader struct {
	// Index is that of the current item.
	Index int

	d     *Decoder
	n     *node // nil if the value was refused before it was opened
	start int
	count int
}

func (a *ArrayReader) open(d *Decoder, n *node) {
	if a.d = d; d.descend() {
		a.n, a.start = n, d.pos
	}
}

// Next moves to the next item, which the caller must then read. At the end of
// the array it checks the count, and returns false.
func (a *ArrayReader) Next() bool {
	d, n := a.d, a.n
	if n == nil || d.stopped {
		return false
	}
	data, i := d.data, d.pos
	if a.count > 0 && byteAt(data, i) != ',' {
		if i = skipSpace(data, i); byteAt(data, i) != ',' {
			return a.close(i)
		}
	}
	i = skipSpace(data, i+1)
	if a.count == 0 && byteAt(data, i) == ']' {
		return a.close(i)
	}
	a.Index, d.pos = a.count, i
	a.count++
	d.step(^a.Index)
	switch {
	case a.Index < len(n.prefix):
		d.at = n.prefix[a.Index]
	case n.items != nil:
		d.at = n.items
	default:
		d.at = anything
	}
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
