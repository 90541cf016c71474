package wire

// Lists and maps are first collected in a reusable slice, so that the result is allocated once, at its final size.

const (
	// A spare is kept for each of a few types at each of the first few depths.
	spareDepths    = 16
	sparesPerDepth = 4
	maxSpareItems  = 1 << 14
)

// spare is a reusable slice. While it is not in use, all its elements are zero.
type spare[T any] struct{ items []T }

func spareOf[T any](d *Decoder) *spare[T] {
	for _, slot := range d.spares() {
		if s, ok := slot.(*spare[T]); ok {
			return s
		}
	}
	s := new(spare[T])
	d.addSpare(s)
	return s
}

// spares returns the spare slices of the current depth, the newest first.
func (d *Decoder) spares() []any {
	if len(d.path) >= spareDepths {
		return nil
	}
	return d.lists[len(d.path)][:]
}

//go:noinline
func (d *Decoder) addSpare(s any) {
	if slots := d.spares(); slots != nil {
		copy(slots[1:], slots)
		slots[0] = s
	}
}

// List reads an array whose items read returns. The result is never nil.
func List[T any](d *Decoder, read func(*Decoder) T) []T { return list(d, read, nil) }

// ListOf is List for items that decode in place.
func ListOf[T any](d *Decoder, decode func(*T, *Decoder)) []T { return list(d, nil, decode) }

func list[T any](d *Decoder, read func(*Decoder) T, decode func(*T, *Decoder)) []T {
	s := spareOf[T](d)
	var a ArrayReader
	count := 0
	for a.Open(d); a.Next(); count++ {
		if count >= len(s.items) {
			grown := make([]T, 2*count+4)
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
	if count > maxSpareItems {
		s.items = nil
		return items
	}
	result := make([]T, len(items))
	copy(result, items)
	clear(items)
	return result
}

// Map reads an object whose values read returns. The result is never nil.
func Map[T any](d *Decoder, read func(*Decoder) T) map[string]T {
	type entry struct {
		key   string
		value T
	}
	s := spareOf[entry](d)
	entries := s.items
	var o ObjectReader
	for o.openMap(d); o.Next(); {
		if d.current == skippedMember {
			d.Skip()
			continue
		}
		key := o.copyName()
		entries = append(entries, entry{key, read(d)})
	}
	result := make(map[string]T, len(entries))
	for i := range entries {
		result[entries[i].key] = entries[i].value
	}
	if len(result) < o.count && !d.stopped {
		// A key may have occurred twice. Validate again to report which.
		d.rewind(o.start)
		d.check(anything, false)
	}
	clear(entries)
	if len(entries) <= maxSpareItems {
		s.items = entries[:0]
	}
	return result
}

// openMap is Open for a map. The caller detects duplicate keys from the size of the map.
func (o *ObjectReader) openMap(d *Decoder) {
	o.open(d, d.enter(Object))
	o.intoMap = true
	if n := o.n; d.overlap.open && n != nil && (n.additional == nil || !n.additional.source.Never) {
		d.overlap.addTarget(o.start, nil)
	}
}
