package impl

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/wire"
)

// DeclareDetails returns a code whose details have that schema, and the Go type T. described may be nil, and so
// may types if T is not generated.
//
//go:noinline
func DeclareDetails[T any](code runtime.Code, schema *wire.Schema, described *wire.Field, types *wire.Package) runtime.DetailedCode[T] {
	if types != nil {
		types.Register() // the initializer of another variable may call With
	}
	return runtime.DetailedCode[T]{Code: code, Codec: &bridge.DetailsCodec{Schema: schema, Field: described}}
}

// WithDetails returns a code with details that are given as JSON, for programs that have no generated code.
func WithDetails(code runtime.Code, details json.RawMessage) *runtime.Error {
	return DeclareDetails[json.RawMessage](code, nil, nil, nil).With(details)
}

var problemKeys = []string{"type", "status", "title", "code", "detail", "instance", "errors"}

// ReservedKeys returns the keys that details cannot have, because the failure uses them. format is nil for a problem.
func ReservedKeys(format *runtime.ErrorFormat) (keys []string) {
	if format == nil {
		return slices.Clone(problemKeys)
	}
	for _, pointer := range []string{format.Code, format.Message, format.Title, format.Status, format.Instance, format.Violations} {
		if tokens, holder := tokensOf(pointer), tokensOf(format.Details); len(tokens) > len(holder) && slices.Equal(tokens[:len(holder)], holder) {
			keys = append(keys, tokens[len(holder)])
		}
	}
	return keys
}

// detailsSchema returns the schema of a code's details, or nil.
func detailsSchema(c *runtime.Catalog, code string) *wire.Schema {
	if i := slices.IndexFunc(c.Details, func(d runtime.CodeDetails) bool { return d.Code == code }); i >= 0 {
		return c.Details[i].Schema
	}
	return nil
}

func orEmptyObject(details []byte) []byte {
	if details == nil {
		return []byte("{}")
	}
	return details
}

var asResponse = wire.Options{Direction: wire.Response}

// checkDetails returns why an answer cannot be sent with the details that it has, or nil.
func checkDetails(c *runtime.Catalog, answer *runtime.Error) error {
	name, details := answer.Code().Name(), answer.Details()
	schema := detailsSchema(c, name)
	switch {
	case schema == nil && details == nil:
		return nil
	case schema == nil:
		return errors.New("this contract declares none")
	}
	details = orEmptyObject(details)
	if wire.TypeOf(details) != wire.Object {
		return errors.New("they are not an object")
	}
	if err := schema.Validate(details, &asResponse); err != nil {
		return err
	}
	reserved := ReservedKeys(c.ErrorFormat)
	for key := range wire.Members(details) {
		if slices.Contains(reserved, string(key)) {
			return fmt.Errorf("the key %q belongs to the error body", key)
		}
	}
	if f := c.ErrorFormat; f != nil && c.ErrorSchema.Accepts(templateOf(f, name), &asResponse) {
		return c.ErrorSchema.Validate(withDetails(f, templateOf(f, name), details), &asResponse)
	}
	return nil
}

// withoutKeys returns an object without some of its members. It is nil if none is left.
func withoutKeys(object []byte, drop func(key string) bool) (rest []byte) {
	if wire.TypeOf(object) != wire.Object {
		return nil
	}
	for key, value := range wire.Members(object) {
		if !drop(string(key)) {
			rest = append(wire.AppendKey(rest, string(key)), value...)
		}
	}
	if rest == nil {
		return nil
	}
	return wire.CloseContainer(rest, 0, "{}")
}

func declaresKey(s *wire.Schema, key string) bool {
	return slices.ContainsFunc(s.Applicable(), func(part *wire.Schema) bool {
		return slices.ContainsFunc(part.Properties, func(p wire.Property) bool { return p.Name == key })
	})
}
