package router

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"strings"
)

// Most requests find their route through the preferred child of each node. skip follows those in one loop, and reads eight bytes at a time.

// skip returns the node and the offset that it reaches in a decoded path. It sets m.forked if it passes a child that may fit too.
func (n *node) skip(m *Match) (*node, int) {
	path, start := m.Path, 1
	var tail uint64
	if size := len(path); size >= 8 {
		tail = load(path[size-8:])>>8 | '/'<<56
	} else {
		tail = lastWord(path) << (8 * uint(7-size) & 63)
	}
	for uint(start) <= uint(len(path)) {
		word := wordAt(path, start, tail)
		if buckets := n.buckets; len(buckets) > 0 {
			next := buckets[n.hash(word)&uint(len(buckets)-1)]
			for next != nil && (word&next.mask != next.word || len(next.text) >= 8 && !next.fitsLong(path, start)) {
				next = next.sibling
			}
			if next != nil {
				if n.hasTemplates {
					m.forked = true
				}
				n, start = next, start+len(next.text)+1
				continue
			}
		}
		end := start
		for slashes(word) == 0 {
			end += 8
			word = wordAt(path, end, tail)
		}
		end += bits.TrailingZeros64(slashes(word)) / 8
		next := n.variable
		if n.hasRivals {
			next, m.forked = n.bySuffix(path[:end], end-start), true
		}
		if next == nil || end == start {
			break
		}
		m.setVariable(n.variables, start, end-len(next.text))
		n, start = next, end+1
	}
	return n, start
}

// bySuffix returns the preferred template for the last length bytes of path. It is nil if there is none, or if skip cannot tell.
func (n *node) bySuffix(path string, length int) *node {
	if len(path) < 8 {
		return nil
	}
	word := load(path[len(path)-8:])
	for _, next := range n.suffixed {
		if i := len(next.text); word&next.mask == next.word && i < length {
			for i > 8 && path[len(path)-i] == next.text[len(next.text)-i] {
				i--
			}
			if i <= 8 {
				return next
			}
		}
	}
	return nil
}

// wordAt returns the eight bytes at i of the path and a slash. tail is the last eight of those.
func wordAt(path string, i int, tail uint64) uint64 {
	if end := i + 8; uint(end) <= uint(len(path)) && uint(i) < uint(end) {
		return binary.LittleEndian.Uint64([]byte(path[i:end]))
	}
	return tail >> (8 * uint(i+7-len(path)) & 63)
}

// slashes returns a word whose lowest bit is in the first byte of word that is a slash, or 0.
func slashes(word uint64) uint64 {
	const ones = 0x0101010101010101
	word ^= '/' * ones
	return (word - ones) &^ word & (0x80 * ones)
}

// listSuffixed prepares bySuffix, after a child has been added.
func (n *node) listSuffixed() {
	n.hasRivals, n.suffixed = n.mixed != nil || n.isCrowded, nil
	if n.isCrowded {
		return
	}
	for _, edge := range n.mixed {
		// A suffix with a percent sign is left to the search, which has the escapes.
		if len(edge.shape) != 2 || edge.shape[0] != "" || strings.Contains(edge.shape[1], "%") {
			return
		}
		next, suffix := edge.next, edge.shape[1]
		padded := strings.Repeat("\x00", 8) + suffix
		next.text, next.word, next.mask = suffix, load(padded[len(suffix):]), ^uint64(0)<<(8*max(8-len(suffix), 0))
		n.suffixed = append(n.suffixed, next)
	}
	if n.variable != nil {
		n.suffixed = append(n.suffixed, n.variable)
	}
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
	// word has the first eight bytes of text and a slash, or the last eight of a suffix. mask covers those that there are.
	word, mask uint64
	// text is the segment, or what follows the variable in it.
	text string
	// sibling is the next node in the same bucket.
	sibling *node
	// buckets is a hash table of the children, by the bytes under hashMask, which they all have.
	buckets  []*node
	hashMask uint64
	// isCrowded is set if so many children start alike that skip must leave them to a map.
	isCrowded bool
}

func (l *literal) hash(word uint64) uint { return uint(word & l.hashMask * 0x9E3779B97F4A7C15 >> 48) }

// fitsLong reports whether the segment at start is the text, which is too long for word.
func (l *literal) fitsLong(path string, start int) bool {
	i := len(l.text)
	if end := start + i; end > len(path) || end < len(path) && path[end] != '/' {
		return false
	}
	return path[start:start+i] == l.text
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
