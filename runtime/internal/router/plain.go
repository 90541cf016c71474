package router

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"net/http"
	"strings"
)

// Most paths have no escape, and fit the first child of each node. FindPlain follows those with
// no recursion, eight bytes at a time.
//
// Each word is XORed with slashes. A slash is then a zero byte, as is all that follows the path.

const (
	ones    = 0x0101010101010101
	slashes = ones * '/'
)

// zeroBytes sets the highest bit of each zero byte. Only the lowest of them is exact.
func zeroBytes(word uint64) uint64 { return (word - ones) &^ word & (ones << 7) }

// wordOf returns up to eight bytes of text.
func wordOf(text string) (word uint64) {
	for i := min(len(text), 8) - 1; i >= 0; i-- {
		word = word<<8 | uint64(text[i]^'/')
	}
	return word
}

// step is how FindPlain gets to a node, and on from it. A step takes the end of a literal segment
// with its slash, or else eight bytes of it, which lead to a node that only FindPlain knows.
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
	// usual holds 1 more than the id that a method finds whatever the query is, or 0.
	usual [otherMethod + 1]int32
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

// addSteps lets FindPlain reach last through a literal segment.
func (s *step) addSteps(text string, last *node) {
	if strings.ContainsAny(text, "/%") {
		return // it is always sent with an escape
	}
	for ; len(text) >= 8; text = text[8:] {
		if s.after(wordOf(text)) == nil {
			s.addChild(new(node), text[:8])
		}
		s = &s.after(wordOf(text)).step
	}
	s.addChild(last, text+"/")
}

func (s *step) addChild(child *node, text string) {
	child.word, child.mask, child.length = wordOf(text), 1<<(8*len(text))-1, len(text)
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

const otherMethod = 5

func methodIndex(method string) int {
	switch method {
	case http.MethodGet:
		return 0
	case http.MethodPost:
		return 1
	case http.MethodPut:
		return 2
	case http.MethodPatch:
		return 3
	case http.MethodDelete:
		return 4
	}
	return otherMethod
}

// Variables says where the values of a path's variables are.
type Variables struct {
	count  int
	bounds [8]struct{ start, end uint }
}

// Value returns the value of a variable in the path that FindPlain was given.
func (v *Variables) Value(path string, i int) string {
	b := &v.bounds[i&(len(v.bounds)-1)]
	return path[b.start:b.end]
}

// Append appends each value.
func (v *Variables) Append(values []string, path string) []string {
	for i := range v.count {
		values = append(values, v.Value(path, i))
	}
	return values
}

// FindPlain is the fast path of [Router.Find]. It returns an id, or else -1, which says nothing
// about the path. It finds no path that has a percent sign.
func (r *Router) FindPlain(method, path string, v *Variables) int {
	if path == "" || path[0] != '/' {
		return -1
	}
	text, tail := []byte(path), uint64(0)
	if len(text) >= 8 {
		tail = binary.LittleEndian.Uint64(text[len(text)-8:]) ^ slashes
	} else {
		tail = wordOf(path) << (8 * uint(8-len(path)))
	}
	usual := methodIndex(method)
	v.count = 0
	if n := r.root.follow(text, tail, v); n != nil {
		return int(n.usual[usual]) - 1
	}
	return -1
}

// wordAt returns the word at i, given the one that ends where text does.
func wordAt(text []byte, tail uint64, i uint) uint64 {
	if end := i + 8; end < uint(len(text)) && i < end {
		return binary.LittleEndian.Uint64(text[i:end]) ^ slashes
	}
	return tail >> (8 * (i + 8 - uint(len(text))))
}

// follow returns the node at the end of a path, or nil.
func (n *node) follow(text []byte, tail uint64, v *Variables) *node {
	for i := uint(1); i <= uint(len(text)); {
		word := wordAt(text, tail, i)
		if next := n.after(word); next != nil {
			n, i = next, i+uint(next.length)
			continue
		}
		count := uint(v.count)
		if n.variable == nil || n.mixed != nil || count >= uint(len(v.bounds)) || byte(word) == 0 {
			return nil
		}
		n, v.count, v.bounds[count].start = n.variable, v.count+1, i
		for {
			ends := zeroBytes(word)
			if zeroBytes(word^ones*('%'^'/'))&(ends^(ends-1)) != 0 {
				return nil
			}
			if ends != 0 {
				i += uint(bits.TrailingZeros64(ends)) >> 3
				break
			}
			i += 8
			word = wordAt(text, tail, i)
		}
		v.bounds[count].end = i
		i++
	}
	return n
}
