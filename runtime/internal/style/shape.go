// Package style turns parameters and form fields into JSON and back. It judges
// only their syntax: a schema tells it which JSON a text stands for, and the
// validator then judges that.
package style

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/runtime/wire"
)

const scalars = wire.String | wire.Number | wire.Integer | wire.Boolean

// Shape is what a schema, with all its branches, says of the shape of a value.
type Shape struct {
	schemas []*wire.Schema // any of which may apply
	family  *sync.Map      // interns guides, so that a recursive schema has finitely many
	once    sync.Once

	types  wire.Types // 0 where none is stated
	binary *wire.Schema
	// hasText is whether some branch takes a value that is not binary.
	hasText bool
	// hasComma is whether a comma can be part of a text.
	hasComma bool

	members map[string]*Shape
	other   *Shape
	open    bool // whether undeclared keys are meant
	prefix  []*Shape
	items   *Shape
	// branches are those of a union, if more than one can be an object or a list.
	branches []*Shape
}

// NewShape returns the guide for s, which may be nil.
func NewShape(s *wire.Schema) *Shape {
	return (&Shape{family: new(sync.Map)}).relative([]*wire.Schema{s}).ready()
}

func (g *Shape) relative(schemas []*wire.Schema) *Shape {
	var distinct []*wire.Schema
	var key []byte
	for _, s := range schemas {
		if s != nil && !slices.Contains(distinct, s) {
			distinct, key = append(distinct, s), fmt.Appendf(key, "%p", s)
		}
	}
	known, _ := g.family.LoadOrStore(string(key), &Shape{schemas: distinct, family: g.family})
	return known.(*Shape)
}

func (g *Shape) ready() *Shape {
	g.once.Do(g.prepare)
	return g
}

func (g *Shape) prepare() {
	var parts []*wire.Schema
	for _, s := range g.schemas {
		for _, part := range s.Applicable() {
			if !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
		g.types |= s.IntendedTypes()
	}
	members := map[string][]*wire.Schema{}
	var other, items []*wire.Schema
	var prefix [][]*wire.Schema
	for _, s := range parts {
		g.note(s)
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
	g.hasComma = g.hasComma || g.types == 0
	g.open = len(other) > 0 || len(members) == 0
	g.other, g.items = g.relative(other), g.relative(items)
	g.members = make(map[string]*Shape, len(members))
	for name, schemas := range members {
		g.members[name] = g.relative(schemas)
	}
	for _, schemas := range prefix {
		g.prefix = append(g.prefix, g.relative(schemas))
	}
}

// note takes in what one part says of texts and branches.
func (g *Shape) note(s *wire.Schema) {
	if s.Format == "binary" {
		g.binary = s
	} else if s.Types&^(wire.Null|wire.Array) != 0 && s.OneOf == nil && s.AnyOf == nil || s.Enum != nil {
		g.hasText = true
	}
	if s.Enum != nil {
		g.hasComma = g.hasComma || strings.Contains(strings.Join(s.Enum, ""), ",")
	} else if s.Types&(wire.String|wire.Object|wire.Array) != 0 && s.Format != "uuid" && !s.Version {
		g.hasComma = true
	}
	var branches []*Shape
	for _, branch := range s.Branches() {
		if branch.IntendedTypes()&(wire.Object|wire.Array) != 0 {
			branches = append(branches, g.relative([]*wire.Schema{branch}))
		}
	}
	if len(branches) > 1 {
		g.branches = append(g.branches, branches...)
	}
}

// Member returns the guide for a key of an object.
func (g *Shape) Member(key string) *Shape {
	if member, ok := g.members[key]; ok {
		return member.ready()
	}
	return g.other.ready()
}

// Declares reports whether some branch names the key.
func (g *Shape) Declares(key string) bool { return g.members[key] != nil }

// Item returns the guide for an item of a list.
func (g *Shape) Item(i int) *Shape {
	if i < len(g.prefix) {
		return g.prefix[i].ready()
	}
	return g.items.ready()
}

// Allows reports whether the schema states one of the types.
func (g *Shape) Allows(types wire.Types) bool { return g.types&types != 0 }

// AllowsString reports whether a value may be a string.
func (g *Shape) AllowsString() bool { return g.types&^wire.Null == 0 || g.Allows(wire.String) }

// Binary returns the schema with format: binary that applies to the value, or nil.
func (g *Shape) Binary() *wire.Schema { return g.binary }

// OnlyBinary reports whether no branch takes a text in place of bytes.
func (g *Shape) OnlyBinary() bool { return g.binary != nil && !g.hasText }

// Untyped reports whether the schema states no type.
func (g *Shape) Untyped() bool { return g.types == 0 }

// trial judges one way to read a value, and probe one of its parts. There may be
// many in a request, so each can backtrack only a little.
var (
	trial = wire.Options{Limits: wire.Limits{PatternSteps: 1000}}
	probe = wire.Options{Limits: trial.Limits, Partial: true}
)

func (g *Shape) accepts(value []byte, o *wire.Options) bool {
	return slices.ContainsFunc(g.schemas, func(s *wire.Schema) bool { return s.Accepts(value, o) })
}
