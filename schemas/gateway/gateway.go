// Package gateway enforces a contract in front of code that charter did not
// generate: as net/http middleware, or as a reverse proxy for a service in any language.
//
// Requests are judged and refused exactly as by a generated server. One that
// passes arrives with the bytes that were validated, and its response is
// checked on the way back. A secured operation wants a credential of the right
// form, which the code behind must still judge.
package gateway

import (
	"net/http"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
)

// Options change what is enforced. The zero value refuses every violating request and response.
type Options struct {
	// ReportOnly logs what breaks the contract, and lets it pass.
	ReportOnly bool
	// SkipResponses leaves responses unchecked, and so unbuffered.
	SkipResponses bool
	// Server holds further options, such as [runtime.WithLogger],
	// [runtime.WithLimits] or [runtime.WithAuthenticate].
	Server []runtime.ServerOption
}

// Middleware returns middleware that enforces one self-contained OpenAPI
// document, in JSON or YAML. For a broken one, the error lists every problem
// with its position.
//
// A handler behind it finds its route in the request's Pattern. A response
// that breaks the contract is logged and replaced by 500 INTERNAL_ERROR.
func Middleware(document []byte, o Options) (func(next http.Handler) http.Handler, error) {
	contract, findings := load.Bytes("openapi", document)
	if err := findings.Err(); err != nil {
		return nil, err
	}
	return MiddlewareFor(contract, o), nil
}

// MiddlewareFor is [Middleware] for a contract of any number of files, from [load.Sources].
func MiddlewareFor(contract *model.Contract, o Options) func(next http.Handler) http.Handler {
	catalog := compile.New().Catalog(contract)
	return func(next http.Handler) http.Handler { return o.guard(catalog, next, runtime.WithoutRouteOf()) }
}

func (o Options) guard(catalog *runtime.Catalog, next http.Handler, options ...runtime.ServerOption) http.Handler {
	options = append(options, runtime.WithoutAmbiguity())
	if o.ReportOnly {
		options = append(options, runtime.WithReportOnly())
	}
	if !o.SkipResponses {
		options = append(options, runtime.WithResponseValidation())
	}
	return runtime.Guard(catalog, next, append(options, o.Server...)...)
}
