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
	// A Decoder keeps buffers of up to maxBufferSize, and maxBuffered in all.
	maxBufferSize = 1 << 20
	maxBuffered   = 8 << 20

	// A section is 64 KiB of text.
	sectionBits = 16
	// maxSharedSize leaves room for the allocator's header in 8 KiB.
	maxSharedSize = 8<<10 - 8
	// Lists share a buffer if there were minSharers lately, and few of their bytes were in lists past maxSharerSize.
	minSharers    = 4
	maxSharerSize = maxSharedSize / 2
)

// listBuffer is where the lists of one type at one depth are built. Only one of those is open at a time.
type listBuffer struct {
	depth int
	// items is a *[]T of length capacity. Those before used belong to lists that were already returned. The
	// others are zero between lists.
	items          any
	used, capacity int
	itemSize       int
	// longest is the length of the longest list.
	longest int

	// section is where the last list ended. here counts the lists there, and usual is a moving average over
	// the sections before.
	section     int
	here, usual listCount
	// listed is set while the buffer is in Decoder.shared.
	listed bool
}

type bufferKey struct {
	kind  any
	depth int
}

type listCount struct{ lists, bytes, longBytes int }

func (c *listCount) add(size int) {
	c.lists++
	c.bytes += size
	if size > maxSharerSize {
		c.longBytes += size
	}
}

// listBuffers are those of a Decoder.
type listBuffers struct {
	buffers map[bufferKey]*listBuffer
	// recent saves most lookups in buffers. A list's node and depth give its place.
	recent [256]*listBuffer
	// buffered is the size of all buffers.
	buffered int
	// shared lists the buffers that lists of this text have shared.
	shared []*listBuffer
	// firstSection is the number of this text's first section. Those of all texts are numbered in order.
	firstSection int
}

// recentBuffer returns the buffer that the open list of n probably needs. The caller must check its type and depth.
func (d *Decoder) recentBuffer(n *node) **listBuffer {
	return &d.recent[uint8(n.id+97*uint(len(d.path)))]
}

// findBuffer returns the buffer for the open list of n. kind is a nil *[]T.
func (d *Decoder) findBuffer(n *node, kind any) *listBuffer {
	key := bufferKey{kind, len(d.path)}
	b := d.buffers[key]
	if b == nil {
		slice := reflect.TypeOf(kind).Elem()
		b = &listBuffer{depth: key.depth, items: reflect.New(slice).Interface(), itemSize: int(slice.Elem().Size())}
		if d.buffers == nil {
			d.buffers = map[bufferKey]*listBuffer{}
		}
		d.buffers[key] = b
		d.buffered += sizeOf[listBuffer]()
	}
	*d.recentBuffer(n) = b
	return b
}

// replaceItems gives a buffer a new slice, and moves the count items of the open list there.
func (d *Decoder) replaceItems(b *listBuffer, capacity, count int) {
	items := reflect.ValueOf(b.items).Elem()
	var open reflect.Value
	if count > 0 {
		open = items.Slice(b.used, b.used+count)
	}
	items.SetZero()
	if capacity > 0 {
		items.Grow(capacity)
		if b.isForSharing() && items.Cap()*b.itemSize <= maxSharedSize {
			capacity = items.Cap() // the allocator rounds up
		}
		items.SetLen(capacity)
	}
	if count > 0 {
		reflect.Copy(items, open)
		if b.used > 0 {
			open.Clear() // the lists before it must not keep it alive
		}
	}
	d.buffered += (capacity - b.capacity) * b.itemSize
	b.used, b.capacity = 0, capacity
}

// endSharing ends a text, so that a pooled Decoder keeps no part of its value alive.
func (d *Decoder) endSharing() {
	for _, b := range d.shared {
		b.listed = false
		if b.used > 0 {
			d.replaceItems(b, 0, 0)
		}
	}
	d.shared = d.shared[:0]
}

func (d *Decoder) section(offset int) int { return d.firstSection + offset>>sectionBits }

func (b *listBuffer) moveTo(section int) {
	if here, usual := b.here, b.usual; b.section != section {
		b.usual = listCount{(usual.lists + here.lists + 1) / 2, (usual.bytes + here.bytes + 1) / 2, (usual.longBytes + here.longBytes) / 2}
		b.section, b.here = section, listCount{}
	}
}

func (b *listBuffer) isForSharing() bool {
	return b.here.lists+b.usual.lists >= minSharers && b.here.longBytes+b.usual.longBytes <= (b.here.bytes+b.usual.bytes)/16
}

// expectedItems returns how many items a buffer's next slice should have room for.
func (d *Decoder) expectedItems(b *listBuffer) int {
	b.moveTo(d.section(d.pos))
	if !b.isForSharing() || b.itemSize == 0 {
		return b.longest
	}
	// A value seldom takes more than eight times the bytes of its text.
	return min(max(b.usual.bytes-b.here.bytes, b.here.bytes/8), 8*(len(d.data)-d.pos), maxSharedSize) / b.itemSize
}

// staysInPlace ends a list. If it returns false, the caller must move the items out of the buffer.
func (a *ArrayReader) staysInPlace(b *listBuffer) bool {
	d, count := a.d, a.Index+1
	section := d.section(d.pos)
	inSection := d.section(a.start) == section
	if b.used > 0 && b.section == section && inSection {
		b.used += count
		b.here.add(count * b.itemSize)
		d.spend(count * b.itemSize)
		return true
	}
	if !a.counted {
		d.spend(count * b.itemSize)
	}
	b.moveTo(section)
	b.here.add(count * b.itemSize)
	if b.used == 0 && inSection && b.isForSharing() && b.capacity*b.itemSize <= maxSharedSize {
		b.used = count
		if !b.listed {
			b.listed, d.shared = true, append(d.shared, b)
		}
		return true
	}
	return d.takesBuffer(b, count)
}

// takesBuffer reports whether a list that shares no buffer takes it whole. It drops a slice that is of no further use.
func (d *Decoder) takesBuffer(b *listBuffer, count int) bool {
	fills := func(count int) bool { return count >= b.capacity-b.capacity/8 }
	takes, size := b.used == 0 && fills(count), b.capacity*b.itemSize
	switch {
	case size <= maxBufferSize:
		b.longest = max(b.longest, count)
	case size <= maxBuffered:
		b.longest = count // a large slice is allocated for each list, so it follows the last
	default:
		b.longest = 0
	}
	if takes || b.used > 0 || b.isForSharing() || size > maxBufferSize || !fills(b.longest) {
		d.replaceItems(b, 0, 0)
	}
	return takes
}
