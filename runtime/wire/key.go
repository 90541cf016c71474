package wire

import (
	"bytes"
	"math/bits"
)

// keyRecord is an undeclared key, kept to find duplicates.
type keyRecord struct {
	hash   uint64
	offset int
}

// fewKeys is the count up to which comparing each pair is faster than a hash table.
const fewKeys = 8

// checkKeys finds the first duplicate among an object's undeclared keys.
func (d *Decoder) checkKeys(keys []keyRecord) {
	if len(keys) <= fewKeys {
		for i, key := range keys {
			for _, other := range keys[:i] {
				if other.hash == key.hash && d.refuseIfSame(key, other) {
					return
				}
			}
		}
		return
	}
	size := 2 << bits.Len(uint(len(keys)))
	slots := append(d.slots[:0], make([]int32, size)...)
	d.slots = slots
	for i, key := range keys {
		slot := slotOf(key.hash, size)
		for ; slots[slot] != 0; slot = (slot + 1) & (size - 1) {
			if other := keys[slots[slot]-1]; other.hash == key.hash && d.refuseIfSame(key, other) {
				return
			}
		}
		slots[slot] = int32(i + 1)
	}
}

func (d *Decoder) refuseIfSame(key, earlier keyRecord) bool {
	same := bytes.Equal(Unquote(d.data[key.offset:]), Unquote(d.data[earlier.offset:]))
	if same {
		d.duplicate(key.offset)
	}
	return same
}

func (d *Decoder) duplicate(key int) {
	d.step = key
	d.abort("duplicateKey", key, "occurs twice in its object")
}

// checkDistinct refuses an undeclared key that differs from a declared one only in case.
func (d *Decoder) checkDistinct(n *node, name []byte, key int) {
	for _, declared := range n.names.names {
		if bytes.EqualFold(name, []byte(declared)) && d.countViolation() {
			d.report("ambiguous", key, "differs only in case from the property "+declared)
		}
	}
}
