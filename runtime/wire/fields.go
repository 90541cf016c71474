package wire

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// Fields reads an object whose members arrive as texts. After [Fields.Begin], the caller gives it the text of each
// scalar, which it checks in place, and the JSON of any other member. That can only find the object valid. If it does
// not, the caller turns all texts into one JSON object, and decoding that gives the verdict and the messages.
type Fields struct {
	// Members are the members that are given as JSON, each after a comma.
	Members []byte

	table   *FieldTable
	options *Options
	// present has a bit for each rule that has texts, and inJSON for each property that is among Members.
	present, inJSON uint64
	// copies is set if the texts are parts of a long string, which a kept value must not keep alive.
	copies bool
	// checking is set once checker has its budget for these texts.
	checking bool
	// dropped is set if an undeclared member has been left out.
	dropped bool

	texts [maxFields]string
	// lists says where the items of each list are.
	lists [maxFields]struct{ start, end uint16 }
	items []string
	// checker applies patterns and formats, and has the memory for Keep. It is nil until it is needed.
	checker *Decoder
	scratch []byte
}

// maxItems is how many items of lists are read in place.
const maxItems = 1024

// Begin forgets all texts. sourceSize is the length of the longest string that the new ones are parts of.
func (f *Fields) Begin(t *FieldTable, o *Options, sourceSize int) {
	f.items = f.items[:0]
	f.Members = f.Members[:0]
	f.table = t
	if f.options != o {
		f.options = o
	}
	f.present, f.inJSON, f.copies, f.checking, f.dropped = 0, 0, sourceSize > slabSize, false, false
}

// Depth returns the limit on nesting.
func (f *Fields) Depth() int { return f.options.Limits.depth() }

// Has reports whether a place has been given a text.
func (f *Fields) Has(at *Place) bool { return f.present&(1<<(at.index%maxFields)) != 0 }

// Set gives a scalar its unescaped text.
func (f *Fields) Set(at *Place, text string) {
	f.present |= at.bits
	f.texts[at.index%maxFields] = text
}

// Count returns how many items a list has been given.
func (f *Fields) Count(at *Place) int {
	if list := f.lists[at.index%maxFields]; f.Has(at) {
		return int(list.end - list.start)
	}
	return 0
}

// AddItem appends an unescaped text to a list. It fails if another list has been added to since the last item.
func (f *Fields) AddItem(at *Place, text string) bool {
	list, count := &f.lists[at.index%maxFields], uint16(len(f.items))
	if !f.Has(at) {
		list.start, list.end = count, count
	}
	if list.end != count || count == maxItems {
		return false
	}
	f.present |= at.bits
	f.items, list.end = append(f.items, text), count+1
	return true
}

// Drop reports whether an undeclared member that is a string can be left out, since no keyword looks at it.
func (f *Fields) Drop(name, text string) bool {
	if o := f.options; f.table.object.anyOtherKey != anything || o.DistinctKeys || o.Tolerant || o.Limits.AreTight() {
		return false
	}
	f.dropped = true
	return utf8.ValidString(name) && utf8.ValidString(text)
}

// BeginJSON returns the buffer to which the value of a property is to be appended. The caller may drop it.
func (f *Fields) BeginJSON(at *Place) []byte { return f.appendKey(f.Members, int(at.index)) }

// EndJSON takes the result of BeginJSON, with the value.
func (f *Fields) EndJSON(at *Place, members []byte) { f.Members, f.inJSON = members, f.inJSON|at.bits }

func (f *Fields) appendKey(b []byte, property int) []byte {
	m := &f.table.object.checker.members[property]
	return append(append(b, ','), m.quotedKey[:m.length]...)
}

// AddDefaults gives each absent property its default.
func (f *Fields) AddDefaults() {
	for missing := f.table.hasDefault &^ (f.present | f.inJSON); missing != 0; missing &= missing - 1 {
		i := bits.TrailingZeros64(missing) % maxFields
		switch d := &f.table.defaults[i]; {
		case d.json != nil:
			f.Members = append(f.appendKey(f.Members, i), d.json...)
			continue
		case f.table.rules[i].kind == Array:
			f.lists[i].start, f.items = uint16(len(f.items)), append(f.items, d.items...)
			f.lists[i].end = uint16(len(f.items))
		default:
			f.texts[i] = d.text
		}
		f.present |= 1 << i
	}
}

// Keep returns a copy of text, for Set or AddItem.
func (f *Fields) Keep(text []byte) string { return f.startChecker().copyString(text) }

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

// ReadTexts is [Fields.Read] for an object that needs no JSON. If it reports false, the struct may be partly filled.
// Since it passes no pointer to a [reader], the struct can be on the caller's stack.
func (f *Fields) ReadTexts(v any) bool {
	t, b := f.table, f.table.bindingFor(v)
	return b.codec != nil && len(f.Members) == 0 && !f.copies && !f.dropped && f.allows(t.object, f.present) && (!f.options.Limits.AreTight() || f.fitsLimits()) &&
		f.readEach(b.rules, f.present&t.properties, headerOf(v).value) == 0
}

// allows reports whether an object may have just those properties.
func (f *Fields) allows(object *node, present uint64) bool {
	direction := f.options.Direction % directions
	return object.required[direction]&^present|object.special[direction]&present == 0
}

// Read checks the object while it fills the zero struct that v points to, unless v is nil. It reports
// whether the object is known to be valid. If not, the struct is zero again.
func (f *Fields) Read(v any) bool {
	b := f.table.bindingFor(v)
	if b.codec == nil || f.dropped && v != nil && b.codec.rest.codec != nil || f.options.Limits.AreTight() && !f.fitsLimits() {
		return false
	}
	p, present, valid := headerOf(v).value, f.present&f.table.properties, true
	// A Decoder gets the texts that their readers have left, such as 1e3.
	left := f.readEach(b.rules, present, p)
	for rest := left; rest != 0 && valid; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		f.Members, valid = f.appendJSON(f.appendKey(f.Members, i), i)
	}
	if len(f.Members) == 0 {
		valid = f.allows(f.table.object, present)
	} else {
		valid = valid && f.readMembers(b.codec, present&^left, p)
	}
	if !valid && v != nil {
		b.codec.clear(p)
	}
	if f.copies || cap(f.Members) > maxPooled {
		*f = Fields{} // which lets go of what may be large
	}
	return valid
}

// readMembers decodes Members into the struct at p, as the rest of an object that has had the properties in seen.
func (f *Fields) readMembers(c *codec, seen uint64, p pointer) bool {
	object := f.table.object
	// A tolerant decoder may need several attempts.
	if f.options.Tolerant || object.special[f.options.Direction%directions]&seen != 0 {
		return false
	}
	f.Members = CloseContainer(f.Members, 0, "{}")
	d := open(f.Members, f.options)
	if f.checking {
		d.steps = f.checker.steps
	}
	if f.options.Limits.Memory != 0 {
		d.memoryLeft -= f.size()
	}
	o := objectReader{n: object, seen: seen, order: object.id}
	for more := d.openObject(object); more; {
		more = o.readAny(d, c, nil, p)
	}
	unchanged := !d.changed
	return d.finishAsBool() && unchanged
}

// appendJSON appends the value of the rule with that index. It fails if a text has no JSON of the rule's kind.
func (f *Fields) appendJSON(b []byte, index int) (_ []byte, ok bool) {
	r, start := &f.table.rules[index], len(b)
	ok = true
	switch r.kind {
	case Array:
		for i := f.lists[index].start; i < f.lists[index].end && ok; i++ {
			b, ok = appendText(append(b, ','), r.inner[0].kind, f.items[i])
		}
		return CloseContainer(b, start, "[]"), ok
	case Object:
		for i := r.first; i < r.first+len(r.n.props) && ok; i++ {
			if f.present>>i&1 != 0 {
				b, ok = f.appendJSON(AppendKey(b, f.table.rules[i].name), i)
			}
		}
		return CloseContainer(b, start, "{}"), ok
	}
	return appendText(b, r.kind, f.texts[index])
}

func appendText(b []byte, kind Types, text string) (_ []byte, ok bool) {
	switch kind {
	case String:
		return AppendString(b, text), utf8.ValidString(text)
	case Boolean:
		return append(b, text...), text == "true" || text == "false"
	}
	return append(b, text...), text != "" && strings.Trim(text, "0123456789.eE+-") == ""
}

// AreTight reports whether a limit might refuse texts that are read in place, where nothing is counted.
func (l *Limits) AreTight() bool {
	return l.Memory != 0 || l.Depth == 1 || uint(l.NumberLength-1) < maxShortDigits
}

func (f *Fields) fitsLimits() bool {
	limits := &f.options.Limits
	return limits.depth() > 1 && limits.numberLength() >= maxShortDigits && f.size() <= limits.memory(0)
}

// size is a bound on the memory that the whole JSON, and the values of the texts, would take.
func (f *Fields) size() int {
	const escapeSize, valueSize = len(`\u0000`), 128
	size := len(f.Members)
	for i := range f.table.rules {
		size += valueSize + escapeSize*len(f.table.rules[i].name)
		if f.present>>i&1 != 0 {
			size += 2 * escapeSize * len(f.texts[i])
		}
	}
	for _, item := range f.items {
		size += valueSize + 2*escapeSize*len(item)
	}
	return size
}
