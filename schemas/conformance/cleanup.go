package conformance

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/internal/resource"
)

// begin makes t the operation under test. No failure may depend on an earlier test, so t inherits only
// items that are as good as new.
func (s *session) begin(t *operation) {
	if !isSafe(t.Method) || s.history != nil || s.subject != nil && !isSafe(s.subject.Method) {
		s.keepFor(t)
	}
	s.subject, s.ordinary = t, nil
	clear(s.tried)
	clear(s.fruitless)
}

// keepFor deletes the items that a test of t could tell from those which it would create itself.
func (s *session) keepFor(t *operation) {
	var target *item
	if len(t.Uses) > 0 {
		target = s.own[t.Uses[len(t.Uses)-1].Resource]
	}
	s.deleteExcept(func(it *item) bool {
		isInTheWay := !isSafe(t.Method) && (it.Resource == t.Creates || slices.Contains(it.creation.needs, target))
		return s.own[it.Resource] == it && it.exists() && !it.changed && it.creation.draft.isPlain() && !isInTheWay
	})
	s.history = nil
	clear(s.listed)
	clear(s.unused)
}

// cleanUp deletes what the session has created.
func (s *session) cleanUp() {
	s.deleteExcept(func(*item) bool { return false })
}

// deleteExcept deletes children first, and records what is left. An item stays only if those that it needs do too.
func (s *session) deleteExcept(mayStay func(*item) bool) {
	stays := map[*item]bool{}
	for _, it := range s.created { // an item comes after those that it needs
		stays[it] = mayStay(it) && !slices.ContainsFunc(it.creation.needs, func(needed *item) bool { return !stays[needed] })
	}
	for next := 0; next < len(s.created); { // a deletion may need new items of its own
		batch := slices.Clone(s.created[next:])
		next = len(s.created)
		for _, it := range slices.Backward(batch) {
			if !stays[it] {
				s.remove(it)
			}
			if !stays[it] && it.exists() { // it may go with its parent
				delete(stays, it.parent())
			}
		}
		if len(s.created)-next >= len(batch) {
			break
		}
	}
	for _, it := range s.created {
		if t := it.creation.draft.op; !stays[it] && it.exists() {
			t.leftBehind = append(t.leftBehind, it.String())
		}
	}
	s.created = slices.DeleteFunc(s.created, func(it *item) bool { return !stays[it] })
	maps.DeleteFunc(s.own, func(_ *resource.Resource, it *item) bool { return !stays[it] })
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
