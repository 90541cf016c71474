package wire

import (
	"encoding/json"
	"reflect"
)

// BranchReader steps through the branches of an anyOf that a value matches.
type BranchReader struct {
	// Branch is the index of the current branch.
	Branch int

	d          *Decoder
	candidates candidates
	tolerance  tolerance
	value      any
	original   **Original
	start      int
	// count is the number of branches so far.
	count int
	// pending is the text of the current branch, if it is not the first. It counts once the branch has been read.
	pending int
	// memoryLeft and countedOnce are those of the decoder at the start.
	memoryLeft, countedOnce int
	// overlaps is set if this anyOf has set Decoder.overlap.open.
	overlaps bool
}

// Open starts on the next value. value points to the struct that was generated from typeSchema.
// unknown is as for [Decoder.OneOf]. *original is set if several branches match. original is nil
// if they never do.
func (b *BranchReader) Open(d *Decoder, typeSchema *Schema, value any, unknown *json.RawMessage, original **Original) {
	u := d.enterUnion(typeSchema)
	if u == nil || d.reuseDecoded(u, value) {
		return
	}
	b.d, b.value, b.original, b.start = d, value, original, d.pos
	b.memoryLeft, b.countedOnce = d.memoryLeft, d.countedOnce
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
	if b.count == 0 {
		b.count++
		return true
	}
	end := d.pos
	d.spendOnce(b.pending)
	for b.Branch++; b.Branch < len(b.candidates.branches); b.Branch++ {
		// A branch that accepts anything is used only if no other branch matches.
		n := b.candidates.branches[b.Branch].node
		if n == anything || !b.candidates.has(b.Branch) {
			continue
		}
		d.rewind(b.start)
		if _, ok := d.try(n, b.tolerance, false); ok {
			d.moveTo(n)
			b.count++
			b.pending = end - b.start
			return true
		}
	}
	d.pos, d.overlap.open = end, d.overlap.open && !b.overlaps
	if b.count > 1 && b.original != nil {
		*b.original = d.original(b.start)
		d.reserve(b.memoryLeft - d.memoryLeft - (d.countedOnce - b.countedOnce))
	}
	if max(b.memoryLeft-d.memoryLeft, end-b.start) >= minRememberedCost {
		d.rememberDecoded(b.candidates.union, b.value, b.start)
	}
	return false
}

// sharedValue is an anyOf that has been decoded, and where its text ends.
type sharedValue struct {
	value any // a pointer to a copy
	end   int
}

// sharedValueSize is the memory of an entry in memo.values, without the value.
const sharedValueSize = 128

// reuseDecoded copies an anyOf value that was already decoded for another branch of an outer
// anyOf. Without this, the work of a recursive anyOf would double at every level.
func (d *Decoder) reuseDecoded(u *union, value any) bool {
	if d.memo.values == nil {
		return false
	}
	known, ok := d.memo.values[sharedKey{u, reflect.TypeOf(value), d.pos}]
	if ok {
		reflect.ValueOf(value).Elem().Set(reflect.ValueOf(known.value).Elem())
		d.spendOnce(d.pos - known.end)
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
	copied := reflect.New(original.Type())
	copied.Elem().Set(original)
	d.spend(sharedValueSize + int(original.Type().Size()))
	d.memo.values[sharedKey{u, reflect.TypeOf(value), start}] = sharedValue{copied.Interface(), d.pos}
}

type sharedKey struct {
	union  *union
	goType any // a reflect.Type
	offset int
}
