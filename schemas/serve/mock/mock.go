// Package mock serves a contract with no code behind it.
//
// Requests are judged as by a generated server, and a secured operation wants a
// credential of the right form. An answer is the contract's example where that
// is valid, and else a sample value that is. The Prefer header chooses another:
//
//	Prefer: code=404
//	Prefer: code=ORDER_LOCKED
//	Prefer: example=empty
//	Prefer: dynamic=true
package mock

import (
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/candidate"
)

// Mock answers for one contract. It keeps no state: equal requests get equal answers.
type Mock struct {
	mu      sync.Mutex
	source  *candidate.Source
	answers sync.Map // from a question to its *answer
}

// New returns the mock of a contract, whose sample values follow from seed.
func New(contract *model.Contract, seed uint64) *Mock {
	return &Mock{source: candidate.New(contract, seed)}
}

// Catalog returns the contract as the mock enforces it.
func (m *Mock) Catalog() *runtime.Catalog { return m.source.Catalog }

// Handler returns the mock as a server with those options.
func (m *Mock) Handler(options ...runtime.ServerOption) http.Handler {
	return runtime.Guard(m.Catalog(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := m.respond(w, r); err != nil {
			runtime.WriteError(w, r, err)
		}
	}), options...)
}

func (m *Mock) respond(w http.ResponseWriter, r *http.Request) error {
	if _, err := io.Copy(io.Discard, r.Body); err != nil { // an upload meets its limit only as it is read
		return err
	}
	w.Header().Add("Vary", "Prefer, Accept")
	q, err := m.ask(r)
	if err != nil {
		return err
	}
	a := m.answer(q)
	if a.err != nil {
		return a.err
	}
	for name, values := range a.header {
		w.Header()[name] = append(w.Header()[name], values...)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(a.body)))
	w.WriteHeader(q.status)
	if r.Method != http.MethodHead {
		_, _ = w.Write(a.body) // it fails only when the caller has gone
	}
	return nil
}

// answer makes each answer once. The contract bounds the number of questions.
func (m *Mock) answer(q question) *answer {
	known, ok := m.answers.Load(q)
	if !ok {
		m.mu.Lock()
		defer m.mu.Unlock()
		known, _ = m.answers.LoadOrStore(q, m.compose(q))
	}
	return known.(*answer)
}
