package wire

import "sync"

// Decoder reads one JSON text. The schema table leads it: whatever generated
// code asks for next is first held against the schema that applies there.
type Decoder struct {
	data []byte
	// pos is at the first byte of a value whenever one is to be read.
	pos int
	// at is what the value at pos must satisfy.
	at *node

	options   Options
	tolerance tolerance
	maxDepth  int
	maxNumber int // in characters
	steps     int // of backtracking that patterns may still take
	room      int // the bytes that decoding may still build

	// faults counts violations, listed or not.
	faults int
	// quiet is set during a trial, which lists nothing and ends at its first fault.
	quiet bool
	// stopped makes every reader return at once.
	stopped bool
	// fatal is a stop that no trial undoes: the text is malformed, or past a limit.
	fatal bool
	// silent is set where the caller wants only the verdict.
	silent bool
	// trusting is set during decodeTolerant's first attempt, outside trials.
	trusting   bool
	violations []Violation
	listedSize int

	// step leads to the value being read: it is the offset of its key, the complement
	// of its index, or noStep. path holds the steps to the containers around it.
	step int
	path []int
	// keys are the undeclared keys of the open objects.
	keys []keyRecord
	// seen holds the open objects' bits for properties past the 64th.
	seen []uint64
	// marks are the evaluated members or items of the value under unevaluated*.
	marks   []int
	prints  []Fingerprint
	memo    memo
	overlap overlap

	scratch []byte // the last string that had escapes
	slab    []byte // slab[:used] belongs to strings that have been handed out
	used    int
	slots   []int32                          // a hash table, for one object at a time
	lists   [spareDepths][sparesPerDepth]any // spare *[]T in which lists are gathered
}

// tolerance is how much of a newer server's additions passes.
type tolerance uint8

const (
	strict tolerance = iota
	// exacting is strict within a condition, where Partial does not apply either.
	exacting
	// tolerateButTags keeps constants, which tell the branches of a union apart.
	tolerateButTags
	tolerateAll
)

var decoders = sync.Pool{New: func() any { return new(Decoder) }}

// maxPooled is the size, in bytes or entries, past which a buffer is not kept for the next call.
const maxPooled = 1 << 16

// Validate returns nil if data is one JSON value that s accepts, and else an
// [*Invalid]. o may be nil. It allocates nothing for a valid value.
func (s *Schema) Validate(data []byte, o *Options) error {
	d := open(data, s, o)
	d.check(d.at, false)
	return d.finish()
}

// Accepts is Validate without the list of violations. It stops at the first.
func (s *Schema) Accepts(data []byte, o *Options) bool {
	d := open(data, s, o)
	d.quiet, d.silent = true, true
	d.check(d.at, false)
	return d.verdict()
}

func (d *Decoder) verdict() bool {
	d.expectEnd()
	accepted := d.faults == 0
	d.release()
	return accepted
}

// Decode validates data against s while decode builds a value from it. It
// returns nil or an [*Invalid], and then the value is incomplete. Nothing in
// the value refers to data. o may be nil.
func Decode(data []byte, s *Schema, o *Options, decode func(*Decoder)) error {
	if o != nil && o.Tolerant {
		return decodeTolerant(data, s, o, decode, nil)
	}
	d := open(data, s, o)
	decode(d)
	return d.finish()
}

// Unmarshal is the UnmarshalJSON of a generated type, to which v points. A type
// has no value for its own null, which a Nullable holds wherever the type is
// used, so a valid null leaves the zero value.
//
// All pointers share one instance of this function. Inlined, or given a method
// value, it would cost the compiler one for each type.
//
//go:noinline
func Unmarshal[P any](data []byte, s *Schema, v P, decode func(P, *Decoder)) error {
	if byteAt(data, skipSpace(data, 0)) == 'n' {
		return s.Validate(data, nil)
	}
	d := open(data, s, nil)
	decode(v, d)
	return d.finish()
}

// Default decodes a schema's default, which the generator has found valid.
func Default[T any](text string, read func(*Decoder) T) (value T) {
	_ = Decode([]byte(text), nil, nil, func(d *Decoder) { value = read(d) })
	return value
}

// Attachments returns [Options.Attachments].
func (d *Decoder) Attachments() any { return d.options.Attachments }

func open(data []byte, s *Schema, o *Options) *Decoder {
	d := decoders.Get().(*Decoder)
	d.data, d.pos, d.at, d.step = data, skipSpace(data, 0), s.node(), noStep
	if o != nil {
		d.options = *o
		if o.Tolerant {
			d.tolerance = tolerateAll
		}
	}
	limits := &d.options.Limits
	d.maxDepth, d.maxNumber, d.steps = limits.depth(), limits.numberLength(), limits.patternSteps()
	d.room = limits.memory(len(data))
	return d
}

func (d *Decoder) finish() (err error) {
	d.expectEnd()
	if d.faults > 0 {
		err = newInvalid(d.violations)
	}
	d.release()
	return err
}

func (d *Decoder) expectEnd() {
	if d.stopped {
		return
	}
	end := d.pos
	for end+8 <= len(d.data) && load(d.data, end) == lowBits*' ' {
		end += 8
	}
	end = skipSpace(d.data, end)
	if end < len(d.data) {
		d.abort("syntax", end, "is followed by more text")
	}
}

func (d *Decoder) release() {
	d.data, d.at, d.options, d.memo.reread = nil, nil, Options{}, 0
	if d.memo.outcomes != nil { // and only then the memo's other pointers
		d.memo = memo{}
	}
	if d.overlap.open || d.overlap.holders != nil || d.overlap.known != nil {
		d.overlap = overlap{}
	}
	d.tolerance, d.quiet, d.silent, d.trusting = strict, false, false, false
	if d.faults > 0 {
		d.violations, d.faults, d.listedSize, d.stopped, d.fatal = nil, 0, 0, false, false
		d.path, d.keys, d.seen, d.marks = d.path[:0], d.keys[:0], d.seen[:0], d.marks[:0]
	}
	if cap(d.scratch)|cap(d.keys)|cap(d.marks)|cap(d.prints) < maxPooled {
		decoders.Put(d)
	}
}

// peek returns the next byte, or 0 at the end.
func (d *Decoder) peek() byte { return byteAt(d.data, d.pos) }

// descend opens a container. If it returns false, the caller must call tooDeep.
func (d *Decoder) descend() bool {
	d.path = append(d.path, d.step)
	d.step = noStep
	return len(d.path) <= d.maxDepth
}

func (d *Decoder) ascend() {
	last := len(d.path) - 1
	d.step = d.path[last]
	d.path = d.path[:last]
}

// Kept strings share small slabs: that saves an allocation for each, and one
// that lives long holds on to little else.
const (
	slabSize    = 2048
	maxSlabText = slabSize / 8
)

// keep returns text as a string of its own.
func (d *Decoder) keep(text []byte) string {
	if len(text) > maxSlabText {
		return string(text)
	}
	if len(d.slab)-d.used <= len(text) {
		d.slab, d.used = make([]byte, slabSize), 0
	}
	copy(d.slab[d.used:], text)
	return d.claim(len(text))
}

// claim hands out the next bytes of the slab.
func (d *Decoder) claim(length int) string {
	d.used += length
	return frozen(d.slab, d.used-length, length)
}
