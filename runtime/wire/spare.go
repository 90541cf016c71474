package wire

// The length of a list or a map is not known until its end. So it is collected in a reusable slice, called a
// spare, and then copied to a result of its final size. Two kinds of list need no copy:
//
//   - A list that fills its spare takes it. A spare is as long as the longest list so far.
//   - Where there are many short lists of a type, they follow each other in one small spare, and share it.
//
// A kept list keeps alive the lists that share its spare, and all that they refer to. So lists share one only if
// they lie within the same section of the same text.

const (
	// A spare is kept for each of a few types at each of the first few depths.
	spareDepths  = 17
	spareSets    = 8
	sparesPerSet = 4

	// These are in bytes: the largest spare that is kept, all those of a Decoder, and the largest
	// list whose length is remembered.
	maxSpareSize   = 1 << 20
	maxSparesSize  = 8 << 20
	maxLongestSize = 8 << 20

	// A section is 64 KiB of text.
	sectionBits = 16
	// maxSharedSize leaves room for the allocator's header in 8 KiB.
	maxSharedSize = 8<<10 - 8
	// Lists share a spare if there were minSharers lately, and few of their bytes were in lists past maxSharerSize.
	minSharers    = 4
	maxSharerSize = maxSharedSize / 2
)

// spare is a reusable slice. While it is not in use, items[used:] are zero.
type spare[T any] struct {
	items []T
	spareUse
}

// spareUse is the part of a spare that does not depend on its type.
type spareUse struct {
	// used counts the items that belong to lists that were already returned.
	used int
	// capacity is the length of the slice, and size its bytes.
	capacity, size int
	// longest is the length of the longest list.
	longest int

	// section is where the last list ended. here counts the lists there, and usual is a moving average over
	// the sections before.
	section     int
	here, usual listCount

	// listed is set while the spare is in Decoder.shared.
	listed bool
	// forget sets the slice to nil.
	forget func()
}

type listCount struct{ lists, bytes, longBytes int }

func (c *listCount) add(size int) {
	c.lists++
	c.bytes += size
	if size > maxSharerSize {
		c.longBytes += size
	}
}

// spares holds a *spare for each slot, the newest of each depth first.
type spares [spareDepths][sparesPerSet]any

// at returns the slots of a depth, or nil if it has none.
func (s *spares) at(depth int) []any {
	if depth >= spareDepths {
		return nil
	}
	return s[depth][:]
}

// spareSlots returns the slots for a container of n at the current depth.
func (d *Decoder) spareSlots(n *node) []any { return d.spares[n.id%spareSets].at(len(d.path)) }

func spareOf[T any](slots []any) *spare[T] {
	for _, slot := range slots {
		if s, ok := slot.(*spare[T]); ok {
			return s
		}
	}
	s := new(spare[T])
	s.forget = func() { s.items = nil }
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

// resize notes that a spare gets a new slice, of count items of a size. It returns count.
func (d *Decoder) resize(s *spareUse, count, size int) int {
	d.spareSize += count*size - s.size
	s.used, s.capacity, s.size = 0, count, count*size
	return count
}

func (d *Decoder) dropSpare(s *spareUse) {
	s.forget()
	d.resize(s, 0, 0)
}

// dropSharedSpares ends a text, so that a pooled Decoder keeps no part of its value alive.
func (d *Decoder) dropSharedSpares() {
	for _, s := range d.shared {
		s.listed = false
		if s.used > 0 {
			d.dropSpare(s)
		}
	}
	d.shared = d.shared[:0]
}

// section numbers the section at an offset, over all the texts that the Decoder has read.
func (d *Decoder) section(offset int) int { return d.firstSection + offset>>sectionBits }

func (s *spareUse) moveTo(section int) {
	if s.section != section {
		s.usual = listCount{(s.usual.lists + s.here.lists + 1) / 2, (s.usual.bytes + s.here.bytes + 1) / 2, (s.usual.longBytes + s.here.longBytes) / 2}
		s.section, s.here = section, listCount{}
	}
}

func (s *spareUse) isForSharing() bool {
	return s.here.lists+s.usual.lists >= minSharers && s.here.longBytes+s.usual.longBytes <= (s.here.bytes+s.usual.bytes)/16
}

// expectedItems returns how many items of a size a spare's next slice should have room for.
func (d *Decoder) expectedItems(s *spareUse, size int) int {
	s.moveTo(d.section(d.pos))
	if !s.isForSharing() || size == 0 {
		return s.longest
	}
	// A value seldom takes more than eight times the bytes of its text.
	return min(max(s.usual.bytes-s.here.bytes, s.here.bytes/4), 8*(len(d.data)-d.pos), maxSharedSize) / size
}

// staysInPlace ends a list of items of a size. If it returns false, the caller must copy them out of the spare.
func (a *ArrayReader) staysInPlace(s *spareUse, size int) bool {
	d, count := a.d, a.Index+1
	if !a.counted {
		d.spend(count * size)
	}
	section := d.section(d.pos)
	inSection := d.section(a.start) == section
	if s.used > 0 && s.section == section && inSection {
		s.used += count
		s.here.add(count * size)
		return true
	}
	s.moveTo(section)
	s.here.add(count * size)
	if s.used == 0 && inSection && s.isForSharing() && s.size <= maxSharedSize {
		s.used = count
		if !s.listed {
			s.listed, d.shared = true, append(d.shared, s)
		}
		return true
	}
	return d.takesSpare(s, count)
}

// takesSpare reports whether a list that shares no spare takes it whole. It drops a spare that is of no further use.
func (d *Decoder) takesSpare(s *spareUse, count int) bool {
	fills := func(count int) bool { return count >= s.capacity-s.capacity/8 }
	takes := s.used == 0 && fills(count)
	s.longest = max(s.longest, count)
	if s.size > maxSpareSize {
		s.longest = count
		if s.size > maxLongestSize {
			s.longest = 0
		}
	}
	if takes || s.isForSharing() || s.used > 0 || s.size > maxSpareSize || !fills(s.longest) {
		d.dropSpare(s)
	}
	return takes
}
