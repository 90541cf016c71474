package webhook

import (
	"context"
	"errors"
	"net/http"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/internal/option"
)

// Verifier checks who sent a request. body holds the exact bytes that came, and must not be changed.
// An error that has a code is answered with it. Any other is answered with 401, and its text is not sent.
type Verifier func(r *http.Request, body []byte) error

// WithVerifier refuses each request that verify does not accept, before any middleware
// sees it and before it is parsed. The whole body must fit into [runtime.Limits.Body].
func WithVerifier(verify Verifier) runtime.HandlerOption {
	return option.Verifier{Wrap: func(next http.Handler, limit int64) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, err := impl.ReadWholeBody(r, limit)
			if err == nil {
				r = r.WithContext(context.WithValue(r.Context(), messageKey{}, message{r.Header.Get(idHeader), body}))
				r.Body = readerOf(body) // for a library that reads it from the request
				err = withCode(verify(r, body))
			}
			if err != nil {
				runtime.WriteError(w, r, err)
				return
			}
			r.Body = readerOf(body)
			next.ServeHTTP(w, r)
		})
	}}
}

func withCode(err error) error {
	if _, coded := errors.AsType[runtime.Code](err); coded || err == nil {
		return err
	}
	return refusal("The signature is not valid.")
}

type messageKey struct{}

type message struct {
	id   string
	body []byte
}

// ID returns the webhook-id header of a request that [WithVerifier] accepted, or "". A
// sender repeats it when it tries again, so a handler can drop what it has seen.
func ID(ctx context.Context) string {
	m, _ := ctx.Value(messageKey{}).(message)
	return m.id
}

// RawBody returns the bytes that [WithVerifier] accepted, or nil. They must not be changed.
func RawBody(ctx context.Context) []byte {
	m, _ := ctx.Value(messageKey{}).(message)
	return m.body
}
