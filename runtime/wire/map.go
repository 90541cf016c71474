package wire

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
	for key, more := o.nextEntry(); more; key, more = o.nextEntry() {
		if len(entries) < maxSpareSize/sizeOf[entry]() {
			entries = append(entries, entry{key, read(d)})
		} else {
			addEntry(d, &result, key, read(d))
		}
	}
	if result == nil {
		result = make(map[string]T, len(entries))
	}
	for i := range entries {
		result[entries[i].key] = entries[i].value
	}
	o.closeMap(len(result), mapSize(len(entries), sizeOf[T]()))
	clear(entries)
	s.items = entries[:0]
	return result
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
		start := skipIndent(data, d.pos+1)
		if end := plainEnd(data, start); end > 0 && data[start] == '"' && byteAt(data, end) == ':' {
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

// closeMap counts the memory of a finished map that has count entries.
func (o *ObjectReader) closeMap(count, size int) {
	d := o.d
	d.spend(size)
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
