package wire

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// sorter sorts the keys of maps. names and ranks are stacks, with a part for each map that is open.
//
// A rank has the index of a name in its low bits, and some bytes of that name above them,
// because integers sort several times as fast as strings.
type sorter struct {
	names   []string
	ranks   []uint64
	scratch []uint64
	// top is the height of both stacks. The names above it are those of closed maps.
	top int
}

// push returns room for the names of one map.
func (s *sorter) push(count int) []string {
	s.top += count
	if more := s.top - len(s.names); more > 0 {
		s.names, s.ranks = slices.Grow(s.names, more)[:s.top], slices.Grow(s.ranks, more)[:s.top]
	}
	return s.names[s.top-count : s.top]
}

func (s *sorter) pop(names []string) { s.top -= len(names) }

// reset lets go of all names.
func (s *sorter) reset() {
	clear(s.names)
	s.names, s.ranks, s.top = s.names[:0], s.ranks[:0], 0
}

// sort returns the indexes of names in order, each in the bits of indexMask.
func (s *sorter) sort(names []string) (order []uint64, indexMask uint64) {
	order, indexMask = s.ranks[s.top-len(names):s.top], 1<<bits.Len(uint(len(names)-1))-1
	for i := range order {
		order[i] = uint64(i)
	}
	if len(names) > fewNames {
		s.sortFrom(0, order, names, indexMask, 4)
		return order, indexMask
	}
	for i := 1; i < len(order); i++ {
		for at := i; at > 0 && isBefore(names[i], names[order[at-1]]); at-- {
			order[at-1], order[at] = uint64(i), order[at-1]
		}
	}
	return order, indexMask
}

// fewNames is the count up to which making ranks costs more than it saves.
const fewNames = 5

// isBefore is a < b. The first byte often decides, which saves a function call.
func isBefore(a, b string) bool {
	if a != "" && b != "" && a[0] != b[0] {
		return a[0] < b[0]
	}
	return a < b
}

// sortFrom sorts the ranks of names that are equal before offset. Ties get more such rounds.
func (s *sorter) sortFrom(offset int, ranks []uint64, names []string, indexMask uint64, rounds int) {
	if rounds == 0 {
		slices.SortFunc(ranks, func(a, b uint64) int { return strings.Compare(names[a&indexMask], names[b&indexMask]) })
		return
	}
	offset = setRanks(offset, ranks, names, indexMask)
	if len(ranks) > fewRanks {
		s.distribute(ranks, indexMask)
	}
	insertionSort(ranks)
	for end := 1; end < len(ranks); end++ {
		if ranks[end]^ranks[end-1] > indexMask {
			continue
		}
		start := end - 1
		for end < len(ranks) && ranks[end]^ranks[start] <= indexMask {
			end++
		}
		s.sortFrom(offset+bits.LeadingZeros64(indexMask)/8, ranks[start:end], names, indexMask, rounds-1)
	}
}

// setRanks puts the first bytes in which the names differ into their ranks, and returns the offset of those bytes.
func setRanks(offset int, ranks []uint64, names []string, indexMask uint64) int {
	prefix := names[ranks[0]&indexMask]
	for i := 1; i < len(ranks) && len(prefix) > offset; i++ {
		prefix = commonPrefix(prefix, names[ranks[i]&indexMask], offset)
	}
	offset = max(offset, len(prefix))
	for i, rank := range ranks {
		ranks[i] = eightBytes(names[rank&indexMask], offset)&^indexMask | rank&indexMask
	}
	return offset
}

// commonPrefix is for texts that are equal before offset.
func commonPrefix(a, b string, offset int) string {
	if strings.HasPrefix(b, a) {
		return a
	}
	for offset < len(a) && offset < len(b) && a[offset] == b[offset] {
		offset++
	}
	return a[:offset]
}

// fewRanks is the count up to which insertion is the fastest sort.
const fewRanks = 32

// distribute is a radix sort that stops early: it leaves each rank within fewRanks of its place.
// Ranks that differ only in their index must be in order, and stay so.
func (s *sorter) distribute(ranks []uint64, indexMask uint64) {
	var different uint64
	for _, rank := range ranks {
		different |= rank ^ ranks[0]
	}
	if different <= indexMask {
		return
	}
	// A digit is the highest bits that differ. Few ranks get few buckets.
	var buckets [256]uint32
	width := min(bits.Len(uint(len(ranks))), 8)
	shift, digitMask := uint(max(bits.Len64(different)-width, 0))%64, uint8(1<<width-1)
	for _, rank := range ranks {
		buckets[uint8(rank>>shift)&digitMask]++
	}
	var total, largest uint32
	for digit, count := range buckets[:1<<width] {
		buckets[digit], total, largest = total, total+count, max(largest, count)
	}
	s.scratch = append(s.scratch[:0], ranks...)
	for _, rank := range s.scratch {
		next := &buckets[uint8(rank>>shift)&digitMask]
		ranks[*next] = rank
		*next++
	}
	if largest <= fewRanks {
		return
	}
	var start uint32
	for _, end := range buckets[:1<<width] {
		if end-start > fewRanks {
			s.distribute(ranks[start:end], indexMask)
		}
		start = end
	}
}

func insertionSort(ranks []uint64) {
	for i := 1; i < len(ranks); i++ {
		rank, at := ranks[i], i
		for ; at > 0 && ranks[at-1] > rank; at-- {
			ranks[at] = ranks[at-1]
		}
		ranks[at] = rank
	}
}

// eightBytes returns the bytes of text from offset, padded with zeros, as an integer that sorts as they do.
func eightBytes(text string, offset int) (word uint64) {
	if len(text) >= 8 {
		start := min(offset, len(text)-8)
		return binary.BigEndian.Uint64([]byte(text[start:start+8])) << (8 * uint(offset-start))
	}
	if b := []byte(text); len(b) >= 4 {
		head, tail := binary.BigEndian.Uint32(b), binary.BigEndian.Uint32(b[len(b)-4:])
		return (uint64(head)<<32 | uint64(tail)<<(8*uint(8-len(b))&63)) << (8 * uint(offset))
	}
	for i := range len(text) {
		word = word<<8 | uint64(text[i])
	}
	return word << (8 * uint(8-len(text)+offset))
}
