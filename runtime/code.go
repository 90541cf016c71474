package runtime

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/charter/charter/runtime/internal/bridge"
)

// Code is one row of the error ledger, and an error. A handler returns it as it
// is or wrapped, and errors.Is recognises it on the server and on the client.
type Code bridge.Code

// The standard codes, which every contract has.
var (
	ErrValidationFailed     = newCode("VALIDATION_FAILED", 400, "The request is not valid")
	ErrUnauthenticated      = newCode("UNAUTHENTICATED", 401, "Valid credentials are required")
	ErrPermissionDenied     = newCode("PERMISSION_DENIED", 403, "The caller may not do this")
	ErrResourceNotFound     = newCode("RESOURCE_NOT_FOUND", 404, "The resource does not exist")
	ErrRouteNotFound        = newCode("ROUTE_NOT_FOUND", 404, "No operation has this path")
	ErrMethodNotAllowed     = newCode("METHOD_NOT_ALLOWED", 405, "The path does not take this method")
	ErrResourceConflict     = newCode("RESOURCE_CONFLICT", 409, "The request conflicts with the resource's state")
	ErrPreconditionFailed   = newCode("PRECONDITION_FAILED", 412, "A precondition does not hold")
	ErrPayloadTooLarge      = newCode("PAYLOAD_TOO_LARGE", 413, "The request body is too large")
	ErrUnsupportedMediaType = newCode("UNSUPPORTED_MEDIA_TYPE", 415, "The request body's media type is not accepted")
	ErrRateLimited          = newCode("RATE_LIMITED", 429, "There are too many requests")
	ErrInternalError        = newCode("INTERNAL_ERROR", 500, "The server failed")
	ErrNotImplemented       = newCode("NOT_IMPLEMENTED", 501, "The operation is not implemented")
	ErrServiceUnavailable   = newCode("SERVICE_UNAVAILABLE", 503, "The service is unavailable")
)

// The codes with which a gateway reports a failure of the service behind it.
var (
	ErrUpstreamUnreachable = newCode("UPSTREAM_UNREACHABLE", 502, "The service behind the gateway did not answer")
	ErrUpstreamInvalid     = newCode("UPSTREAM_INVALID", 502, "The service behind the gateway broke its contract")
	ErrUpstreamTimeout     = newCode("UPSTREAM_TIMEOUT", 504, "The service behind the gateway took too long")
)

var (
	standardCodes = []Code{
		ErrValidationFailed, ErrUnauthenticated, ErrPermissionDenied, ErrResourceNotFound, ErrRouteNotFound,
		ErrMethodNotAllowed, ErrResourceConflict, ErrPreconditionFailed, ErrPayloadTooLarge,
		ErrUnsupportedMediaType, ErrRateLimited, ErrInternalError, ErrNotImplemented, ErrServiceUnavailable,
	}
	gatewayCodes = []Code{ErrUpstreamUnreachable, ErrUpstreamInvalid, ErrUpstreamTimeout}
	builtinCodes = slices.Concat(standardCodes, gatewayCodes)
)

// StandardCodes returns the codes that every contract has, by status.
func StandardCodes() []Code { return slices.Clone(standardCodes) }

// GatewayCodes returns the codes that a gateway adds to the standard ones.
func GatewayCodes() []Code { return slices.Clone(gatewayCodes) }

func newCode(name string, status int, title string) Code {
	return Code(bridge.NewCode(&bridge.CodeRow{Name: name, Status: status, Title: title}))
}

// Name returns the code as it is sent, such as "RESOURCE_NOT_FOUND".
func (c Code) Name() string { return bridge.Code(c).Row().Name }

// Status returns the HTTP status with which the code is served. It is 0 if the ledger
// gives none. A client can still recognise such a code, but a handler cannot return it.
func (c Code) Status() int { return bridge.Code(c).Row().Status }

// Title returns the sentence that callers see.
func (c Code) Title() string { return bridge.Code(c).Row().Title }

// Error returns the code's name.
func (c Code) Error() string { return c.Name() }

// The longer methods of Code are not inlined, since the compiler wraps each four times for every [DetailedCode].

// WithDetail returns the code with a sentence that the caller will see.
//
//go:noinline
func (c Code) WithDetail(detail string) *Error { return c.answer().WithDetail(detail) }

// WithInstance returns the code with a URI reference that identifies this one failure.
//
//go:noinline
func (c Code) WithInstance(uri string) *Error { return c.answer().WithInstance(uri) }

// WithViolations returns the code with a list of what is wrong with the request.
//
//go:noinline
func (c Code) WithViolations(violations ...Violation) *Error {
	return c.answer().WithViolations(violations...)
}

// WithHeader returns the code with a response header, such as Retry-After.
//
//go:noinline
func (c Code) WithHeader(name, value string) *Error { return c.answer().WithHeader(name, value) }

// Wrap returns the code with its cause, which the caller never sees.
//
//go:noinline
func (c Code) Wrap(cause error) *Error { return c.answer().Wrap(cause) }

// Is reports whether target is this code with the type of its details.
//
//go:noinline
func (c Code) Is(target error) bool {
	other, ok := target.(anyCode)
	return ok && other.plain() == c
}

// anyCode is a [Code] or a [DetailedCode].
type anyCode interface{ plain() Code }

func (c Code) plain() Code { return c }

func (c Code) answer() *Error { return &Error{code: c} }

// Error is a [Code] with the facts of one failure. Its methods return
// copies, so a value can be shared.
type Error struct {
	code       Code
	detail     string
	instance   string
	violations []Violation
	details    json.RawMessage
	header     http.Header
	cause      error
	// notModified marks [ErrNotModified] and its copies.
	notModified bool
}

// Code returns the ledger's code.
func (e *Error) Code() Code { return e.code }

// Detail returns the sentence for the caller, which may be empty.
func (e *Error) Detail() string { return e.detail }

// Details returns what [DetailedCode.With] was given, as JSON, or nil. It must not be changed.
func (e *Error) Details() json.RawMessage { return e.details }

// Violations returns the list of what is wrong with a message.
func (e *Error) Violations() []Violation { return slices.Clone(e.violations) }

// Header returns the response headers that [Error.WithHeader] has added, or nil.
func (e *Error) Header() http.Header { return e.header.Clone() }

// Cause returns the error that was given to [Error.Wrap], or nil.
func (e *Error) Cause() error { return e.cause }

// WithDetail returns e with a sentence that the caller will see.
func (e *Error) WithDetail(detail string) *Error {
	c := *e
	c.detail = detail
	return &c
}

// WithInstance returns e with a URI reference that identifies this one failure.
func (e *Error) WithInstance(uri string) *Error {
	c := *e
	c.instance = uri
	return &c
}

// WithViolations returns e with further violations. In defaults to the body.
func (e *Error) WithViolations(violations ...Violation) *Error {
	c := *e
	c.violations = slices.Concat(e.violations, violations)
	for i := range c.violations {
		if c.violations[i].In == "" {
			c.violations[i].In = InBody
		}
	}
	return &c
}

// WithHeader returns e with a further response header.
func (e *Error) WithHeader(name, value string) *Error {
	c := *e
	c.header = e.header.Clone()
	if c.header == nil {
		c.header = http.Header{}
	}
	c.header.Add(name, value)
	return &c
}

// Wrap returns e with its cause, which the caller never sees.
func (e *Error) Wrap(cause error) *Error {
	c := *e
	c.cause = cause
	return &c
}

// Error returns the code, the detail, the violations and the cause.
func (e *Error) Error() string {
	text := bridge.Describe(e.code.Name(), e.detail, e.violations)
	if e.cause != nil {
		text += ": " + e.cause.Error()
	}
	return text
}

// Unwrap returns the code and the cause.
func (e *Error) Unwrap() []error {
	if e.cause == nil {
		return []error{e.code}
	}
	return []error{e.code, e.cause}
}

func (e *Error) answer() *Error { return e }

// answerer is an error that decides how it is served. The outermost one in a
// chain is used. A nil answer means that the caller must not see the failure.
type answerer interface {
	error
	answer() *Error
}

// ErrorFor returns what a server tells its caller when a handler returns err. If err has
// no code that the catalog knows, that is [ErrInternalError], and known is false.
func (c *Catalog) ErrorFor(err error) (answer *Error, known bool) {
	e := c.outermost(err)
	if e != nil && e.code.Status() != 0 && (slices.Contains(builtinCodes, e.code) || slices.Contains(c.Errors, e.code)) {
		return e, true
	}
	return ErrInternalError.answer(), false
}

// Code returns the code with that name, if the runtime or the contract has one.
func (c *Catalog) Code(name string) (Code, bool) {
	for _, codes := range [][]Code{builtinCodes, c.Errors} {
		if i := slices.IndexFunc(codes, func(code Code) bool { return code.Name() == name }); i >= 0 {
			return codes[i], true
		}
	}
	return Code{}, false
}
