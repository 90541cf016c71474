package conformance

import (
	"net/http"
	"slices"
	"strings"
)

// cleanUp deletes what the session has created, children first, and records what is left.
func (s *session) cleanUp() {
	for next := 0; next < len(s.created); { // a deletion may need new items of its own
		batch := slices.Clone(s.created[next:])
		next = len(s.created)
		for _, it := range slices.Backward(batch) {
			s.remove(it)
		}
		if len(s.created)-next >= len(batch) {
			break
		}
	}
	for _, it := range s.created {
		if t := it.creation.draft.op; it.exists() {
			t.leftBehind = append(t.leftBehind, it.String())
		}
	}
	s.created = nil
	clear(s.own)
	clear(s.second)
}

func (s *session) remove(it *item) {
	for _, a := range it.Addresses {
		if it.deleted || a.Delete == nil || !a.HoldsItem() {
			continue
		}
		// An item may outlive its parent. If it did not, its key may be somebody else's by now.
		if keys := it.keys[a]; !it.exists() {
			if keys == nil || len(a.Delete.Uses) > len(it.parents) {
				continue
			}
			if got := s.read(it, a, keys); !got.succeeded() || !it.isShownBy(got, keys) {
				continue
			}
		}
		t := s.operations[a.Delete]
		if keys := s.keysOf(it, a, t); keys != nil {
			got := s.sendWorking(t, it.at(a, keys))
			it.deleted = it.deleted || got.isNotFound()
		}
	}
}

// String returns the path at which the item was last read, or else the request that made it.
func (it *item) String() string {
	if it.lastRead != nil {
		return it.lastRead.call.base.URL.EscapedPath()
	}
	request := it.creation.call.base
	for _, a := range it.Addresses {
		if keys := it.keys[a]; keys != nil && request.Method == http.MethodPost {
			return strings.TrimSpace(it.Noun + " " + keys[len(keys)-1].Value.Text)
		}
	}
	return "the result of " + request.Method + " " + request.URL.EscapedPath()
}
