package wire

import "reflect"

// The length of a list or a map is not known until its end. So it is collected in a reusable slice, called a
// spare, and the result is allocated once, at its final size. Two kinds of list need no copy:
//
//   - A list that fills its spare takes it. A spare is as long as the longest list so far.
//   - Short lists with no pointers, such as coordinates, follow each other in one spare, as strings do in a
//     slab. One that is kept keeps at most slabSize bytes alive.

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
)

// spare is a reusable slice. While it is not in use, items[used:] are zero.
type spare[T any] struct {
	items []T
	spareUse
}

// spareUse is what a Decoder knows of a spare.
type spareUse struct {
	// shared is set if items[:used] belong to lists that were already returned.
	shared bool
	used   int
	// longest is the length of the longest list.
	longest int
	// size is its part of Decoder.spareSize.
	size int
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

// account notes that a spare now has size bytes.
func (d *Decoder) account(s *spareUse, size int) {
	d.spareSize += size - s.size
	s.size = size
}

// resize returns the length of a spare's next slice, which needs room for count items of a size. item is a
// nil pointer to their type.
func (d *Decoder) resize(s *spareUse, count, size int, item any) int {
	count = max(count, s.longest)
	// Only the first slice needs a look at the type.
	s.shared = count*size <= slabSize/2 && size > 0 && len(d.path) < spareDepths &&
		(s.shared || s.size == 0 && s.longest == 0 && !hasPointers(reflect.TypeOf(item).Elem()))
	if s.shared {
		count = max(count, min(2*s.size, slabSize)/size)
	}
	s.used = 0
	d.account(s, count*size)
	return count
}

// settle is for a list that has ended with count items of a size, in a spare of a capacity. It reports
// whether to keep the spare, and whether to give it to the list.
func (d *Decoder) settle(s *spareUse, count, capacity, size int) (keep, give bool) {
	fills := func(count int) bool { return count >= capacity-capacity/8 }
	s.longest, give = max(s.longest, count), fills(count)
	if s.size > maxSpareSize {
		s.longest = count
		if count*size > maxLongestSize {
			s.longest = 0
		}
	} else if !give && fills(s.longest) {
		return true, false
	}
	d.account(s, 0)
	return false, give
}

func hasPointers(t reflect.Type) bool {
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return hasPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if hasPointers(field.Type) {
				return true
			}
		}
		return false
	default:
		return kind > reflect.Complex128
	}
}
