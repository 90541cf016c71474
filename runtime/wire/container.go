package wire

import (
	"encoding/json"
	"reflect"
)

// The readers in this file take generated code through objects, arrays and unions.

// Open starts on the next value, for a struct that was generated from typeSchema.
func (o *ObjectReader) Open(d *Decoder, typeSchema *Schema) { o.d, o.n = d, o.enter(d, typeSchema) }

func (o *ObjectReader) enter(d *Decoder, typeSchema *Schema) *node {
	n := d.current
	if n.source != typeSchema || !d.isOnePass(n, Object) {
		n = d.enterSlow(Object, typeSchema)
	}
	if n != nil {
		d.countStruct(len(n.props))
		if d.overlap.open {
			d.overlap.addTarget(d.pos, n)
		}
	}
	return o.begin(d, n)
}

// countStruct counts a struct against the limit on memory.
func (d *Decoder) countStruct(fields int) {
	const fieldSize = 24 // of a list or an optional string
	d.memoryLeft -= fields * fieldSize
	if d.memoryLeft < 0 {
		d.outOfMemory()
	}
}

// AtObject reports whether the next value is an object.
func (d *Decoder) AtObject() bool { return d.peek() == '{' }

// Matched reports whether the current key is undeclared and matches one of patternProperties.
func (o *ObjectReader) Matched() bool { return o.Field == Undeclared && o.d.current != anything }

// Keep reads a member that has no field. A tolerant decoder adds it to *kept,
// a JSON object, if it is undeclared; any other drops it.
func (o *ObjectReader) Keep(kept *json.RawMessage) {
	d := o.d
	d.Skip()
	if !d.options.Tolerant || o.Field != Undeclared || d.stopped || d.anyTargetStores(o.start, o.key) {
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
	n := d.current
	if !d.isOnePass(n, Array) {
		n = d.enterSlow(Array, nil)
	}
	return a.begin(d, n)
}

func (o *ObjectReader) copyName() string {
	if o.Field == Undeclared {
		return o.d.copyString(o.text)
	}
	return o.n.props[o.Field].Name
}

// Extra reads an undeclared member into *entries, and creates the map if it is nil.
func Extra[T any](o *ObjectReader, entries *map[string]T, read func(*Decoder) T) {
	if o.Field != Undeclared || o.d.current == skippedMember {
		o.d.Skip()
		return
	}
	if *entries == nil {
		*entries = map[string]T{}
	}
	key := o.copyName()
	(*entries)[key] = read(o.d)
}

// enterUnion checks every other keyword that applies to the next value, and returns the union of
// typeSchema. It returns nil if the value was refused.
func (d *Decoder) enterUnion(typeSchema *Schema) *union {
	n := d.current
	if n.orNull != nil && d.peek() != 'n' {
		n = n.orNull
	}
	if n.source != typeSchema || !n.union.onlyKeyword || typeOf[d.peek()]&n.types == 0 {
		n = d.enterSlow(allTypes, typeSchema)
		if n == nil {
			return nil
		}
	}
	return n.union
}

// OneOf returns the branch of typeSchema that the next value matches. The caller must then read
// the value as that branch. If the result is negative, the value was already read: it was refused,
// or a tolerant decoder stored it in *unknown.
func (d *Decoder) OneOf(typeSchema *Schema, unknown *json.RawMessage) int {
	u := d.enterUnion(typeSchema)
	if u == nil {
		return noBranch
	}
	var c candidates
	d.findCandidates(u, &c)
	chosen, _ := d.choose(&c, unknown)
	return chosen
}

// choose makes the first branch that the next value matches the current node.
func (d *Decoder) choose(c *candidates, unknown *json.RawMessage) (chosen int, t tolerance) {
	start := d.pos
	chosen = c.only
	if !d.needsNoTrial(c) {
		chosen, _, t = d.tryBranches(c, false)
	}
	if chosen >= 0 {
		d.current = c.branches[chosen].node
	} else if d.violationCount == 0 && unknown != nil {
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
	// overlaps is set if this anyOf has set Decoder.overlap.open.
	overlaps bool
}

// Open starts on the next value. value points to the struct that was generated from typeSchema.
// unknown is as for [Decoder.OneOf].
func (b *BranchReader) Open(d *Decoder, typeSchema *Schema, value any, unknown *json.RawMessage) {
	u := d.enterUnion(typeSchema)
	if u == nil || d.reuseDecoded(u, value) {
		return
	}
	d.countStruct(len(u.branches))
	b.d, b.value, b.start = d, value, d.pos
	d.findCandidates(u, &b.candidates)
	b.Branch, b.tolerance = d.choose(&b.candidates, unknown)
	if b.Branch < 0 {
		b.d = nil
	} else if d.options.Tolerant && b.candidates.only == manyBranches && !d.overlap.open {
		b.overlaps, d.overlap.open = true, true
	}
}

// Next moves to the next matching branch. The caller must then read the value as that branch.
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
		// A branch that accepts anything is used only if no other branch matches.
		n := b.candidates.branches[b.Branch].node
		if n == anything || !b.candidates.has(b.Branch) {
			continue
		}
		d.rewind(b.start)
		if _, ok := d.try(n, b.tolerance, false); ok {
			d.current = n
			return true
		}
	}
	d.pos, d.overlap.open = end, d.overlap.open && !b.overlaps
	d.rememberDecoded(b.candidates.union, b.value, b.start)
	return false
}

// sharedValue is an anyOf that has been decoded, and where its text ends.
type sharedValue struct {
	value reflect.Value
	end   int
}

// reuseDecoded copies an anyOf value that was already decoded for another branch of an outer
// anyOf. Without this, the work of a recursive anyOf would double at every level.
func (d *Decoder) reuseDecoded(u *union, value any) bool {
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

func (d *Decoder) rememberDecoded(u *union, value any, start int) {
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
