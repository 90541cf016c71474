// Package wire validates, decodes and encodes JSON against schema tables, in
// one pass over the bytes.
//
// Generated code and charter's own tools call it. Applications have no need
// to, and its interface changes with the generator.
package wire

import "sync/atomic"

// Schema is one node of a table: a JSON Schema with its references resolved
// and what can be merged already merged. A nil or zero Schema accepts
// everything. It is prepared on first use, and must not change or be copied after.
type Schema struct {
	// Name lets a message speak of a union's branch.
	Name string
	// Ref stands for another schema. Only OrNull may be set beside it.
	Ref *Schema
	// OrNull admits null besides what Ref accepts.
	OrNull bool

	// Never refuses every value, and Advice is a tombstone's message.
	Never  bool
	Advice string
	// Types is 0 where any type will do.
	Types Types
	// Version wants a decimal string, to which the numeric bounds apply.
	Version     bool
	UniqueItems bool
	// Enum holds JSON texts.
	Enum   []string
	Format string

	// The numeric keywords are JSON text, and empty where absent.
	Minimum, ExclusiveMinimum string
	Maximum, ExclusiveMaximum string
	MultipleOf                string

	Length  Range
	Pattern string

	PrefixItems []*Schema
	Items       *Schema
	ItemCount   Range

	// Properties holds every key that the schema names. No other keyword of
	// this node applies to their values.
	Properties           []Property
	PatternProperties    []Property // each Name is a pattern
	AdditionalProperties *Schema
	PropertyCount        Range
	// These give a direction to the keys that AdditionalProperties applies to.
	AdditionalReadOnly, AdditionalWriteOnly bool

	// A schema has at most one of OneOf and AnyOf. Tag selects among its branches.
	OneOf []*Schema
	AnyOf []*Schema
	Tag   *Tag

	// MultiPass holds the keywords that must read the value once more.
	MultiPass *MultiPass

	prepared atomic.Pointer[node]
}

// MultiPass holds the keywords that look at a value as a whole.
type MultiPass struct {
	AllOf          []*Schema
	Not            *Schema
	If, Then, Else *Schema
	Dependencies   []Dependency
	PropertyNames  *Schema

	Contains      *Schema
	ContainsCount Range
	// ContainsEvaluates is whether matching items count for UnevaluatedItems.
	ContainsEvaluates bool

	UnevaluatedItems      *Schema
	UnevaluatedProperties *Schema
	// These are the direction of the keys that UnevaluatedProperties takes.
	UnevaluatedReadOnly, UnevaluatedWriteOnly bool
}

// Range bounds a count. The zero value bounds nothing.
type Range struct {
	Min    int
	Max    int
	HasMax bool
}

// Property is one key of an object.
type Property struct {
	Name string
	// Schema is nil for a key that is only named, as by required: any value
	// will do, and the key does not count as evaluated.
	Schema    *Schema
	Required  bool
	ReadOnly  bool
	WriteOnly bool
	// NullTolerated lets a tolerant decoder take a null that Schema refuses.
	NullTolerated bool
}

// Dependency is what holds once an object has the key Name.
type Dependency struct {
	Name     string
	Required []string
	Schema   *Schema
}

// Tag selects the one branch of a union that an object is checked against.
type Tag struct {
	Property string
	Cases    []Case
}

// Case ties one value of a tag to a branch.
type Case struct {
	Value  string // JSON text, so a string has its quotes
	Branch int
}
