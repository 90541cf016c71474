package wire

// List reads an array whose items read returns. The result is never nil.
func List[T any](d *Decoder, read func(*Decoder) T) []T { return list(d, read, nil) }

// ListOf is List for items that decode in place.
func ListOf[T any](d *Decoder, decode func(*T, *Decoder)) []T { return list(d, nil, decode) }

// list is compiled again for each type, so it leaves what it can to other functions.
func list[T any](d *Decoder, read func(*Decoder) T, decode func(*T, *Decoder)) []T {
	var a ArrayReader
	a.d, a.n = d, a.enterList(d)
	if a.n == nil {
		return []T{}
	}
	s := spareOf[T](d.spareSlots(a.n))
	for more := true; more; more = a.Next() {
		if s.used+a.Index >= len(s.items) {
			full := s.items[s.used:]
			s.items = make([]T, a.capacity(&s.spareUse, sizeOf[T]()))
			copy(s.items, full)
			clear(full)
			if len(s.items) == 0 {
				return []T{}
			}
		}
		if item := &s.items[s.used+a.Index]; read != nil {
			*item = read(d)
		} else {
			decode(item, d)
		}
	}
	end := s.used + a.Index + 1
	items := s.items[s.used:end:end]
	if a.staysInPlace(&s.spareUse, sizeOf[T]()) {
		return items
	}
	result := make([]T, len(items))
	copy(result, items)
	clear(items)
	return result
}

// capacity returns the length of the next spare, for a list of items of a size that is full at the current item.
// A list that outgrows every spare is counted, so that it is allocated once, and only if it is allowed. If it is
// not, capacity reads the other items and returns 0.
func (a *ArrayReader) capacity(s *spareUse, size int) int {
	d, doubled, maxItems := a.d, max(2*a.Index, 1), a.d.kept(a.n.maxItems)
	if a.Index < maxItems && (doubled*size <= maxSpareSize || a.Index < s.longest) {
		if len(d.path) >= spareDepths {
			d.spend(doubled * size) // it is not reused
		}
		return d.resize(s, max(doubled, d.expectedItems(s, size)), size)
	}
	count := a.Index + 1
	for c := (cursor{data: d.data, value: d.pos}); count <= maxItems && c.next(d.skipValue(c.value)); {
		count++
	}
	if count <= maxItems && d.afford(count*size) {
		a.counted = true
		return d.resize(s, count, size)
	}
	for d.Skip(); a.Next(); {
		d.Skip()
	}
	return d.resize(s, 0, size)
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
