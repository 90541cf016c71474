package mock

import (
	"slices"
	"time"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// store holds the items of a stateful mock, the oldest first.
type store struct {
	*resource.Graph
	items []*item
	// removed has the items that were deleted last, which cursors may still name.
	removed []*item
	// bytes counts both.
	bytes int
	// Past maxItems or maxBytes, the oldest items are forgotten.
	maxItems, maxBytes int
	// serials has the last number that was given to an item of each resource.
	serials map[*resource.Resource]uint64
	// added counts the items of all resources, and now is the clock.
	added uint64
	now   func() time.Time
	// hasLooseTags is set once the contract has made the mock send an ETag that is weak, or has no quotes.
	hasLooseTags bool
}

type item struct {
	*resource.Resource
	// fields is a JSON object, which takes far less memory than its tree.
	fields  []byte
	keys    map[*resource.Address][]string
	parents []segment
	deleted bool
	// position is higher for a younger item.
	position uint64
	modified time.Time
}

// field returns the value of one field, or nil.
func (it *item) field(name string) *source.Node {
	for key, value := range wire.Members(it.fields) {
		if string(key) == name {
			return resource.Parse(value)
		}
	}
	return nil
}

// lastKey returns the key that names the item within its parents.
func (it *item) lastKey() string {
	keys := it.keys[it.Addresses[0]]
	return keys[len(keys)-1]
}

// segment is one address in the path of a request.
type segment struct {
	*resource.Address
	keys []string
	// item is nil if nothing creates the resource, so that every key is taken to exist.
	item *item
}

func (it *item) size() int {
	size := len(it.fields)
	for _, keys := range it.keys {
		size += textSize(keys)
	}
	for _, parent := range it.parents {
		size += textSize(parent.keys)
	}
	return size
}

func textSize(texts []string) (size int) {
	for _, text := range texts {
		size += len(text)
	}
	return size
}

// isUnder reports whether the item agrees with each parent in a path.
func (it *item) isUnder(path []segment) bool {
	return !slices.ContainsFunc(path, func(s segment) bool {
		return slices.ContainsFunc(it.parents, func(own segment) bool {
			return own.Resource == s.Resource && (own.item != s.item || s.item == nil && !slices.Equal(own.keys, s.keys))
		})
	})
}

// find returns the item with those keys, or nil.
func (s *store) find(a *resource.Address, keys []string, parents []segment) *item {
	for _, it := range s.items {
		if it.Resource == a.Resource && slices.Equal(it.keys[a], keys) && it.isUnder(parents) {
			return it
		}
	}
	return nil
}

// add stores a new item whose keys at one address are known. Its fields give those at the others.
func (s *store) add(a *resource.Address, keys []string, parents []segment, fields *source.Node) *item {
	s.added++
	it := &item{Resource: a.Resource, keys: map[*resource.Address][]string{a: keys}, parents: parents, position: s.added}
	for _, other := range a.Addresses {
		if choices := s.Keys(other, resource.Evidence{Body: fields}); other != a && len(choices) > 0 {
			it.keys[other] = texts(choices[0])
		} else {
			it.keys[other] = keys
		}
	}
	s.items, s.bytes = append(s.items, it), s.bytes+it.size()
	s.update(it, fields)
	return it
}

func texts(keys []resource.Key) (texts []string) {
	for _, key := range keys {
		texts = append(texts, key.Value.Text)
	}
	return texts
}

func (s *store) update(it *item, fields *source.Node) {
	s.bytes -= len(it.fields)
	it.fields, it.modified = fields.JSON(), s.now()
	s.bytes += len(it.fields)
	s.trim()
}

// trim forgets deleted items, and then the oldest ones, until the store is within its limits.
func (s *store) trim() {
	for len(s.items)+len(s.removed) > s.maxItems || s.bytes > s.maxBytes {
		if len(s.removed) == 0 {
			s.remove(s.items[0])
		}
		s.bytes -= s.removed[0].size()
		s.removed = slices.Delete(s.removed, 0, 1)
	}
}

// remove deletes an item and its children, which are younger.
func (s *store) remove(gone *item) {
	gone.deleted = true
	s.items = slices.DeleteFunc(s.items, func(it *item) bool {
		it.deleted = it.deleted || slices.ContainsFunc(it.parents, func(p segment) bool { return p.item != nil && p.item.deleted })
		if it.deleted {
			s.removed = append(s.removed, it)
		}
		return it.deleted
	})
}
