package conformance

import (
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/charter/charter/schemas/contract/source"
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

// keysOf returns the keys under which an item is found at an address, or nil. A guess is confirmed by reading the
// item, since a wrong one would name somebody else's. user is the operation that needs the keys.
func (s *session) keysOf(it *item, a *resource.Address, user *operation) []resource.Key {
	keys, known := it.keys[a]
	if known {
		return keys
	}
	it.keys[a] = nil
	choices := slices.DeleteFunc(s.graph.Keys(a, it.Evidence), func(keys []resource.Key) bool { return !s.agreesWithUser(it, a, keys) })
	for i, keys := range choices {
		certain := a.Direct && !slices.ContainsFunc(keys, func(k resource.Key) bool { return !k.Certain })
		sole := len(choices) == 1 && a.Direct
		var got *reply
		if it.creation != nil || !certain && len(choices) > 1 {
			got = s.read(it, a, keys)
		}
		switch {
		case got.succeeded() && (certain || it.isShownBy(got, keys)):
			it.lastRead = got
		case got.succeeded(), got.isNotFound() && !certain:
			continue
		case got.isNotFound():
			got = s.checkCreated(it, a, keys, got)
			if got.succeeded() {
				it.lastRead = got
			} else if i+1 < len(choices) {
				continue
			}
		case it.creation != nil && !certain && !sole && !isUnguessable(keys[len(keys)-1].Value) && !user.isUnderOwnParent(a):
			continue
		}
		it.keys[a] = keys
		break
	}
	return it.keys[a]
}

// agreesWithUser reports whether keys have the values that the user has fixed. An item that has all of them is
// the user's and never the run's, even if a POST returned it.
func (s *session) agreesWithUser(it *item, a *resource.Address, keys []resource.Key) bool {
	same := 0
	for i, p := range a.Keys {
		if fixed, given := s.Params[p.Name]; given && fixed == keys[i].Value.Text {
			same++
		} else if given && len(keys) > 1 {
			return false
		}
	}
	return it.creation == nil || same < len(keys)
}

// isUnderOwnParent reports whether the operation names the address within an item that the run creates, as
// /issues/{index}/labels/{id} does.
func (t *operation) isUnderOwnParent(a *resource.Address) bool {
	i := slices.IndexFunc(t.Uses, func(u resource.Use) bool { return u.Address == a })
	return a.Read == nil && i > 0 && t.Uses[i-1].Creator != nil && t.fixed[t.Uses[i-1].Params[0]] == nil
}

// at returns the scope of a request about the item.
func (it *item) at(a *resource.Address, keys []resource.Key) scope {
	b := binding{Address: a, origin: fromList, keys: keys, item: it}
	if it.creation != nil {
		b.origin = fromRun
	}
	return scopeOf([]binding{b})
}

// read returns nil if the address cannot be read.
func (s *session) read(it *item, a *resource.Address, keys []resource.Key) *reply {
	return s.readAt(a, it.at(a, keys))
}

func (s *session) readAt(a *resource.Address, items scope) *reply {
	if a.Read == nil {
		return nil
	}
	d, ok := s.operations[a.Read].usual()
	if !ok {
		return nil
	}
	d.scope, d.prepare = items, nil
	return s.send(d)
}

// isShownBy reports whether a response is about the item, by evidence other than the keys that were asked for.
func (it *item) isShownBy(got *reply, keys []resource.Key) bool {
	shown, _ := resource.Unwrap(resource.Parse(got.body), it.Noun)
	agrees := isUnguessable(keys[len(keys)-1].Value)
	for _, body := range []*source.Node{it.Body, it.Sent} {
		known, _ := resource.Unwrap(body, it.Noun)
		if !known.Is(source.Object) {
			continue
		}
		for _, m := range known.Members {
			other := shown.Get(m.Key)
			if other == nil || m.Value.Kind >= source.Array || m.Value.Kind == source.Null {
				continue
			}
			if other.Text != m.Value.Text && resource.Identifies(m.Key) && body == it.Body {
				return false
			}
			agrees = agrees || other.Text == m.Value.Text && (isUnguessable(other) || resource.Identifies(m.Key) && other.Text != keys[len(keys)-1].Value.Text)
		}
	}
	return agrees || it.creation == nil || shown.Is(source.Object) && it.Body.Is(source.Object) && slices.Equal(shown.JSON(), it.Body.JSON())
}

// unusedKeys returns keys that name nothing at an address, or nil if its schemas allow too few values for that.
func (s *session) unusedKeys(a *resource.Address) []resource.Key {
	if s.unused[a] == nil {
		var keys []resource.Key
		for _, p := range a.Keys {
			value := s.fixedValue(p.Name, p.Schema)
			if value == nil {
				value = s.unguessable(p.Name, p.Schema)
			}
			if value == nil {
				return nil
			}
			keys = append(keys, resource.Key{Value: value})
		}
		s.unused[a] = keys
	}
	return s.unused[a]
}

// isVacant asks the server whether nothing has a last key at an address. parents has the rest of the path.
func (s *session) isVacant(a *resource.Address, key *source.Node, parents []binding) bool {
	if a == nil || len(a.Keys) > 1 || a.Read == nil || s.Params[a.Keys[0].Name] != "" {
		return false
	}
	d, ok := s.operations[a.Read].usual()
	if !ok {
		return false
	}
	d.scope, d.prepare = scopeOf(parents), nil
	d.scope[a.Resource] = binding{Address: a, origin: fromNowhere, keys: []resource.Key{{Value: key}}}
	if s.graph.Fit(key, a.Keys[0].Schema) == nil {
		input := a.Read.Item.Params[0]
		d = d.with(input, key.JSON()).testing(place{input: input})
		d.violates, d.what = true, "a request with an invalid value in "+d.op.inputName(input)
	}
	path := a.Read.ID + " " + key.Text
	for _, b := range parents {
		for _, k := range b.keys {
			path += " " + strconv.Quote(k.Value.Text)
		}
	}
	if s.unreadable[path] {
		return true
	}
	got := s.send(d)
	vacant := got.isNotFound() || d.violates && got.hasStatus(http.StatusBadRequest, http.StatusUnprocessableEntity)
	if vacant && d.violates { // nobody else will create an item with an invalid key
		s.unreadable[path] = true
	}
	return vacant
}
