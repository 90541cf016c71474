package conformance

import (
	"maps"
	"slices"

	"github.com/charter/charter/schemas/internal/resource"
)

// item is something on the server that the run has created, or has seen in a list.
type item struct {
	*resource.Resource
	resource.Evidence
	// creation is nil for an item from a list.
	creation *reply
	parents  scope
	// keys has nil for an address at which the item was not found.
	keys map[*resource.Address][]resource.Key
	// lastRead is the last successful read, or nil.
	lastRead *reply
	etag     string
	// changed is set once a write that is about the item, or names it in a value, has succeeded.
	changed, deleted bool
}

// exists reports whether neither the item nor a parent has been deleted.
func (it *item) exists() bool {
	if it == nil || it.deleted {
		return false
	}
	for _, parent := range it.parents {
		if parent.item != nil && parent.item.deleted {
			return false
		}
	}
	return true
}

// parent returns the nearest created item in the path that made this one, or nil.
func (it *item) parent() *item {
	for _, b := range slices.Backward(it.creation.bindings) {
		if b.origin == fromRun {
			return b.item
		}
	}
	return nil
}

// origin is where the keys in a path come from.
type origin uint8

const (
	fromSample  origin = iota // the contract's example or a sample, which may name anybody's data
	fromList                  // somebody's data
	fromUser                  // Options.Params
	fromNowhere               // keys that name nothing
	fromRun                   // an item that the run created
)

// binding gives values to the keys of an address.
type binding struct {
	*resource.Address
	origin origin
	// keys is nil for fromSample, and item is nil except for fromList and fromRun.
	keys []resource.Key
	item *item
}

func (b binding) last() resource.Key { return b.keys[len(b.keys)-1] }

// isOwn reports whether a request cannot reach anybody's data through the binding.
func (b binding) isOwn() bool { return b.origin >= fromNowhere }

// scope has the items that a request must be about.
type scope map[*resource.Resource]binding

// scopeOf returns the bindings with their parents. It is never nil.
func scopeOf(bindings []binding) scope {
	all := scope{}
	for _, b := range bindings {
		if b.item != nil {
			maps.Copy(all, b.item.parents)
		}
		all[b.Resource] = b
	}
	return all
}

// itemSource says which items a request prefers.
type itemSource uint8

const (
	preferOwn itemSource = iota
	preferListed
	preferExamples
	// preferUnused asks for an item that does not exist, under parents that do.
	preferUnused
)

// bind chooses the items of a draft's path. It starts with the last, because an item decides its parents.
func (s *session) bind(d draft) []binding {
	known, bindings := scope{}, make([]binding, len(d.op.Uses))
	maps.Copy(known, d.scope)
	for i, use := range slices.Backward(d.op.Uses) {
		b := s.bindOne(d, use, known)
		if b.item != nil {
			for r, parent := range b.item.parents {
				if _, has := known[r]; !has {
					known[r] = parent
				}
			}
		}
		bindings[i] = b
	}
	return bindings
}

func (s *session) bindOne(d draft, use resource.Use, known scope) binding {
	t, b := d.op, binding{Address: use.Address}
	if !slices.ContainsFunc(use.Params, func(i int) bool { return t.fixed[i] == nil }) {
		for _, i := range use.Params {
			b.keys = append(b.keys, resource.Key{Value: t.fixed[i]})
		}
		b.origin = fromUser
		return b
	}
	writes := !isSafe(d.method) || !isSafe(t.Method)
	if d.from == preferUnused {
		d.from = preferOwn
		if keys := s.unusedKeys(use.Address); keys != nil && use.Address == t.Uses[len(t.Uses)-1].Address {
			return binding{Address: use.Address, origin: fromNowhere, keys: keys}
		}
	}
	given, inScope := known[use.Resource]
	if inScope && given.Address == use.Address && (given.isOwn() || !writes) {
		return given
	}
	found := func(it *item) bool {
		if it == nil || it.creation == nil && writes {
			return false
		}
		b.item, b.keys, b.origin = it, s.keysOf(it, use.Address, t), fromList
		if it.creation != nil {
			b.origin = fromRun
		}
		return b.keys != nil
	}
	// A PUT that creates is first sent with unused keys.
	createsIt := use.Creator == t.Operation && !s.own[use.Resource].exists()
	switch {
	case inScope && found(given.item):
		return b
	case inScope || createsIt:
	case d.from == preferOwn && found(s.ownItem(use.Resource)):
		return b
	case d.from != preferExamples && !writes && found(s.listedItem(use.Resource)):
		return b
	}
	if writes && d.from != preferExamples {
		if keys := s.unusedKeys(use.Address); keys != nil {
			return binding{Address: use.Address, origin: fromNowhere, keys: keys}
		}
	}
	return binding{Address: use.Address}
}

// ownItem returns the session's item of a resource, which it creates if need be. It may be nil.
func (s *session) ownItem(r *resource.Resource) *item {
	const maxFruitless = 3
	if !s.own[r].exists() && r.Creator != nil && s.Write && s.fruitless[r] < maxFruitless {
		got := s.sendWorking(s.operations[r.Creator], nil)
		if got.succeeded() && got.created == nil {
			s.fruitless[r]++
		}
	}
	if !s.own[r].exists() {
		return nil
	}
	return s.own[r]
}

// secondItem returns a created item other than the session's own, or nil.
func (s *session) secondItem(r *resource.Resource) *item {
	if !s.second[r].exists() {
		first := s.own[r]
		delete(s.own, r)
		s.second[r] = s.ownItem(r)
		s.own[r] = first
	}
	return s.second[r]
}

// listedItem returns an item that the server lists, or nil. If a parent has no such item, it tries the next few.
func (s *session) listedItem(r *resource.Resource) *item {
	const maxParents = 5
	if _, known := s.listed[r]; !known {
		s.listed[r] = nil
		for _, list := range r.Lists {
			for n := 0; n < maxParents && s.listed[r] == nil; n++ {
				d, ok := s.operations[list].usual()
				d.from = preferListed
				if !ok {
					break
				}
				got := s.send(d)
				s.listed[r] = itemsIn(got, r)
				if s.listed[r] == nil && !s.nextParent(got) {
					break
				}
			}
		}
	}
	if len(s.listed[r]) == 0 {
		return nil
	}
	return s.listed[r][0]
}

func (s *session) nextParent(got *reply) bool {
	if got == nil || len(got.bindings) == 0 {
		return false
	}
	parent := got.bindings[len(got.bindings)-1]
	if parent.origin != fromList || len(s.listed[parent.Resource]) < 2 {
		return false
	}
	s.listed[parent.Resource] = s.listed[parent.Resource][1:]
	return true
}

// itemsIn returns the items in the response of a list operation.
func itemsIn(got *reply, r *resource.Resource) (items []*item) {
	if !got.succeeded() {
		return nil
	}
	list, _ := resource.FindList(resource.Parse(got.body), r.Noun)
	if list == nil {
		return nil
	}
	parents := scopeOf(got.bindings)
	for _, node := range list.Items {
		items = append(items, &item{Resource: r, Evidence: resource.Evidence{Body: node}, parents: parents, keys: map[*resource.Address][]resource.Key{}})
	}
	return items
}
