package serve

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project/watch"
	"github.com/charter/charter/schemas/serve/mock"
	"github.com/charter/charter/schemas/viewer"
)

// site is what is served for one revision of the contract.
type site struct {
	// revision shows whether the contract has changed.
	revision  []byte
	catalog   *runtime.Catalog
	api, page http.Handler
	// docs is the page's path with a trailing slash, or empty.
	docs string
	// findings holds the text that the pages show while a later revision is broken.
	findings atomic.Value
}

// ServeHTTP prefers the contract's routes to the reference page.
func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	forPage := s.docs != "" && (r.URL.Path == viewer.DocumentPath || viewer.Serves(strings.TrimSuffix(s.docs, "/"), r))
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	switch {
	case forPage && (reads || r.URL.Path == s.docs+viewer.RequestFile) && s.catalog.Match(r) == nil:
		s.page.ServeHTTP(w, r)
	case s.docs != "" && reads && r.URL.Path == "/" && s.catalog.Match(r) == nil:
		w.Header().Set("Location", "."+s.docs) // relative, for a proxy that adds a prefix
		w.WriteHeader(http.StatusFound)
	default:
		s.api.ServeHTTP(w, r)
	}
}

// load replaces the current contract, unless the new one has errors or is unchanged.
func (s *Server) load(l watch.Loaded) (changed bool, err error) {
	if l.Err != nil {
		return false, l.Err
	}
	if err := l.Project.Failure(l.Findings); err != nil {
		return false, err
	}
	next := &site{revision: s.revision(l.Contract)}
	if last := s.current.Load(); last != nil && bytes.Equal(last.revision, next.revision) {
		return false, nil
	}
	options := []guard.Option{runtime.WithLogger(s.Log), runtime.WithObserver(s.observe), runtime.WithLimits(s.Limits)}
	if s.Origins != nil {
		options = append(options, runtime.WithCORS(runtime.CORS{Origins: s.Origins, Credentials: true}))
	}
	var mocked *mock.Mock
	if s.upstream == nil {
		newMock := mock.New
		if s.Stateful {
			newMock = mock.NewStateful
		}
		mocked = newMock(l.Contract, s.Seed)
		next.catalog = mocked.Catalog()
	} else {
		next.catalog = compile.New().Catalog(l.Contract)
	}
	if err := s.check(next.catalog); err != nil {
		return false, err
	}
	options = append(options, runtime.WithUncheckedBodies(s.Unchecked...))
	if mocked != nil {
		next.api = mocked.Handler(options...)
	} else {
		next.api = s.upstream.Proxy(next.catalog, s.Gateway, options...)
	}
	next.page, next.docs = s.reference(l, next), freePath(next.catalog, s.Docs)
	s.current.Store(next)
	return true, nil
}

// revision is a hash of what is served. The complete document lacks what is planned, which internal pages show.
func (s *Server) revision(c *model.Contract) []byte {
	hash := sha256.New()
	hash.Write(bundle.Complete(c))
	if s.Internal {
		for _, d := range c.Documents {
			hash.Write(d.Root.JSON())
		}
	}
	return hash.Sum(nil)
}

func (s *Server) check(catalog *runtime.Catalog) error {
	if len(catalog.Routes)+len(catalog.Webhooks) == 0 {
		return errors.New("the contract has no operation to serve")
	}
	for _, id := range s.Unchecked {
		if catalog.Route(id) == nil {
			return fmt.Errorf("--unchecked-body %s: no operation has this ID", id)
		}
	}
	return nil
}
