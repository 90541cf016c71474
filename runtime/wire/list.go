package wire

// List reads an array whose items read returns. The result is never nil.
func List[T any](d *Decoder, read func(*Decoder) T) []T { return list(d, read, nil) }

// ListOf is List for items that decode in place.
func ListOf[T any](d *Decoder, decode func(*T, *Decoder)) []T { return list(d, nil, decode) }

// list is compiled again for each type, so it leaves what it can to functions that are not generic.
func list[T any](d *Decoder, read func(*Decoder) T, decode func(*T, *Decoder)) []T {
	var a ArrayReader
	a.d, a.n = d, a.enterList(d)
	if a.n == nil {
		return []T{}
	}
	var items *[]T
	b := *d.recentBuffer(a.n)
	if b != nil && b.depth == len(d.path) {
		items, _ = b.items.(*[]T)
	}
	if items == nil {
		b = d.findBuffer(a.n, items)
		items = b.items.(*[]T)
	}
	for more := true; more; more = a.Next() {
		if b.used+a.Index >= len(*items) && !a.grow(b) {
			return []T{}
		}
		if item := &(*items)[b.used+a.Index]; read != nil {
			*item = read(d)
		} else {
			decode(item, d)
		}
	}
	end := b.used + a.Index + 1
	built := (*items)[b.used:end:end]
	if a.staysInPlace(b) {
		return built
	}
	result := make([]T, len(built))
	copy(result, built)
	clear(built)
	return result
}

// grow makes room for the current item. A list that outgrows every buffer is counted, so that it is allocated
// once, and only if it is allowed. If it is not, grow reads the other items and returns false.
func (a *ArrayReader) grow(b *listBuffer) bool {
	d, doubled, maxItems := a.d, max(2*a.Index, 1), a.d.kept(a.n.maxItems)
	if a.Index < maxItems && (doubled*b.itemSize <= maxBufferSize || a.Index < b.longest) {
		if d.buffered > 2*maxBuffered {
			d.spend(doubled * b.itemSize) // many long lists are open, and each counts only at its end
		}
		d.replaceItems(b, max(doubled, d.expectedItems(b)), a.Index)
		return true
	}
	count := a.Index + 1
	for c := (cursor{data: d.data, value: d.pos}); count <= maxItems && c.next(d.skipValue(c.value)); {
		count++
	}
	if count <= maxItems && d.afford(count*b.itemSize) {
		a.counted = true
		d.replaceItems(b, count, a.Index)
		return true
	}
	d.replaceItems(b, 0, a.Index)
	for d.Skip(); a.Next(); {
		d.Skip()
	}
	return false
}

// Rest reads an item after a tuple's fields, and appends it to *items.
func Rest[T any](a *ArrayReader, items *[]T, read func(*Decoder) T) {
	// append leaves up to half of the room unused.
	if a.Index >= a.d.kept(a.n.maxItems) || !a.d.afford(2*sizeOf[T]()) {
		a.d.Skip()
		return
	}
	*items = append(*items, read(a.d))
}
