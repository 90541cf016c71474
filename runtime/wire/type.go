package wire

import (
	"cmp"
	"reflect"
	"sync"
)

// Type describes a generated Go type. It says only what reflection and the schema do not.
type Type struct {
	// Go is a nil pointer to the type.
	Go   any
	Form Form
	// Schema is what UnmarshalJSON validates against. Layout is the schema whose keys, items or branches the
	// fields follow, if that is another one.
	Schema, Layout *Schema
	// Without lists the indexes of the properties or branches that have no field.
	Without []int
	// MatchedOnly is set where a struct's map of other keys takes only those that match a pattern.
	MatchedOnly bool
	// RequiredItems is how many fields of a tuple are always written.
	RequiredItems int
	// Entries is [MoveEntries] for a map with no name, and serves every map of the same values.
	Entries func(Entries)
	// Fields has every branch of a OneOf. Of the other forms it has only the fields of which there is more to say.
	Fields []Field
}

// Form says how a Go type holds its value.
type Form uint8

// The forms. All but Defined are Go structs, with one field for each property, item or branch.
const (
	Defined Form = iota // a scalar, a list or a map, which Fields may describe as one field with no name
	Struct
	Tuple
	OneOf // its field Value holds one branch
	AnyOf
	Box // its field Value holds the whole value
)

// The fields that a generated struct may have after those of its properties, items or branches. The names of the others are not fixed.
const (
	UndeclaredField = "Undeclared"
	NonObjectField  = "NonObject"
	UnknownField    = "Unknown"
)

// Field describes a field, or a branch of a OneOf. It also takes the place of a pointer wherever this package takes one, if
// the Go type does not say enough.
type Field struct {
	Name string
	// Go is a pointer to a branch's type, or to the value.
	Go any
	// As is the scalar inside all lists, maps and wrappers, where its Go type could stand for another one.
	As *Scalar
	// Depth is the number of lists, maps and wrappers around a [Foreign] value, which may be one of those itself.
	Depth int
	// Constant is JSON, which is written in place of the zero value.
	Constant string
	// Tag is what a branch writes in place of an empty discriminator.
	Tag string
}

// For returns what stands for the pointer v, whose value f describes. f may be nil.
func (f *Field) For(v any) any {
	if f == nil {
		return v
	}
	return Field{Go: v, As: f.As, Depth: f.Depth}
}

// Package has the types of one generated package. As a literal it is complete before any code runs. So it also serves
// the initializer of a variable that reaches it through an interface, as json.Unmarshal does, which Go cannot order.
type Package struct {
	Tables []*[]Type
	// Link connects the recursive schemas. It may be nil.
	Link func()
	once sync.Once
}

// Register makes the types known, if they are not yet.
//
//go:noinline
func (pkg *Package) Register() *Package {
	if pkg == nil {
		panic("wire: a generated package that imports types is not initialized yet: move this call to an init function")
	}
	pkg.once.Do(func() {
		if pkg.Link != nil {
			pkg.Link()
		}
		for _, table := range pkg.Tables {
			Register(*table)
		}
	})
	return pkg
}

// registry has all generated types of the program. Their codecs are built on first use.
var registry struct {
	sync.Mutex
	pending [][]Type
	types   map[reflect.Type]*Type
	// containers counts the codecs that have an id.
	containers int
	// codecs has the codec for each [codecKey] that has been asked for, and for the generated types that those contain.
	codecs sync.Map
}

// Register makes types known at once.
func Register(tables ...[]Type) *Package {
	registry.Lock()
	defer registry.Unlock()
	registry.pending = append(registry.pending, tables...)
	return new(Package)
}

// registered returns the description of t, or nil. The registry must be locked.
func registered(t reflect.Type) *Type {
	for _, types := range registry.pending {
		if registry.types == nil {
			registry.types = make(map[reflect.Type]*Type, len(types))
		}
		for i := range types {
			registry.types[reflect.TypeOf(types[i].Go).Elem()] = &types[i]
		}
	}
	registry.pending = nil
	return registry.types[t]
}

// SchemaOf returns the schema of the generated type that v points to. It is nil for any other type.
func SchemaOf(v any) *Schema {
	registry.Lock()
	defer registry.Unlock()
	if t := registered(reflect.TypeOf(v).Elem()); t != nil {
		return cmp.Or(t.Schema, anything.source)
	}
	return nil
}

// codecCache saves most searches in the registry. Each Decoder and Encoder has its own.
type codecCache [64]struct {
	dynamicType pointer
	codec       *codec
}

// find returns the codec and the address of the value that v points to.
func (cache *codecCache) find(v any) (*codec, pointer) {
	header := headerOf(v)
	if entry := &cache[header.dynamicType.hash()%uintptr(len(cache))]; entry.dynamicType == header.dynamicType && entry.codec != nil {
		return entry.codec, header.value
	}
	return cache.add(v)
}

func (cache *codecCache) add(v any) (*codec, pointer) {
	c, p := findCodec(v)
	if _, described := v.(Field); !described {
		dynamicType := headerOf(v).dynamicType
		entry := &cache[dynamicType.hash()%uintptr(len(cache))]
		entry.dynamicType, entry.codec = dynamicType, c
	}
	return c, p
}

// codecKey is a Field without its value.
type codecKey struct {
	goType reflect.Type
	as     *Scalar
	depth  int
}

func findCodec(v any) (*codec, pointer) {
	field, described := v.(Field)
	if !described {
		field.Go = v
	}
	t, p := reflect.TypeOf(field.Go), headerOf(field.Go).value
	if t == nil || t.Kind() != reflect.Pointer {
		panic("wire: a value must be given as a pointer")
	}
	key := codecKey{t.Elem(), field.As, field.Depth}
	known, ok := registry.codecs.Load(key)
	if !ok {
		known = buildCodec(key)
	}
	return known.(*codec), p
}
