package router

import (
	"encoding/binary"
	"math/bits"
)

// literals is a hash table of the segments that may follow a node. It works on eight bytes at a
// time, at a fraction of a map's cost.
type literals struct {
	edges []literalEdge // a power of two of them, at most half in use
	count int
}

type literalEdge struct {
	key  key
	text string
	next *node
}

// key holds the first eight bytes of a text, and the last eight of a longer one.
type key struct{ head, tail uint64 }

func keyOf(text string) key {
	if len(text) > 8 {
		return key{load(text), load(text[len(text)-8:])}
	}
	return key{head: loadShort(text)}
}

func (k key) hash() int { return int((k.head + 31*k.tail) * 0x9E3779B97F4A7C15 >> 48) }

func (l *literals) find(k key, text string) *node {
	for i := k.hash(); ; i++ {
		edge := &l.edges[i&(len(l.edges)-1)]
		if edge.next == nil || edge.key == k && len(edge.text) == len(text) && (len(text) <= 16 || edge.text == text) {
			return edge.next
		}
	}
}

// child returns the node after text, and adds it if it is new.
func (l *literals) child(text string) *node {
	if 2*l.count >= len(l.edges) {
		old := l.edges
		l.edges = make([]literalEdge, max(2*len(old), 2))
		for _, edge := range old {
			if edge.next != nil {
				l.insert(edge)
			}
		}
	}
	next := l.find(keyOf(text), text)
	if next == nil {
		next = new(node)
		l.insert(literalEdge{keyOf(text), text, next})
		l.count++
	}
	return next
}

func (l *literals) insert(edge literalEdge) {
	i := edge.key.hash()
	for l.edges[i&(len(l.edges)-1)].next != nil {
		i++
	}
	l.edges[i&(len(l.edges)-1)] = edge
}

// load returns the first eight bytes of text, the first in the low byte.
func load(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text)) }

// loadShort is load for a text of up to eight bytes, with zeros after it.
func loadShort(text string) (word uint64) {
	for i := len(text) - 1; i >= 0; i-- {
		word = word<<8 | uint64(text[i])
	}
	return word
}

// beforeSlash returns how many bytes of a word come before its first slash.
func beforeSlash(word uint64) int {
	const ones = 0x0101010101010101
	word ^= ones * '/'
	return bits.TrailingZeros64((word-ones)&^word&(ones<<7)) >> 3
}
