package wire

import (
	"math"
	"math/bits"
	"sync/atomic"
)

// member is what the loop of readStruct needs for one property: how to recognize its key, and how to read its value.
type member struct {
	// head and tail are the first and the last word of the quoted key with its colon, and may overlap. tail is
	// at tailOffset. mask hides what follows a key that is shorter than a word.
	head, tail, mask   uint64
	tailOffset, length int
	// span is the length with the padding of a short key.
	span int
	// bit is the property's bit in objectReader.seen. It is 0 after the 64th property, and if there is no field.
	bit uint64
	// order is the entry of a keyOrder that predicts the key after this one.
	order uint

	// These are for the value inside an Optional or a Nullable, which saves a call. Its flags are at set and
	// null, unless those are 0.
	read              reader
	codec             *codec
	node              *node
	offset, set, null uintptr

	field int
	// sameSlot is the next member that has the same entry of codec.byHead, counted from 1.
	sameSlot  uint16
	quotedKey []byte
}

// newChecker returns the codec that validates an object against n's own keywords, and stores nothing.
func newChecker(n *node) *codec {
	c := &codec{layout: n, members: make([]member, len(n.props))}
	if len(n.props) <= 64 {
		c.direct = n
	}
	for i := range n.props {
		c.members[i] = newMember(&n.props[i], i, n.id)
	}
	if len(n.props) > 0 && len(n.props) < math.MaxUint16 {
		c.byHead = make([]uint16, 4<<bits.Len(uint(len(n.props))))
		for i := range c.members {
			slot := &c.byHead[slotOfHead(c.members[i].head, len(c.byHead))]
			c.members[i].sameSlot, *slot = *slot, uint16(i+1)
		}
	}
	return c
}

// isChecker reports whether c is from newChecker.
func (c *codec) isChecker() bool { return c.structure == nil }

func newMember(p *property, field int, owner uint) member {
	quotedKey := append(AppendString(nil, p.Name), ':')
	length := len(quotedKey)
	padding := max(0, 8-length)
	quotedKey = append(quotedKey, make([]byte, padding)...)
	return member{
		quotedKey: quotedKey, length: length, span: len(quotedKey), field: field, tailOffset: len(quotedKey) - 8,
		head: load(quotedKey, 0), tail: load(quotedKey, len(quotedKey)-8), mask: ^uint64(0) >> (8 * padding),
		bit: 1 << field, order: owner + 1 + uint(field), read: checkValue, node: p.node,
	}
}

// setPart makes the member fill a field, in place of only checking its value.
func (m *member) setPart(p part) {
	c := p.codec
	if c == nil {
		m.bit = 0
		return
	}
	m.offset = p.offset
	if c.kind == wrapperKind && c.set != 0 {
		if c.null != 0 {
			m.null, m.node = p.offset+c.null, m.node.notNull()
		}
		m.offset, m.set, c = p.offset+c.value, p.offset+c.set, c.elem
	}
	m.read, m.codec = c.read, c
}

// startsAt reports whether the key at i has the member's head and tail, and one more byte follows.
func (m *member) startsAt(data []byte, i int) bool {
	return i+m.span < len(data) && (load(data, i)^m.head|(load(data, i+m.tailOffset)^m.tail))&m.mask == 0
}

// hasMiddle reports whether the key at i has the bytes that lie between head and tail.
func (m *member) hasMiddle(data []byte, i int) bool {
	for at := m.tailOffset - 8; at > 0; at -= 8 {
		if load(data, i+at) != load(m.quotedKey, at) {
			return false
		}
	}
	return true
}

// slotOfHead returns the entry of codec.byHead for the first word of a quoted key. What follows the key is ignored.
func slotOfHead(head uint64, size int) int {
	quotes := bytesEqualTo(head>>8, '"')
	return slotOf((head>>8&(quotes^(quotes-1)))*0x9E3779B97F4A7C15>>8, size)
}

// member returns nil for a field that c does not have, which an entry of a keyOrder may hold.
func (c *codec) member(field uint16) *member {
	if int(field) < len(c.members) {
		return &c.members[field]
	}
	return nil
}

// findMember returns the member whose key is at i and the offset after its colon, and corrects the prediction. It
// returns nil and otherwise for an undeclared key, and gives up where many keys start alike or the key has an escape.
func (c *codec) findMember(prediction *uint16, data []byte, i, otherwise int) (*member, int) {
	if i+8 > len(data) || len(c.byHead) == 0 {
		return nil, otherwise
	}
	next := c.byHead[slotOfHead(load(data, i), len(c.byHead))]
	for tries := 6; next != 0 && tries > 0; tries-- {
		m := &c.members[next-1]
		end := i + m.length
		if m.startsAt(data, i) && m.hasMiddle(data, i) {
			*prediction = next - 1
			return m, end
		}
		// Some writers put a space before the colon.
		if end+1 < len(data) && data[end-1] == ' ' && data[end] == ':' && string(data[i:end-1]) == string(m.quotedKey[:m.length-1]) {
			return m, end + 1
		}
		next = m.sameSlot
	}
	return nil, otherwise
}

// keyOrder predicts the next key of an object: it is the one that came next the last time. Senders
// each have their own order, and keep to it. A wrong prediction only costs time, so schemas may
// share an entry. Each Decoder has its own, so that cores do not write to the same memory.
//
// A node with p properties owns the entries from its id to id+p: one for the first key, and one for
// the key after each property.
type keyOrder [4096]uint16

func (k *keyOrder) at(entry uint) *uint16 { return &k[entry%uint(len(k))] }

var lastNodeID atomic.Uint32

// newNodeID reserves the entries of a keyOrder for a node with count properties.
func newNodeID(count int) uint {
	if count == 0 {
		return 0
	}
	return uint(lastNodeID.Add(uint32(count+1)) - uint32(count+1))
}
