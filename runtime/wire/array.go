package wire

// An array is read in three steps: openArray, then nextItem after each item, and closeArray. The first two
// return the offset of the next item, or else of what should be the closing bracket.

func (d *Decoder) openArray(start int) (i int, more bool) {
	if !d.descend() {
		d.pos = start
		d.tooDeep()
		return start, false
	}
	i = skipIndent(d.data, start+1)
	return i, byteAt(d.data, i) != ']'
}

func (d *Decoder) nextItem(end int) (i int, more bool) {
	if d.stopped {
		return end, false
	}
	i = skipIndent(d.data, end)
	if byteAt(d.data, i) != ',' {
		return i, false
	}
	return skipIndent(d.data, i+1), true
}

// itemFollows is the usual case of nextItem: an item starts directly after the comma at end.
func (d *Decoder) itemFollows(end int) bool {
	return end+1 < len(d.data) && *oneAt(d.data, end) == ',' && *oneAt(d.data, end+1) > ' ' && !d.stopped
}

// closeArray checks the count of items, and returns where the array ends.
func (d *Decoder) closeArray(n *node, start, count, i int) int {
	if d.stopped {
		return i
	}
	d.ascend()
	if byteAt(d.data, i) != ']' {
		d.malformed(i, "a comma or a closing bracket")
		return i
	}
	if !n.allowsItems(count) {
		d.refuseCount(start, count, n.minItems, n.maxItems, "Items", "item", "items")
	}
	return i + 1
}

// item returns the node of the item with an index.
func (n *node) item(index int) *node {
	if uint(index) < uint(len(n.prefix)) {
		return n.prefix[index]
	}
	return n.eachItem
}

// checkItems validates the items of the array at start, from the one at i on, and returns where the array ends.
func (d *Decoder) checkItems(n *node, start, count, i int, more, collect bool) int {
	for ; more; count++ {
		if collect && (n.items != nil || count < len(n.prefix)) {
			d.evaluated = append(d.evaluated, count)
		}
		d.step = ^count
		i = checkValue(d, nil, n.item(count), pointer{}, i)
		if d.itemFollows(i) {
			i++
		} else {
			i, more = d.nextItem(i)
		}
	}
	return d.closeArray(n, start, count, i)
}
