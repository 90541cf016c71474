package mock

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// create stores an item. keys is nil unless the path has them.
func (x *exchange) create(a *resource.Address, keys []string) *encodedResponse {
	if x.declares(http.StatusCreated) {
		x.useStatus(http.StatusCreated)
	}
	fields, schema := x.template(a)
	sent := x.sent(a.Resource, fields)
	fields = x.shape(a.Resource, fields, schema, sent)
	for _, m := range sent.Members {
		resource.Set(fields, m.Key, cmp.Or(fields.Get(m.Key), m.Value))
	}
	x.setParentKeys(fields, schema)
	x.stamp(a.Resource, fields, sent, true)
	const attempts = 32
	for range attempts {
		own, chosen := x.assignKeys(a, keys, fields, schema, sent)
		if own != nil && x.store.find(a, own, x.path) == nil {
			return x.withLocation(x.show(x.store.add(a, own, x.path, fields)), a, own)
		}
		if chosen {
			break
		}
	}
	return x.refuse(runtime.ErrResourceConflict)
}

// assignKeys gives a new item its keys and IDs. It reports whether the client chose them all, and returns nil if it finds none.
func (x *exchange) assignKeys(a *resource.Address, given []string, fields *source.Node, schema *model.Schema, sent *source.Node) (keys []string, chosen bool) {
	x.store.serials[a.Resource]++
	serial := x.store.serials[a.Resource]
	for i, m := range fields.Members {
		if resource.IsID(m.Key) && (resource.Owner(m.Key) == "" || resource.Owner(m.Key) == a.Noun) && sent.Get(m.Key) == nil && m.Value.Kind < source.Array {
			fields.Members[i].Value = cmp.Or(x.newKey(a, m.Key, x.store.Member(schema, m.Key), serial), m.Value)
		}
	}
	chosen = true
	for i, p := range a.Keys {
		field := x.store.KeyField(a, i, fields)
		var value *source.Node
		switch {
		case given != nil:
			value = resource.Text(given[i])
		case field != "" && x.store.Fit(sent.At(field), p.Schema) != nil:
			value = sent.At(field)
		default:
			chosen, value = false, x.newKey(a, p.Name, x.source.Merger.And(p.Schema, x.store.At(schema, field)), serial)
			if field == "" || value == nil {
				value = x.newKey(a, p.Name, p.Schema, serial)
			}
		}
		if value == nil {
			return nil, false
		}
		if own := x.store.Fit(value, x.store.At(schema, field)); field != "" && own != nil {
			*fields.At(field) = *own
		}
		keys = append(keys, value.Text)
	}
	return keys, chosen
}

// newKey returns a value of s that follows from serial, or nil.
func (x *exchange) newKey(a *resource.Address, name string, s *model.Schema, serial uint64) *source.Node {
	n := number(int(serial))
	return cmp.Or(x.store.Fit(n, s), x.store.Fit(resource.Text(a.Noun+n.Text), s), x.store.Fit(resource.Parse(x.source.Samples.Another(s, name, serial)), s))
}

// setParentKeys makes a field such as customerId agree with the path.
func (x *exchange) setParentKeys(fields *source.Node, schema *model.Schema) {
	for _, parent := range x.path {
		for i, m := range fields.Members {
			if resource.IsID(m.Key) && resource.Owner(m.Key) == parent.Noun {
				key := resource.Text(parent.keys[len(parent.keys)-1])
				fields.Members[i].Value = cmp.Or(x.store.Fit(key, x.store.Member(schema, m.Key)), m.Value)
			}
		}
	}
}

// withLocation names the new item in the Location header, and in any header that a link takes its key from.
func (x *exchange) withLocation(a *encodedResponse, address *resource.Address, keys []string) *encodedResponse {
	if a.err != nil {
		return a
	}
	located := a.clone()
	for i, key := range keys {
		if name := address.KeyHeader(i); name != "" {
			located.header.Set(name, key)
		}
	}
	if op := cmp.Or(address.Read, address.Delete); op != nil && address.Direct {
		location, path := op.Route.Path, append(slices.Clip(x.path), segment{Address: address, keys: keys})
		for _, use := range op.Uses {
			if at := slices.IndexFunc(path, func(s segment) bool { return s.Address == use.Address }); at >= 0 {
				for k, param := range use.Params {
					location = strings.ReplaceAll(location, "{"+op.Parameters[param].Name+"}", url.PathEscape(path[at].keys[k]))
				}
			}
		}
		location = op.Route.BasePath + location
		if !strings.Contains(location, "{") {
			x.setHeader(located, "Location", location, x.origin()+location)
		}
	}
	return located
}
