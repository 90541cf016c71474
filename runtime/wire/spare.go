package wire

// Unless its size can be expected, the entries of a map are first collected in a reusable slice, so that it is
// allocated once, at its final size.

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
