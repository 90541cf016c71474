package conformance

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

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
