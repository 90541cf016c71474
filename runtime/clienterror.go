package runtime

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/charter/charter/runtime/internal/bridge"
)

// ResponseError is a failure that a client has received, or a redirect that it did not follow. errors.Is matches it
// with the [Code] that its problem names. A handler that returns one is served
// as INTERNAL_ERROR, because another service's error is not about the handler's caller.
type ResponseError struct {
	Operation string
	Status    int
	Header    http.Header
	// Body is as it was received, up to the limit.
	Body []byte
	// Problem is nil unless the body is one, or is the API's own error body. From that it has the
	// message as Detail, and a standard code under its standard name.
	Problem *Problem
	// Response is the typed value of a response that the contract declares, or nil.
	Response any
}

// Error returns the operation, the status and what the problem says.
func (e *ResponseError) Error() string {
	head := e.Operation + ": " + strconv.Itoa(e.Status) + " "
	switch p := e.Problem; {
	case e.Status < http.StatusBadRequest && e.Status != http.StatusNotModified && p == nil:
		return head + http.StatusText(e.Status) + ": the redirect was not followed"
	case p == nil:
		return head + http.StatusText(e.Status)
	case p.Code == "":
		return bridge.Describe(head+cmp.Or(p.Title, p.Type, http.StatusText(e.Status)), p.Detail, p.Errors)
	default:
		return bridge.Describe(head+p.Code, p.Detail, p.Errors)
	}
}

// Is reports whether target is the code of the problem, or [ErrNotModified] for a 304.
func (e *ResponseError) Is(target error) bool {
	if e.Status == http.StatusNotModified {
		return target == error(ErrNotModified)
	}
	code, ok := target.(anyCode)
	return ok && e.Problem != nil && e.Problem.Code == code.plain().Name() && e.Problem.Code != ""
}

func (e *ResponseError) answer() *Error { return nil }

// ResponseAs returns the typed response of type T that a client's error contains.
func ResponseAs[T any](err error) (response T, ok bool) {
	if received, is := errors.AsType[*ResponseError](err); is {
		response, ok = received.Response.(T)
	}
	return response, ok
}

// ContractError is a request that a client would not send, or a response that
// it could not accept. The first matches [ErrValidationFailed], as the server's
// refusal would. A handler that returns either is served as INTERNAL_ERROR.
type ContractError struct {
	Operation string
	// Response is true if the response is invalid. The request was then sent.
	Response   bool
	Violations []Violation
}

// Error returns the operation and the violations.
func (e *ContractError) Error() string {
	head := "the request breaks the contract"
	if e.Response {
		head = "the response breaks the contract"
	}
	if e.Operation != "" {
		head = e.Operation + ": " + head
	}
	return bridge.Describe(head, "", e.Violations)
}

// Is reports whether the request was invalid and target is [ErrValidationFailed].
func (e *ContractError) Is(target error) bool {
	return !e.Response && target == error(ErrValidationFailed)
}

func (e *ContractError) answer() *Error { return nil }
