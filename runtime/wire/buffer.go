package wire

import "reflect"

// The length of a list is not known until its end. So it is built in a reusable buffer, and then copied to a
// result of its final size. Two kinds of list need no copy:
//
//   - A list that fills its buffer takes it. A buffer is as long as the longest list so far.
//   - Where there are many short lists of a type, they follow each other in one small buffer, and share it.
//
// A kept list keeps alive the lists that share its buffer, and all that they refer to. So lists share one only if
// they lie within the same section of the same text.

// These sizes are in bytes.
const (
	// A Decoder or an Encoder keeps buffers of up to maxBufferSize, and maxBuffered in all.
	maxBufferSize = 1 << 20
	maxBuffered   = 8 << 20

	// A section is 64 KiB of text.
	sectionBits = 16
	// maxSharedSize leaves room for the allocator's header in 8 KiB.
	maxSharedSize = 8<<10 - 8
	// Lists share a buffer if there were minSharers lately, and few of their bytes were in lists past maxSharerSize.
	minSharers    = 4
	maxSharerSize = maxSharedSize / 2
	// maxUnused costs less than copying a list does.
	maxUnused = 128
)

// buffer is where the items of one type are collected, for one list or map at a time.
type buffer struct {
	// The items before used belong to lists that were already returned. The others are zero between lists.
	items                    pointer
	used, capacity, itemSize int
	isOpen                   bool
	// listed is set while the buffer is in buffers.shared.
	listed bool
	// section is where the last list ended. here counts the lists there, and usual is a moving average over
	// the sections before.
	section     int
	here, usual listCount
	// longest is the length of the longest list.
	longest int
	// inner is for the lists inside those of this buffer.
	inner *buffer

	elem *codec
	// slices lets reflect work on views, which are zero between calls.
	slices any
	views  [2]sliceHeader
}

type listCount struct{ lists, bytes, longBytes int }

func (c *listCount) add(size int) {
	c.lists++
	c.bytes += size
	if size > maxSharerSize {
		c.longBytes += size
	}
}

// buffers are those of a Decoder or an Encoder.
type buffers struct {
	// byID has the outermost buffer for each codec.
	byID []*buffer
	// size is that of all buffers.
	size int
	// shared lists the buffers that lists of this text have shared.
	shared []*buffer
}

// open returns a buffer for what a list, a pointer or a map holds. The caller must clear isOpen.
func (bs *buffers) open(c *codec) *buffer {
	b := bs.outermost(c)
	if b == nil || b.isOpen {
		b = bs.findInner(c)
	}
	b.isOpen = true
	return b
}

func (bs *buffers) outermost(c *codec) *buffer {
	if uint(c.id) < uint(len(bs.byID)) {
		return bs.byID[c.id]
	}
	return nil
}

func (bs *buffers) findInner(c *codec) *buffer {
	if c.id >= len(bs.byID) {
		bs.byID = append(bs.byID, make([]*buffer, c.id+1-len(bs.byID))...)
	}
	slot := &bs.byID[c.id]
	for *slot != nil && (*slot).isOpen {
		slot = &(*slot).inner
	}
	if *slot == nil {
		*slot = &buffer{elem: c.elem, itemSize: int(c.elem.size), slices: nilPointerTo(reflect.SliceOf(goType(c.elem)))}
		bs.size += sizeOf[buffer]()
	}
	return *slot
}

// item returns the address of an item of the open list.
func (b *buffer) item(index int) pointer { return b.items.at(uintptr((b.used + index) * b.itemSize)) }

// viewOf returns a view of b as a slice.
func viewOf(b *buffer, index int) reflect.Value {
	return reflect.ValueOf(pointerTo(&b.views[index]).like(b.slices)).Elem()
}

// allocate returns at least capacity new items, and copies the count items of the open list to their start.
func (b *buffer) allocate(capacity, count int) sliceHeader {
	if count == 0 && capacity == 1 {
		return sliceHeader{b.elem.allocate(), 0, 1}
	}
	to := viewOf(b, 0)
	to.Grow(capacity)
	if count > 0 {
		b.views[0].length, b.views[1] = count, sliceHeader{b.item(0), count, count}
		reflect.Copy(to, viewOf(b, 1))
	}
	allocated := b.views[0]
	b.views = [2]sliceHeader{}
	return allocated
}

// clear sets the first items of the open list to zero.
func (b *buffer) clear(count int) {
	b.views[0] = sliceHeader{b.item(0), count, count}
	viewOf(b, 0).Clear()
	b.views[0] = sliceHeader{}
}

// replaceItems gives a buffer new room, and moves the count items of the open list there. Without room, they are dropped.
func (bs *buffers) replaceItems(b *buffer, capacity, count int) {
	var fresh sliceHeader
	if capacity > 0 {
		fresh = b.allocate(capacity, count)
		if b.isForSharing() && fresh.capacity*b.itemSize <= maxSharedSize {
			capacity = fresh.capacity // the allocator rounds up
		}
	}
	if count > 0 && b.used > 0 {
		b.clear(count) // the lists before it must not keep it alive
	}
	bs.size += (capacity - b.capacity) * b.itemSize
	b.items, b.used, b.capacity = fresh.items, 0, capacity
}

func (bs *buffers) dropItems(b *buffer) {
	bs.size -= b.capacity * b.itemSize
	b.items, b.used, b.capacity = pointer{}, 0, 0
}

// endSharing ends a text, so that a pooled Decoder keeps no part of its value alive.
func (bs *buffers) endSharing() {
	for _, b := range bs.shared {
		b.listed = false
		if b.used > 0 {
			bs.dropItems(b)
		}
	}
	bs.shared = bs.shared[:0]
}

func (d *Decoder) section(offset int) int { return d.firstSection + offset>>sectionBits }

func (b *buffer) moveTo(section int) {
	if here, usual := b.here, b.usual; b.section != section {
		b.usual = listCount{(usual.lists + here.lists + 1) / 2, (usual.bytes + here.bytes + 1) / 2, (usual.longBytes + here.longBytes) / 2}
		b.section, b.here = section, listCount{}
	}
}

func (b *buffer) isForSharing() bool {
	return b.here.lists+b.usual.lists >= minSharers && b.here.longBytes+b.usual.longBytes <= (b.here.bytes+b.usual.bytes)>>4
}

// countsAlone reports whether a single value is too rare or too large to share a buffer, and counts it if so.
func (b *buffer) countsAlone(section int) bool {
	b.moveTo(section)
	if b.isForSharing() {
		return false
	}
	b.here.add(b.itemSize)
	return true
}

// double makes room for the item at pos, which follows count others.
func (d *Decoder) double(b *buffer, count int) {
	capacity := max(2*count, 1)
	if d.buffers.size > 2*maxBuffered {
		d.spend(capacity * b.itemSize) // many long lists are open, and each counts only at its end
	}
	b.moveTo(d.section(d.pos))
	expected := b.longest
	if b.isForSharing() && b.itemSize > 0 {
		// A value seldom takes more than eight times the bytes of its text.
		expected = min(max(b.usual.bytes-b.here.bytes, b.here.bytes/8), 8*(len(d.data)-d.pos), maxSharedSize) / b.itemSize
	}
	d.buffers.replaceItems(b, max(capacity, expected), count)
}

// takeItems ends the list from start to pos, and returns the address of its items.
func (d *Decoder) takeItems(b *buffer, start, count int) pointer {
	items, size, section := b.item(0), count*b.itemSize, d.section(d.pos)
	inSection := d.section(start) == section
	follows := b.used > 0 && b.section == section
	b.moveTo(section)
	b.isOpen = false
	b.here.add(size)
	switch {
	case inSection && follows:
		b.used += count
	case inSection && b.used == 0 && b.isForSharing() && b.capacity*b.itemSize <= maxSharedSize:
		b.used = count
		if !b.listed {
			b.listed, d.buffers.shared = true, append(d.buffers.shared, b)
		}
	default:
		return d.buffers.takeAlone(b, count)
	}
	return items
}

// takeAlone is takeItems for a list that shares no buffer. It drops room that is of no further use.
func (bs *buffers) takeAlone(b *buffer, count int) pointer {
	fills := func(count int) bool {
		return count >= b.capacity-b.capacity/8 || (b.capacity-count)*b.itemSize <= maxUnused
	}
	size := b.capacity * b.itemSize
	switch {
	case size <= maxBufferSize:
		b.longest = max(b.longest, count)
	case size <= maxBuffered:
		b.longest = count // a large buffer is allocated for each list, so it follows the last
	default:
		b.longest = 0
	}
	items := b.items
	if b.used > 0 || !fills(count) {
		items = b.allocate(count, count).items
		b.clear(count)
		if b.used == 0 && !b.isForSharing() && size <= maxBufferSize && fills(b.longest) {
			return items
		}
	}
	bs.dropItems(b)
	return items
}
