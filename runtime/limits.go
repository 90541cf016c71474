package runtime

import (
	"cmp"

	"github.com/charter/charter/runtime/wire"
)

// Limits restrict what one message may cost. A zero field takes the default that its comment ends with.
type Limits struct {
	// Body limits, in bytes, what is kept in memory: a JSON, form or text body,
	// the fields of a multipart body together, or one item of a stream. 8 MiB,
	// and 64 MiB for a text response with nothing to validate, such as CSV.
	Body int64
	// Upload limits, in bytes, a raw or multipart body. 1 GiB.
	Upload int64
	// Parts limits the parts of a multipart body. 1,000.
	Parts int
	// Fields limits the keys of a form, counting each one in brackets. 100,000.
	Fields int
	// Depth limits nesting. 256.
	Depth int
	// NumberLength limits the characters of a number. 1,000.
	NumberLength int
	// Exponent limits a number's exponent, positive or negative. 1,000.
	Exponent int
	// Violations limits how many violations are listed. 100.
	Violations int
	// PatternSteps limits the backtracking of patterns over one value. 10,000,000.
	PatternSteps int
	// Memory limits, in bytes, what one value is decoded into, since an empty object takes as
	// much as a full one. 256 MiB, or 32 times the value's text if that is more.
	Memory int
}

// WithDefaults returns l with the default in each field that is zero. Memory stays
// zero, because its default depends on the value.
func (l Limits) WithDefaults() Limits {
	l.Body = cmp.Or(l.Body, 8<<20)
	l.Upload = cmp.Or(l.Upload, 1<<30)
	l.Parts = cmp.Or(l.Parts, 1000)
	l.Fields = cmp.Or(l.Fields, 100_000)
	l.Depth = cmp.Or(l.Depth, wire.DefaultDepth)
	l.NumberLength = cmp.Or(l.NumberLength, wire.DefaultNumberLength)
	l.Exponent = cmp.Or(l.Exponent, wire.DefaultExponent)
	l.Violations = cmp.Or(l.Violations, wire.DefaultViolations)
	l.PatternSteps = cmp.Or(l.PatternSteps, wire.DefaultPatternSteps)
	return l
}
