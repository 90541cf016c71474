package wire

import (
	"sync"
)

// Decoder reads one JSON text. Each value is validated against the node that applies to it, whatever its Go type.
type Decoder struct {
	data []byte
	// pos is where a method reads. A [reader] takes and returns an offset instead, and sets pos before it calls one.
	pos int

	// tail is the last eight bytes of data, for word.
	tail uint64

	options    Options
	hasOptions bool
	tolerance  tolerance
	maxDepth   int
	maxNumber  int // in characters
	steps      int // the backtracking steps that patterns have left
	memoryLeft int // the bytes that decoding may still allocate
	// These are the totals of spendOnce and reserve.
	countedOnce, reserved int

	// watchedEnd is the end of the text in which a change to a value could matter. See confirm.go.
	watchedEnd int
	// changed is set if the decoded value must be validated again.
	changed bool
	// retains is set if structs keep their undeclared keys, because the value is not valid without them.
	retains bool
	// message is shared by the Originals of this text, and is nil until there is one.
	message *message
	// within is set while an Original is decoded again.
	within *Original
	// Raw values may be changed in place, so they share no copy with an Original.
	raws, originals copies

	// violationCount includes the violations that are not listed.
	violationCount int
	// failFast is set during a trial, which lists nothing and stops at the first violation.
	failFast bool
	// stopped makes every reader return at once.
	stopped bool
	// fatal is set if the stop outlasts a trial: the text is malformed, or exceeds a limit.
	fatal bool
	// noMessages is set if the caller only asks whether the value is valid.
	noMessages bool
	// skipTrials is set during the first attempt of decodeTolerant, except inside a trial.
	skipTrials bool
	violations []Violation
	listedSize int

	// step locates the current value in its container: it is the offset of its key, the bitwise
	// complement of its index, or noStep. path holds the steps of the containers around it.
	step int
	path []int
	// keys are the undeclared keys of the open objects.
	keys []keyRecord
	// seen has a bit for each property after the 64th, for each open object.
	seen []uint64
	// evaluated lists the members or items that unevaluatedProperties or unevaluatedItems must skip.
	evaluated    []int
	fingerprints []Fingerprint
	hashes       []uint64
	memo         memo
	planning     planning
	overlap      overlap

	scratch []byte // the last string that had escapes
	slab    []byte // slab[:used] belongs to strings that were already returned
	used    int
	slots   []int32 // a hash table, for one object at a time
	// collected is a stack of the members that the open objects keep or retain.
	collected []byte
	// names is a stack of the keys of the open maps.
	names   []string
	encoder *Encoder // see rewrite

	buffers buffers
	// firstSection is the number of this text's first section. Those of all texts are numbered in order.
	firstSection int
	codecs       codecCache
	keyOrder     keyOrder
}

// tolerance says which additions of a newer server are accepted.
type tolerance uint8

const (
	strict tolerance = iota
	// strictCondition is strict inside if and not, where Partial does not apply either.
	strictCondition
	// tolerateExceptConst still checks const, which distinguishes the branches of a union.
	tolerateExceptConst
	tolerateAll
	// tolerateStored ignores every keyword, except inside a trial.
	tolerateStored
)

var decoders = sync.Pool{New: func() any { return new(Decoder) }}

// maxPooled is the size, in bytes or entries, above which a buffer is not kept for the next call.
const maxPooled = 1 << 16

// Validate returns nil if data is one JSON value that s accepts, and else an
// [*Invalid]. o may be nil. It allocates nothing for a valid value.
func (s *Schema) Validate(data []byte, o *Options) error {
	d := open(data, o)
	d.check(s.node(), false)
	return d.finish()
}

// Accepts is Validate without the list of violations. It stops at the first.
func (s *Schema) Accepts(data []byte, o *Options) bool {
	d := open(data, o)
	d.failFast, d.noMessages = true, true
	d.check(s.node(), false)
	return d.finishAsBool()
}

func (d *Decoder) finishAsBool() bool {
	d.expectEnd()
	accepted := d.violationCount == 0
	d.release()
	return accepted
}

// Decode validates data against s while it builds the value that v points to, which must be zero. It returns nil or
// an [*Invalid], and then the value is incomplete. Nothing in the value refers to data. o may be nil.
func Decode(data []byte, s *Schema, o *Options, v any) error {
	d := open(data, o)
	c, p := d.codecs.find(v)
	return target{codec: c, node: s.node(), value: p}.decode(d, o)
}

// target is what a whole text is decoded into.
type target struct {
	codec *codec
	node  *node
	value pointer
	// within is set if the text is that of an Original.
	within *Original
}

// decode reads the text that d was opened on with o, and releases d.
func (t target) decode(d *Decoder, o *Options) error {
	if d.options.Tolerant {
		return t.decodeTolerant(d, o, nil)
	}
	t.read(d)
	return d.finish()
}

func (t target) read(d *Decoder) {
	if t.within == nil {
		d.readConfirmed(t.codec, t.node, t.value)
		return
	}
	d.within, d.retains = t.within, t.within.message.retains
	d.pos = t.codec.read(d, t.codec, t.node, t.value, d.pos)
}

// Unmarshal is the UnmarshalJSON of every generated type. A valid null gives the zero value, unless the type can
// hold raw JSON: each use of such a type is wrapped in a Nullable.
//
//go:noinline
func (pkg *Package) Unmarshal(data []byte, v any) error {
	pkg.Register()
	d := open(data, nil)
	c, p := d.codecs.find(v)
	if c.kind != structKind {
		c.clear(p) // a struct's own method does that faster
	}
	if d.at('n') && !c.holdsNull() {
		d.check(c.root, false)
	} else {
		d.readConfirmed(c, c.root, p)
	}
	return d.finish()
}

// Default decodes a schema's default, which the generator has already validated, into the zero value that v points to.
//
//go:noinline
func (pkg *Package) Default(text string, v any) {
	pkg.Register()
	_ = Decode([]byte(text), nil, nil, v)
}

func open(data []byte, o *Options) *Decoder {
	d := decoders.Get().(*Decoder)
	d.start(data, o)
	return d
}

func (d *Decoder) start(data []byte, o *Options) {
	d.data, d.pos, d.step = data, skipSpace(data, 0), noStep
	d.tail = lastWord(data)
	d.maxDepth, d.maxNumber, d.steps, d.memoryLeft = DefaultDepth, DefaultNumberLength, DefaultPatternSteps, defaultMemory(len(data))
	if o != nil {
		d.setOptions(o)
	}
}

func (d *Decoder) setOptions(o *Options) {
	d.options, d.hasOptions = *o, true
	if o.Tolerant {
		d.tolerance = tolerateAll
	} else if o.Stored {
		d.tolerance = tolerateStored
	}
	limits := &d.options.Limits
	d.maxDepth, d.maxNumber, d.steps = limits.depth(), limits.numberLength(), limits.patternSteps()
	d.memoryLeft = limits.memory(len(d.data))
}

func (d *Decoder) finish() (err error) {
	d.expectEnd()
	if d.violationCount > 0 {
		err = newInvalid(d.violations)
	}
	d.release()
	return err
}

func (d *Decoder) expectEnd() {
	if d.pos < len(d.data) {
		d.expectSpace()
	}
}

func (d *Decoder) expectSpace() {
	if end := skipIndent(d.data, d.pos); end < len(d.data) {
		d.abort("syntax", end, "is followed by more text")
	}
}

func (d *Decoder) release() {
	d.firstSection = d.section(len(d.data)) + 1
	if len(d.buffers.shared) > 0 {
		d.buffers.endSharing()
	}
	d.data, d.memo.reread = nil, 0
	if d.hasOptions {
		d.options, d.hasOptions = Options{}, false
	}
	if d.memo.outcomes != nil { // the memo's other pointers are set only if this one is
		d.memo = memo{}
	}
	if d.overlap.open || d.overlap.targets != nil || d.overlap.known != nil {
		d.overlap = overlap{}
	}
	if d.raws.total|d.originals.total != 0 || d.within != nil {
		d.raws, d.originals, d.message, d.within = copies{}, copies{}, nil, nil
	}
	d.countedOnce, d.reserved, d.watchedEnd, d.changed, d.retains = 0, 0, 0, false, false
	d.tolerance, d.failFast, d.noMessages, d.skipTrials = strict, false, false, false
	if d.violationCount > 0 {
		d.violations, d.violationCount, d.listedSize, d.stopped, d.fatal = nil, 0, 0, false, false
		d.path, d.keys, d.seen, d.evaluated = d.path[:0], d.keys[:0], d.seen[:0], d.evaluated[:0]
		d.collected = d.collected[:0]
	}
	if cap(d.scratch)|cap(d.keys)|cap(d.evaluated)|cap(d.fingerprints)|cap(d.collected)|cap(d.names) < maxPooled && d.buffers.size <= maxBuffered {
		decoders.Put(d)
	}
}

// peek returns the next byte, or 0 at the end.
func (d *Decoder) peek() byte { return byteAt(d.data, d.pos) }

// word returns the eight bytes at i, with zeros past the end.
func (d *Decoder) word(i int) uint64 { return wordWithTail(d.data, i, d.tail) }

func wordWithTail(data []byte, i int, tail uint64) uint64 {
	if i+8 <= len(data) {
		return load(data, i)
	}
	return tail >> (8 * uint(i+8-len(data)))
}

// hasAt reports whether the byte at i is c.
func (d *Decoder) hasAt(i int, c byte) bool {
	return uint(i) < uint(len(d.data)) && *oneAt(d.data, i) == c
}

// at reports whether the next byte is c.
func (d *Decoder) at(c byte) bool { return d.hasAt(d.pos, c) }

// descend opens a container. If it returns false, the caller must call tooDeep.
func (d *Decoder) descend() bool {
	if len(d.path) >= d.maxDepth {
		return false
	}
	d.path, d.step = append(d.path, d.step), noStep
	return true
}

// push is descend for a fast path, which has checked the depth and the room, and sets step itself.
func (d *Decoder) push() {
	depth := len(d.path)
	d.path = d.path[:depth+1]
	d.path[depth] = d.step
}

func (d *Decoder) ascend() {
	last := len(d.path) - 1
	d.step = d.path[last]
	d.path = d.path[:last]
}

// Decoded strings and short raw values share small buffers, called slabs. That saves an allocation for
// each, and a long-lived one keeps little other memory alive. A text past maxSlabText never starts a new slab.
const (
	slabSize    = 2048
	maxSlabText = slabSize / 8
)

// copyString returns a copy of text.
func (d *Decoder) copyString(text []byte) string {
	if len(text) > maxSlabText {
		return string(text)
	}
	d.putInSlab(text)
	return d.takeFromSlab(len(text))
}

// putInSlab copies a text of at most maxSlabText bytes to the free part of the slab.
func (d *Decoder) putInSlab(text []byte) {
	if len(d.slab)-d.used <= len(text) {
		d.slab, d.used = make([]byte, slabSize), 0
	}
	copy(d.slab[d.used:], text)
}

// takeFromSlab returns the next bytes of the slab as a string.
func (d *Decoder) takeFromSlab(length int) string {
	d.used += length
	return sharedString(d.slab, d.used-length, length)
}
