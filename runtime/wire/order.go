package wire

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// A map is written in the order of its keys, so that equal values are equal bytes.

// WriteMap writes an object. A nil map is empty.
func WriteMap[T any](e *Encoder, key string, entries map[string]T, write func(*Encoder, string, T)) {
	start := e.Open(key)
	WriteExtra(e, nil, entries, write)
	e.CloseObject(start)
}

// WriteExtra adds entries to the open object, whose struct was generated from typeSchema.
func WriteExtra[T any](e *Encoder, typeSchema *Schema, entries map[string]T, write func(*Encoder, string, T)) {
	if len(entries) < 2 {
		for name, value := range entries {
			e.entry(typeSchema, name)
			write(e, "", value)
		}
		return
	}
	// Collecting the values saves looking each one up again.
	s := spareOf[T](e.spareSlots())
	names, values := e.sorter.push(len(entries)), s.items[:0]
	for name, value := range entries {
		names[len(values)], values = name, append(values, value)
	}
	order, indexMask := e.sorter.sort(names)
	for _, rank := range order {
		e.entry(typeSchema, names[rank&indexMask])
		write(e, "", values[rank&indexMask])
	}
	e.sorter.pop(names)
	clear(values)
	if len(values)*sizeOf[T]() <= maxSpareSize {
		s.items = values
	}
}

func (e *Encoder) spareSlots() []any {
	if e.spares == nil {
		e.spares = new(spares)
	}
	return e.spares.at(e.depth)
}

func (e *Encoder) entry(typeSchema *Schema, name string) {
	if typeSchema != nil && typeSchema.node().names.find([]byte(name)) >= 0 {
		e.Fail(fmt.Errorf("cannot write JSON: %q is declared, so it belongs in its field and not among the extra keys", name))
	}
	e.String(",", name)
	e.buf[e.n] = ':' // String leaves room
	e.n++
}

// sorter sorts the keys of maps. Its slices are stacks, with a part for each map that is open.
type sorter struct {
	names []string
	ranks []uint64
}

// push returns room for the names of one map.
func (s *sorter) push(count int) []string {
	start := len(s.names)
	s.names = slices.Grow(s.names, count)[:start+count]
	s.ranks = slices.Grow(s.ranks, count)[:start+count]
	return s.names[start:]
}

func (s *sorter) pop(names []string) {
	start := len(s.names) - len(names)
	clear(s.names[start:])
	s.names, s.ranks = s.names[:start], s.ranks[:start]
}

// sort returns the indexes of names in order, each in the bits of indexMask.
func (s *sorter) sort(names []string) (order []uint64, indexMask uint64) {
	order, indexMask = s.ranks[len(s.ranks)-len(names):], 1<<bits.Len(uint(len(names)-1))-1
	for i := range order {
		order[i] = uint64(i)
	}
	sortRanks(order, names, indexMask, 3)
	return order, indexMask
}

// sortRanks sorts indexes of names. Beside each it puts the first bytes in which the names differ,
// because integers sort several times as fast as strings. Ties get more such rounds.
func sortRanks(order []uint64, names []string, indexMask uint64, rounds int) {
	if rounds == 0 {
		slices.SortFunc(order, func(a, b uint64) int { return strings.Compare(names[a&indexMask], names[b&indexMask]) })
		return
	}
	prefix := names[order[0]&indexMask]
	for i := 1; i < len(order) && prefix != ""; i++ {
		prefix = commonPrefix(prefix, names[order[i]&indexMask])
	}
	for i, rank := range order {
		order[i] = firstBytes(names[rank&indexMask][len(prefix):])&^indexMask | rank&indexMask
	}
	slices.Sort(order)
	for start, end := 0, 0; start < len(order); start = end {
		for end = start + 1; end < len(order) && order[end]^order[start] <= indexMask; {
			end++
		}
		if end-start > 1 {
			sortRanks(order[start:end], names, indexMask, rounds-1)
		}
	}
}

func commonPrefix(a, b string) string {
	if strings.HasPrefix(b, a) {
		return a
	}
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return a[:i]
}

// firstBytes returns the first eight bytes of text as an integer that sorts as they do.
func firstBytes(text string) (first uint64) {
	if len(text) >= 8 {
		return binary.BigEndian.Uint64([]byte(text[:8]))
	}
	for i := range len(text) {
		first = first<<8 | uint64(text[i])
	}
	return first << (64 - 8*len(text))
}
