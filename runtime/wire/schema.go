// Package wire validates, decodes and encodes JSON against schema tables, in
// one pass over the bytes. A [Type] describes each Go type that it reads and writes.
//
// Generated code and charter's own tools call it. Applications have no need
// to, and its interface changes with the generator.
package wire

import "sync/atomic"

// Schema is one node of a table: a JSON Schema with its references resolved
// and what can be merged already merged. A nil or zero Schema accepts
// everything. It is prepared on first use, and must not change or be copied after.
type Schema struct {
	// Ref refers to another schema. Only OrNull may be set together with it.
	Ref *Schema
	// OrNull allows null in addition to what Ref accepts.
	OrNull bool

	// Never refuses every value. Advice is the message for a retired property.
	Never  bool
	Advice string
	// Types is 0 if every type is allowed.
	Types Types
	// Version requires a string of decimal digits. The numeric bounds apply to its value.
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
	// These are readOnly and writeOnly for the keys that AdditionalProperties applies to.
	AdditionalReadOnly, AdditionalWriteOnly bool

	// A schema has at most one of OneOf and AnyOf. Tag selects among its branches.
	OneOf []*Schema
	AnyOf []*Schema
	Tag   *Tag
	// BranchNames are what messages call the branches. It is nil if none has a name.
	BranchNames []string

	// MultiPass is nil if the schema has none of its keywords.
	MultiPass *MultiPass

	prepared atomicNode
}

// atomicNode is an atomic.Pointer without its generic methods, which every generated package would compile again.
type atomicNode atomic.Pointer[node]

func (s *atomicNode) Load() *node   { return (*atomic.Pointer[node])(s).Load() }
func (s *atomicNode) Store(n *node) { (*atomic.Pointer[node])(s).Store(n) }

// HasConstraints reports whether s has a keyword other than type. It does not follow Ref.
func (s *Schema) HasConstraints() bool {
	return s.Never || s.Version || s.Enum != nil || s.Format != "" || s.Pattern != "" || s.Length != Range{} ||
		s.Minimum+s.Maximum+s.ExclusiveMinimum+s.ExclusiveMaximum+s.MultipleOf != "" ||
		s.Items != nil || s.PrefixItems != nil || s.ItemCount != Range{} || s.UniqueItems ||
		s.Properties != nil || s.PatternProperties != nil || s.AdditionalProperties != nil || s.PropertyCount != Range{} ||
		s.OneOf != nil || s.AnyOf != nil || s.MultiPass != nil
}

// MultiPass holds the keywords that need another pass over the value.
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
	// These are readOnly and writeOnly for the keys that UnevaluatedProperties applies to.
	UnevaluatedReadOnly, UnevaluatedWriteOnly bool
}

// Range limits a count. The zero value sets no limit.
type Range struct {
	Min    int
	Max    int
	HasMax bool
}

// Property is one key of an object.
type Property struct {
	Name string
	// Schema is nil for a key that only a keyword such as required names. Any value is allowed, and
	// the key does not count as evaluated.
	Schema    *Schema
	Required  bool
	ReadOnly  bool
	WriteOnly bool
	// PlainJSONSchema says that ReadOnly and WriteOnly waive Required only in a request or a response.
	PlainJSONSchema bool
	// NullTolerated lets a tolerant decoder accept a null that Schema refuses.
	NullTolerated bool
	// Deprecated changes no verdict. [Deprecations] finds such properties.
	Deprecated bool
}

// Dependency is what an object must satisfy if it has the key Name.
type Dependency struct {
	Name     string
	Required []string
	Schema   *Schema
}

// Tag selects the one branch of a union that an object is checked against.
type Tag struct {
	Property string
	Cases    []Case
	// If HasDefault is set, an object without the property, or with a value that has no case, selects the branch Default.
	HasDefault bool
	Default    int
}

// Case maps one value of a tag to the index of a branch.
type Case struct {
	Value  string // JSON text, so a string has its quotes
	Branch int
}
