package runtime

import "encoding/json"

// Optional is a property or parameter that may be absent. The zero value is absent.
type Optional[T any] struct {
	Value T
	// Set is whether there is a value. Without it, Value is not written.
	Set bool
}

// Some returns an Optional that holds value.
func Some[T any](value T) Optional[T] { return Optional[T]{Value: value, Set: true} }

// Or returns the value, or fallback if there is none.
func (o Optional[T]) Or(fallback T) T {
	if o.Set {
		return o.Value
	}
	return fallback
}

// MarshalJSON writes the value, or null. In a struct of your own, the tag option omitzero leaves it out instead.
//
//go:noinline
func (o Optional[T]) MarshalJSON() ([]byte, error) { return marshalIf(o.Set, o.Value) }

// UnmarshalJSON reads a value. Null makes it absent.
//
//go:noinline
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	return unmarshalUnlessNull(data, &o.Value, &o.Set, nil)
}

// Nullable is a value that may be null. With neither flag it is absent, or null
// where it cannot be left out.
type Nullable[T any] struct {
	Value T
	// Set is whether there is a value. Without it, Value is not written.
	Set bool
	// Null is whether null was sent, or is to be.
	Null bool
}

// NotNull returns a Nullable that holds value.
func NotNull[T any](value T) Nullable[T] { return Nullable[T]{Value: value, Set: true} }

// Null returns a Nullable that is null.
func Null[T any]() Nullable[T] { return Nullable[T]{Null: true} }

// Or returns the value, or fallback if it is null or absent.
func (n Nullable[T]) Or(fallback T) T {
	if n.Set {
		return n.Value
	}
	return fallback
}

// MarshalJSON writes the value, or null.
//
//go:noinline
func (n Nullable[T]) MarshalJSON() ([]byte, error) { return marshalIf(n.Set, n.Value) }

// UnmarshalJSON reads a value or null.
//
//go:noinline
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	return unmarshalUnlessNull(data, &n.Value, &n.Set, &n.Null)
}

// Each method of Optional and Nullable is compiled again for each of a contract's many instantiations, and twice if its
// receiver is a value. So they have few methods, which only call a function that is neither generic nor inlined.

//go:noinline
func marshalIf(set bool, value any) ([]byte, error) {
	if !set {
		value = nil
	}
	return json.Marshal(value)
}

//go:noinline
func unmarshalUnlessNull(data []byte, value any, set, null *bool) error {
	*set = string(data) != "null"
	if null != nil {
		*null = !*set
	}
	return json.Unmarshal(data, value)
}
