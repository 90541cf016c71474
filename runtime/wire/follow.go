package wire

import (
	"bytes"
	"math/bits"
)

// This file takes a decoder through a decision tree and its plan.

// planning is a decoder's state for decision trees.
type planning struct {
	// off is set while the violations of an invalid value are listed.
	off bool
	// sawRounded is set when a trial passes over what [Decoder.checkRounded] would refuse outside one.
	// A plan does not know where the keywords as written make trials.
	sawRounded bool
	// members are those of the current object that the questions so far have passed.
	members []memberSpan
}

// memberSpan holds the offsets of a key's content and of its value.
type memberSpan struct{ name, nameEnd, value int }

// canPlan reports whether the decoder's options allow a plan.
func (d *Decoder) canPlan() bool {
	return d.tolerance <= strictCondition && !d.planning.off && !d.options.Partial && d.options.Attachments == nil
}

// checkPlanned checks the value at pos by a plan. It returns false, and reads nothing, if there is none.
func (d *Decoder) checkPlanned(n *node) bool {
	if d.stopped {
		return false
	}
	switch p := d.findPlan(n); {
	case p == nil:
		return false
	case d.failFast || p == acceptAll.plan && d.peek()|0x20 != '{':
		d.follow(p)
	default:
		d.followOrExplain(p, n)
	}
	return true
}

// followOrExplain tries the plan of n, and lists the violations without it if the value is invalid.
func (d *Decoder) followOrExplain(p *plan, n *node) {
	start, before, steps, noMessages := d.pos, d.checkpoint(), d.steps, d.noMessages
	d.failFast, d.noMessages, d.planning.sawRounded = true, true, false
	d.follow(p)
	d.failFast, d.noMessages = false, noMessages
	if !d.stopped && !d.planning.sawRounded {
		return
	}
	d.rewind(start)
	// Even a syntax error is found again, since violations may come before it.
	d.restore(before)
	if d.fatal || d.planning.sawRounded {
		d.fatal = false
		clear(d.memo.outcomes) // they say neither that reading was aborted, nor that a number was rounded
	}
	// Each attempt may use the steps that patterns had left, and the costlier one counts.
	stepsAfterPlan := max(d.steps, 0)
	d.steps, d.planning.off = steps, true
	d.evaluate(n, false)
	d.steps, d.planning.off = min(d.steps, stepsAfterPlan), false
}

// findPlan answers the questions of n's tree for the value at pos.
func (d *Decoder) findPlan(n *node) *plan {
	slot := &n.planner.roots[d.mode().index()]
	var scan cursor
	var question *decision
	for answer := 0; ; slot = &question.answers[answer] {
		next := slot.Load()
		if next == nil {
			next = n.planner.grow(slot, n, d.mode(), question, answer)
		}
		if next.answers == nil {
			if cap(d.planning.members) > maxPooled {
				d.planning.members = nil
			}
			return next.plan
		}
		question = next
		offset := d.pos
		if question.subject.isMember {
			offset = d.findMember(&scan, question.subject.key)
			if offset == escapedKey {
				return nil
			}
		}
		answer = bits.TrailingZeros8(uint8(typeOf[byteAt(d.data, offset)]) | 1<<absentAnswer)
		if question.constants != nil {
			if i := d.branchOfTag(&question.index, offset); i >= 0 {
				answer = firstConstant + i
			}
		}
	}
}

const escapedKey = -2

// findMember is [Decoder.member] for several keys of one object, which it reads at most once. scan
// is zero at the first call. It gives up with escapedKey at a key that has an escape.
func (d *Decoder) findMember(scan *cursor, key string) int {
	data, members := d.data, d.planning.members
	var more bool
	if scan.data == nil {
		members, more = members[:0], scan.first(data, d.pos)
	} else {
		for _, m := range members {
			if m.nameEnd-m.name == len(key) && string(data[m.name:m.nameEnd]) == key {
				return m.value
			}
		}
		more = scan.object && scan.next(d.skipValue(scan.value))
	}
	for ; more; more = scan.next(d.skipValue(scan.value)) {
		name := data[scan.key+1 : scan.keyEnd-1]
		if !scan.plain && bytes.IndexByte(name, '\\') >= 0 {
			return escapedKey
		}
		members = append(members, memberSpan{scan.key + 1, scan.keyEnd - 1, scan.value})
		if string(name) == key {
			d.planning.members = members
			return scan.value
		}
	}
	d.planning.members, scan.object = members, false // which marks the end
	return -1
}

// follow checks the value at pos during a trial.
func (d *Decoder) follow(p *plan) {
	if p.refuses {
		d.countViolation()
		return
	}
	start := d.pos
	for _, n := range p.parts {
		if d.restart(start) {
			d.checkLocal(n, false)
		}
	}
	for _, n := range p.whole {
		if d.restart(start) {
			d.checkAll(n, false)
		}
	}
	for _, u := range p.unions {
		if d.restart(start) {
			d.checkUnion(u, false)
		}
	}
	end := d.pos
	for _, a := range p.passes {
		if d.restart(start) {
			d.checkMultiPass(a, false)
			d.pos = end
		}
	}
}

// restart goes back to start, and reports whether the trial goes on.
func (d *Decoder) restart(start int) bool {
	if d.pos != start && !d.stopped {
		d.rewind(start)
	}
	return !d.stopped
}
