package wire

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// Fields reads an object whose members arrive as texts. After [Fields.Begin] and [Fields.Set] it checks each text in
// place, which can only find that all are valid. If it does not, the caller turns the texts into one JSON object,
// and decoding that gives the verdict and the messages.
type Fields struct {
	// present has a bit for each of texts that is set.
	present uint64
	// failed is set once the texts must be read as JSON, and checking once checker has been used for them.
	failed, checking bool
	// copies is set if the texts are parts of a long string, which a kept value must not keep alive.
	copies bool
	// unique is set while texts are read that must differ.
	unique bool

	table   *FieldTable
	options *Options
	items   []string
	texts   [maxFields + 1]fieldText
	scratch []byte
	// checker applies the keywords. It is nil until it is needed.
	checker *Decoder
	codecs  codecCache
}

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
	f.present, f.failed, f.checking, f.copies = 0, false, false, sourceSize > slabSize
}

// Has reports whether a property has been given a text.
func (f *Fields) Has(field Place) bool { return f.present&field.rule.bit != 0 }

// Set gives a scalar its unescaped text.
func (f *Fields) Set(field Place, text string) {
	t := &f.texts[field.rule.index&maxFields]
	f.present |= field.rule.bit
	t.text, t.rule = text, field.rule
}

// AddItem appends an unescaped text to a list. It fails if another list has been added to since the last item.
func (f *Fields) AddItem(field Place, text string) bool {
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

// ReadTexts checks the texts while it fills the zero struct that v points to, unless v is nil. It reports whether they
// are known to be valid. If not, the struct is zero again.
func (f *Fields) ReadTexts(v any) bool {
	if f.table.required[f.options.Direction%directions]&^f.present != 0 {
		return false
	}
	var c *codec
	var p pointer
	if v != nil {
		c, p = f.codecs.find(v)
		if c.direct != f.table.object {
			return false
		}
	}
	for left := f.present; left != 0 && !f.failed; left &= left - 1 {
		i := bits.TrailingZeros64(left) & maxFields
		if c == nil || c.parts[i].codec == nil {
			f.skip(&f.texts[i])
		} else {
			f.read(c.parts[i].codec, &f.texts[i], p.at(c.parts[i].offset))
		}
	}
	if f.checking || f.copies || f.options.Limits.areTight() {
		f.finish()
	}
	if f.failed && c != nil {
		c.clear(p)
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
		if f.Has(f.table.Place(i)) {
			size += valueSize * (len(p.Name) + len(f.texts[i].text) + 1)
		}
	}
	for _, item := range f.items {
		size += escapeSize*len(item) + valueSize
	}
	return limits.depth() > 1 && limits.numberLength() >= maxShortDigits && size <= limits.memory(0)
}

// finish takes the checker's last verdict and lets go of what may be large.
func (f *Fields) finish() {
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
		f.checker = open(nil, &Options{})
	}
	if d := f.checker; !f.checking {
		f.checking, d.steps, d.options.SkipFormats = true, f.options.Limits.patternSteps(), f.options.SkipFormats
	}
	return f.checker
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
	d.start(f.scratch, &Options{DistinctKeys: o.DistinctKeys, SkipFormats: o.SkipFormats, Limits: o.Limits})
	d.steps = steps
	return d
}

// enterList checks the keywords of a list itself, and returns its texts.
func (f *Fields) enterList(t *fieldText) []string {
	n, items := t.rule.n, f.items[t.start:t.end]
	f.unique = n.source.UniqueItems && len(items) > 1
	f.failed = f.failed || !n.allowsItems(len(items)) || f.unique && !clearlyDiffer(items)
	return items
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
