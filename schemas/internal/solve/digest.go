package solve

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/charter/charter/schemas/contract/model"
)

// digest is equal only for views that are [Space.Same]. Copies of a schema have the same digest,
// unless they are recursive and their cycles were entered at different places.
type digest [16]byte

// Digest returns a text that is equal for copies of a schema, and differs for schemas that are not [Space.Same].
func (sp *Space) Digest(s *model.Schema) string {
	sum := sp.digestOf(s)
	return string(sum[:])
}

func (sp *Space) digestOf(s *model.Schema) digest {
	view := sp.View(s)
	if _, done := sp.digests[view]; !done {
		h := hasher{Space: sp, index: map[*model.Schema]int{}}
		h.visit(view)
	}
	return sp.digests[view]
}

// hasher finds the groups of views that reach each other, by Tarjan's algorithm, and hashes each group as a whole.
type hasher struct {
	*Space
	// stack has the views that have no digest yet, and index their places in it.
	stack []*model.Schema
	index map[*model.Schema]int
	text  []byte
}

// visit returns the lowest index that view reaches.
func (h *hasher) visit(view *model.Schema) (lowest int) {
	own := len(h.stack)
	h.index[view], h.stack, lowest = own, append(h.stack, view), own
	for _, part := range h.Parts(view) {
		for child := range part.subschemas {
			child = h.View(child)
			if i, open := h.index[child]; open {
				lowest = min(lowest, i)
			} else if _, done := h.digests[child]; !done {
				lowest = min(lowest, h.visit(child))
			}
		}
	}
	if lowest == own {
		h.hashGroup(own)
	}
	return lowest
}

// hashGroup gives digests to the views from start to the top of the stack.
func (h *hasher) hashGroup(start int) {
	group, text := h.stack[start:], h.text[:0]
	for _, view := range group {
		for _, part := range h.Parts(view) {
			for _, field := range []string{part.Keyword, part.Name, part.Value} {
				text = append(binary.AppendUvarint(append(text, 'f'), uint64(len(field))), field...)
			}
			for child := range part.subschemas {
				if known, done := h.digests[h.View(child)]; done {
					text = append(append(text, 'd'), known[:]...)
				} else {
					text = binary.AppendUvarint(append(text, 'i'), uint64(h.index[h.View(child)]-start))
				}
			}
		}
		text = append(text, ';')
	}
	sum := sha256.Sum256(text)
	for _, view := range group {
		h.digests[view] = digest(sum[:])
		delete(h.index, view)
		sum = sha256.Sum256(sum[:])
	}
	h.stack, h.text = h.stack[:start], text
}

// subschemas yields the part's child or branches.
func (p Part) subschemas(yield func(*model.Schema) bool) {
	if p.Child != nil && !yield(p.Child) {
		return
	}
	for _, branch := range p.Branches() {
		if !yield(branch) {
			return
		}
	}
}
