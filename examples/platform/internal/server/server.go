// Package server connects the contract to the services. A request that reaches a
// method here is authenticated and valid already.
package server

import (
	"context"
	"net/http"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/auth"
	"github.com/charter/charter/examples/platform/internal/devices"
	"github.com/charter/charter/examples/platform/internal/metadata"
	"github.com/charter/charter/runtime"
)

// limits keep a full page of items within what a client accepts by default.
var limits = runtime.Limits{Body: metadata.MaxContent, Depth: 64}

// New returns the handler of the whole API.
func New(key *auth.Key, devices *devices.Service, metadata *metadata.Service, options ...runtime.ServerOption) http.Handler {
	return api.NewServer(&handler{devices, metadata}, authenticator{key}, append(options, runtime.WithLimits(limits))...)
}

// handler implements [api.Handler].
type handler struct {
	devices  *devices.Service
	metadata *metadata.Service
}

type authenticator struct{ key *auth.Key }

// AuthenticateBearer verifies a token, and returns its caller.
func (a authenticator) AuthenticateBearer(_ context.Context, token string) (auth.Caller, error) {
	caller, err := a.key.Verify(token)
	if err != nil {
		return caller, api.ErrUnauthenticated.Wrap(err)
	}
	return caller, nil
}

// caller returns the authenticated caller.
func caller(ctx context.Context) auth.Caller {
	c, ok := runtime.Principal[auth.Caller](ctx)
	if !ok {
		panic("the operation needs a caller, and the contract does not secure it")
	}
	return c
}
