package wire

// Options change how a value is validated. The zero value is strict and has no direction.
type Options struct {
	Direction Direction
	// Tolerant allows what a newer server may add: keys, enum values and union branches. A decoder
	// then keeps undeclared keys.
	Tolerant bool
	// Partial ignores required at every depth, so several oneOf branches may match.
	Partial bool
	// DistinctKeys refuses an undeclared key that differs from a declared one only in
	// case. encoding/json would read it as that one, though it was not checked as it. It also refuses a
	// number that float64 rounds to an exclusive bound.
	DistinctKeys bool
	// SkipFormats makes every format an annotation.
	SkipFormats bool
	// Stored refuses only what the Go type cannot hold. Only [DecodeStored] sets it.
	Stored bool
	Limits Limits
	// Attachments are sent with the JSON, such as the files of a multipart body.
	Attachments any

	chooseStored *BranchChooser // set with Stored
}

// Limits bound the work that one value may cause. A zero field takes its default.
type Limits struct {
	Depth        int // of nesting; 256
	NumberLength int // in characters; 1,000
	Exponent     int // of a number, either way; 1,000
	Violations   int // that are listed; 100
	PatternSteps int // of backtracking, over the whole value; 10,000,000
	// Memory is about how many bytes a decoded value may take;
	// 256 MiB, or 32 for each byte of the text if that is more.
	Memory int
}

// The defaults of [Limits].
const (
	DefaultDepth        = 256
	DefaultNumberLength = 1000
	DefaultExponent     = 1000
	DefaultViolations   = 100
	DefaultPatternSteps = 10_000_000
)

func (l *Limits) depth() int        { return orDefault(l.Depth, DefaultDepth) }
func (l *Limits) numberLength() int { return orDefault(l.NumberLength, DefaultNumberLength) }
func (l *Limits) exponent() int     { return orDefault(l.Exponent, DefaultExponent) }
func (l *Limits) violations() int   { return orDefault(l.Violations, DefaultViolations) }
func (l *Limits) patternSteps() int { return orDefault(l.PatternSteps, DefaultPatternSteps) }

func (l *Limits) memory(text int) int { return orDefault(l.Memory, defaultMemory(text)) }

func defaultMemory(text int) int { return 32 * max(text, 8<<20) }

// orDefault is cmp.Or without its slice, which costs a small body several percent of its time.
func orDefault(limit, fallback int) int {
	if limit == 0 {
		return fallback
	}
	return limit
}
