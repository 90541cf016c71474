package wire

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// index maps names to their positions in a list. It is a hash table that is at most half full, and
// takes about a third of the time of a Go map, because most names fit two words.
type index struct {
	names []string
	slots []indexSlot
}

type indexSlot struct {
	digest
	// position counts from 1. It is 0 in an empty slot.
	position int
}

// digest identifies a name of up to 16 bytes, and is a hash of a longer one.
type digest struct {
	first, last uint64
	length      int
}

const maxExactDigest = 16

// digestSeeds are random, so that nobody can construct names that collide.
var digestSeeds = [3]uint64{rand.Uint64(), rand.Uint64(), rand.Uint64() | 1}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^digestSeeds[0], b^digestSeeds[1])
	return high ^ low
}

// hash has its best bits at the top.
func (g digest) hash() uint64 { return (mix(g.first, g.last) + uint64(g.length)) * digestSeeds[2] }

// slotOf returns where the search for a hash starts, in a table whose size is a power of two.
func slotOf(hash uint64, size int) int { return int(hash>>32) & (size - 1) }

func (x *index) add(name string) {
	x.names = append(x.names, name)
	first := len(x.names) - 1
	if 2*len(x.names) > len(x.slots) {
		x.slots, first = make([]indexSlot, max(4, 2*len(x.slots))), 0
	}
	for position := first; position < len(x.names); position++ {
		known, g := x.search([]byte(x.names[position]))
		if known >= 0 {
			continue
		}
		i := slotOf(g.hash(), len(x.slots))
		for x.slots[i].position != 0 {
			i = (i + 1) & (len(x.slots) - 1)
		}
		x.slots[i] = indexSlot{g, position + 1}
	}
}

// find returns -1 for a name that was not added.
func (x *index) find(name []byte) int {
	position, _ := x.search(name)
	return position
}

// search is find that also returns the digest.
func (x *index) search(name []byte) (position int, g digest) {
	g.length = len(name)
	switch {
	case g.length >= 8:
		g.first, g.last = load(name, 0), load(name, g.length-8)
		for i := 8; i+8 < g.length; i += 8 {
			g.first = mix(g.first, load(name, i))
		}
	case g.length >= 4:
		g.first, g.last = uint64(binary.LittleEndian.Uint32(name)), uint64(binary.LittleEndian.Uint32(fourAt(name, g.length-4)[:]))
	case g.length > 0:
		g.first, g.last = uint64(name[0])|uint64(name[g.length/2])<<8, uint64(name[g.length-1])
	}
	slots := x.slots
	for i := slotOf(g.hash(), len(slots)); uint(i) < uint(len(slots)); i = (i + 1) & (len(slots) - 1) {
		s := &slots[i]
		if s.position == 0 || s.digest == g && (g.length <= maxExactDigest || x.names[s.position-1] == string(name)) {
			return s.position - 1, g
		}
	}
	return -1, g
}
