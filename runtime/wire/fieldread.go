package wire

import (
	"math/bits"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/charter/charter/runtime/format"
)

// textReader says how a text becomes a Go value. It is no function, since a pointer that is passed to one must be on the heap.
// A reader takes only the usual texts that are valid, and leaves every other to the [Decoder].
type textReader uint8

const (
	asJSON textReader = iota // takes no text
	asPlainString
	asString
	asBool
	asInteger
	asFloat
	asUUID
	asDate
	asTime
	asList
	asObject
)

// storeValue stores a value, unless it is only checked.
func storeValue[T any](r *fieldRule, p pointer, value T) {
	if r.codec != nil {
		*as[T](p) = value
	}
}

// readEach reads the texts whose bits are in wanted into the struct at base. It returns the bits of those that it has left.
func (f *Fields) readEach(rules []fieldRule, wanted uint64, base pointer) (left uint64) {
	for ; wanted != 0; wanted &= wanted - 1 {
		i := bits.TrailingZeros64(wanted)
		if !f.read(rules, i, f.texts[i], base) {
			left |= wanted & -wanted
		}
	}
	return left
}

// ReadSpans is all that [Fields] does, for properties that are required, and whose texts are parts of one short
// string: see [FieldTable.SetSpan]. It takes only digits, UUIDs, and ASCII with no keyword but its length,
// only a struct that the table has been read into before, and only limits that are not tight.
func (t *FieldTable) ReadSpans(source string, spans []struct{ Start, End int }, v any) bool {
	b, header := t.last.Load(), headerOf(v)
	if b == nil || b.dynamicType != header.dynamicType || len(b.bySpan) == 0 || len(spans) < len(b.bySpan) {
		return false
	}
	for i, rules := 0, b.bySpan; i < len(rules); i++ {
		r := &rules[i]
		text, p := source[spans[i].Start:spans[i].End], header.value.at(r.offset)
		switch r.reader {
		case asInteger:
			value := naturalValue(text)
			if value < 0 || !r.allows(value) {
				return false
			}
			r.codec.setInteger(p, value)
		case asUUID:
			id, ok := format.ParseUUID([]byte(text))
			if !ok {
				return false
			}
			*as[[16]byte](p) = id
		default:
			if !r.allows(int64(len(text))) || len(text) < 8 && !isShortASCII(text) || len(text) >= 8 && !isLongASCII(text) {
				return false
			}
			*as[string](p) = text
		}
	}
	return true
}

// allows takes an integer, or the length of a string.
func (r *fieldRule) allows(v int64) bool { return r.low <= v && v <= r.high }

func (r *fieldRule) markSet(base pointer) {
	if r.set != 0 {
		*as[bool](base.at(r.set)) = true
	}
}

// read reads the value of the rule with index i, whose text is given if it is a scalar.
func (f *Fields) read(rules []fieldRule, i int, text string, base pointer) (ok bool) {
	r := &rules[i]
	switch p := base.at(r.offset); r.reader {
	case asObject:
		ok = f.readObject(rules, r, p)
	case asList:
		ok = f.readList(r, f.items[f.lists[i].start:f.lists[i].end], p)
	case asPlainString, asString:
		ok = r.reader == asPlainString && r.allows(int64(len(text))) && (len(text) < 8 && isShortASCII(text) || len(text) >= 8 && isLongASCII(text))
		if !ok {
			text, ok = f.checkText(r.n, text)
		}
		if f.copies && r.codec != nil {
			text = strings.Clone(text)
		}
		storeValue(r, p, text)
	case asBool:
		ok = text == "true" || text == "false"
		storeValue(r, p, text == "true")
	case asInteger:
		s := shortNumber{digits: naturalValue(text)}
		if s.digits < 0 {
			s = parseShort(text)
		}
		ok = s.places == 0 && r.allows(s.digits)
		r.codec.setInteger(p, s.digits)
	case asFloat:
		if s := parseShort(text); s.places >= 0 {
			// float64 distinguishes all numbers of 15 digits.
			value := withSign(s.float(), text[0])
			ok = r.n.types&Number != 0 && r.n.number.acceptsFloat(value) || r.n.number.acceptsInteger(s) && (len(text) <= 15 || r.codec == nil)
			storeValue(r, p, value)
		}
	case asUUID:
		*as[[16]byte](p), ok = format.ParseUUID([]byte(text))
	case asTime:
		*as[time.Time](p), ok = format.ParseDateTime([]byte(text))
	case asDate:
		*as[Date](p), ok = ParseDate([]byte(text))
		if ok && r.n.text.seesSpelling {
			_, ok = f.checkText(r.n, text)
		}
	}
	if ok {
		r.markSet(base)
	}
	return ok
}

func (f *Fields) readObject(rules []fieldRule, r *fieldRule, p pointer) bool {
	present := f.present >> r.first & (1<<len(r.n.props) - 1)
	if !f.allows(r.n, present) {
		return false
	}
	if r.codec == nil || r.codec.kind != pointerKind {
		return f.readEach(rules, present<<r.first, p) == 0
	}
	object := r.codec.elem.allocate()
	if f.readEach(rules, present<<r.first, object) != 0 {
		return false
	}
	*as[pointer](p) = object
	return true
}

func (f *Fields) readList(r *fieldRule, texts []string, p pointer) bool {
	item := &r.inner[0]
	if !r.n.allowsItems(len(texts)) || r.n.source.UniqueItems && !item.clearlyDiffer(texts) {
		return false
	}
	var items pointer
	var size uintptr
	if r.codec != nil {
		items, size = item.allocateList(r.codec, len(texts)), r.codec.elem.size
	}
	for i, text := range texts {
		if !f.read(r.inner, 0, text, items.at(uintptr(i)*size)) {
			return false
		}
	}
	storeValue(r, p, sliceHeader{items, len(texts), len(texts)})
	return true
}

// allocateList returns the items of a list of the type c. It saves reflection for the commonest.
func (r *fieldRule) allocateList(c *codec, count int) pointer {
	switch {
	case count == 0:
		return noItems
	case c.elem.kind == stringKind:
		return pointerTo(&make([]string, count)[0])
	case c.elem.size == 8 && r.reader == asInteger && r.set == 0:
		return pointerTo(&make([]int64, count)[0])
	}
	list := new(sliceHeader)
	valueAt(c, pointerTo(list)).Grow(count)
	return list.items
}

// clearlyDiffer reports whether a few texts differ, and have values with only one spelling.
func (r *fieldRule) clearlyDiffer(texts []string) bool {
	if len(texts) > 1 && (len(texts) > 32 || r.reader != asPlainString && r.reader != asString && r.reader != asInteger) {
		return false
	}
	for i, text := range texts {
		if slices.Contains(texts[:i], text) {
			return false
		}
	}
	return true
}

// naturalValue returns the value of a few digits with no leading zero, or -1 for any other text.
func naturalValue(text string) (v int64) {
	if uint(len(text)-1) >= maxShortDigits || text[0] == '0' && len(text) > 1 {
		return -1
	}
	for i := range len(text) {
		digit := int64(text[i]) - '0'
		if uint64(digit) > 9 {
			return -1
		}
		v = v*10 + digit
	}
	return v
}

// parseShort reads a number of a few characters, with no exponent, that is not minus zero.
func parseShort(text string) shortNumber {
	notShort := shortNumber{places: -1}
	whole, negative := strings.CutPrefix(text, "-")
	var s shortNumber
	if point := strings.IndexByte(whole, '.'); point >= 0 {
		whole, s.places = whole[:point], len(whole)-point-1
		if s.places == 0 {
			return notShort
		}
	}
	s.digits = naturalValue(whole)
	if s.digits < 0 || len(text) > maxShortDigits {
		return notShort
	}
	for _, c := range []byte(text[len(text)-s.places:]) {
		if c-'0' > 9 {
			return notShort
		}
		s.digits = s.digits*10 + int64(c-'0')
	}
	if negative && s.digits == 0 {
		return notShort
	} else if negative {
		s.digits = -s.digits
	}
	return s
}

func isShortASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// isLongASCII takes at least eight bytes.
func isLongASCII(text string) bool {
	b := []byte(text)
	all := load(b, 0)
	for i := len(b) - 8; i > 0; i -= 8 {
		all |= load(b, i)
	}
	return all&highBits == 0
}

// checkText validates a string. It returns the text, or the schema's own copy of it.
func (f *Fields) checkText(n *node, text string) (_ string, ok bool) {
	points := len(text)
	if len(text) < 8 && !isShortASCII(text) || len(text) >= 8 && !isLongASCII(text) {
		if !utf8.ValidString(text) {
			return "", false
		}
		points = utf8.RuneCountInString(text)
	}
	enumIndex := -1
	switch {
	case !n.text.fits(points):
	case n.text.onlyEnum:
		enumIndex = n.enum.strings.find([]byte(text))
		ok = enumIndex >= 0
	case n.text.content:
		d := f.startChecker()
		f.scratch = append(f.scratch[:0], text...)
		enumIndex = d.checkContent(n, f.scratch, 0)
		ok = d.violationCount == 0
		if !ok {
			d.release()
			f.checker, f.checking = nil, false
		}
	default:
		ok = true
	}
	if enumIndex >= 0 {
		return n.enum.strings.names[enumIndex], ok
	}
	return text, ok
}
