// Package gateway enforces a contract in front of code that charter did not
// generate: as net/http middleware, or as a reverse proxy for a service in any language.
//
// Requests are validated and refused exactly as by a generated server. One that
// passes arrives with the bytes that were validated, and its response is
// checked on the way back. A secured operation requires a credential of the right
// form, which the code behind must still verify.
package gateway

import (
	"errors"
	"io/fs"
	"net/http"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
)

// Options change what is enforced. The zero value refuses every violating request and response.
type Options struct {
	// ReportOnly logs what breaks the contract, and lets it pass.
	ReportOnly bool
	// SkipResponses leaves responses unchecked, and so unbuffered.
	SkipResponses bool
	// Authenticate verifies credentials. If it is nil, the code behind must verify them.
	Authenticate runtime.Authenticate
	// Server holds further options, such as [runtime.WithLogger] or [runtime.WithLimits]. Streams
	// pass as the code behind writes them, so [runtime.WithKeepAlive] has no effect.
	Server []runtime.ServerOption
}

// Middleware returns middleware that enforces one self-contained OpenAPI
// document, in JSON or YAML. For a broken one, the error lists every problem
// with its position. Given a generated package's OpenAPI(), and not a copy
// of those bytes, it enforces the server-only operations too.
//
// A handler behind it finds its route in the request's Pattern. A response
// that breaks the contract is logged and replaced by 500 INTERNAL_ERROR.
func Middleware(document []byte, o Options) (func(next http.Handler) http.Handler, error) {
	return o.middleware(load.Bytes("openapi", impl.CompleteDocument(document)))
}

// MiddlewareFor is [Middleware] for a contract of several files. sources are the
// names in files of its documents, whose references can reach any other file there.
func MiddlewareFor(files fs.FS, sources []string, o Options) (func(next http.Handler) http.Handler, error) {
	if files == nil || len(sources) == 0 {
		return nil, errors.New("the contract needs a file system and at least one source")
	}
	return o.middleware(load.Sources(sources, load.Options{FS: files}))
}

func (o Options) middleware(contract *model.Contract, findings finding.List) (func(next http.Handler) http.Handler, error) {
	if err := findings.Err(); err != nil {
		return nil, err
	}
	catalog := compile.New().Catalog(contract)
	return func(next http.Handler) http.Handler { return o.newGuard(catalog, next, guard.WithoutRouteOf()) }, nil
}

func (o Options) newGuard(catalog *runtime.Catalog, next http.Handler, options ...guard.Option) http.Handler {
	options = append(options, guard.WithAuthenticate(o.Authenticate))
	if o.ReportOnly {
		options = append(options, guard.WithReportOnly())
	}
	if o.SkipResponses {
		options = append(options, guard.WithoutResponseValidation())
	}
	for _, option := range o.Server {
		if shared, ok := option.(guard.Option); ok {
			options = append(options, shared)
		}
	}
	return guard.Middleware(catalog, options...)(next)
}
