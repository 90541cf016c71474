package wire

import (
	"encoding/json"
	"reflect"
)

// The readers in this file lead generated code through containers and unions.

// Object opens the next value for a struct that was made from the schema home.
func (d *Decoder) Object(home *Schema) (o ObjectReader) {
	n := d.at
	if n.source != home || typeOf[d.peek()]&n.plain != Object {
		if n = d.detour(Object, home); n == nil {
			return o
		}
	}
	o.open(d, n)
	return o
}

// AtObject reports whether the next value is an object.
func (d *Decoder) AtObject() bool { return d.peek() == '{' }

// Matched reports whether the current key is undeclared and matches one of patternProperties.
func (o *ObjectReader) Matched() bool { return o.Field == Undeclared && o.d.at != anything }

// Keep reads a member that has no field. A tolerant decoder adds it to *kept,
// a JSON object, if it is undeclared; any other drops it.
func (o *ObjectReader) Keep(kept *json.RawMessage) {
	d := o.d
	if d.Skip(); !d.options.Tolerant || o.Field != Undeclared || d.stopped {
		return
	}
	if len(*kept) == 0 {
		*kept = append(*kept, '{')
	} else {
		(*kept)[len(*kept)-1] = ','
	}
	*kept = append(append(*kept, d.data[o.key:d.pos]...), '}')
}

// Array opens the next value for a tuple.
func (d *Decoder) Array() (a ArrayReader) {
	if n := d.enter(Array); n != nil {
		a.open(d, n)
	}
	return a
}

// List reads an array whose items read returns. The result is never nil.
func List[T any](d *Decoder, read func(*Decoder) T) []T { return list(d, read, nil) }

// ListOf is List for items that decode in place.
func ListOf[T any](d *Decoder, decode func(*T, *Decoder)) []T { return list(d, nil, decode) }

// list gathers the items in a spare slice, so that the result is allocated once and to size.
func list[T any](d *Decoder, read func(*Decoder) T, decode func(*T, *Decoder)) []T {
	slot := d.spareList((*[]T)(nil))
	spare, ok := (*slot).(*[]T)
	if !ok {
		spare = new([]T)
		*slot = spare
	}
	items := *spare
	for a := d.Array(); a.Next(); {
		if read != nil {
			items = append(items, read(d))
			continue
		}
		var zero T
		items = append(items, zero)
		decode(&items[len(items)-1], d)
	}
	if len(items) > maxSpareItems {
		*spare = nil
		return items
	}
	result := make([]T, len(items))
	copy(result, items)
	clear(items)
	*spare = items[:0]
	return result
}

const (
	maxSpareItems = 4096
	// Lists this deep share their spares with no others, as they are few.
	spareDepths    = 16
	sparesPerDepth = 4
)

// spareList returns the slot for the spare of a list at this depth, whose type is like's.
func (d *Decoder) spareList(like any) *any {
	depth := len(d.path)
	if depth >= spareDepths {
		return new(any)
	}
	slots := &d.lists[depth]
	for i := range slots {
		if slots[i] == nil || reflect.TypeOf(slots[i]) == reflect.TypeOf(like) {
			return &slots[i]
		}
	}
	return &slots[d.pos%sparesPerDepth]
}

// Map reads an object whose values read returns. The result is never nil.
func Map[T any](d *Decoder, read func(*Decoder) T) map[string]T {
	entries := map[string]T{}
	var o ObjectReader
	if n := d.enter(Object); n != nil {
		o.open(d, n)
	}
	for o.Next() {
		if d.at == refused {
			d.Skip()
			continue
		}
		key := o.keptName()
		entries[key] = read(d)
	}
	return entries
}

func (o *ObjectReader) keptName() string {
	if o.Field == Undeclared {
		return o.d.keep(o.name())
	}
	return o.n.props[o.Field].Name
}

// Extra reads an undeclared member into *entries, which it makes if need be.
func Extra[T any](o *ObjectReader, entries *map[string]T, read func(*Decoder) T) {
	if o.Field != Undeclared || o.d.at == refused {
		o.d.Skip()
		return
	}
	if *entries == nil {
		*entries = map[string]T{}
	}
	key := o.keptName()
	(*entries)[key] = read(o.d)
}

// enterUnion returns the union of home, once every other keyword that applies
// to the next value has passed. It is nil if the value has been refused.
func (d *Decoder) enterUnion(home *Schema) *union {
	n := d.at
	if n.orNull != nil && d.peek() != 'n' {
		n = n.orNull
	}
	if n.source != home || !n.union.alone || typeOf[d.peek()]&n.types == 0 {
		if n = d.detour(allTypes, home); n == nil {
			return nil
		}
	}
	return n.union
}

// OneOf returns which branch of home the next value matches, and the caller must
// then read the value as that branch. If it is negative, the value has been
// read: it is refused, or else a tolerant decoder has put it in *unknown.
func (d *Decoder) OneOf(home *Schema, unknown *json.RawMessage) int {
	u := d.enterUnion(home)
	if u == nil {
		return noBranch
	}
	c := d.sift(u)
	chosen, _ := d.choose(&c, unknown)
	return chosen
}

// choose readies the first branch that the next value matches.
func (d *Decoder) choose(c *candidates, unknown *json.RawMessage) (chosen int, t tolerance) {
	start := d.pos
	if chosen = c.only; !d.decides(c) {
		chosen, _, t = d.trials(c, false)
	}
	if chosen >= 0 {
		d.at = c.branches[chosen].node
	} else if d.faults == 0 && unknown != nil {
		*unknown = append(json.RawMessage(nil), d.data[start:d.pos]...)
	}
	return chosen, t
}

// BranchReader steps through the branches of an anyOf that a value matches.
type BranchReader struct {
	// Branch is the index of the current branch.
	Branch int

	d          *Decoder
	candidates candidates
	tolerance  tolerance
	value      any
	start      int
	begun      bool
}

// AnyOf opens the next value for value, a pointer to the struct that was made
// from home. unknown is as for OneOf.
func (d *Decoder) AnyOf(home *Schema, value any, unknown *json.RawMessage) (b BranchReader) {
	u := d.enterUnion(home)
	if u == nil || d.shared(u, value) {
		return b
	}
	b = BranchReader{d: d, candidates: d.sift(u), value: value, start: d.pos}
	if b.Branch, b.tolerance = d.choose(&b.candidates, unknown); b.Branch < 0 {
		b.d = nil
	}
	return b
}

// Next moves to the next matching branch, as which the caller must then read the value.
func (b *BranchReader) Next() bool {
	d := b.d
	if d == nil || d.stopped {
		return false
	}
	if !b.begun {
		b.begun = true
		return true
	}
	end := d.pos
	for b.Branch++; b.Branch < len(b.candidates.branches); b.Branch++ {
		// A branch that accepts anything holds only what no other does.
		n := b.candidates.branches[b.Branch].node
		if n == anything || !b.candidates.has(b.Branch) {
			continue
		}
		d.rewind(b.start)
		if _, ok := d.try(n, b.tolerance, false); ok {
			d.at = n
			return true
		}
	}
	d.pos = end
	d.share(b.candidates.union, b.value, b.start)
	return false
}

// sharedValue is an anyOf that has been decoded, and where its text ends.
type sharedValue struct {
	value reflect.Value
	end   int
}

// shared copies an anyOf that was decoded for another branch of an enclosing
// one. Without that, a recursive anyOf would double at every level.
func (d *Decoder) shared(u *union, value any) bool {
	if d.memo.values == nil {
		return false
	}
	known, ok := d.memo.values[sharedKey{u, reflect.TypeOf(value), d.pos}]
	if ok {
		reflect.ValueOf(value).Elem().Set(known.value)
		d.pos = known.end
	}
	return ok
}

func (d *Decoder) share(u *union, value any, start int) {
	if d.memo.outcomes == nil || typeOf[d.data[start]]&(Array|Object) == 0 {
		return
	}
	if d.memo.values == nil {
		d.memo.values = map[sharedKey]sharedValue{}
	}
	original := reflect.ValueOf(value).Elem()
	copied := reflect.New(original.Type()).Elem()
	copied.Set(original)
	d.memo.values[sharedKey{u, reflect.TypeOf(value), start}] = sharedValue{copied, d.pos}
}

type sharedKey struct {
	union  *union
	goType reflect.Type
	offset int
}
