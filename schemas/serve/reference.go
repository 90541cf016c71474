package serve

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/project/watch"
	"github.com/charter/charter/schemas/report/finding"
	pages "github.com/charter/charter/schemas/report/site"
	"github.com/charter/charter/schemas/report/view"
	"github.com/charter/charter/schemas/viewer"
)

// reference returns the pages of one revision. Nothing is prepared until someone asks for one.
func (s *Server) reference(l watch.Loaded, of *site) http.Handler {
	handler := sync.OnceValue(func() http.Handler {
		o := pages.Options{Options: view.Options{Internal: s.Internal, Gateway: s.upstream != nil}, Mock: s.upstream == nil, Revision: fmt.Sprintf("%x", of.revision[:8])}
		if s.GoCall != nil {
			o.GoCall = s.GoCall(l.Project, l.Contract)
		}
		return viewer.Live(l.Contract, o, func() string {
			findings, _ := of.findings.Load().(string) // empty until an edit
			return findings
		})
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler().ServeHTTP(w, r) })
}

// findingsForPages returns what the pages say of a failed load. Those of a gateway are for its callers, who must not see the sources.
func (s *Server) findingsForPages(err error) string {
	failure, hasFindings := errors.AsType[*finding.Failure](err)
	switch {
	case err == nil:
		return ""
	case s.upstream != nil:
		return "The gateway's log has the findings."
	case !hasFindings:
		return err.Error()
	}
	var lines []string
	for _, f := range failure.Findings {
		lines = append(lines, strings.TrimSpace(f.String()+"\n  "+f.Fix))
	}
	return strings.Join(lines, "\n")
}

// freePath returns docs, or a deeper path if the contract's routes would match the pages' files.
func freePath(catalog *runtime.Catalog, docs string) string {
	taken := func(name string) bool {
		address := &url.URL{Path: docs + name}
		return catalog.Match(&http.Request{Method: http.MethodGet, URL: address}) != nil ||
			name == viewer.RequestFile && catalog.Match(&http.Request{Method: http.MethodPost, URL: address}) != nil
	}
	for docs != "" && (taken("") || taken("index.html") || taken("page.js") || taken(viewer.RequestFile)) {
		docs += "-/"
	}
	return docs
}
