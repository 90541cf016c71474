package mock

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charter/charter/runtime/storage"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// NewStateful is like [New], but the mock returns what was created, lists it, and answers 404 after a delete.
// What no operation creates is served as before, and so is a request with a preference.
func NewStateful(contract *model.Contract, seed uint64) *Mock {
	m := New(contract, seed)
	m.store = &store{
		Graph: resource.Infer(m.source.Compiler, m.Catalog().Routes, m.source.Operations), serials: map[*resource.Resource]uint64{},
		maxItems: 10_000, maxBytes: 64 << 20, now: time.Now,
	}
	return m
}

// exchange is one request to a stateful mock.
type exchange struct {
	*Mock
	op      *resource.Operation
	request impl.Request
	http    *http.Request
	path    []segment
	// sel and sample are the response of a mock without state.
	sel    selection
	sample *encodedResponse
}

func (m *Mock) respondFromStore(sel selection, sample *encodedResponse, request impl.Request, r *http.Request) (selection, *encodedResponse) {
	m.mu.Lock()
	defer m.mu.Unlock()
	x := &exchange{Mock: m, op: m.store.Operations[sel.route], request: request, http: r, sel: sel, sample: sample}
	a := x.serve()
	return x.sel, a
}

func (x *exchange) serve() *encodedResponse {
	op := x.op
	for i, use := range op.Uses {
		s := segment{Address: use.Address}
		for _, param := range use.Params {
			s.keys = append(s.keys, cmp.Or(resource.Parse(x.request.Params[param]), new(source.Node)).Text)
		}
		if use.Creator != nil && x.request.Params[use.Params[0]] != nil {
			s.item = x.store.find(use.Address, s.keys, x.path)
			if s.item == nil && op.Item != nil && i == len(op.Uses)-1 && op.Method == http.MethodPut && (use.Creator == op || x.declares(http.StatusCreated)) {
				return x.create(use.Address, s.keys)
			}
			if s.item == nil {
				return x.refuse(runtime.ErrResourceNotFound)
			}
		}
		x.path = append(x.path, s)
	}
	var last segment
	if op.Item != nil || len(op.Uses) > 0 && op.Parameters[op.Uses[len(op.Uses)-1].Params[0]].In != "path" {
		last = x.path[len(x.path)-1]
	}
	switch {
	case x.sel.status >= http.StatusMultipleChoices:
	case op.Creates != nil && op.Method == http.MethodPost:
		return x.create(op.Creates.Addresses[0], nil)
	case op.Lists != nil && op.Lists.Creator != nil:
		return x.list(op.Lists)
	case last.item == nil || !last.HoldsItem():
	case op.Method == http.MethodGet || op.Method == http.MethodHead:
		return x.unlessCached(x.show(last.item), last.item.fields)
	case op.Method == http.MethodOptions:
	case x.checkConditions(last.item.fields) != nil:
		return x.refuse(runtime.ErrPreconditionFailed)
	case op.Method == http.MethodDelete:
		x.store.remove(last.item)
		return x.show(last.item)
	default:
		return x.update(last)
	}
	return x.sample
}

func (x *exchange) declares(status int) bool {
	return slices.ContainsFunc(x.op.Responses, func(r *model.Response) bool { return r.Status == strconv.Itoa(status) })
}

// useStatus switches to another response that the operation declares.
func (x *exchange) useStatus(status int) {
	x.sel.status, x.sel.response = status, model.ResponseFor(compile.Responses(x.op.Operation), strconv.Itoa(status))
	x.sel.media = cmp.Or(byPreference(x.sel.response.Content, x.http)...)
	x.sample = x.buildOnce(x.sel)
}

// refuse answers with the operation's own response for the code's status if that has a body, and else with the code.
func (x *exchange) refuse(code runtime.Code) *encodedResponse {
	if response := model.ResponseFor(x.op.Responses, strconv.Itoa(code.Status())); x.declares(code.Status()) && hasOwnBody(response) && !x.isErrorBody(response) {
		x.useStatus(code.Status())
		if x.sample.err == nil {
			return x.sample
		}
	}
	return &encodedResponse{err: code}
}

// sent returns the fields in the request's body, spelled as in an item: a form's FriendlyName is friendly_name.
// It is an empty object if there are none.
func (x *exchange) sent(r *resource.Resource, item *source.Node) *source.Node {
	fields, _ := resource.Unwrap(resource.Parse(x.request.Body), r.Noun)
	if !fields.Is(source.Object) {
		return &source.Node{Kind: source.Object}
	}
	spellings := map[string]string{}
	for _, key := range item.Keys() {
		spellings[resource.Normalize(key)] = key
	}
	for i, m := range fields.Members {
		if key := spellings[resource.Normalize(m.Key)]; key != "" && item.Get(m.Key) == nil && fields.Get(key) == nil {
			fields.Members[i].Key = key
		}
	}
	return fields
}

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

func (x *exchange) origin() string {
	if x.http.TLS != nil {
		return "https://" + x.http.Host
	}
	return "http://" + x.http.Host
}

// update changes the fields that the request has. A PUT also removes those that it could have had. The keys stay.
func (x *exchange) update(s segment) *encodedResponse {
	fields := resource.Parse(s.item.fields)
	sent := x.sent(s.Resource, fields)
	var keyFields []string
	for i := range s.Keys {
		keyFields = append(keyFields, x.store.KeyField(s.Address, i, fields))
	}
	isKey := func(name string) bool { return slices.Contains(keyFields, "/"+source.Escape(name)) }
	if x.op.Method == http.MethodPut && len(sent.Members) > 0 {
		fields.Members = slices.DeleteFunc(fields.Members, func(m source.Member) bool {
			return sent.Get(m.Key) == nil && !isKey(m.Key) && x.isWritable(x.op, m.Key)
		})
	}
	sent.Members = slices.DeleteFunc(sent.Members, func(m source.Member) bool { return isKey(m.Key) })
	if strings.Contains(x.request.BodyType, "merge-patch") {
		merged, _ := storage.MergeJSON(fields.JSON(), sent.JSON()) // both are JSON
		fields = resource.Parse(merged)
	} else {
		for _, m := range sent.Members {
			resource.Set(fields, m.Key, m.Value)
		}
	}
	if !bytes.Equal(fields.JSON(), s.item.fields) {
		x.stamp(s.Resource, fields, sent, false)
		x.store.update(s.item, fields)
	}
	return x.show(s.item)
}
