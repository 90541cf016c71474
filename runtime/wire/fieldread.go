package wire

import (
	"encoding/json"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/charter/charter/runtime/format"
)

// The readers in this file turn the next property of a [Fields] into a Go scalar. They take the usual
// texts in place, and leave every other to the [Decoder]'s reader of the same name.

// read returns the zero value if d is nil.
func read[T any](d *Decoder, reader func(*Decoder) T) (value T) {
	if d != nil {
		value = reader(d)
	}
	return value
}

// Skip checks the next property and drops it.
func (f *Fields) Skip() {
	t, kind := f.advance(), Types(0)
	if t != nil {
		kind = t.rule.kind
	}
	switch {
	case kind == String:
		f.checkText(t)
	case kind == Integer && t.rule.n.types&Number == 0:
		f.next--
		f.ReadInt64()
	case kind == Array:
		next, present := f.next, f.present
		for i := range f.enterList(t) {
			f.selectItem(t.start + i)
			f.Skip()
		}
		f.leaveList(next, present)
	case kind == Null, kind == Boolean && t.isBool():
	default:
		if d := f.decoderFor(t); d != nil {
			d.Skip()
		}
	}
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

// ReadString reads a string.
func (f *Fields) ReadString() string {
	switch t := f.advance(); {
	case t == nil || t.rule.kind != String:
		return read(f.decoderFor(t), (*Decoder).ReadString)
	case f.copies:
		return strings.Clone(f.checkText(t))
	case t.rule.onlyLength && t.rule.n.text.fits(len(t.text)) && isASCII(t.text):
		return t.text
	default:
		return f.checkText(t)
	}
}

// isBool reports whether the text is a valid boolean that needs no other check.
func (t *fieldText) isBool() bool {
	return t.rule.kind == Boolean && t.rule.n.enum == nil && (t.text == "true" || t.text == "false")
}

// ReadBool reads a boolean.
func (f *Fields) ReadBool() bool {
	t := f.advance()
	if t != nil && t.isBool() {
		return len(t.text) == len("true")
	}
	return read(f.decoderFor(t), (*Decoder).ReadBool)
}

// valueOfText returns the value of a few digits, or -1 for any other text.
func valueOfText(text string) (v int64) {
	for i := range len(text) {
		digit := int64(text[i]) - '0'
		if uint64(digit) > 9 {
			return -1
		}
		v = v*10 + digit
	}
	return v
}

// integer reads an integer from low to high. The result's bits are those of an int64 or a uint64.
func (f *Fields) integer(low int64, high uint64) int64 {
	t := f.advance()
	if t != nil {
		// Fast path: most integers are a few digits, with no leading zero.
		if text, rule := t.text, t.rule; text != "" && len(text) <= rule.maxDigits && (text[0] != '0' || len(text) == 1) {
			if v := valueOfText(text); v >= 0 && uint64(v) <= high && rule.n.number.acceptsInteger(shortNumber{digits: v}) {
				return v
			}
		}
	}
	if d := f.decoderFor(t); d != nil {
		return d.integer(low, high)
	}
	return 0
}

// ReadInt64 reads an integer.
func (f *Fields) ReadInt64() int64 { return f.integer(math.MinInt64, math.MaxInt64) }

// ReadInt32 reads an integer.
func (f *Fields) ReadInt32() int32 { return int32(f.integer(math.MinInt32, math.MaxInt32)) }

// ReadInt16 reads an integer.
func (f *Fields) ReadInt16() int16 { return int16(f.integer(math.MinInt16, math.MaxInt16)) }

// ReadInt8 reads an integer.
func (f *Fields) ReadInt8() int8 { return int8(f.integer(math.MinInt8, math.MaxInt8)) }

// ReadUint64 reads an integer.
func (f *Fields) ReadUint64() uint64 { return uint64(f.integer(0, math.MaxUint64)) }

// ReadUint32 reads an integer.
func (f *Fields) ReadUint32() uint32 { return uint32(f.integer(0, math.MaxUint32)) }

// ReadUint16 reads an integer.
func (f *Fields) ReadUint16() uint16 { return uint16(f.integer(0, math.MaxUint16)) }

// ReadUint8 reads an integer.
func (f *Fields) ReadUint8() uint8 { return uint8(f.integer(0, math.MaxUint8)) }

// ReadUUID reads a string of the format uuid.
func (f *Fields) ReadUUID() [16]byte {
	t := f.advance()
	if t != nil && t.rule.kind == String && t.rule.n.text.onlyUUID {
		if id, ok := format.ParseUUID([]byte(t.text)); ok {
			return id
		}
	}
	return read(f.decoderFor(t), (*Decoder).ReadUUID)
}

// ReadDate reads a string of the format date.
func (f *Fields) ReadDate() Date {
	t := f.advance()
	if t != nil && t.rule.kind == String {
		if date, ok := ParseDate([]byte(f.checkText(t))); ok {
			return date
		}
	}
	return read(f.decoderFor(t), (*Decoder).ReadDate)
}

// ReadTime reads a string of the format date-time.
func (f *Fields) ReadTime() time.Time { return read(f.decoderFor(f.advance()), (*Decoder).ReadTime) }

// ReadBase64 reads a string of base64.
func (f *Fields) ReadBase64() []byte { return read(f.decoderFor(f.advance()), (*Decoder).ReadBase64) }

// ReadFloat64 reads a number.
func (f *Fields) ReadFloat64() float64 {
	return read(f.decoderFor(f.advance()), (*Decoder).ReadFloat64)
}

// ReadDecimal reads a number exactly.
func (f *Fields) ReadDecimal() json.Number {
	return read(f.decoderFor(f.advance()), (*Decoder).ReadDecimal)
}

// ReadQuotedInt64 reads a string of the format int64.
func (f *Fields) ReadQuotedInt64() int64 {
	return read(f.decoderFor(f.advance()), (*Decoder).ReadQuotedInt64)
}

// ReadQuotedUint64 reads a version, or a string of the format uint64.
func (f *Fields) ReadQuotedUint64() uint64 {
	return read(f.decoderFor(f.advance()), (*Decoder).ReadQuotedUint64)
}
