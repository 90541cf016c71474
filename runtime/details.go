package runtime

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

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
//
//go:noinline
func (c DetailedCode[T]) With(details T) *Error { return withDetails(c.Code, c.Codec, &details) }

// withDetails and readDetails are not generic, so that a contract compiles them once and not for each code.
func withDetails(code Code, codec *bridge.DetailsCodec, details any) *Error {
	e := wire.NewEncoder(wire.Response)
	defer e.Release()
	data, err := e.Encode(codec.Field.For(details))
	if err != nil {
		return ErrInternalError.Wrap(fmt.Errorf("the details of %s cannot be sent: %s", code.Name(), err.Error()))
	}
	return &Error{code: code, details: bytes.Clone(codec.Schema.Strip(data, wire.Response))}
}

// Details returns the details of an error that a client has received, or that [DetailedCode.With]
// has made. ok is false if err has another code, or if the details break their schema.
//
//go:noinline
func (c DetailedCode[T]) Details(err error) (details T, ok bool) {
	ok = readDetails(c.Code, c.Codec, err, &details)
	return details, ok
}

// readDetails fills what details points to, or leaves it zero.
func readDetails(code Code, codec *bridge.DetailsCodec, err error, details any) (ok bool) {
	var data []byte
	switch found, _ := errors.AsType[answerer](err); found := found.(type) {
	case *ResponseError:
		if found.Is(code) {
			data, ok = found.Problem.Details, true
		}
	case answerer:
		if e := found.answer(); e != nil {
			data, ok = e.details, e.code == code
		}
	}
	if data == nil {
		data = []byte("{}")
	}
	options := &wire.Options{Direction: wire.Response, Tolerant: true}
	if ok && wire.Decode(data, codec.Schema, options, codec.Field.For(details)) == nil {
		return true
	}
	reflect.ValueOf(details).Elem().SetZero()
	return false
}
