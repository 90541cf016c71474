package wire

import (
	"strings"
	"unicode/utf8"

	"github.com/charter/charter/runtime/format"
)

// The methods in this file turn the texts of a [Fields] into Go values. They take the usual texts in
// place, and leave every other to the [Decoder].

// skip checks a text and drops it.
func (f *Fields) skip(t *fieldText) {
	switch kind := t.rule.kind; {
	case kind == String:
		f.checkText(t)
	case kind == Array:
		for _, text := range f.enterList(t) {
			f.skip(&fieldText{text: text, rule: t.rule.item})
		}
		f.unique = false
	case kind == Null, t.isBool(), t.shortInteger() >= 0:
	default:
		if d := f.checkerFor(t); d != nil {
			d.check(t.rule.n, false)
		}
	}
}

// read checks a text, and stores its value at p.
func (f *Fields) read(c *codec, t *fieldText, p pointer) {
	kind := t.rule.kind
	switch {
	case c.kind == stringKind && kind == String:
		*as[string](p) = f.readString(t)
	case c.kind == wrapperKind:
		f.readWrapper(c, t, p)
	case c.scalar == nil && c.kind == nilableKind && c.maps == nil && kind == Array:
		f.readList(c, t, p)
	case c.scalar == nil || c.scalar == &Raw || c.scalar == &Foreign || kind == Array:
		f.failed = true
	case !f.readShort(c, t, p):
		if d := f.checkerFor(t); d != nil {
			d.pos = c.read(d, c, t.rule.n, p, 0)
		}
	}
}

func (f *Fields) readWrapper(c *codec, t *fieldText, p pointer) {
	switch kind := t.rule.kind; {
	case c.null != 0 && kind == Null:
		*as[bool](p.at(c.null)) = true
	case c.null != 0 && kind&(Integer|Boolean) != 0 && (t.text == "" || t.text == "null"):
		f.failed = true
	default:
		*as[bool](p.at(c.set)) = true
		f.read(c.elem, t, p.at(c.value))
	}
}

func (f *Fields) readList(c *codec, t *fieldText, p pointer) {
	texts, list := f.enterList(t), as[sliceHeader](p)
	list.items = noItems
	valueAt(c, p).Grow(len(texts))
	list.length = len(texts)
	for i, text := range texts {
		f.read(c.elem, &fieldText{text: text, rule: t.rule.item}, list.items.at(uintptr(i)*c.elem.size))
	}
	f.unique = false
}

// readShort reads a scalar that needs no Decoder, and reports whether it has.
func (f *Fields) readShort(c *codec, t *fieldText, p pointer) (ok bool) {
	switch c.scalar.nilPointer.(type) {
	case *bool:
		*as[bool](p), ok = len(t.text) == len("true"), t.isBool()
	case *[16]byte:
		*as[[16]byte](p), ok = format.ParseUUID([]byte(t.text))
		ok = ok && t.rule.kind == String && t.rule.n.text.onlyUUID
	case *Date:
		if t.rule.kind == String {
			*as[Date](p), ok = ParseDate([]byte(f.checkText(t)))
		}
	default:
		v := t.shortInteger()
		ok = v >= 0 && uint64(v) <= c.high && c.high != 0 && c.scalar != &QuotedInt64 && c.scalar != &QuotedUint64
		if ok {
			c.setInteger(p, v)
		}
	}
	return ok
}

func isASCII(text string) bool {
	b, all := []byte(text), uint64(0)
	if len(b) < 8 {
		for _, c := range b {
			all |= uint64(c)
		}
		return all&highBits == 0
	}
	for i := len(b) - 8; i > 0; i -= 8 {
		all |= load(b, i)
	}
	return (all|load(b, 0))&highBits == 0
}

// checkText validates a string, and returns it.
func (f *Fields) checkText(t *fieldText) string {
	n := t.rule.n
	points := len(t.text)
	if !isASCII(t.text) {
		points, f.failed = utf8.RuneCountInString(t.text), f.failed || !utf8.ValidString(t.text)
	}
	enumIndex := -1
	switch {
	case f.failed || !n.text.fits(points):
		f.failed = true
	case n.text.onlyEnum:
		enumIndex = n.enum.strings.find([]byte(t.text))
		f.failed = enumIndex < 0
	case n.text.content:
		enumIndex = f.startChecker().checkContent(n, f.bytesOf(t), 0)
	}
	if enumIndex >= 0 {
		return n.enum.strings.names[enumIndex]
	}
	return t.text
}

// bytesOf returns a copy of a text, which is valid until the next is read.
func (f *Fields) bytesOf(t *fieldText) []byte {
	if cap(f.scratch) < len(t.text) {
		f.scratch = make([]byte, 2*len(t.text))
	}
	b := f.scratch[:len(t.text)]
	copy(b, t.text)
	return b
}

func (f *Fields) readString(t *fieldText) string {
	switch {
	case f.copies:
		return strings.Clone(f.checkText(t))
	case t.rule.onlyLength && t.rule.n.text.fits(len(t.text)) && isASCII(t.text):
		return t.text
	}
	return f.checkText(t)
}

// isBool reports whether the text is a valid boolean that needs no other check.
func (t *fieldText) isBool() bool {
	return t.rule.kind == Boolean && t.rule.n.enum == nil && (t.text == "true" || t.text == "false")
}

// shortInteger returns the value of a few digits with no leading zero, if that is valid. Otherwise it returns -1.
func (t *fieldText) shortInteger() (v int64) {
	if t.text == "" || len(t.text) > t.rule.maxDigits || t.text[0] == '0' && len(t.text) > 1 {
		return -1
	}
	for i := range len(t.text) {
		digit := int64(t.text[i]) - '0'
		if uint64(digit) > 9 {
			return -1
		}
		v = v*10 + digit
	}
	if !t.rule.n.number.acceptsInteger(shortNumber{digits: v}) {
		return -1
	}
	return v
}
