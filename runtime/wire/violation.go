package wire

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Violation is one way in which a value fails its schema.
type Violation struct {
	// Pointer is the JSON Pointer of the value, or of the property that is
	// missing or undeclared.
	Pointer string
	// Code is the keyword that fails, or one of syntax, duplicateKey, limit, retired and range. range
	// means that the value is valid but its Go type cannot hold it.
	Code string
	// Message never contains any part of the value.
	Message string
	// Offset is where the value starts in the text. For an undeclared property it is the offset of the
	// key, and for a missing one the offset of the object.
	Offset int
}

// Invalid lists a value's violations in the order of the text. There is at least one.
type Invalid struct {
	Violations []Violation
}

func (e *Invalid) Error() string {
	first := e.Violations[0]
	text := cmp.Or(first.Pointer, "the value") + " " + first.Message
	if more := len(e.Violations) - 1; more > 0 {
		text += " (and " + strconv.Itoa(more) + " more)"
	}
	return text
}

func newInvalid(violations []Violation) *Invalid {
	slices.SortStableFunc(violations, func(a, b Violation) int { return a.Offset - b.Offset })
	return &Invalid{violations}
}

// noStep is the step inside a container when no member or item is being read.
const noStep = math.MinInt

// maxListedSize limits the total length of the pointers, so that a long key is not repeated a hundred times.
const maxListedSize = 1 << 16

// countViolation counts a violation, and reports whether to list it. Callers build the message
// only then, so that a failed trial allocates nothing.
func (d *Decoder) countViolation() bool { return d.tolerance != tolerateStored && d.countAlways() }

// countAlways is countViolation for one that no tolerance allows.
func (d *Decoder) countAlways() bool {
	if d.stopped {
		return false
	}
	d.violationCount++
	d.stopped = d.failFast
	return !d.failFast
}

// refuse calls countViolation and report, for a message that costs nothing to build.
func (d *Decoder) refuse(code string, offset int, message string) {
	if d.countViolation() {
		d.report(code, offset, message)
	}
}

// report lists a violation of the current value.
func (d *Decoder) report(code string, offset int, message string) {
	d.add(Violation{string(d.appendPointer(make([]byte, 0, 64))), code, message, offset})
}

// reportKey lists a violation for a key of the current object.
func (d *Decoder) reportKey(key, code string, offset int, message string) {
	pointer := appendToken(d.appendPointer(make([]byte, 0, 64)), key)
	d.add(Violation{string(pointer), code, message, offset})
}

func (d *Decoder) add(v Violation) {
	if d.noteNullMember(v) {
		return
	}
	// Two keywords may report the same violation. It is listed once but counted twice, because the
	// count also limits the work.
	if !slices.Contains(d.violations, v) {
		d.violations = append(d.violations, v)
	}
	d.listedSize += len(v.Pointer)
	if d.violationCount >= d.options.Limits.violations() || d.listedSize > maxListedSize {
		d.stopped, d.fatal = true, true
	}
}

// abort ends all reading, trials too: no schema can accept this text.
func (d *Decoder) abort(code string, offset int, message string) {
	if d.stopped {
		return
	}
	d.violationCount++
	if !d.noMessages {
		d.report(code, offset, message)
	}
	d.stopped, d.fatal = true, true
}

func (d *Decoder) malformed(offset int, wanted string) {
	if offset >= len(d.data) {
		d.abort("syntax", len(d.data), "is not JSON: the text ends where "+wanted+" should be")
		return
	}
	d.abort("syntax", offset, "is not JSON: expected "+wanted+" at byte "+strconv.Itoa(offset))
}

func (d *Decoder) tooDeep() {
	d.abort("limit", d.pos, "is nested more than "+strconv.Itoa(d.maxDepth)+" deep")
}

// outOfMemory is not inlined, so that spend can be.
//
//go:noinline
func (d *Decoder) outOfMemory() {
	d.abort("limit", d.pos, "is past the memory that one value may take")
}

func (d *Decoder) appendPointer(b []byte) []byte {
	for _, step := range append(d.path, d.step) {
		switch {
		case step == noStep:
		case step < 0:
			b = strconv.AppendInt(append(b, '/'), int64(^step), 10)
		default:
			b = appendToken(b, string(Unquote(d.data[step:stringEnd(d.data, step)])))
		}
	}
	return b
}

func appendToken(b []byte, key string) []byte { return append(append(b, '/'), EscapeToken(key)...) }

// wrongType refuses the value at pos, whose type n does not allow, and moves past it.
func (d *Decoder) wrongType(n *node) {
	start := d.pos
	if d.failFast {
		d.countViolation()
		return
	}
	d.check(anything, false)
	if d.countViolation() {
		code, message := n.typeViolation()
		d.report(code, start, message)
	}
}

func (n *node) typeViolation() (code, message string) {
	s := n.source
	switch {
	case s.Advice != "":
		return "retired", "is retired: " + s.Advice
	case s.Never:
		return "not", "is not allowed"
	case s.Version:
		return "type", versionMessage
	case n.enum != nil:
		return n.enum.violation()
	}
	return "type", "must be " + s.Types.String()
}

// countMessage describes a count that is below low or above high.
func countMessage(count, low, high int, keyword, one, many string) (code, message string) {
	code, message, bound := "min", "must have at least ", low
	if count > high {
		code, message, bound = "max", "must have at most ", high
	}
	if bound == 1 {
		many = one
	}
	return code + keyword, message + strconv.Itoa(bound) + " " + many
}

func (d *Decoder) refuseCount(offset, count, low, high int, keyword, one, many string) {
	if d.countViolation() {
		code, message := countMessage(count, low, high, keyword, one, many)
		d.report(code, offset, message)
	}
}

// joinFirstFew joins the first few names of a list that may be long.
func joinFirstFew(names []string) string {
	const shown = 12
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and " + strconv.Itoa(len(names)-shown) + " more"
	}
	return strings.Join(names, ", ")
}
