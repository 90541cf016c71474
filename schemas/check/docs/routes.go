package docs

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
)

// routes lets the runtime route and validate requests. Only the operations that pages show are compiled.
type routes struct {
	// paths has every operation's method and path, and nothing else. It is built on first use.
	paths     *runtime.Catalog
	basePaths []string
	catalogs  map[*model.Operation]*runtime.Catalog
}

// origin matches what comes before the path: a scheme and a host, or a variable.
var origin = regexp.MustCompile(`^(?:[a-z]+://[^/?]*|(\{\{[^}]*\}\}|\$[\w{}]+))`)

// route returns the operation that a request line matches, and the request's URL. Both are nil if there is none.
func (k *checker) route(method, target string) (*model.Operation, *url.URL) {
	r := &k.routes
	if r.paths == nil {
		r.paths = new(runtime.Catalog)
		for _, op := range k.contract.Operations {
			r.paths.Routes = append(r.paths.Routes, &runtime.Route{ID: op.ID, Method: op.Method, BasePath: op.BasePath, Path: op.Path})
			if !slices.Contains(r.basePaths, op.BasePath) {
				r.basePaths = append(r.basePaths, op.BasePath)
			}
		}
	}
	prefixes := []string{""}
	if m := origin.FindStringSubmatch(target); m != nil {
		// A variable may hold the base path too.
		target = target[len(m[0]):]
		if m[1] != "" {
			prefixes = append(prefixes, r.basePaths...)
		}
	}
	target, _, _ = strings.Cut("/"+strings.TrimPrefix(target, "/"), "#")
	for _, prefix := range prefixes {
		if u, err := url.ParseRequestURI(prefix + target); err == nil {
			if route := r.paths.Match(&http.Request{Method: method, URL: u}); route != nil {
				return k.names.operations[route.ID], u
			}
		}
	}
	return nil, nil
}

// catalog returns a catalog of one operation, even of a planned one.
func (k *checker) catalog(op *model.Operation) (*runtime.Catalog, *runtime.Route) {
	r := &k.routes
	if r.catalogs == nil {
		r.catalogs = map[*model.Operation]*runtime.Catalog{}
	}
	if r.catalogs[op] == nil {
		r.catalogs[op] = k.compiler.Catalog(&model.Contract{Errors: k.contract.Errors})
		r.catalogs[op].Routes = []*runtime.Route{k.compiler.Route(op, k.isWebhook(op))}
	}
	return r.catalogs[op], r.catalogs[op].Routes[0]
}
