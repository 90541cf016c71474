package docs

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/compile"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/suggest"
)

// routes lets the runtime route and validate requests. Only the operations that pages show are compiled.
type routes struct {
	router             *compile.Router
	methods, basePaths []string
	servers            []server
	catalogs           map[*model.Operation]*runtime.Catalog
}

// routing builds the routes on first use.
func (k *checker) routing() *routes {
	if k.routes != nil {
		return k.routes
	}
	r := &routes{router: compile.NewRouter(k.contract.Operations), catalogs: map[*model.Operation]*runtime.Catalog{}}
	seen := map[*source.Node]bool{nil: true}
	for _, op := range k.contract.Operations {
		r.methods, r.basePaths = appendNew(r.methods, op.Method), appendNew(r.basePaths, op.BasePath)
		if !seen[op.Servers] {
			seen[op.Servers] = true
			for _, entry := range op.Servers.Items {
				r.servers = append(r.servers, newServer(entry))
			}
		}
	}
	k.routes = r
	return r
}

func appendNew(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

// spellings returns the paths under which the routes may know an address. They have the path of the first
// server, for which the address may have another server's path, or a variable.
func (r *routes) spellings(a address) []string {
	var relative []string
	if a.mayHaveBase {
		relative = append(relative, a.path)
	}
	for _, s := range r.servers {
		if rest, under := cutBasePath(a.path, s.basePath); under && s.host != nil && s.host.MatchString(a.host) && !slices.Contains(r.basePaths, s.basePath) {
			relative = append(relative, rest)
		}
	}
	paths := []string{a.path}
	for _, rest := range relative {
		for _, base := range r.basePaths {
			paths = appendNew(paths, base+rest)
		}
	}
	return paths
}

func cutBasePath(path, base string) (rest string, under bool) {
	rest, under = strings.CutPrefix(path, base)
	return rest, under && (rest == "" || rest[0] == '/')
}

// route returns the operation that a request line matches, and the request's URL. Both are nil if there is none.
func (k *checker) route(method, target string) (*model.Operation, *url.URL) {
	r, a := k.routing(), splitAddress(target)
	for _, path := range r.spellings(a) {
		if u, err := url.ParseRequestURI(path + a.query); err == nil {
			if op := r.router.Match(&http.Request{Method: method, URL: u}); op != nil {
				return op, u
			}
		}
	}
	return nil, nil
}

// methodsAt returns the methods with which a target matches a route.
func (k *checker) methodsAt(target string) []string {
	return slices.DeleteFunc(slices.Clone(k.routing().methods), func(method string) bool {
		op, _ := k.route(method, target)
		return op == nil
	})
}

func (k *checker) isUnderBasePath(a address) bool {
	r := k.routing()
	return a.path != "/" && slices.ContainsFunc(r.basePaths, func(base string) bool {
		_, under := cutBasePath(a.path, base)
		return under || !a.mayHaveBase && len(r.spellings(a)) > 1
	})
}

// mayMatchRoute reports whether a path has placeholders that could be filled in so that it is a route's.
func (k *checker) mayMatchRoute(a address) bool {
	for _, path := range k.routing().spellings(a) {
		segments := strings.Split(path, "/")
		first := slices.IndexFunc(segments, isPlaceholderName)
		if first < 0 {
			return false
		}
		last := len(segments) - 1
		for !isPlaceholderName(segments[last]) {
			last--
		}
		before, after := segments[:first], segments[last+1:]
		for _, op := range k.contract.Operations {
			own := strings.Split(op.BasePath+op.Path, "/")
			if len(own) > len(before)+len(after) && fitsTemplates(before, own[:len(before)]) && fitsTemplates(after, own[len(own)-len(after):]) &&
				!fitsTemplates(segments, own) { // then it is the method that differs
				return true
			}
		}
	}
	return false
}

func fitsTemplates(segments, templates []string) bool {
	return slices.EqualFunc(segments, templates, func(segment, template string) bool { return segment == template || strings.Contains(template, "{") })
}

// routeHint suggests the route that is most similar to an address.
func (k *checker) routeHint(a address) string {
	segments := strings.Split(a.path, "/")
	var paths []string
	for _, op := range k.contract.Operations {
		own := strings.Split(op.BasePath+op.Path, "/")
		for i := range min(len(own), len(segments)) {
			if strings.Contains(own[i], "{") {
				own[i] = segments[i]
			}
		}
		paths = append(paths, strings.Join(own, "/"))
	}
	return cmp.Or(suggest.Hint(a.path, paths), "Add the route to the contract, or mark the fence skip.")
}

// catalog returns a catalog of one operation, even of a planned one.
func (k *checker) catalog(op *model.Operation) (*runtime.Catalog, *runtime.Route) {
	r := k.routing()
	if r.catalogs[op] == nil {
		r.catalogs[op] = k.compiler.Catalog(&model.Contract{Errors: k.contract.Errors})
		r.catalogs[op].Routes = []*runtime.Route{k.compiler.Route(op, k.isWebhook(op))}
	}
	return r.catalogs[op], r.catalogs[op].Routes[0]
}
