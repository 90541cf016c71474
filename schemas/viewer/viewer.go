// Package viewer serves the reference of a contract: a page for each operation, schema, webhook and
// error code, with search and "try it", and its openapi.json.
//
// The pages need no network. They send requests only to the origin that served them, whatever servers the document names.
package viewer

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/site"
	"github.com/charter/charter/schemas/report/view"
)

// The paths at which [Mount] serves the pages and the document.
const (
	PagePath     = "/docs"
	DocumentPath = "/" + site.DocumentFile
)

// RequestFile is the name, beside the pages, to which "try it" posts a form to have it encoded.
const RequestFile = "request.json"

// statusFile tells an open page whether the contract has changed.
const statusFile = "status.json"

// maxTyped is the most bytes that a form may hold, without its files.
const maxTyped = 1 << 20

// Option adds something to the pages of [Mount] and [New].
type Option struct{ apply func(*site.Options) }

// WithGoExamples shows how to call each operation in Go. A generated package that has a client returns the examples from GoExamples.
func WithGoExamples(examples string) Option {
	return Option{func(o *site.Options) { o.GoCall = view.StoredCalls([]byte(examples)) }}
}

// Mount returns api with the reference page at /docs/ and the document at /openapi.json. Both are open
// to anyone who can reach the server. If the contract uses those paths, mount [New] at another path.
//
// The document is the OpenAPI document that a generated package embeds.
func Mount(api http.Handler, document []byte, options ...Option) http.Handler {
	page := New(document, options...)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == DocumentPath || Serves(PagePath, r) {
			page.ServeHTTP(w, r)
		} else {
			api.ServeHTTP(w, r)
		}
	})
}

// Serves reports whether r asks for the page at prefix, or for one of its files. The prefix has no trailing slash.
func Serves(prefix string, r *http.Request) bool {
	rest, ok := strings.CutPrefix(r.URL.Path, prefix)
	return ok && (rest == "" || rest[0] == '/' && isFile(rest[1:]))
}

func isFile(name string) bool {
	return name == "" || name == RequestFile || name == statusFile || site.IsFile(name)
}

// New returns the pages as a handler for any path that ends in a slash:
//
//	mux.Handle("/reference/", viewer.New(document))
//
// It reads the document at the first request for a page, and answers 500 if that is not a valid contract.
func New(document []byte, options ...Option) http.Handler {
	return &handler{document: document, site: sync.OnceValues(func() (*site.Site, error) {
		c, findings := load.Bytes(site.DocumentFile, document)
		if err := findings.Err(); err != nil {
			return nil, err
		}
		o := site.Options{Served: true}
		for _, option := range options {
			option.apply(&o)
		}
		return site.New(c, o), nil
	})}
}

// Live is [New] for charter serve, and may change in any release. Open pages reload when o.Revision changes,
// and show what findings returns, unless that is empty.
func Live(c *model.Contract, o site.Options, findings func() string) http.Handler {
	o.Served = true
	return &handler{revision: o.Revision, findings: findings, site: sync.OnceValues(func() (*site.Site, error) { return site.New(c, o), nil })}
}

type handler struct {
	site func() (*site.Site, error)
	// document, if set, is served as it is.
	document []byte
	revision string
	findings func() string
}

var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".json": "application/json",
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", site.Policy+"; frame-ancestors 'self'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, name := path.Split(r.URL.Path)
	name = cmp.Or(name, "index.html")
	switch {
	case name == RequestFile && r.Method == http.MethodPost:
		h.encode(w, r)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the reference allows only GET and HEAD", http.StatusMethodNotAllowed)
	case name == statusFile && h.findings != nil:
		writeJSON(w, map[string]string{"revision": h.revision, "findings": h.findings()})
	case name == site.DocumentFile && h.document != nil:
		serveFile(w, r, name, h.document)
	case site.IsFile(name):
		h.render(w, r, name)
	case path.Ext(name) == "":
		// The pages' links are relative, so the path of the first must end in a slash.
		w.Header().Set("Location", "./"+path.Base(r.URL.EscapedPath())+"/")
		w.WriteHeader(http.StatusFound)
	default:
		http.NotFound(w, r)
	}
}

func (h *handler) render(w http.ResponseWriter, r *http.Request, name string) {
	var content []byte
	pages, err := h.site()
	if err == nil {
		content, err = pages.File(name)
	}
	switch {
	case pages != nil && errors.Is(err, fs.ErrNotExist):
		content, _ = pages.NotFound() // if that fails, the status still tells
		w.Header().Set("Content-Type", mediaTypes[".html"])
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(content) // fails only if the client has disconnected
	case err != nil:
		http.Error(w, "the document cannot be shown: "+err.Error(), http.StatusInternalServerError)
	default:
		serveFile(w, r, name, content)
	}
}

func serveFile(w http.ResponseWriter, r *http.Request, name string, content []byte) {
	sum := sha256.Sum256(content)
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)])
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sum[:16]))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// encode answers with the request that a form stands for. The browser sends that itself.
func (h *handler) encode(w http.ResponseWriter, r *http.Request) {
	var typed site.Typed
	var encoded site.Encoded
	pages, err := h.site()
	if err == nil {
		err = json.NewDecoder(http.MaxBytesReader(w, r.Body, maxTyped)).Decode(&typed)
	}
	if err == nil {
		encoded, err = pages.Encode(typed)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	writeJSON(w, encoded)
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(value) // fails only if the client has disconnected
}
