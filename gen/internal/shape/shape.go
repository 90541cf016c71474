// Package shape chooses the Go type of each schema. A type may allow more values than its schema does, because
// validation uses the schema's table.
package shape

import (
	"cmp"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// Kind is the form of a Type.
type Kind uint8

// The kinds up to File are the scalars.
const (
	Raw Kind = iota // json.RawMessage, the last resort
	Bool
	String
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float64
	Decimal
	QuotedInt64
	QuotedUint64
	Version
	UUID
	Time
	Date
	Base64
	File

	Foreign  // an x-go-type
	List     // of Elem
	Map      // from string to Elem
	Pointer  // to Elem, which is a struct
	Optional // runtime.Optional[Elem]
	Nullable // runtime.Nullable[Elem]
	Named    // Decl
)

// Type is a Go type expression.
type Type struct {
	Kind Kind
	Elem *Type
	Decl *Decl
	// Origin is the schema that holds a Foreign type's x-go-type.
	Origin *model.Schema
}

// Form is the form of a Decl.
type Form uint8

// The forms. All from Struct on are Go structs.
const (
	Alias   Form = iota // type T = Underlying
	Defined             // type T Underlying, with any Constants
	Struct
	Tuple
	OneOf
	AnyOf
	Box // struct{ Value Underlying }, for a foreign type in a oneOf
)

// Decl is a declared Go type.
type Decl struct {
	Name *names.Name
	Form Form
	// Schema is what UnmarshalJSON validates against, and the source of the doc comment.
	Schema *model.Schema
	// Layout is the schema whose keys or branches the fields follow. It is Schema, or Schema without its null branch.
	Layout *model.Schema

	Underlying *Type
	// CopyOf is set for an alias of a type that says the same. The alias keeps its Constants, Fields and Interface, for
	// their names and descriptions.
	CopyOf *Decl
	// unshared is the Underlying that a copy had before it became an alias.
	unshared *Type
	// target is where a chain of aliases ends, so that it is followed once.
	target    *Type
	Constants []Constant
	// Fields are a struct's properties, a tuple's items or a union's branches.
	Fields []*Field
	// Rest holds a struct's other keys or a tuple's other items, or is nil.
	Rest *Field
	// MatchedOnly is set where Rest takes only the keys that match a pattern.
	MatchedOnly bool
	// Open is set where a struct's schema allows undeclared keys.
	Open bool
	// Retained is a struct's field for the undeclared keys that a value needs to stay valid, or nil.
	Retained *names.Name
	// Original is the field of an anyOf whose branches overlap for what they were decoded from, or nil.
	Original *names.Name
	// Untyped is set where a struct's schema also allows values that are not objects.
	Untyped bool
	// Received is set where a client may decode the type. It then needs a field for what a newer server adds.
	Received bool
	// Purpose is set for parameters and headers, which are JSON only within the
	// runtime and so have no JSON methods. It completes their doc comment.
	Purpose string
	// Interface is the sealed interface that a oneOf's branches implement.
	Interface *names.Name
	// Package is the import path of the generated package that declares the type, or empty for this one.
	Package string

	members names.Scope
}

// OwnUnderlying is Underlying as it would be if d were no copy.
func (d *Decl) OwnUnderlying() *Type {
	if d.CopyOf != nil {
		return d.unshared
	}
	return d.Underlying
}

// Field is one property, item or branch.
type Field struct {
	Name *names.Name
	// Key is a property's name.
	Key string
	// Index is the position among the properties, items or branches of Layout's table.
	Index int
	Type  *Type
	// Schema is flattened. It is the empty schema for a key that has no schema of its own.
	Schema *model.Schema
	// Required is set where the field is always written.
	Required bool
	// Constant is the one value of a required field, which is written for its zero value.
	Constant *source.Node
	// Getter is the method that supplies Schema.Default, or nil.
	Getter *names.Name
	// Tag is the discriminator field of a oneOf's branch. If it is empty, the union writes TagValue.
	Tag      *Field
	TagValue string
}

// Constant is one value of an enum.
type Constant struct {
	Name        *names.Name
	Value       *source.Node
	Description string
}

// Target follows aliases to the type that they stand for.
func (t *Type) Target() *Type {
	for t.Kind == Named && t.Decl.Form == Alias {
		t = cmp.Or(t.Decl.target, t.Decl.Underlying)
	}
	return t
}

// Basis follows aliases and defined types to the underlying type.
func (t *Type) Basis() *Type {
	for t.Kind == Named && t.Decl.Form <= Defined {
		t = cmp.Or(t.Decl.target, t.Decl.Underlying)
	}
	return t
}

// Value strips Optional, Nullable and Pointer.
func (t *Type) Value() *Type {
	for t.Kind == Optional || t.Kind == Nullable || t.Kind == Pointer {
		t = t.Elem
	}
	return t
}

// IsStruct reports whether t is a generated struct.
func (t *Type) IsStruct() bool { return t.Basis().Kind == Named }

// Nilable reports whether nil can stand for an absent t.
func (t *Type) Nilable() bool {
	kind := t.Basis().Kind
	return kind == List || kind == Map || kind == Raw || kind == Base64 || kind == Pointer
}

// OrAbsent returns the type of an optional t.
func (t *Type) OrAbsent() *Type {
	switch {
	case t.Kind == Nullable || t.Nilable():
		return t
	case t.IsStruct():
		return &Type{Kind: Pointer, Elem: t}
	}
	return &Type{Kind: Optional, Elem: t}
}
