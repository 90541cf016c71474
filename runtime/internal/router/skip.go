package router

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"strings"
)

// Most segments can fit only one child of their node. skip follows those with no call, and reads
// literal text eight bytes at a time.

// skip returns the node and the offset at which the search of an unescaped path must go on. It stops at a percent sign in a variable.
func (n *node) skip(m *Match, start int) (*node, int) {
	for path := m.Path; uint(start) <= uint(len(path)); {
		if n.children > 0 {
			var word uint64
			if end := start + 8; uint(end) <= uint(len(path)) && uint(start) < uint(end) {
				word = load(path[start:end])
			} else if size := len(path); size >= 8 {
				word = (load(path[size-8:])>>8 | '/'<<56) >> (8 * uint(start+7-size) & 63)
			} else {
				word = lastWord(path[start:])
			}
			if next := n.after(word); next != nil {
				if n.hasTemplates {
					break
				}
				n, start = next, start+next.length
				continue
			}
		}
		if n.variable == nil || len(n.mixed) > 0 {
			break
		}
		end := start
		for ; uint(end) < uint(len(path)); end++ {
			if c := path[end]; c <= '/' {
				if c == '/' {
					break
				} else if c == '%' {
					return n, start
				}
			}
		}
		if end == start {
			break
		}
		m.setVariable(n.variables, start, end)
		n, start = n.variable, end+1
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

// step is how skip gets to a node, and on from it. A step takes the end of a literal segment
// with its slash, or else eight bytes of it, which lead to a node that only skip knows.
type step struct {
	word, mask uint64
	length     int
	// sibling is the next node in the same list.
	sibling *node
	// One or two children are a list from first. More are in buckets, a hash table by the bytes under hashMask, which they all have.
	first    *node
	buckets  []*node
	hashMask uint64
	children int
}

// list returns the head of the list of children in which word belongs.
func (s *step) list(word uint64) **node {
	if len(s.buckets) == 0 {
		return &s.first
	}
	return &s.buckets[(word&s.hashMask)*0x9E3779B97F4A7C15>>48&uint64(len(s.buckets)-1)]
}

// after returns the node that word leads to, or nil.
func (s *step) after(word uint64) *node {
	next := *s.list(word)
	for next != nil && word&next.mask != next.word {
		next = next.sibling
	}
	return next
}

// addSteps lets skip reach last through a literal segment.
func (s *step) addSteps(text string, last *node) {
	if strings.Contains(text, "/") {
		return // it is always sent with an escape
	}
	for ; len(text) >= 8; text = text[8:] {
		if s.after(load(text)) == nil {
			s.addChild(new(node), load(text), 8)
		}
		s = &s.after(load(text)).step
	}
	s.addChild(last, lastWord(text), len(text)+1)
}

func (s *step) addChild(child *node, word uint64, length int) {
	child.word, child.mask, child.length = word, 1<<(8*length)-1, length
	unplaced := []*node{child}
	s.children++
	hashMask := min(cmp.Or(s.hashMask, child.mask), child.mask)
	if s.children > 2 && (2*s.children > len(s.buckets) || hashMask != s.hashMask) {
		for _, n := range append(s.buckets, s.first) {
			for ; n != nil; n = n.sibling {
				unplaced = append(unplaced, n)
			}
		}
		s.first, s.buckets = nil, make([]*node, 4<<bits.Len(uint(s.children)))
	}
	s.hashMask = hashMask
	for _, n := range unplaced {
		head := s.list(n.word)
		n.sibling, *head = *head, n
	}
}
