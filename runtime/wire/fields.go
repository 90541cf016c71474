package wire

import (
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// Fields reads an object whose members arrive as texts. Generated code calls one reader for each
// property, in the order of the schema. An absent one gives the zero value.
//
// The same code reads two sources. After [Fields.Begin] and [Fields.Set] it checks each text in place,
// which can only find that all are valid. If it does not, the caller turns the texts into one JSON
// object, and [Fields.ReadJSON] gives the verdict and the messages.
type Fields struct {
	// next is the index of the property that is read next.
	next int
	// present has a bit for each of texts that is set. It is 0 while JSON is read.
	present uint64
	// found is for Found. failed is set once the texts must be read as JSON, and checking once checker has been used for them.
	found, failed, checking bool
	// copies is set if the texts are parts of a long string, which a kept value must not keep alive.
	copies bool
	// inList is set while the items of a JSON array are read, and unique while texts are that must differ.
	inList, unique bool

	table   *FieldTable
	options *Options
	items   []string
	texts   [maxFields + 1]fieldText
	scratch []byte
	// checker applies the keywords. It is nil until it is needed.
	checker *Decoder

	// json is nil unless JSON is read. member is the property at which it stands, or one of the constants below.
	json   *Decoder
	object ObjectReader
	member int
}

const (
	betweenMembers = -1
	afterMembers   = math.MaxInt
)

// fieldText is the text of a scalar, or else the place of a list in Fields.items.
type fieldText struct {
	text       string
	rule       *fieldRule
	start, end int
}

// maxItems is how many items of lists are read in place.
const maxItems = 1024

// Begin forgets all texts. sourceSize is the length of the longest string that the new ones are parts of.
func (f *Fields) Begin(t *FieldTable, o *Options, sourceSize int) {
	f.table, f.options, f.items = t, o, f.items[:0]
	f.next, f.present = 0, 0
	f.found, f.failed, f.checking, f.copies = false, false, false, sourceSize > slabSize
	if f.json != nil { // an x-go-type has panicked
		f.json, f.inList = nil, false
	}
}

// Has reports whether a property has been given a text.
func (f *Fields) Has(field Field) bool { return f.present&field.rule.bit != 0 }

// Set gives a scalar its unescaped text.
func (f *Fields) Set(field Field, text string) {
	t := &f.texts[field.rule.index&maxFields]
	f.present |= field.rule.bit
	t.text, t.rule = text, field.rule
}

// AddItem appends an unescaped text to a list. It fails if another list has been added to since the last item.
func (f *Fields) AddItem(field Field, text string) bool {
	t := &f.texts[field.rule.index]
	if !f.Has(field) {
		f.Set(field, "")
		t.start, t.end = len(f.items), len(f.items)
	}
	if t.end != len(f.items) || t.end == maxItems {
		return false
	}
	f.items, t.end = append(f.items, text), t.end+1
	return true
}

// AddDefaults gives each absent property its default.
func (f *Fields) AddDefaults() {
	for missing := f.table.hasDefault &^ f.present; missing != 0; missing &= missing - 1 {
		field := bits.TrailingZeros64(missing)
		d, start := &f.table.defaults[field], len(f.items)
		f.items = append(f.items, d.items...)
		f.texts[field] = fieldText{d.text, d.rule, start, len(f.items)}
	}
	f.present |= f.table.hasDefault
}

// Keep returns a copy of text, for Set or AddItem.
func (f *Fields) Keep(text []byte) string { return f.startChecker().copyString(text) }

// ReadTexts checks the texts while decode, which may be nil, builds a value. It reports whether they
// are known to be valid.
func (f *Fields) ReadTexts(decode func(*Fields)) bool {
	if f.table.required[f.options.Direction]&^f.present != 0 {
		return false
	}
	if decode != nil {
		decode(f)
	}
	if f.checking || f.copies || f.present>>(f.next&maxFields) != 0 || f.options.Limits.areTight() {
		f.finish()
	}
	return !f.failed
}

// areTight reports whether a limit might refuse what is read in place, where nothing is counted.
func (l *Limits) areTight() bool {
	return l.Memory != 0 || l.Depth == 1 || uint(l.NumberLength-1) < maxShortDigits
}

func (f *Fields) fitsLimits() bool {
	// These bound what the JSON of a text takes, and what its value takes.
	const escapeSize, valueSize = len(`\u0000`), 64
	limits, size := &f.options.Limits, valueSize
	for i, p := range f.table.Properties() {
		if f.Has(f.table.Field(i)) {
			size += valueSize * (len(p.Name) + len(f.texts[i].text) + 1)
		}
	}
	for _, item := range f.items {
		size += escapeSize*len(item) + valueSize
	}
	return limits.depth() > 1 && limits.numberLength() >= maxShortDigits && size <= limits.memory(0)
}

// finish checks the texts that were not read, takes the checker's last verdict, and lets go of what may be large.
func (f *Fields) finish() {
	for f.present>>f.next != 0 {
		f.Skip()
	}
	if f.checking {
		f.takeVerdict()
	}
	f.failed = f.failed || f.options.Limits.areTight() && !f.fitsLimits()
	if f.copies {
		clear(f.texts[:])
		f.items, f.scratch, f.checker = nil, nil, nil
	}
}

// takeVerdict fails unless the checker has accepted all of its text, as the Go value holds it.
func (f *Fields) takeVerdict() {
	if d := f.checker; d.violationCount > 0 || d.changed || d.pos != len(d.data) {
		d.release()
		f.failed, f.checking, f.checker = true, false, nil
	}
}

// startChecker returns the decoder whose keyword code checks the texts. They share its budget for patterns.
func (f *Fields) startChecker() *Decoder {
	if f.checker == nil {
		f.checker = open(nil, nil, &Options{})
	}
	if d := f.checker; !f.checking {
		f.checking, d.steps, d.options.SkipFormats = true, f.options.Limits.patternSteps(), f.options.SkipFormats
	}
	return f.checker
}

// ReadJSON calls decode for the object that d reads next. Its members must be declared, and in the order of the schema.
func (f *Fields) ReadJSON(d *Decoder, decode func(*Fields)) {
	f.json, f.object, f.member, f.next, f.present, f.inList = d, ObjectReader{}, betweenMembers, 0, 0, false
	f.object.Open(d, d.current().source)
	decode(f)
	for f.member != afterMembers {
		f.Skip()
	}
	f.json = nil
}

// advance moves on by one property, and returns its text. That is nil if it is absent, or if JSON is read.
func (f *Fields) advance() *fieldText {
	field := uint(f.next)
	f.next++
	f.found = f.present&(1<<(field&maxFields)) != 0
	if f.found {
		return &f.texts[field&maxFields]
	}
	return nil
}

// decoderFor takes the result of advance. It returns a decoder that stands at the property's value, or nil if there is none to read.
func (f *Fields) decoderFor(t *fieldText) *Decoder {
	if t == nil && f.json == nil {
		return nil
	}
	return f.moveTo(t)
}

func (f *Fields) moveTo(t *fieldText) *Decoder {
	if t != nil {
		return f.checkerFor(t)
	}
	if f.inList {
		return f.json
	}
	if f.member == betweenMembers {
		f.member = afterMembers
		if f.object.Next() {
			f.member = f.object.Field
		}
	}
	if f.member >= f.next {
		return nil
	}
	f.member, f.found = betweenMembers, true
	return f.json
}

// checkerFor gives the checker the JSON of one text, for the values that have no reader of their own here.
func (f *Fields) checkerFor(t *fieldText) *Decoder {
	if f.checking {
		f.takeVerdict()
	}
	switch kind := t.rule.kind; {
	case f.failed:
	case f.unique: // two texts that differ may have one such value
		f.failed = true
	case kind == String:
		f.scratch, f.failed = AppendString(f.scratch[:0], t.text), !utf8.ValidString(t.text)
	default:
		f.scratch = append(f.scratch[:0], t.text...)
		f.failed = typeOf[byteAt(f.scratch, 0)]&kind&(Integer|Boolean) == 0
	}
	if f.failed {
		return nil
	}
	d := f.startChecker()
	steps, o := d.steps, f.options
	d.start(f.scratch, t.rule.n.source, &Options{DistinctKeys: o.DistinctKeys, SkipFormats: o.SkipFormats, Limits: o.Limits})
	d.steps = steps
	return d
}

// Found reports whether the property that was read last is present.
func (f *Fields) Found() bool { return f.found }

// Decoder is the reader of any other value. Unless it returns nil, the caller must read that value with the result.
func (f *Fields) Decoder() *Decoder {
	if f.advance() != nil {
		f.failed = true
	}
	return f.decoderFor(nil)
}

// ReadNotNull sets a Nullable's two flags. If it returns true, the caller must read the value.
func (f *Fields) ReadNotNull(set, null *bool) bool {
	*set, *null = false, false
	switch t := f.advance(); {
	case t == nil:
		if d := f.decoderFor(nil); d == nil || !d.ReadNotNull(set, null) {
			return false
		}
		f.member = f.next - 1
	case t.rule.kind == Null:
		*null = true
		return false
	case t.rule.kind&(Integer|Boolean) != 0 && (t.text == "" || t.text == "null"):
		f.failed = true
		return false
	default:
		*set = true
	}
	f.next--
	return true
}

// FieldList reads a list whose items readItem returns. The result is nil only if the list is absent.
func FieldList[T any](f *Fields, readItem func(*Fields) T) (items []T) {
	t := f.advance()
	next, present := f.next, f.present
	switch {
	case t != nil && t.rule.kind == Array:
		items = make([]T, f.enterList(t))
		for i := range items {
			f.selectItem(t.start + i)
			items[i] = readItem(f)
		}
	case t != nil:
		f.failed = true
	case f.decoderFor(nil) == nil:
		return nil
	default:
		f.inList = true
		items = List(f.json, func(*Decoder) T { return readItem(f) })
	}
	f.leaveList(next, present)
	return items
}

// enterList checks the keywords of a list itself, and returns its length.
func (f *Fields) enterList(t *fieldText) int {
	n, items := t.rule.n, f.items[t.start:t.end]
	f.unique = n.source.UniqueItems && len(items) > 1
	f.failed = f.failed || len(items) < n.minItems || len(items) > n.maxItems || f.unique && !clearlyDiffer(items)
	f.present, f.texts[maxFields].rule = 1<<maxFields, t.rule.item
	return len(items)
}

func (f *Fields) selectItem(i int) { f.next, f.texts[maxFields].text = maxFields, f.items[i] }

func (f *Fields) leaveList(next int, present uint64) {
	f.next, f.present, f.found, f.inList, f.unique = next, present, true, false, false
}

// clearlyDiffer reports whether a few texts differ in more than letter case, which a UUID loses.
func clearlyDiffer(texts []string) bool {
	if len(texts) > 32 {
		return false
	}
	for i, text := range texts {
		for _, earlier := range texts[:i] {
			if len(text) == len(earlier) && strings.EqualFold(text, earlier) {
				return false
			}
		}
	}
	return true
}
