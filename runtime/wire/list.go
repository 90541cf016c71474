package wire

// Lists and maps are first collected in a reusable slice, so that the result is allocated once, at its final size.

const (
	// A spare is kept for each of a few types at each of the first few depths.
	spareDepths    = 16
	sparesPerDepth = 4
	// maxSpareSize is in bytes.
	maxSpareSize = 1 << 20
)

// spare is a reusable slice. While it is not in use, all its elements are zero.
type spare[T any] struct{ items []T }

// spares holds a *spare for each slot, the newest of each depth first.
type spares [spareDepths][sparesPerDepth]any

// at returns the slots of a depth, or nil if it has none.
func (s *spares) at(depth int) []any {
	if depth >= spareDepths {
		return nil
	}
	return s[depth][:]
}

func spareOf[T any](slots []any) *spare[T] {
	for _, slot := range slots {
		if s, ok := slot.(*spare[T]); ok {
			return s
		}
	}
	s := new(spare[T])
	addSpare(slots, s)
	return s
}

//go:noinline
func addSpare(slots []any, s any) {
	if slots != nil {
		copy(slots[1:], slots)
		slots[0] = s
	}
}

// List reads an array whose items read returns. The result is never nil.
func List[T any](d *Decoder, read func(*Decoder) T) []T { return list(d, read, nil) }

// ListOf is List for items that decode in place.
func ListOf[T any](d *Decoder, decode func(*T, *Decoder)) []T { return list(d, nil, decode) }

func list[T any](d *Decoder, read func(*Decoder) T, decode func(*T, *Decoder)) []T {
	s := spareOf[T](d.spares.at(len(d.path)))
	var a ArrayReader
	count := 0
	for a.Open(d); a.Next(); count++ {
		if count >= len(s.items) {
			capacity := a.capacity(sizeOf[T]())
			if capacity == 0 {
				break
			}
			grown := make([]T, capacity)
			copy(grown, s.items)
			s.items = grown
		}
		if item := &s.items[count]; read != nil {
			*item = read(d)
		} else {
			decode(item, d)
		}
	}
	items := s.items[:count]
	if a.counted {
		s.items = nil
		return items
	}
	d.spend(count * sizeOf[T]())
	result := make([]T, len(items))
	copy(result, items)
	clear(items)
	return result
}

// capacity returns the room that a full list of items of this size needs, at the current item. A
// list that outgrows a spare is counted, so that it is allocated once, and only if it is allowed.
// If it is not, capacity reads the other items and returns 0.
func (a *ArrayReader) capacity(size int) int {
	d, doubled, maxItems := a.d, 2*a.Index+2, a.d.kept(a.n.maxItems)
	if doubled*size <= maxSpareSize && a.Index < maxItems {
		if len(d.path) > spareDepths {
			d.spend(doubled * size) // it is not reused
		}
		return doubled
	}
	count := a.Index + 1
	for c := (cursor{data: d.data, value: d.pos}); count <= maxItems && c.next(d.skipValue(c.value)); {
		count++
	}
	if count <= maxItems && d.afford(count*size) {
		a.counted = true
		return count
	}
	for d.Skip(); a.Next(); {
		d.Skip()
	}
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
	s := spareOf[entry](d.spares.at(len(d.path)))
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
	s.items = entries[:0]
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
