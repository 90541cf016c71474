package wire

import "math/bits"

// Map reads an object whose values read returns. The result is never nil.
func Map[T any](d *Decoder, read func(*Decoder) T) map[string]T {
	type entry struct {
		key   string
		value T
	}
	s := spareOf[entry](d.spares.at(len(d.path)))
	entries := s.items
	var result map[string]T
	var o ObjectReader
	o.d, o.n = d, o.enterMap(d)
	if count, known := o.expectedEntries(); known {
		result = make(map[string]T, count)
	}
	for key, more := o.nextEntry(); more; key, more = o.nextEntry() {
		value := read(d)
		if result == nil && len(entries) < maxSpareSize/sizeOf[entry]() {
			entries = append(entries, entry{key, value})
			continue
		}
		if result == nil {
			result = map[string]T{}
		}
		d.spendEntry(len(result), sizeOf[T]())
		result[key] = value
	}
	counted := len(result)
	if result == nil {
		result = make(map[string]T, len(entries))
	}
	if len(entries) > 0 {
		for i := range entries {
			result[entries[i].key] = entries[i].value
		}
		clear(entries)
		s.items = entries[:0]
	}
	o.closeMap(len(result), counted, sizeOf[T]())
	return result
}

// mapHistory is what a Decoder knows of the last maps of a schema.
type mapHistory struct {
	// id tells apart the nodes that share the entry.
	id    uint32
	count uint16
	// steady is set if the last two needed a table of the same size.
	steady bool
}

// maxExpectedEntries bounds the room that a wrong expectation wastes.
const maxExpectedEntries = 896

// expectedEntries returns the size of the open map, if the maps before it suggest one. Each expectation
// is used once, and follows a map of that size, so wrong ones at most double the memory of maps.
func (o *ObjectReader) expectedEntries() (count int, known bool) {
	if o.n == nil {
		return 0, true
	}
	h := &o.d.maps[uint8(o.n.id)]
	known, h.steady = h.steady && h.id == uint32(o.n.id), false
	return min(int(h.count), (len(o.d.data)-o.start)/len(`"":0,`)), known
}

func (h *mapHistory) add(n *node, count int) {
	h.steady = h.id == uint32(n.id) && count <= maxExpectedEntries && tableBits(count) == tableBits(int(h.count))
	h.id, h.count = uint32(n.id), uint16(min(count, 2*maxExpectedEntries))
}

// tableBits is the same for the counts of entries that a Go map needs the same table for.
func tableBits(count int) int {
	if count <= groupSlots {
		return 0
	}
	return bits.Len(uint(count*8/7 - 1))
}

// enterMap is enter for a map. Duplicate keys are found later, from the size of the map.
func (o *ObjectReader) enterMap(d *Decoder) *node {
	n := d.enter(Object)
	o.intoMap = true
	if d.overlap.open && n != nil {
		d.overlap.addTarget(d.pos, nil)
	}
	return o.begin(d, n)
}

// nextEntry is Next for a map. It skips the members that need not be stored.
func (o *ObjectReader) nextEntry() (key string, more bool) {
	// Fast path: the schema says nothing of this key, which has no escape and no space before its colon.
	d, n := o.d, o.n
	if n != nil && n.anyOtherKey != nil && len(n.props) == 0 && o.count < n.maxProps && !d.stopped && d.at(o.before) {
		data := d.data
		start, end := skipIndent(data, d.pos+1), 0
		if byteAt(data, start) == '"' { // an empty map has no key, and the next quote may be far away
			end = plainEnd(data, start)
		}
		if end > 0 && byteAt(data, end) == ':' {
			o.count++
			o.before, d.step, d.pos = ',', start, skipSpace(data, end+1)
			d.moveTo(n.anyOtherKey)
			return d.copyString(data[start+1 : end-1]), true
		}
	}
	for o.Next() {
		if !o.refused() {
			return o.copyName(), true
		}
		d.Skip()
	}
	return "", false
}

// closeMap ends a map of count entries. spendEntry has counted the memory of some.
func (o *ObjectReader) closeMap(count, counted, valueSize int) {
	d := o.d
	d.spend(mapHeaderSize + tableSize(count, valueSize) - tableSize(counted, valueSize))
	if o.n != nil {
		d.maps[uint8(o.n.id)].add(o.n, count)
	}
	if count < o.count && !d.stopped {
		// A key may have occurred twice. Validate again to report which.
		d.rewind(o.start)
		d.check(anything, false)
	}
}

func (o *ObjectReader) copyName() string {
	if o.Field == Undeclared {
		return o.d.copyString(o.name())
	}
	return o.n.props[o.Field].Name
}

// refused reports whether the current member makes its object invalid, so that it need not be stored.
func (o *ObjectReader) refused() bool {
	return o.count > o.n.maxProps && !o.d.options.Stored || o.d.current() == skippedMember && o.d.violationCount > 0
}

// Extra reads an undeclared member into *entries, and creates the map if it is nil.
func Extra[T any](o *ObjectReader, entries *map[string]T, read func(*Decoder) T) {
	if o.Field != Undeclared || o.refused() {
		o.Drop()
		return
	}
	if *entries == nil {
		*entries = map[string]T{}
		o.d.spend(mapHeaderSize)
	}
	key := o.copyName()
	o.d.spendEntry(len(*entries), sizeOf[T]())
	(*entries)[key] = read(o.d)
}
