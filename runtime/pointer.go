package runtime

// OptionalFromPtr returns an Optional that holds *p, or is absent if p is nil.
func OptionalFromPtr[T any](p *T) Optional[T] {
	if p == nil {
		return Optional[T]{}
	}
	return Some(*p)
}

// NullableFromPtr returns a Nullable that holds *p, or is null if p is nil.
func NullableFromPtr[T any](p *T) Nullable[T] {
	if p == nil {
		return Null[T]()
	}
	return NotNull(*p)
}

// Ptr returns a pointer to a copy of the value, or nil if it is absent.
//
//go:noinline
func (o Optional[T]) Ptr() *T {
	if o.Set {
		return new(o.Value)
	}
	return nil
}

// Ptr returns a pointer to a copy of the value, or nil if it is null or absent.
//
//go:noinline
func (n Nullable[T]) Ptr() *T {
	if n.Set {
		return new(n.Value)
	}
	return nil
}
