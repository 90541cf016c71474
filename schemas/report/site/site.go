// Package site renders a contract's reference as HTML pages. All files are in one folder and link to each other
// by name, so the site works under any path, and from a disk.
package site

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"strings"
	"sync"

	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/view"
)

// Policy is the pages' Content-Security-Policy. It stops text in a contract from running or reaching another origin.
const Policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'"

// The names of files that are not pages.
const (
	DocumentFile = "openapi.json"
	searchFile   = "search.js"
)

// GoCall returns the Go code that calls an operation with the generated client, or "" if it has no such method.
type GoCall func(view.Call) string

// Options configure a [Site].
type Options struct {
	view.Options
	// GoCall may be nil.
	GoCall GoCall
	// Served adds "try it", which calls the server of the page. Mock says that this is a mock.
	Served, Mock bool
	// Revision, if set, makes a page reload once the server has another.
	Revision string
}

// Site renders each file when it is asked for. It is safe for concurrent use.
type Site struct {
	options  Options
	search   func() ([]byte, error)
	document func() []byte
	overview func() prose

	// mu guards what the view works out on demand, and the caches. The pages themselves do not change.
	mu   sync.Mutex
	view *view.View
	// These cache HTML that many pages repeat.
	descriptions map[string]template.HTML
	links        map[*view.Page]string
}

// New returns the site of a contract.
func New(c *model.Contract, o Options) *Site {
	s := &Site{options: o, view: view.New(c, o.Options), descriptions: map[string]template.HTML{}, links: map[*view.Page]string{}}
	s.overview = sync.OnceValue(func() prose { return parseDescription(c.Description) })
	s.search = sync.OnceValues(s.searchIndex)
	s.document = sync.OnceValue(func() []byte {
		if o.Internal {
			return bundle.Complete(c)
		}
		return bundle.Document(c)
	})
	return s
}

//go:embed assets
var assets embed.FS

var layout = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"href": href, "method": methodBadge, "status": model.StatusText, "highlight": highlight, "path": breakable}
	return template.Must(template.New("").Funcs(functions).ParseFS(assets, "assets/*.html"))
})

var fileName = lazyregexp.New(`^(?:(?:index|(?:all|group|operation|webhook|schema|error)-[a-z0-9-]+)\.html|(?:page|try|reload|search)\.js|page\.css|openapi\.json)$`)

// IsFile reports whether a site may have a file of that name.
func IsFile(name string) bool { return fileName.MatchString(name) }

// Files returns the names of the files of a static site.
func (s *Site) Files() []string {
	names := []string{"page.css", "page.js", searchFile, DocumentFile}
	for _, p := range s.view.Pages {
		names = append(names, href(p))
	}
	return names
}

// File renders one file. For an unknown name the error is [fs.ErrNotExist].
func (s *Site) File(name string) ([]byte, error) {
	slug, isPage := strings.CutSuffix(name, ".html")
	switch {
	case name == searchFile:
		return s.search()
	case name == DocumentFile:
		return s.document(), nil
	case !isPage:
		return assets.ReadFile("assets/" + name)
	case s.view.Page(slug) == nil:
		return nil, fs.ErrNotExist
	}
	return s.render(s.view.Page(slug))
}

// NotFound renders the page for a link that leads nowhere, as it does after an operation is renamed.
func (s *Site) NotFound() ([]byte, error) {
	return s.render(&view.Page{Kind: view.GroupPage, Title: "No such page", Description: "The contract has nothing of this name. Try the search."})
}

func (s *Site) render(p *view.Page) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.options.Served && p.Kind == view.OverviewPage {
		go s.compile() // while the reader chooses an operation
	}
	var html bytes.Buffer
	err := layout().ExecuteTemplate(&html, "page.html", &page{Page: p, Options: s.options, View: s.view, site: s, tree: s.view.Tree()})
	return html.Bytes(), err
}

func (s *Site) compile() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.view.Compiler()
}

func href(p *view.Page) string { return p.Slug + ".html" }
