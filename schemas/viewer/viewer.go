// Package viewer serves the reference page of a contract: its operations with
// "try it", its error codes and its openapi.json.
//
// The page is an embedded Swagger UI, so it works offline. It sends requests only to the origin that
// served it, whatever servers the document names.
package viewer

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/swaggest/swgui/v5/static"
	"github.com/vearutop/statigz"

	"github.com/charter/charter/schemas/contract/source"
)

// The paths at which [Mount] serves the page and the document.
const (
	PagePath     = "/docs"
	DocumentPath = "/" + documentName
)

const documentName = "openapi.json"

// contentSecurityPolicy stops text in a contract from running as a script or contacting another origin.
const contentSecurityPolicy = "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; style-src 'self' 'unsafe-inline'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'self'"

//go:embed page.html page.js page.css
var assets embed.FS

var (
	layout    = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(assets, "page.html")) })
	swaggerUI = sync.OnceValue(func() http.Handler { return statigz.FileServer(static.FS) })
)

// Mount returns api with the reference page at /docs/ and the document at /openapi.json. Both are open
// to anyone who can reach the server. If the contract uses those paths, mount [New] at another path.
//
// The document is the OpenAPI document that a generated package embeds.
func Mount(api http.Handler, document []byte) http.Handler {
	page := New(document)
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
	switch name {
	case "", documentName, "page.json", "page.js", "page.css", "swagger-ui-bundle.js", "swagger-ui.css", "favicon-32x32.png":
		return true
	}
	return false
}

// New returns the page as a handler for any path that ends in a slash:
//
//	mux.Handle("/reference/", viewer.New(document))
//
// It reads the document at the first request, and answers 500 if that is not JSON.
func New(document []byte) http.Handler {
	return &page{files: sync.OnceValues(func() (map[string]file, error) { return render(document) })}
}

type page struct {
	files func() (map[string]file, error)
}

type file struct {
	mediaType, etag string
	content         []byte
}

func newFile(mediaType string, content []byte) file {
	sum := sha256.Sum256(content)
	return file{mediaType, fmt.Sprintf(`"%x"`, sum[:16]), content}
}

func render(document []byte) (map[string]file, error) {
	root, err := source.ParseJSON(documentName, document)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	codes := errorCodes(root)
	if err := layout().Execute(&html, map[string]any{"Title": root.At("/info/title").Str(), "Codes": codes}); err != nil {
		return nil, err
	}
	script, _ := assets.ReadFile("page.js") // both are embedded
	styles, _ := assets.ReadFile("page.css")
	adapt(root, codes)
	return map[string]file{
		"":           newFile("text/html; charset=utf-8", html.Bytes()),
		documentName: newFile("application/json", document),
		"page.json":  newFile("application/json", root.JSON()),
		"page.js":    newFile("text/javascript; charset=utf-8", script),
		"page.css":   newFile("text/css; charset=utf-8", styles),
	}, nil
}

func (p *page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the reference page allows only GET and HEAD", http.StatusMethodNotAllowed)
		return
	}
	files, err := p.files()
	if err != nil {
		http.Error(w, "the document cannot be shown: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, name := path.Split(r.URL.Path)
	switch f, ok := files[name]; {
	case ok:
		w.Header().Set("Content-Type", f.mediaType)
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("Etag", f.etag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(f.content))
	case isFile(name):
		asset := r.Clone(r.Context())
		asset.URL.Path = "/" + name
		swaggerUI().ServeHTTP(w, asset)
	case path.Ext(name) == "":
		// The page's links are relative, so its own path must end in a slash.
		w.Header().Set("Location", "./"+path.Base(r.URL.EscapedPath())+"/")
		w.WriteHeader(http.StatusFound)
	default:
		http.NotFound(w, r)
	}
}
