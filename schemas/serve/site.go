package serve

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/project/watch"
	"github.com/charter/charter/schemas/serve/mock"
	"github.com/charter/charter/schemas/viewer"
)

// site is what is served for one revision of the contract.
type site struct {
	// document is the complete one, which shows whether the contract has changed. It is never served.
	document  []byte
	catalog   *runtime.Catalog
	api, page http.Handler
	// docs is the page's path with a trailing slash, or empty.
	docs string
}

// ServeHTTP prefers the contract's routes to the reference page.
func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	forPage := s.docs != "" && (r.URL.Path == viewer.DocumentPath || viewer.Serves(strings.TrimSuffix(s.docs, "/"), r))
	if forPage && (r.Method == http.MethodGet || r.Method == http.MethodHead) && s.catalog.Match(r) == nil {
		s.page.ServeHTTP(w, r)
	} else {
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
	next := &site{document: bundle.Complete(l.Contract)}
	if last := s.current.Load(); last != nil && bytes.Equal(last.document, next.document) {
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
	next.page, next.docs = viewer.New(bundle.Document(l.Contract)), freePath(next.catalog, s.Docs)
	s.current.Store(next)
	return true, nil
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

// freePath returns docs, or a deeper path if the contract's routes would match the page's files.
func freePath(catalog *runtime.Catalog, docs string) string {
	taken := func(path string) bool {
		return catalog.Match(&http.Request{Method: http.MethodGet, URL: &url.URL{Path: path}}) != nil
	}
	for docs != "" && (taken(docs) || taken(docs+"page.js") || taken(docs+"page.json")) {
		docs += "-/"
	}
	return docs
}
