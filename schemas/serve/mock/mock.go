// Package mock serves a contract with no code behind it.
//
// Requests are validated as in a generated server, and a secured operation requires a credential of
// the right form. The response is the contract's example if that is valid, or else a valid sample
// value. The Prefer header selects another response:
//
//	Prefer: code=404
//	Prefer: code=ORDER_LOCKED
//	Prefer: example=empty
//	Prefer: dynamic=true
package mock

import (
	"io"
	"maps"
	"net/http"
	"strconv"
	"sync"

	"github.com/charter/charter/schemas/internal/headers"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/candidate"
)

// Mock serves one contract. Unless it is stateful, equal requests get equal responses.
type Mock struct {
	mu       sync.Mutex
	contract *model.Contract
	source   *candidate.Source
	cache    sync.Map // selection → *encodedResponse
	// pages has the routes with x-charter-pagination.
	pages map[*runtime.Route]*compile.Pages
	// store is nil unless the mock is stateful.
	store *store
}

// New returns the mock of a contract. The seed chooses its sample values.
func New(contract *model.Contract, seed uint64) *Mock {
	m := &Mock{contract: contract, source: candidate.New(contract, seed), pages: map[*runtime.Route]*compile.Pages{}}
	for route, op := range m.source.Operations {
		if pages, _ := m.source.Pages(op); pages != nil { // charter check reports one that does not fit
			m.pages[route] = pages
		}
	}
	return m
}

// Catalog returns the contract as the mock enforces it.
func (m *Mock) Catalog() *runtime.Catalog { return m.source.Catalog }

// Handler returns the mock as a server with those options.
func (m *Mock) Handler(options ...guard.Option) http.Handler {
	return guard.New(m.Catalog(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := m.respond(w, r); err != nil {
			runtime.WriteError(w, r, err)
		}
	}), options...)
}

func (m *Mock) respond(w http.ResponseWriter, r *http.Request) error {
	var request impl.Request
	usesStore := m.store != nil && len(preferences(r.Header)) == 0
	pages := m.pages[runtime.RouteOf(r.Context())]
	if usesStore || pages != nil {
		request = impl.ReadRequest(m.Catalog(), r)
	}
	if _, err := io.Copy(io.Discard, r.Body); err != nil { // the size limit is checked only while the body is read
		return err
	}
	w.Header().Add("Vary", "Prefer, Accept")
	sel, err := m.selectResponse(r)
	if err != nil {
		return err
	}
	sel.pastEnd = pages != nil && asksPastEnd(pages, request)
	a := m.cachedResponse(sel)
	if usesStore && a.err == nil && request.Route != nil {
		sel, a = m.respondFromStore(sel, a, request, r)
	}
	if a.err != nil {
		return a.err
	}
	// What the guard has set, such as the contract's dates, replaces a sample.
	header := a.header.Clone()
	headers.Merge(header, w.Header())
	maps.Copy(w.Header(), header)
	w.Header().Set("Content-Length", strconv.Itoa(len(a.body)))
	w.WriteHeader(sel.status)
	if r.Method != http.MethodHead {
		_, _ = w.Write(a.body) // fails only if the client has disconnected
	}
	return nil
}

// cachedResponse takes the lock only for a response that is not built yet.
func (m *Mock) cachedResponse(sel selection) *encodedResponse {
	if cached, ok := m.cache.Load(sel); ok {
		return cached.(*encodedResponse)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.buildOnce(sel)
}

// buildOnce needs the lock. The contract limits the number of selections, and so the cache's size.
func (m *Mock) buildOnce(sel selection) *encodedResponse {
	cached, ok := m.cache.Load(sel)
	if !ok {
		cached, _ = m.cache.LoadOrStore(sel, m.build(sel))
	}
	return cached.(*encodedResponse)
}
