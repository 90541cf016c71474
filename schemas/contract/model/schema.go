// Package model describes a contract, with source positions. Every command works from it.
// The loader has removed the differences between dialects.
package model

import (
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// Schema is a JSON Schema with the meaning of draft 2020-12, whatever its dialect was. The
// zero value accepts everything. Schemas form a graph: each schema in the sources is one
// *Schema, and every cycle passes through a property, an item or a key.
type Schema struct {
	// Name is the key under components.schemas, $defs or definitions, or the
	// base name of a file that is a schema. It is empty for an inline schema,
	// and need not be unique among files.
	Name string
	Pos  source.Position
	// Pointer is the JSON Pointer of the schema within Pos.Document().
	Pointer string
	// Node is the schema as written, for the positions of its keywords. It is
	// nil for a schema that was derived.
	Node *source.Node

	Annotations

	// Never is the schema false. A tombstone is Never, with Retired set.
	Never bool
	// Types is 0 if any type is allowed. In OpenAPI 3.0, nullable adds wire.Null to a type.
	Types wire.Types
	// Enum is nil where absent. A const is an Enum of one value.
	Enum   []*source.Node
	Format string
	// Version marks a runtime.Version. Types and Enum stay as written until [Merger.Flat].
	Version bool

	// Numbers are JSON text, and empty where absent.
	Minimum, ExclusiveMinimum string
	Maximum, ExclusiveMaximum string
	MultipleOf                string

	Length  Range
	Pattern string

	PrefixItems      []*Schema
	Items            *Schema
	ItemCount        Range
	UniqueItems      bool
	Contains         *Contains
	UnevaluatedItems *Schema

	Properties            []Property
	PatternProperties     []Property // each Name is a pattern
	AdditionalProperties  *Schema
	Required              []string
	PropertyCount         Range
	PropertyNames         *Schema
	Dependencies          []Dependency
	UnevaluatedProperties *Schema

	// Ref is the target of $ref. It also stores a $dynamicRef or $recursiveRef: the loader
	// copies the schemas that lead to one, once for each dynamic scope.
	Ref   *Schema
	AllOf []*Schema
	// AnyOf also stores a 3.0 nullable that has no type, as [null, the rest].
	AnyOf []*Schema
	OneOf []*Schema
	// Discriminator belongs to OneOf, or to AnyOf if there is no OneOf. A parent that children
	// extend with allOf is loaded as a OneOf of its children, and they extend a copy of the
	// parent without the union.
	Discriminator  *Discriminator
	Not            *Schema
	If, Then, Else *Schema
}

// Annotations describe a schema without changing which values it accepts. The exceptions
// are ReadOnly and WriteOnly: see [Merger.InDirection].
type Annotations struct {
	Title       string
	Description string
	Default     *source.Node
	Examples    []*source.Node // from example and examples
	Deprecated  bool
	Deprecation *Deprecation // or nil
	ReadOnly    bool
	WriteOnly   bool
	Planned     bool
	// PlainJSONSchema says that ReadOnly or WriteOnly was written outside OpenAPI. There they are only
	// annotations, so they waive required in a request or a response, and nowhere else.
	PlainJSONSchema bool
	// NullTolerated is a nullable in a dialect that does not have this keyword. It does not
	// allow null, but a client tolerates null in such a property.
	NullTolerated bool
	// NumberIntended is x-charter-version: false.
	NumberIntended bool
	// Retired marks a tombstone: a property that was removed and is now rejected. Advice is
	// the message for a caller who still sends it.
	Retired bool
	Advice  string
	// ContentMediaType and ContentEncoding are the keywords of those names.
	ContentMediaType string
	ContentEncoding  string
	// ContentSchema describes the JSON within a string. It types the data of server-sent events.
	ContentSchema *Schema
	// GoName, GoType and GoImport are x-go-name, x-go-type and the path of
	// x-go-type-import, whose name is GoImportName.
	GoName, GoType, GoImport, GoImportName string
	// ValueNotes describe the values of Enum, from x-enum-varnames and x-enum-descriptions.
	ValueNotes map[*source.Node]ValueNote
}

// ValueNote names and describes one value of an enum. Either may be empty.
type ValueNote struct{ Name, Description string }

// Range limits a count. The zero value has no limits.
type Range struct {
	Min    int
	Max    int
	HasMax bool
}

// Property is one entry of properties or patternProperties.
type Property struct {
	Name   string
	Pos    source.Position // of the key
	Schema *Schema
}

// Contains is contains with minContains and maxContains.
type Contains struct {
	Schema *Schema
	Count  Range // Min is 1 unless minContains says otherwise
	// Evaluates is whether matching items count for unevaluatedItems, as from 2020-12.
	Evaluates bool
}

// Dependency is what applies if an object has the key Name: an entry of dependentRequired,
// dependentSchemas or dependencies.
type Dependency struct {
	Name     string
	Required []string
	Schema   *Schema
}

// Discriminator selects the one branch of a union that an object is checked
// against. Every branch but the default one has at least one case.
type Discriminator wire.Tag

// Case maps one value of a union's tag to a branch.
type Case = wire.Case

// Property returns the schema that Properties gives name, or nil.
func (s *Schema) Property(name string) *Schema {
	for i := range s.Properties {
		if s.Properties[i].Name == name {
			return s.Properties[i].Schema
		}
	}
	return nil
}
