package wire

import (
	"fmt"
	"reflect"
	"slices"
)

// codec reads and writes the values of one Go type, at their addresses.
type codec struct {
	read  reader
	write writer
	kind  codecKind
	step  step // of a scalar
	// id finds the buffer of a list, a pointer or a map.
	id   int
	size uintptr
	// nilPointer gives the Go type. A reflect.Type here would slow the compiler on every generated package.
	nilPointer any
	// allocate returns the address of a new zero value.
	allocate func() pointer

	// root is the schema of a generated type. layout is the node whose keys, items or branches its fields follow.
	root   *node
	layout *node
	// members has an entry for each property of the layout.
	members []member
	// byHead is a hash table of members, counted from 1, by the start of their keys.
	byHead []uint16
	// direct is the layout, if an object of that node can be opened at once.
	direct *node

	// elem is what a list, a map, a pointer or a wrapper holds.
	elem *codec
	// value, set and null are the offsets of a wrapper's fields. null is 0 for an Optional.
	value, set, null uintptr
	// low and high are the range of an integer that is written as a number. high is 0 for any other type.
	low    int64
	high   uint64
	scalar *Scalar
	// moveEntries is set for a map.
	moveEntries func(Entries)

	*structure
}

// reader reads the value at offset i into the zero value at p, validates it against n, and returns where it ends.
// If the decoder stops, the value is incomplete and so is the offset.
type reader func(d *Decoder, c *codec, n *node, p pointer, i int) int

// writer writes the value at p from offset at, where the buffer has scalarRoom bytes, and returns where it ends.
// It checks the value against n, unless that is nil.
type writer func(e *Encoder, c *codec, n *node, p pointer, at int) int

type codecKind uint8

const (
	scalarKind  codecKind = iota
	stringKind            // a Go string that is written as one
	nilableKind           // a list, a map, raw JSON or bytes, where nil stands for absent
	pointerKind
	wrapperKind // an Optional or a Nullable
	structKind  // a generated struct of any form
)

// valueAt returns the value at p, which can be set.
func valueAt(c *codec, p pointer) reflect.Value { return reflect.ValueOf(p.like(c.nilPointer)).Elem() }

func goType(c *codec) reflect.Type { return reflect.TypeOf(c.nilPointer).Elem() }

func nilPointerTo(t reflect.Type) any { return reflect.Zero(reflect.PointerTo(t)).Interface() }

func (c *codec) isList() bool { return c.kind == nilableKind && c.elem != nil && c.moveEntries == nil }

// holdsNull reports whether null is a value of the type, as raw JSON.
func (c *codec) holdsNull() bool {
	return c.scalar == &Raw || c.kind == structKind && c.nonObject.codec != nil
}

func (c *codec) clear(p pointer) { valueAt(c, p).SetZero() }

// clone returns the address of a shallow copy.
func (c *codec) clone(p pointer) pointer {
	copied := c.allocate()
	valueAt(c, copied).Set(valueAt(c, p))
	return copied
}

// builder makes the codec of a type, and those of the types in it.
type builder struct {
	added map[codecKey]*codec
	// unfinished are the steps that need the codecs of other types, which may not be filled yet.
	unfinished []func()
	unions     []*codec
}

func buildCodec(key codecKey) *codec {
	registry.Lock()
	defer registry.Unlock()
	b := builder{added: map[codecKey]*codec{}}
	root := b.codec(key.goType, key.as, key.depth)
	for _, finish := range b.unfinished {
		finish()
	}
	for _, c := range b.unions {
		c.findTags()
		c.findSufficient()
	}
	// Other goroutines may see the codecs only now, when all are complete.
	for key, c := range b.added {
		registry.codecs.Store(key, c)
	}
	return root
}

// codec returns the codec of t, which may not be filled yet. as and depth are those of a [Field].
func (b *builder) codec(t reflect.Type, as *Scalar, depth int) *codec {
	key := codecKey{t, as, max(depth, 0)}
	if known, ok := registry.codecs.Load(key); ok {
		return known.(*codec)
	}
	if b.added[key] != nil {
		return b.added[key]
	}
	c := &codec{size: t.Size(), nilPointer: nilPointerTo(t)}
	c.allocate = func() pointer { return pointer{reflect.New(t).UnsafePointer()} }
	b.added[key] = c
	if described := registered(t); described != nil && as == nil {
		c.root = described.Schema.node()
		if described.Form != Defined {
			b.fillStructure(c, t, described)
			return c
		}
		field := described.field("")
		as, depth = field.As, field.Depth
	}
	if scalar := scalarFor(t, as, depth); scalar != nil {
		fillScalar(c, scalar, t)
		c.step, _ = stepFor(c, anything)
	} else {
		b.fillContainer(c, t, as, depth-1)
	}
	return c
}

func (t *Type) field(name string) Field {
	if i := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return t.Fields[i]
	}
	return Field{}
}

func (b *builder) fillContainer(c *codec, t reflect.Type, as *Scalar, depth int) {
	var elem reflect.Type
	switch kind := t.Kind(); {
	case kind == reflect.Slice:
		c.kind, c.read, c.write, elem = nilableKind, readList, writeList, t.Elem()
	case kind == reflect.Map && t.Key() == reflect.TypeFor[string]():
		c.kind, c.read, c.write, c.moveEntries, elem = nilableKind, readMap, writeMap, entryMover(t.Elem()), t.Elem()
	case kind == reflect.Pointer:
		c.kind, c.read, c.write, elem = pointerKind, readPointer, writePointer, t.Elem()
	case kind == reflect.Struct:
		elem = fillWrapper(c, t)
	}
	if elem == nil {
		panic(fmt.Sprintf("wire: %v is not a type that charter generates", t))
	}
	if c.kind != wrapperKind {
		c.id = registry.containers
		registry.containers++
	}
	c.elem = b.codec(elem, as, depth)
}

// fillWrapper returns the type that an Optional or a Nullable holds, or nil if t is neither.
func fillWrapper(c *codec, t reflect.Type) (elem reflect.Type) {
	c.kind, c.read, c.write = wrapperKind, readWrapper, writeWrapper
	for field := range t.Fields() {
		switch isFlag := field.Type.Kind() == reflect.Bool; {
		case field.Name == "Value":
			c.value, elem = field.Offset, field.Type
		case field.Name == "Set" && isFlag:
			c.set = field.Offset
		case field.Name == "Null" && isFlag:
			c.null = field.Offset
		default:
			return nil
		}
	}
	if t.NumField() < 2 {
		return nil
	}
	return elem
}
