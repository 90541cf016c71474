package wire

import "bytes"

// enterUnion checks every other keyword that applies to the value at pos, and returns the union of
// a layout. It returns nil if the value was refused.
func (d *Decoder) enterUnion(n, layout *node) *union {
	if d.within != nil && len(d.path) == 0 {
		return layout.union // the first decoding checked the other keywords, against the schema that applied there
	}
	if d.peek() != 'n' {
		n = n.notNull()
	}
	if (n != layout || !n.union.onlyKeyword || typeOf[d.peek()]&n.types == 0) && d.enterSlow(n, allTypes, layout) == nil {
		return nil
	}
	return layout.union
}

func readOneOf(d *Decoder, c *codec, n *node, p pointer, i int) int {
	d.pos = i
	u := d.enterUnion(n, c.layout)
	if u == nil {
		return d.pos
	}
	var possible candidates
	d.findCandidates(u, &possible)
	if chosen, _ := d.choose(&possible, c, p); chosen >= 0 {
		value := as[interfaceHeader](p)
		d.readBranch(c, chosen, pointerTo(&value.value))
		if !value.value.isNil() {
			value.dynamicType = c.parts[chosen].dynamicType
		}
	}
	return d.pos
}

// readBranch reads the value at pos as the branch with an index.
func (d *Decoder) readBranch(c *codec, index int, p pointer) {
	if n, branch := c.layout.union.branches[index].node, &c.parts[index]; branch.codec != nil {
		d.pos = d.readPart(branch, n, p, d.pos)
	} else {
		d.check(n, false)
	}
}

// choose returns the first branch that the value at pos matches. If the result is negative, the value has been
// read: it was refused, or a tolerant decoder has stored it in the field Unknown of the union at p.
func (d *Decoder) choose(possible *candidates, c *codec, p pointer) (chosen int, t tolerance) {
	if d.needsNoTrial(possible) {
		return possible.only, strict
	}
	if d.options.Stored {
		return d.chooseStored(possible, c.parts), strict
	}
	start := d.pos
	chosen, end, t := d.tryBranches(possible, false)
	if possible.exactlyOne && possible.only == manyBranches {
		d.watch(end) // a change could make another branch match too
	}
	if chosen < 0 && d.violationCount == 0 && c.unknown.codec != nil {
		*as[[]byte](p.at(c.unknown.offset)) = bytes.Clone(d.data[start:d.pos])
	}
	return chosen, t
}

// readAnyOf reads the value into each branch that it matches.
func readAnyOf(d *Decoder, c *codec, n *node, p pointer, start int) int {
	d.pos = start
	u := d.enterUnion(n, c.layout)
	if u == nil || d.reuseDecoded(c, p) {
		return d.pos
	}
	memoryLeft, countedOnce := d.memoryLeft, d.countedOnce
	var possible candidates
	d.findCandidates(u, &possible)
	first, t := d.choose(&possible, c, p)
	if first < 0 || d.stopped {
		return d.pos
	}
	overlaps := d.options.Tolerant && possible.only == manyBranches && !d.overlap.open
	d.overlap.open = d.overlap.open || overlaps
	d.readBranch(c, first, p)
	end, several := d.pos, false
	// A stored value may have been put into a branch that was no candidate.
	for i := first + 1; first != possible.only && i < len(u.branches) && !d.stopped; i++ {
		// A branch that accepts anything is used only if no other branch matches.
		if u.branches[i].node == anything || !possible.has(i) {
			continue
		}
		d.rewind(start)
		if _, ok := d.try(u.branches[i].node, t, false); ok {
			d.readBranch(c, i, p)
			d.spendOnce(end - start)
			several = true
		}
	}
	if d.stopped {
		return d.pos
	}
	d.pos, d.overlap.open = end, d.overlap.open && !overlaps
	if several && c.original.codec != nil {
		*as[*Original](p.at(c.original.offset)) = d.original(start)
		d.reserve(memoryLeft - d.memoryLeft - (d.countedOnce - countedOnce))
	}
	if max(memoryLeft-d.memoryLeft, end-start) >= minRememberedCost {
		d.rememberDecoded(c, p, start)
	}
	return end
}

// sharedValue is a copy of an anyOf that has been decoded, and where its text ends.
type sharedValue struct {
	value pointer
	end   int
}

type sharedKey struct {
	codec  *codec
	offset int
}

// sharedValueSize is the memory of an entry in memo.values, without the value.
const sharedValueSize = 128

// reuseDecoded copies an anyOf value that was already decoded for another branch of an outer
// anyOf. Without this, the work of a recursive anyOf would double at every level.
func (d *Decoder) reuseDecoded(c *codec, p pointer) bool {
	if d.memo.values == nil {
		return false
	}
	known, ok := d.memo.values[sharedKey{c, d.pos}]
	if ok {
		valueAt(c, p).Set(valueAt(c, known.value))
		d.spendOnce(d.pos - known.end)
		d.pos = known.end
	}
	return ok
}

func (d *Decoder) rememberDecoded(c *codec, p pointer, start int) {
	if d.memo.outcomes == nil || typeOf[d.data[start]]&(Array|Object) == 0 {
		return
	}
	if d.memo.values == nil {
		d.memo.values = map[sharedKey]sharedValue{}
	}
	d.spend(sharedValueSize + int(c.size))
	d.memo.values[sharedKey{c, start}] = sharedValue{c.clone(p), d.pos}
}
