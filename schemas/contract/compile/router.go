package compile

import (
	"net/http"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
)

// Router routes as a server does, without compiling any schema.
type Router struct {
	catalog    runtime.Catalog
	operations map[*runtime.Route]*model.Operation
}

// NewRouter returns the router of a server that has these operations.
func NewRouter(operations []*model.Operation) *Router {
	r := &Router{operations: map[*runtime.Route]*model.Operation{}}
	for _, op := range operations {
		route := bareRoute(op)
		r.catalog.Routes, r.operations[route] = append(r.catalog.Routes, route), op
	}
	return r
}

func bareRoute(op *model.Operation) *runtime.Route {
	return &runtime.Route{ID: op.ID, Method: op.Method, Path: op.Path, BasePath: op.BasePath}
}

// Match returns the operation that a request reaches, or nil.
func (r *Router) Match(request *http.Request) *model.Operation {
	return r.operations[r.catalog.Match(request)]
}

// Resolve returns the operation that gets the requests for op's method and path, or nil.
func (r *Router) Resolve(op *model.Operation) *model.Operation {
	return r.operations[r.catalog.Resolve(bareRoute(op))]
}
