package storage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
)

// Generated is a pointer to a type that charter has generated for a schema.
type Generated[T any] interface {
	*T
	generated
}

type generated interface {
	json.Marshaler
	json.Unmarshaler
}

// generatedIn returns v, or else the generated value that v embeds, and its schema.
func generatedIn(v any) (any, *wire.Schema, error) {
	if s := wire.SchemaOf(v); s != nil {
		return v, s, nil
	}
	if outer := reflect.ValueOf(v).Elem(); outer.Kind() == reflect.Struct {
		for field, value := range outer.Fields() {
			value = reflect.Indirect(value)
			if field.Anonymous && value.IsValid() && value.CanInterface() {
				if inner, s, err := generatedIn(value.Addr().Interface()); err == nil {
					return inner, s, nil
				}
			}
		}
	}
	return nil, nil, fmt.Errorf("%T is not a type that charter has generated", v)
}

// MergePatch applies a JSON merge patch (RFC 7396) to a resource, and returns the result as a new value.
// patch is a handler's body, any other value that encodes as JSON, or JSON text as a []byte. A nil patch changes nothing.
//
// If the result breaks the resource's schema, or the patch writes a readOnly property, the error is
// [runtime.ErrValidationFailed] with the violations, which a handler can return as it is.
//
// A null removes a property. If the property is required and may be null, it becomes null.
func MergePatch[T any, P Generated[T]](resource P, patch any) (*T, error) {
	patched := *resource
	if err := mergePatch(P(&patched), patch); err != nil {
		return nil, err
	}
	return &patched, nil
}

func mergePatch(resource generated, patch any) error {
	text, err := patchText(patch)
	if err != nil {
		return fmt.Errorf("the patch cannot be encoded: %w", err)
	}
	err = applyPatch(resource, text)
	if invalid, ok := err.(*wire.Invalid); ok { //nolint:errorlint // one that is wrapped is not the patch's fault
		return runtime.ErrValidationFailed.WithViolations(bodyViolations(invalid.Violations)...)
	}
	return err
}

func patchText(patch any) ([]byte, error) {
	switch v := reflect.ValueOf(patch); v.Kind() {
	case reflect.Invalid:
		return []byte("{}"), nil
	case reflect.Pointer, reflect.Map, reflect.Slice:
		if v.IsNil() {
			return []byte("{}"), nil
		}
	}
	switch patch := patch.(type) {
	case []byte:
		return patch, nil
	case json.RawMessage:
		return patch, nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // so that raw values keep their spelling
	err := encoder.Encode(patch)
	return text.Bytes(), err
}

func bodyViolations(list []wire.Violation) (violations []runtime.Violation) {
	for _, v := range list {
		violations = append(violations, runtime.Violation{In: runtime.InBody, Pointer: v.Pointer, Code: v.Code, Message: v.Message})
	}
	return violations
}
