package router

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"strings"
)

// Most segments can fit only one child of their node. skip follows those with no call, and compares literal text eight bytes at a time.

// skip returns the node and the offset at which the search of a decoded path must go on.
func (n *node) skip(m *Match, start int) (*node, int) {
	path := m.Path
	for uint(start) <= uint(len(path)) {
		var next *node
		if buckets := n.buckets; len(buckets) > 0 {
			var word uint64
			if end := start + 8; uint(end) <= uint(len(path)) && uint(start) < uint(end) {
				word = binary.LittleEndian.Uint64([]byte(path[start:end]))
			} else if size := len(path); size >= 8 {
				word = (load(path[size-8:])>>8 | '/'<<56) >> (8 * uint(start+7-size) & 63)
			} else {
				word = lastWord(path[start:])
			}
			for next = buckets[n.hash(word)&uint(len(buckets)-1)]; next != nil; next = next.sibling {
				if word&next.mask == next.word && (len(next.text) < 8 || next.fitsLong(path, start)) {
					break
				}
			}
		}
		switch {
		case next != nil && !n.hasTemplates:
			n, start = next, start+len(next.text)+1
		case next != nil || n.onlyTemplate == nil:
			return n, start
		default:
			end := start
			for uint(end) < uint(len(path)) && path[end] != '/' {
				end++
			}
			if end == start {
				return n, start
			}
			m.setVariable(n.variables, start, end)
			n, start = n.onlyTemplate, end+1
		}
	}
	return n, start
}

func load(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text[:8])) }

// lastWord returns the word of fewer than eight bytes and a slash.
func lastWord(text string) uint64 {
	word := uint64('/')
	for i := len(text) - 1; i >= 0; i-- {
		word = word<<8 | uint64(text[i])
	}
	return word
}

// literal is how skip gets to a node through literal text, and on from it.
type literal struct {
	// word has the first eight bytes of text and a slash, and mask covers those that there are.
	word, mask uint64
	text       string
	// sibling is the next node in the same bucket.
	sibling *node
	// buckets is a hash table of the children, by the bytes under hashMask, which they all have.
	buckets  []*node
	hashMask uint64
	// isCrowded is set if so many children start alike that skip must leave them to a map.
	isCrowded bool
}

func (l *literal) hash(word uint64) uint { return uint(word & l.hashMask * 0x9E3779B97F4A7C15 >> 48) }

// fitsLong reports whether the segment at start, which has the first eight bytes of the text, has just the others.
func (l *literal) fitsLong(path string, start int) bool {
	i := len(l.text)
	if end := start + i; end > len(path) || end < len(path) && path[end] != '/' {
		return false
	}
	for i > 8 && path[start+i-1] == l.text[i-1] {
		i--
	}
	return i == 8
}

// addLiteral lets skip reach a child that n.literals has.
func (n *node) addLiteral(text string, child *node) {
	if n.isCrowded || strings.Contains(text, "/") {
		return // a slash is always sent with an escape
	}
	child.text, child.word, child.mask = text, lastWord(text[:min(len(text), 8)]), 1<<(8*min(len(text)+1, 8))-1
	unplaced := []*node{child}
	if hashMask := min(cmp.Or(n.hashMask, child.mask), child.mask); 2*len(n.literals) > len(n.buckets) || hashMask != n.hashMask {
		for _, other := range n.buckets {
			for ; other != nil; other = other.sibling {
				unplaced = append(unplaced, other)
			}
		}
		n.buckets, n.hashMask = make([]*node, 4<<bits.Len(uint(len(n.literals)))), hashMask
	}
	for _, child := range unplaced {
		head := &n.buckets[n.hash(child.word)&uint(len(n.buckets)-1)]
		child.sibling, *head = *head, child
		length := 0
		for ; child != nil; child = child.sibling {
			length++
		}
		n.isCrowded = n.isCrowded || length > 8
	}
	if n.isCrowded {
		n.buckets = nil
	}
}
