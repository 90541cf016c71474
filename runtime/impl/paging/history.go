package paging

import "crypto/sha256"

// remembered is how many cursors a history keeps.
const remembered = 10_000

// history finds repeats in bounded memory.
type history struct {
	first map[[sha256.Size]byte]bool
	count int
	// mark is the cursor whose number is the last power of two, or else the last page.
	mark [sha256.Size]byte
}

// repeats adds a cursor. It finds a repeat of one of the first cursors at once, and any
// later cycle when that comes back to the mark (Brent's algorithm).
func (h *history) repeats(cursor string) bool {
	sum := sha256.Sum256([]byte(cursor))
	if h.first[sum] || sum == h.mark {
		return true
	}
	if h.first == nil {
		h.first = map[[sha256.Size]byte]bool{}
	}
	h.count++
	if h.count <= remembered {
		h.first[sum] = true
	}
	if h.count&(h.count-1) == 0 {
		h.mark = sum
	}
	return false
}

// inARow adds a page of a list that has no cursors, and returns how many equal ones the list now ends with.
func (h *history) inARow(page []byte) int {
	if sum := sha256.Sum256(page); sum != h.mark {
		h.mark, h.count = sum, 0
	}
	h.count++
	return h.count
}
