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
	// Code is the keyword that fails, or else syntax, duplicateKey, limit,
	// retired, or range for a valid value that its Go type cannot hold.
	Code string
	// Message never holds any part of the value.
	Message string
	// Offset is where in the text the value starts. For an undeclared property it
	// is that of the key, and for a missing one that of the object.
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

// noStep stands in the path for a container of which nothing is being read.
const noStep = math.MinInt

// maxListedSize ends the list early, so that a long key is not repeated in a hundred pointers.
const maxListedSize = 1 << 16

// fault counts a violation, and reports whether to list it. Messages are built
// only after it, so that a trial that fails allocates nothing.
func (d *Decoder) fault() bool {
	if d.stopped {
		return false
	}
	d.faults++
	d.stopped = d.quiet
	return !d.quiet
}

// refuse is fault and list, for a message that is at hand.
func (d *Decoder) refuse(code string, offset int, message string) {
	if d.fault() {
		d.list(code, offset, message)
	}
}

// list adds a violation of the value being read.
func (d *Decoder) list(code string, offset int, message string) {
	d.add(Violation{string(d.appendPointer(make([]byte, 0, 64))), code, message, offset})
}

// listKey adds a violation of a key that the object being read lacks.
func (d *Decoder) listKey(key, code string, offset int, message string) {
	pointer := appendToken(d.appendPointer(make([]byte, 0, 64)), key)
	d.add(Violation{string(pointer), code, message, offset})
}

func (d *Decoder) add(v Violation) {
	// Two keywords may lead to one fault. It is listed once but counts twice,
	// since the count is also what bounds the work.
	if !slices.Contains(d.violations, v) {
		d.violations = append(d.violations, v)
	}
	d.listedSize += len(v.Pointer)
	if d.faults >= d.options.Limits.violations() || d.listedSize > maxListedSize {
		d.stopped, d.fatal = true, true
	}
}

// abort ends all reading, trials too: no schema can accept this text.
func (d *Decoder) abort(code string, offset int, message string) {
	if d.stopped {
		return
	}
	d.faults++
	if !d.silent {
		d.list(code, offset, message)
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

func (d *Decoder) outOfRoom() {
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

// wrongType refuses the value at pos, whose type n does not admit, and moves past it.
func (d *Decoder) wrongType(n *node) {
	start := d.pos
	if d.quiet {
		d.fault()
		return
	}
	d.check(anything, false)
	if d.fault() {
		code, message := n.typeFault()
		d.list(code, start, message)
	}
}

func (n *node) typeFault() (code, message string) {
	s := n.source
	switch {
	case s.Advice != "":
		return "retired", "is retired: " + s.Advice
	case s.Never:
		return "not", "is not allowed"
	case s.Version:
		return "type", versionMessage
	case n.enum != nil:
		return n.enum.fault()
	}
	return "type", "must be " + s.Types.String()
}

// countFault words a count that lies outside low and high.
func countFault(count, low, high int, keyword, one, many string) (code, message string) {
	code, message, bound := "min", "must have at least ", low
	if count > high {
		code, message, bound = "max", "must have at most ", high
	}
	if bound == 1 {
		many = one
	}
	return code + keyword, message + strconv.Itoa(bound) + " " + many
}

func (d *Decoder) badCount(offset, count, low, high int, keyword, one, many string) {
	if d.fault() {
		code, message := countFault(count, low, high, keyword, one, many)
		d.list(code, offset, message)
	}
}

// someOf joins the first few names of a list that may be long.
func someOf(names []string) string {
	const shown = 12
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and " + strconv.Itoa(len(names)-shown) + " more"
	}
	return strings.Join(names, ", ")
}
