// Package style converts parameters and form fields to JSON and back. It checks only their syntax.
// A schema tells it which JSON value a text means, and the validator then checks that value.
package style

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/runtime/wire"
)

const scalars = wire.String | wire.Number | wire.Integer | wire.Boolean

// Shape summarizes which types, members and items a schema and all its branches allow.
type Shape struct {
	schemas []*wire.Schema // any of which may apply
	// cache is LoadOrStore of a sync.Map. It reuses shapes, so that a recursive schema has a finite number of them.
	cache func(key, shape any) (any, bool)
	once  sync.Once

	types  wire.Types // 0 if the schemas name no type
	binary *wire.Schema
	// hasText is set if some branch accepts a value that is not binary.
	hasText bool
	// hasComma is set if a valid text can contain a comma.
	hasComma bool

	members map[string]*Shape
	other   *Shape
	open    bool // whether undeclared keys are expected
	prefix  []*Shape
	items   *Shape
	// branches are the branches of a union, if more than one can be an object or an array.
	branches []*Shape
}

// NewShape returns the shape of s, which may be nil.
func NewShape(s *wire.Schema) *Shape {
	return (&Shape{cache: new(sync.Map).LoadOrStore}).shapeOf([]*wire.Schema{s}).ready()
}

func (shape *Shape) shapeOf(schemas []*wire.Schema) *Shape {
	var distinct []*wire.Schema
	var key []byte
	for _, s := range schemas {
		if s != nil && !slices.Contains(distinct, s) {
			distinct, key = append(distinct, s), fmt.Appendf(key, "%p", s)
		}
	}
	known, _ := shape.cache(string(key), &Shape{schemas: distinct, cache: shape.cache})
	return known.(*Shape)
}

func (shape *Shape) ready() *Shape {
	shape.once.Do(shape.prepare)
	return shape
}

func (shape *Shape) prepare() {
	var parts []*wire.Schema
	for _, s := range shape.schemas {
		for _, part := range s.Applicable() {
			if !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
		shape.types |= s.IntendedTypes()
	}
	members := map[string][]*wire.Schema{}
	var other, items []*wire.Schema
	var prefix [][]*wire.Schema
	for _, s := range parts {
		shape.addPart(s)
		for _, p := range s.Properties {
			members[p.Name] = append(members[p.Name], p.Schema)
		}
		other = append(other, s.UndeclaredSchemas()...)
		for i, item := range s.PrefixItems {
			if i == len(prefix) {
				prefix = append(prefix, nil)
			}
			prefix[i] = append(prefix[i], item)
		}
		items = append(items, s.Items)
	}
	shape.hasComma = shape.hasComma || shape.types == 0
	shape.open = len(other) > 0 || len(members) == 0
	shape.other, shape.items = shape.shapeOf(other), shape.shapeOf(items)
	shape.members = make(map[string]*Shape, len(members))
	for name, schemas := range members {
		shape.members[name] = shape.shapeOf(schemas)
	}
	for _, schemas := range prefix {
		shape.prefix = append(shape.prefix, shape.shapeOf(schemas))
	}
}

// addPart records what one applicable schema says about texts and branches.
func (shape *Shape) addPart(s *wire.Schema) {
	if s.Format == "binary" {
		shape.binary = s
	} else if s.Types&^(wire.Null|wire.Array) != 0 && s.OneOf == nil && s.AnyOf == nil || s.Enum != nil {
		shape.hasText = true
	}
	if s.Enum != nil {
		shape.hasComma = shape.hasComma || strings.Contains(strings.Join(s.Enum, ""), ",")
	} else if s.Types&(wire.String|wire.Object|wire.Array) != 0 && s.Format != "uuid" && !s.Version {
		shape.hasComma = true
	}
	var branches []*Shape
	for _, branch := range s.Branches() {
		if branch.IntendedTypes()&(wire.Object|wire.Array) != 0 {
			branches = append(branches, shape.shapeOf([]*wire.Schema{branch}))
		}
	}
	if len(branches) > 1 {
		shape.branches = append(shape.branches, branches...)
	}
}

// Member returns the shape of a member of an object.
func (shape *Shape) Member(key string) *Shape {
	if member, ok := shape.members[key]; ok {
		return member.ready()
	}
	return shape.other.ready()
}

// Declares reports whether some branch names the key.
func (shape *Shape) Declares(key string) bool { return shape.members[key] != nil }

// Item returns the shape of an item of an array.
func (shape *Shape) Item(i int) *Shape {
	if i < len(shape.prefix) {
		return shape.prefix[i].ready()
	}
	return shape.items.ready()
}

// Allows reports whether the schema names or implies one of the types.
func (shape *Shape) Allows(types wire.Types) bool { return shape.types&types != 0 }

// AllowsString reports whether a value may be a string.
func (shape *Shape) AllowsString() bool {
	return shape.types&^wire.Null == 0 || shape.Allows(wire.String)
}

// Binary returns the schema with format: binary that applies to the value, or nil.
func (shape *Shape) Binary() *wire.Schema { return shape.binary }

// OnlyBinary reports whether the value must be binary in every branch.
func (shape *Shape) OnlyBinary() bool { return shape.binary != nil && !shape.hasText }

// Untyped reports whether the schema neither names nor implies a type.
func (shape *Shape) Untyped() bool { return shape.types == 0 }

// These options test one possible reading of a whole value, or of a part of one. A request may
// need many tests, so each may backtrack only a little.
var (
	wholeValue   = wire.Options{Limits: wire.Limits{PatternSteps: 1000}}
	partialValue = wire.Options{Limits: wholeValue.Limits, Partial: true}
)

func (shape *Shape) accepts(value []byte, o *wire.Options) bool {
	return slices.ContainsFunc(shape.schemas, func(s *wire.Schema) bool { return s.Accepts(value, o) })
}

// Accepts reports whether one of the shape's schemas accepts a JSON value, or it has none.
func (shape *Shape) Accepts(value []byte) bool {
	return shape.schemas == nil || shape.accepts(value, nil)
}
