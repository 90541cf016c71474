// Package option carries options from the packages in which users make them to
// the packages that apply them, which tell them apart by type. Each kind of receiver
// has its own interface, so an option that does not apply does not compile.
package option

import (
	"context"
	"log/slog"
	"net/http"
	"time"
)

// The receivers of options.
type (
	// Server is an option of a generated server.
	Server interface{ server() }
	// Guard is an option of a guard.
	Guard interface{ guard() }
	// Client is an option of a generated client.
	Client interface{ client() }
	// Call is an option of one call of a client.
	Call interface{ call() }
)

// Each option embeds the marks of the receivers that it applies to.
type (
	// ForServer marks an option as a [Server].
	ForServer struct{}
	// ForGuard marks an option as a [Guard].
	ForGuard struct{}
	// ForClient marks an option as a [Client].
	ForClient struct{}
	// ForCall marks an option as a [Call].
	ForCall struct{}
	// ForHandler marks an option as both a [Server] and a [Guard].
	ForHandler struct {
		ForServer
		ForGuard
	}
)

func (ForServer) server() {}
func (ForGuard) guard()   {}
func (ForClient) client() {}
func (ForCall) call()     {}

// The options, each named after the function that documents it. A type parameter
// stands for a type of package runtime, which this package cannot import.
//
//nolint:revive // documented by those functions
type (
	Limits[T any] struct {
		ForHandler
		ForClient
		Value T
	}
	Prefix struct {
		ForHandler
		Path string
	}
	Middleware[T any] struct {
		ForHandler
		List []T
	}
	ProblemWriter[P any] struct {
		ForHandler
		Write func(http.ResponseWriter, *http.Request, *P)
	}
	Logger struct {
		ForHandler
		Value *slog.Logger
	}
	Observer[O any] struct {
		ForHandler
		Observe func(*http.Request, O)
	}
	CORS[T any] struct {
		ForHandler
		Value T
	}
	ResponseValidation struct {
		ForHandler
	}
	UncheckedBodies struct {
		ForHandler
		Operations []string
	}
	KeepAlive struct {
		ForServer
		Interval time.Duration
	}
	HTTPClient[T any] struct {
		ForClient
		Doer T
	}
	RequestEditor struct {
		ForClient
		ForCall
		Edit func(*http.Request) error
	}
	CredentialSource[C any] struct {
		ForClient
		Scheme string
		Source func(context.Context) (C, error)
		// Fixed is set if Source always returns the same.
		Fixed bool
	}
	StrictResponses struct {
		ForClient
	}
	Accept struct {
		ForCall
		MediaType string
	}
	InspectResponse struct {
		ForCall
		Inspect func(*http.Response)
	}
	SendUnchecked[F any] struct {
		ForCall
		Body F
	}
	Signer struct {
		ForClient
		ForCall
		// Start returns the function that signs each attempt of one call.
		Start func() func(*http.Request) error
	}
	Verifier struct {
		ForHandler
		Wrap func(next http.Handler, bodyLimit int64) http.Handler
	}
	PartHeader struct {
		ForCall
		Property, Name, Value string
	}
)
