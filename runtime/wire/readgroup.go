package wire

import (
	"encoding/json"
	"reflect"
)

// The readers in this file lead generated code through containers and unions.

// Open starts on the next value, for a struct that was made from the schema home.
func (o *ObjectReader) Open(d *Decoder, home *Schema) { o.d, o.n = d, o.enter(d, home) }

func (o *ObjectReader) enter(d *Decoder, home *Schema) *node {
	n := d.at
	if n.source != home || !d.direct(n, Object) {
		n = d.detour(Object, home)
	}
	if n != nil {
		d.build(len(n.props))
		if d.overlap.open {
			d.overlap.note(d.pos, n)
		}
	}
	return o.begin(d, n)
}

// build counts a struct against the limit on memory.
func (d *Decoder) build(fields int) {
	const fieldSize = 24 // of a list or an optional string
	d.room -= fields * fieldSize
	if d.room < 0 {
		d.outOfRoom()
	}
}

// AtObject reports whether the next value is an object.
func (d *Decoder) AtObject() bool { return d.peek() == '{' }

// Matched reports whether the current key is undeclared and matches one of patternProperties.
func (o *ObjectReader) Matched() bool { return o.Field == Undeclared && o.d.at != anything }

// Keep reads a member that has no field. A tolerant decoder adds it to *kept,
// a JSON object, if it is undeclared; any other drops it.
func (o *ObjectReader) Keep(kept *json.RawMessage) {
	d := o.d
	d.Skip()
	if !d.options.Tolerant || o.Field != Undeclared || d.stopped || d.placed(o.start, o.key) {
		return
	}
	d.overlap.kept = d.overlap.kept || d.overlap.open
	if !o.keeping {
		*kept, o.keeping = json.RawMessage{'{'}, true
	} else {
		(*kept)[len(*kept)-1] = ','
	}
	*kept = append(append(*kept, d.data[o.key:d.pos]...), '}')
}

// Open starts on the next value, for a list or a tuple.
func (a *ArrayReader) Open(d *Decoder) { a.d, a.n = d, a.enter(d) }

func (a *ArrayReader) enter(d *Decoder) *node {
	n := d.at
	if !d.direct(n, Array) {
		n = d.detour(Array, nil)
	}
	return a.begin(d, n)
}

func (o *ObjectReader) keptName() string {
	if o.Field == Undeclared {
		return o.d.keep(o.text)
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
		n = d.detour(allTypes, home)
		if n == nil {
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
	var c candidates
	d.sift(u, &c)
	chosen, _ := d.choose(&c, unknown)
	return chosen
}

// choose readies the first branch that the next value matches.
func (d *Decoder) choose(c *candidates, unknown *json.RawMessage) (chosen int, t tolerance) {
	start := d.pos
	chosen = c.only
	if !d.decides(c) {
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
	// overlaps is set if this anyOf has opened the Decoder's overlap.
	overlaps bool
}

// Open starts on the next value for value, a pointer to the struct that was made
// from home. unknown is as for [Decoder.OneOf].
func (b *BranchReader) Open(d *Decoder, home *Schema, value any, unknown *json.RawMessage) {
	u := d.enterUnion(home)
	if u == nil || d.shared(u, value) {
		return
	}
	d.build(len(u.branches))
	b.d, b.value, b.start = d, value, d.pos
	d.sift(u, &b.candidates)
	b.Branch, b.tolerance = d.choose(&b.candidates, unknown)
	if b.Branch < 0 {
		b.d = nil
	} else if d.options.Tolerant && b.candidates.only == manyBranches && !d.overlap.open {
		b.overlaps, d.overlap.open = true, true
	}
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
	d.pos, d.overlap.open = end, d.overlap.open && !b.overlaps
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
