package runtime

import (
	"errors"
	"net/http"

	"github.com/charter/charter/runtime/internal/bridge"
)

// A program that is built from several modules may have several copies of this package, each with its own Code and
// Error. This file lets a server of one copy understand the errors of another.

// portable is an [Error] as a type that is the same in every copy, because it consists of aliases and standard types.
// After a change to it, copies of two versions would answer each other's errors with 500.
type portable = struct {
	// Source is the error itself. Embedding it makes the struct a valid target for errors.As.
	bridge.Source
	Name, Title, Detail, Instance string
	Status                        int
	Violations                    []portableViolation
	Details                       []byte
	Header                        http.Header
}

type portableViolation = struct{ In, Name, Pointer, Code, Message string }

// As lets the server of another copy of the runtime recognise the code. Only the runtime has a target for it.
//
//go:noinline
func (c Code) As(target any) bool { return c.answer().As(target) }

// As lets the server of another copy of the runtime recognise the error. Only the runtime has a target for it.
func (e *Error) As(target any) bool {
	p, ok := target.(*portable)
	if !ok || e == nil {
		return false
	}
	*p = portable{
		Source: e, Name: e.code.Name(), Title: e.code.Title(), Status: e.code.Status(),
		Detail: e.detail, Instance: e.instance, Details: e.details, Header: e.header,
	}
	for _, v := range e.violations {
		p.Violations = append(p.Violations, portableViolation{string(v.In), v.Name, v.Pointer, v.Code, v.Message})
	}
	return true
}

// outermost returns the answer of the outermost error in a chain that decides how it is served, or nil. A code of
// another copy counts if the catalog has one with the same name, status and title.
func (c *Catalog) outermost(err error) *Error {
	if own, ok := err.(answerer); ok { //nolint:errorlint // the common case needs no search
		return own.answer()
	}
	var p portable
	if !errors.As(err, &p) {
		return nil
	}
	if _, own := p.Source.(answerer); own {
		found, _ := errors.AsType[answerer](err) // which may be a client's error, before the code
		return found.answer()
	}
	code, _ := c.Code(p.Name)
	if code.Status() != p.Status || code.Title() != p.Title {
		return nil
	}
	e := &Error{code: code, detail: p.Detail, instance: p.Instance, details: p.Details, header: p.Header, cause: p.Source}
	for _, v := range p.Violations {
		e.violations = append(e.violations, Violation{Location(v.In), v.Name, v.Pointer, v.Code, v.Message})
	}
	return e
}
