package wire

import "math"

// This file has what package storage needs from the decoder.

// BranchChooser returns the index of the branch that is to hold a stored value, or -1.
type BranchChooser func(value []byte, branches []StoredBranch, exactlyOne bool) int

// StoredBranch is a branch of a union. Its Go type follows Layout, which also has the properties beside the union.
type StoredBranch struct{ Schema, Layout *Schema }

// DecodeStored decodes valid JSON into the generated value that v points to, and refuses only what its type cannot hold. If that includes
// members that are null, it returns the offsets of their values, so that the caller can try again without them.
func DecodeStored(data []byte, v any, choose BranchChooser) (nulls map[int]bool, err error) {
	d := open(data, &Options{Stored: true, chooseStored: &choose})
	d.retains = true
	c, p := d.codecs.find(v)
	c.clear(p)
	d.pos = c.read(d, c, c.root, p, d.pos)
	nulls = d.takeNullMembers()
	return nulls, d.finish()
}

// nullMember is the code of a stored member that is null, where its type has no room for that.
const nullMember = "null"

// noteNullMember reports whether v, which was just counted, is such a member. It is then listed past every limit, and does not count.
func (d *Decoder) noteNullMember(v Violation) bool {
	if !d.options.Stored || v.Code != "range" || d.step < 0 || d.data[v.Offset] != 'n' {
		return false
	}
	d.violations = append(d.violations, Violation{Code: nullMember, Offset: v.Offset})
	d.violationCount--
	return true
}

// takeNullMembers removes them from the violations, and returns their offsets.
func (d *Decoder) takeNullMembers() map[int]bool {
	offsets := map[int]bool{}
	var others []Violation
	for _, v := range d.violations {
		if v.Code == nullMember {
			offsets[v.Offset] = true
		} else {
			others = append(others, v)
		}
	}
	d.violations = others
	return offsets
}

// kept returns how many items or members a reader stores, where the schema allows limit.
func (d *Decoder) kept(limit int) int {
	if d.options.Stored {
		return math.MaxInt
	}
	return limit
}

// chooseStored is [Decoder.choose] for a stored value, which may match no branch, or several.
func (d *Decoder) chooseStored(c *candidates, parts []part) int {
	start := d.pos
	end := valueEnd(d.data, start)
	chosen := noBranch
	if !c.tagged {
		chosen = c.closestBranch(d.data[start:end], parts, *d.options.chooseStored)
	}
	if chosen == noBranch {
		d.outOfRange(start, "one of "+c.names())
		d.pos = end
	}
	return chosen
}

// closestBranch returns the only branch of the value's type, the one that choose picks among several, or noBranch.
func (c *candidates) closestBranch(value []byte, parts []part, choose BranchChooser) int {
	var ofType []int
	var branches []StoredBranch
	for i, b := range c.branches {
		layout := b.node
		if s := parts[i].structCodec(); s != nil {
			layout = s.layout
		}
		if b.types&c.kind != 0 {
			ofType, branches = append(ofType, i), append(branches, StoredBranch{b.node.source, layout.source})
		}
	}
	if len(ofType) == 1 {
		return ofType[0]
	}
	if i := choose(value, branches, c.exactlyOne); i >= 0 {
		return ofType[i]
	}
	return noBranch
}

// Forbids reports whether a value of s can have a property that is not sent in a direction.
func (s *Schema) Forbids(d Direction) bool { return s.hasForbiddenProperties(d) }

// ForbiddenIn returns the offsets of the values that [Schema.Strip] leaves out.
func (s *Schema) ForbiddenIn(data []byte, d Direction) map[int]bool {
	offsets := map[int]bool{}
	s.stripAndList(data, d, offsets)
	return offsets
}

// Walk returns the end of the value at start in valid JSON. For each member or item, it calls visit with
// the key, if there is one, and the start of the value. visit returns the end, so no byte is read twice.
func Walk(data []byte, start int, visit func(key []byte, start int) (end int)) int {
	if data[start]|0x20 != '{' {
		return valueEnd(data, start)
	}
	var c cursor
	var key, scratch []byte
	end := start + 1
	for more := c.first(data, start); more; more = c.next(end) {
		if c.object {
			key = c.name(&scratch)
		}
		end = visit(key, c.value)
	}
	return skipSpace(data, end) + 1
}
