package wire

import (
	"bytes"
	"math/bits"
	"sync/atomic"
)

// property is the prepared form of a Property.
type property struct {
	// quotedKey is `"name":`, padded to a word. length is without the padding.
	quotedKey []byte
	length    int
	// head and tail are its first and last word, which may overlap. tail is at tailOffset. mask hides the padding.
	head, tail, mask uint64
	tailOffset       int

	node *node
	// bit is the property's bit in ObjectReader.seen. It is 0 after the 64th property, and with needsCheck.
	bit uint64
	// order is the entry of a keyOrder that predicts the key after this one.
	order uint
	// needsCheck is set if the direction or the tolerance affects the property.
	needsCheck bool
	*Property
}

func newProperty(declared *Property, n *node, field int, owner uint) property {
	quotedKey := append(AppendString(nil, declared.Name), ':')
	length := len(quotedKey)
	padding := max(0, 8-length)
	quotedKey = append(quotedKey, make([]byte, padding)...)
	p := property{
		quotedKey: quotedKey, length: length, tailOffset: len(quotedKey) - 8,
		head: load(quotedKey, 0), tail: load(quotedKey, len(quotedKey)-8), mask: ^uint64(0) >> (8 * padding),
		order: owner + 1 + uint(field),
		node:  n, needsCheck: declared.ReadOnly || declared.WriteOnly || declared.NullTolerated || n.source.Never, Property: declared,
	}
	if !p.needsCheck {
		p.bit = 1 << field
	}
	return p
}

// hasMiddle reports whether the key at i has the bytes that lie between head and tail.
func (p *property) hasMiddle(data []byte, i int) bool {
	for at := p.tailOffset - 8; at > 0; at -= 8 {
		if load(data, i+at) != load(p.quotedKey, at) {
			return false
		}
	}
	return true
}

// keyOrder predicts the next key of an object: it is the one that came next the last time. Senders
// each have their own order, and keep to it. A wrong prediction only costs time, so schemas may
// share an entry. Each Decoder has its own, so that cores do not write to the same memory.
//
// A node with p properties owns the entries from its id to id+p: one for the first key, and one for
// the key after each property.
type keyOrder [2048]uint16

func (k *keyOrder) at(entry uint) *uint16 { return &k[entry%uint(len(k))] }

var lastNodeID atomic.Uint32

// newNodeID reserves the entries of a keyOrder for a node with count properties.
func newNodeID(count int) uint { return uint(lastNodeID.Add(uint32(count+1)) - uint32(count+1)) }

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
