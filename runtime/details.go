package runtime

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/wire"
)

// DetailedCode is a [Code] whose row has a schema for details. T is the Go type of that schema.
type DetailedCode[T any] struct {
	Code
	// Codec is set by generated code.
	Codec *bridge.DetailsCodec
}

// CodeDetails is the schema of one code's details.
type CodeDetails struct {
	Code   string
	Schema *wire.Schema
}

// Unwrap returns the code.
func (c DetailedCode[T]) Unwrap() error { return c.Code }

// With returns the code with details that the caller will see. A server
// answers INTERNAL_ERROR if they break their schema, or are required and missing.
func (c DetailedCode[T]) With(details T) *Error {
	e := wire.NewEncoder(wire.Response)
	defer e.Release()
	data, err := e.Encode(c.Codec.Field.For(&details))
	if err != nil {
		return ErrInternalError.Wrap(fmt.Errorf("the details of %s cannot be sent: %s", c.Name(), err.Error()))
	}
	return &Error{code: c.Code, details: bytes.Clone(c.Codec.Schema.Strip(data, wire.Response))}
}

// Details returns the details of an error that a client has received, or that [DetailedCode.With]
// has made. ok is false if err has another code, or if the details break their schema.
func (c DetailedCode[T]) Details(err error) (details T, ok bool) {
	var data []byte
	switch found, _ := errors.AsType[answerer](err); found := found.(type) {
	case *ResponseError:
		if found.Is(c.Code) {
			data, ok = found.Problem.Details, true
		}
	case answerer:
		if e := found.answer(); e != nil {
			data, ok = e.details, e.code == c.Code
		}
	}
	if data == nil {
		data = []byte("{}")
	}
	options := &wire.Options{Direction: wire.Response, Tolerant: true}
	if ok && wire.Decode(data, c.Codec.Schema, options, c.Codec.Field.For(&details)) == nil {
		return details, true
	}
	return *new(T), false
}
