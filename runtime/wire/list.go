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
			s.items = make([]T, a.capacity(&s.spareUse, sizeOf[T](), (*T)(nil)))
			copy(s.items, full)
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
	if !a.counted {
		d.spend(len(items) * sizeOf[T]())
	}
	if s.shared {
		s.used = end
		return items
	}
	keep, give := d.settle(&s.spareUse, end, len(s.items), sizeOf[T]())
	if !keep {
		s.items = nil
	}
	if give {
		return items
	}
	result := make([]T, len(items))
	copy(result, items)
	clear(items)
	return result
}

// capacity returns the length of the next spare, for a list that is full at the current item. item is a nil
// pointer to its type. A list that outgrows every spare is counted, so that it is allocated once, and only if it
// is allowed. If it is not, capacity reads the other items and returns 0.
func (a *ArrayReader) capacity(s *spareUse, size int, item any) int {
	d, doubled, maxItems := a.d, max(2*a.Index, 1), a.d.kept(a.n.maxItems)
	if a.Index < maxItems && (doubled*size <= maxSpareSize || a.Index < s.longest) {
		if len(d.path) >= spareDepths {
			d.spend(doubled * size) // it is not reused
		}
		return d.resize(s, doubled, size, item)
	}
	count := a.Index + 1
	for c := (cursor{data: d.data, value: d.pos}); count <= maxItems && c.next(d.skipValue(c.value)); {
		count++
	}
	if count <= maxItems && d.afford(count*size) {
		a.counted, s.longest = true, 0
		return d.resize(s, count, size, item)
	}
	for d.Skip(); a.Next(); {
		d.Skip()
	}
	d.account(s, 0)
	*s = spareUse{}
	return 0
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

// Map reads an object whose values read returns. The result is never nil.
func Map[T any](d *Decoder, read func(*Decoder) T) map[string]T {
	type entry struct {
		key   string
		value T
	}
	s := spareOf[entry](d.spareSlots(d.current))
	entries, maxEntries := s.items, maxSpareSize/sizeOf[entry]()
	var result map[string]T
	var o ObjectReader
	for o.openMap(d); o.Next(); {
		if o.refused() {
			d.Skip()
			continue
		}
		key := o.copyName()
		if len(entries) < maxEntries {
			entries = append(entries, entry{key, read(d)})
		} else {
			addEntry(d, &result, key, read(d))
		}
	}
	d.spend(mapSize(len(entries), sizeOf[T]()))
	if result == nil {
		result = make(map[string]T, len(entries))
	}
	for i := range entries {
		result[entries[i].key] = entries[i].value
	}
	if len(result) < o.count && !d.stopped {
		// A key may have occurred twice. Validate again to report which.
		d.rewind(o.start)
		d.check(anything, false)
	}
	clear(entries)
	if cap(entries) != cap(s.items) {
		s.items = entries[:0]
		d.account(&s.spareUse, cap(entries)*sizeOf[entry]())
	}
	return result
}

// openMap is Open for a map. The caller detects duplicate keys from the size of the map.
func (o *ObjectReader) openMap(d *Decoder) {
	o.open(d, d.enter(Object))
	o.intoMap = true
	if d.overlap.open && o.n != nil {
		d.overlap.addTarget(o.start, nil)
	}
}

// refused reports whether the current member makes its object invalid, so that it need not be stored.
func (o *ObjectReader) refused() bool {
	return o.count > o.n.maxProps && !o.d.options.Stored || o.d.current == skippedMember && o.d.violationCount > 0
}

// Extra reads an undeclared member into *entries, and creates the map if it is nil.
func Extra[T any](o *ObjectReader, entries *map[string]T, read func(*Decoder) T) {
	if o.Field != Undeclared || o.refused() {
		o.Drop()
		return
	}
	key := o.copyName()
	addEntry(o.d, entries, key, read(o.d))
}

func addEntry[T any](d *Decoder, entries *map[string]T, key string, value T) {
	count, size := len(*entries), sizeOf[T]()
	if *entries == nil {
		*entries = map[string]T{}
		d.spend(mapSize(0, size))
	}
	d.spend(mapSize(count+1, size) - mapSize(count, size))
	(*entries)[key] = value
}
