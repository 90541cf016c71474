package mock

import (
	"bytes"
	"cmp"
	"net/http"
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
