package wire

import (
	"cmp"
	"encoding/json"
)

// The readers in this file take generated code through objects, arrays and oneOf.

// Open starts on the next value, for a struct that was generated from typeSchema.
func (o *ObjectReader) Open(d *Decoder, typeSchema *Schema) { o.d, o.n = d, o.enter(d, typeSchema) }

func (o *ObjectReader) enter(d *Decoder, typeSchema *Schema) *node {
	if n := d.current(); n.source == typeSchema && n.onePass&Object != 0 && len(n.props) <= 64 && !d.overlap.open && d.at('{') && d.descendInPlace() {
		o.reset(d, n)
		return n
	}
	return o.enterSlow(d, typeSchema)
}

func (o *ObjectReader) enterSlow(d *Decoder, typeSchema *Schema) *node {
	n := d.current()
	if n.source != typeSchema || !d.isOnePass(n, Object) {
		n = d.enterSlow(Object, typeSchema)
	}
	if d.overlap.open && n != nil {
		d.overlap.addTarget(d.pos, n)
	}
	return o.begin(d, n)
}

// AtObject reports whether the next value is an object.
func (d *Decoder) AtObject() bool { return d.peek() == '{' }

// Matched reports whether the current key is undeclared and matches one of patternProperties.
func (o *ObjectReader) Matched() bool {
	return o.Field == Undeclared && o.d.current() != anything && o.d.current() != skippedMember
}

// Open starts on the next value, for a list or a tuple.
func (a *ArrayReader) Open(d *Decoder) { a.d, a.n = d, a.enter(d) }

func (a *ArrayReader) enter(d *Decoder) *node {
	n := d.current()
	if !d.isOnePass(n, Array) {
		n = d.enterSlow(Array, nil)
	}
	return a.begin(d, n)
}

// enterUnion checks every other keyword that applies to the next value, and returns the union of
// typeSchema. It returns nil if the value was refused.
func (d *Decoder) enterUnion(typeSchema *Schema) *union {
	if d.within != nil && len(d.path) == 0 {
		// The first decoding checked the other keywords, against the schema that applied there.
		n := typeSchema.node()
		return cmp.Or(n.orNull, n).union
	}
	n := d.current()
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
	d.spend(boxSize)
	chosen, _ := d.choose(&c, unknown)
	return chosen
}

// boxSize is the most that a list or a scalar takes when it is stored in an interface.
const boxSize = 24

// choose makes the first branch that the next value matches the current node.
func (d *Decoder) choose(c *candidates, unknown *json.RawMessage) (chosen int, t tolerance) {
	start := d.pos
	chosen = c.only
	if !d.needsNoTrial(c) {
		if d.options.Stored {
			return d.chooseStored(c), strict
		}
		var end int
		chosen, end, t = d.tryBranches(c, false)
		if c.exactlyOne && c.only == manyBranches {
			d.watch(end) // a change could make another branch match too
		}
	}
	if chosen >= 0 {
		d.moveTo(c.branches[chosen].node)
	} else if d.violationCount == 0 && unknown != nil {
		*unknown = append(json.RawMessage(nil), d.data[start:d.pos]...)
	}
	return chosen, t
}
