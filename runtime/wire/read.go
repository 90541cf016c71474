package wire

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/charter/charter/runtime/format"
)

// The readers in this file turn the next value into a Go scalar. For an invalid value they return
// the zero value, and Decode returns the error.

// isOnePass reports whether the next value has the type kind, and n can check it in one pass.
func (d *Decoder) isOnePass(n *node, kind Types) bool { return typeOf[d.peek()]&n.onePass == kind }

// enter returns the node whose own keywords a reader of the type kind must apply. It returns nil
// if the value was refused and skipped.
func (d *Decoder) enter(kind Types) *node {
	if d.isOnePass(d.current(), kind) {
		return d.current()
	}
	return d.enterSlow(kind, nil)
}

// enterSlow is enter for a value that one pass cannot check. It validates the whole value and goes
// back to its start. If typeSchema is not nil, it is the schema that the Go type was generated
// from, and the value is then read with its node.
func (d *Decoder) enterSlow(kind Types, typeSchema *Schema) *node {
	n, start, violationCount := d.current(), d.pos, d.violationCount
	if d.stopped {
		return nil
	}
	if n.orNull != nil && d.peek() != 'n' {
		n = n.orNull
	}
	if typeSchema != nil && n != typeSchema.node() || typeOf[d.peek()]&n.onePass&kind == 0 {
		d.check(n, false)
		if d.violationCount != violationCount {
			return nil
		}
		if typeOf[d.data[start]]&kind == 0 {
			d.outOfRange(start, kind.String())
			return nil
		}
		d.watch(d.pos)
		d.rewind(start)
	}
	if typeSchema != nil {
		n = typeSchema.node()
	}
	if n.orNull != nil {
		return n.orNull
	}
	return n
}

// outOfRange refuses a value that its Go type cannot hold, unless it is refused already.
func (d *Decoder) outOfRange(start int, wanted string) {
	if last := len(d.violations) - 1; (last < 0 || d.violations[last].Offset != start) && d.countAlways() {
		d.report("range", start, "must be "+wanted)
	}
}

// Skip checks the next value and drops it.
func (d *Decoder) Skip() { d.check(d.current(), false) }

// ReadRaw returns the next value as it is written.
func (d *Decoder) ReadRaw() json.RawMessage {
	start := d.pos
	d.Skip()
	if d.stopped {
		return nil
	}
	if d.within != nil {
		return d.data[start:d.pos] // it is only encoded
	}
	if d.options.Attachments != nil && bytes.Contains(d.data[start:d.pos], []byte(FileMark)) {
		return d.withFileTexts(start)
	}
	d.spend(minAllocation)
	if size := d.pos - start; size <= maxSlabText && !d.raws.shares(d.data, size) {
		d.raws.total += size
		d.putInSlab(d.data[start:d.pos])
		d.used += size
		return d.slab[d.used-size : d.used : d.used]
	}
	return d.raws.copyOf(d.data, start, d.pos)
}

// ReadNotNull sets one of a Nullable's two flags. If it returns true, the caller must read the value.
func (d *Decoder) ReadNotNull(set, null *bool) bool {
	if w := d.word(d.pos); byte(w) == 'n' {
		*null = true
		if uint32(w) == nullWord && d.current().literals&Null != 0 {
			d.pos += len("null")
		} else {
			d.Skip()
		}
		return false
	}
	*set = true
	if n := d.current().orNull; n != nil {
		d.moveTo(n)
	}
	return true
}

// ReadNullableString is ReadNotNull and ReadString. It is common enough that one call saves the compiler time.
func (d *Decoder) ReadNullableString(value *string, set, null *bool) {
	if d.peek() == 'n' {
		d.ReadNotNull(set, null)
		return
	}
	*value, *set = d.ReadString(), true
}

// ReadBool reads a boolean.
func (d *Decoder) ReadBool() bool {
	if d.current().literals&Boolean != 0 {
		switch w := d.word(d.pos); {
		case uint32(w) == trueWord:
			d.pos += len("true")
			return true
		case w&(1<<40-1) == falseWord:
			d.pos += len("false")
			return false
		}
	}
	n := d.enter(Boolean)
	if n == nil {
		return false
	}
	value := d.peek() == 't'
	d.checkOwn(n, false)
	return value
}

// ReadString reads a string.
func (d *Decoder) ReadString() string {
	if !d.at('"') || d.current().onePass&String == 0 {
		return d.readStringSlow(d.enterSlow(String, nil), 0)
	}
	// Fast path: ASCII with no escape is copied while it is scanned.
	data, slab, from, to := d.data, d.slab, d.pos+1, d.used
	for last := min(len(data), len(slab)-to+from) - 8; from <= last; from, to = from+8, to+8 {
		w := load(data, from)
		store(slab, to, w)
		if flags := specialBytes(w); flags != 0 {
			count := firstFlag(flags)
			from += count
			r, length := &d.current().text, to+count-d.used
			if *oneAt(data, from) != '"' || !r.fits(length) {
				break
			}
			d.pos = from + 1
			if r.content {
				return d.takeChecked(length)
			}
			return d.takeFromSlab(length)
		}
	}
	return d.readStringSlow(d.current(), from-d.pos-1)
}

// takeChecked is takeFromSlab for a string that ends at pos, and whose content has keywords.
func (d *Decoder) takeChecked(length int) string {
	n, text := d.current(), d.slab[d.used:d.used+length]
	if n.text.onlyEnum {
		if enumIndex := n.enum.strings.find(text); enumIndex >= 0 {
			return n.enum.strings.names[enumIndex]
		}
	}
	if enumIndex := d.checkContent(n, text, d.pos-length-len(`""`)); enumIndex >= 0 {
		return n.enum.strings.names[enumIndex]
	}
	return d.takeFromSlab(length)
}

// readStringSlow reads the string at pos, whose first plain bytes are not special.
func (d *Decoder) readStringSlow(n *node, plain int) string {
	if n == nil {
		return ""
	}
	start := d.pos
	text, enumIndex := d.checkStringFrom(n, start+1+plain)
	if enumIndex >= 0 {
		return n.enum.strings.names[enumIndex]
	}
	if enumIndex == isFile {
		return string(d.fileText(d.fileOf(text), start))
	}
	return d.copyString(text)
}

// readParsed reads a string and converts it. write is nil if a value has only one spelling.
func readParsed[T any](d *Decoder, parse func([]byte) (T, bool), write func(*Encoder, string, T), wanted string) (value T) {
	start := d.pos
	if n := d.enter(String); n != nil {
		text, _ := d.checkString(n)
		var ok bool
		value, ok = parse(text)
		if !ok {
			d.outOfRange(start, wanted)
		} else if write != nil && !d.stopped && (d.watched(start) || n.text.seesSpelling) {
			e := d.rewriter()
			write(e, "", value)
			d.noteConversion(n, start, e.buf[:e.n])
		}
	}
	return value
}

// ReadUUID reads a string of the format uuid.
func (d *Decoder) ReadUUID() [16]byte {
	const length = len(`"00000000-0000-0000-0000-000000000000"`)
	if rest := d.data[d.pos:]; d.current().text.onlyUUID && d.current().onePass&String != 0 && len(rest) >= length && rest[0] == '"' && rest[length-1] == '"' {
		if id, ok := format.ParseUUID(rest[1 : length-1]); ok && !d.watched(d.pos) {
			d.pos += length
			return id
		}
	}
	return readParsed(d, format.ParseUUID, (*Encoder).UUID, "a UUID")
}

// ReadTime reads a string of the format date-time.
func (d *Decoder) ReadTime() time.Time {
	if start := d.pos; d.current().text.onlyTime && d.current().onePass&String != 0 && d.peek() == '"' && !d.watched(start) {
		text, _ := d.scanText()
		if t, ok := format.ParseDateTime(text); ok {
			return t
		}
		d.pos = start
	}
	return readParsed(d, format.ParseDateTime, (*Encoder).Time, "a date and time that is no leap second")
}

// Date is the underlying type of runtime.Date.
type Date = struct {
	Year  int
	Month time.Month
	Day   int
}

// ParseDate reads a date such as 2024-02-29.
func ParseDate(text []byte) (Date, bool) {
	year, month, day, ok := format.ParseDate(text)
	return Date{year, time.Month(month), day}, ok
}

// ReadDate reads a string of the format date.
func (d *Decoder) ReadDate() Date { return readParsed(d, ParseDate, nil, "a date") }

// ReadQuotedUint64 reads a version, or a string of the format uint64.
func (d *Decoder) ReadQuotedUint64() uint64 {
	return readParsed(d, ParseVersion, nil, "the decimal digits of an integer that fits uint64")
}

// ReadQuotedInt64 reads a string of the format int64.
func (d *Decoder) ReadQuotedInt64() int64 {
	return readParsed(d, parseSigned, nil, "the decimal digits of an integer that fits int64")
}

// ReadDecimal reads a number exactly.
func (d *Decoder) ReadDecimal() json.Number {
	start := d.pos
	n := d.enter(Integer)
	if n == nil {
		return ""
	}
	d.readNumber(n)
	return json.Number(d.copyString(d.data[start:d.pos]))
}

// ReadFloat64 reads a number.
func (d *Decoder) ReadFloat64() float64 {
	start, n := d.pos, d.current()
	if !d.isOnePass(n, Integer) {
		n = d.enterSlow(Integer, nil)
		if n == nil {
			return 0
		}
	}
	s := d.scanNumber()
	if s.places >= 0 {
		f := s.float()
		if !n.number.acceptsFloat(f) || n.types&Number == 0 || d.watched(start) {
			d.checkNumber(n, s, start)
			// float64 distinguishes all numbers of 15 digits.
			if max(s.digits, -s.digits) >= 1e15 {
				return d.nearestValid(n, f, start)
			}
		}
		return f
	}
	d.checkNumber(n, s, start)
	if d.stopped {
		return 0
	}
	f, err := strconv.ParseFloat(string(d.data[start:d.pos]), 64)
	if err != nil {
		d.outOfRange(start, "a number that fits float64")
		return 0
	}
	return d.nearestValid(n, f, start)
}

// integer reads an integer from low to high. The result's bits are those of an int64 or a uint64.
func (d *Decoder) integer(low int64, high uint64) int64 {
	// Fast path: most integers have no sign, fraction or exponent.
	v, end := int64(0), d.pos
	w := d.word(end)
	if flags := nonDigits(w); flags != 0 {
		count := firstFlag(flags)
		v, end = valueOfFirst(w, count), end+count
	} else {
		v, end = appendDigits(valueOfDigits(w), d.data, end+8)
	}
	if n, count := d.current(), end-d.pos; uint(count-1) < maxShortDigits && count <= d.maxNumber && (byte(w) != '0' || count == 1) &&
		(end == len(d.data) || !continuesNumber[*oneAt(d.data, end)]) &&
		n.onePass&Integer != 0 && n.number.acceptsInteger(shortNumber{digits: v}) && uint64(v) <= high {
		d.pos = end
		return v
	}
	return d.integerSlow(low, high)
}

func (d *Decoder) integerSlow(low int64, high uint64) int64 {
	start, n := d.pos, d.current()
	if !d.isOnePass(n, Integer) {
		n = d.enterSlow(Integer, nil)
		if n == nil {
			return 0
		}
	}
	if s := d.readNumber(n); s.places == 0 && s.digits >= low && uint64(max(s.digits, 0)) <= high || d.stopped {
		return s.digits
	}
	return d.longInteger(start, low, high)
}

// longInteger converts the number from start to pos, which may have a fraction or an exponent.
func (d *Decoder) longInteger(start int, low int64, high uint64) int64 {
	x := parseDecimal(d.data[start:d.pos])
	switch v, ok := x.magnitude(); {
	case ok && x.negative && v <= -uint64(low):
		return -int64(v)
	case ok && !x.negative && v <= high:
		return int64(v)
	}
	d.outOfRange(start, "an integer from "+strconv.FormatInt(low, 10)+" to "+strconv.FormatUint(high, 10))
	return 0
}

// ReadInt64 reads an integer.
func (d *Decoder) ReadInt64() int64 { return d.integer(math.MinInt64, math.MaxInt64) }

// ReadInt32 reads an integer.
func (d *Decoder) ReadInt32() int32 { return int32(d.integer(math.MinInt32, math.MaxInt32)) }

// ReadInt16 reads an integer.
func (d *Decoder) ReadInt16() int16 { return int16(d.integer(math.MinInt16, math.MaxInt16)) }

// ReadInt8 reads an integer.
func (d *Decoder) ReadInt8() int8 { return int8(d.integer(math.MinInt8, math.MaxInt8)) }

// ReadUint64 reads an integer.
func (d *Decoder) ReadUint64() uint64 { return uint64(d.integer(0, math.MaxUint64)) }

// ReadUint32 reads an integer.
func (d *Decoder) ReadUint32() uint32 { return uint32(d.integer(0, math.MaxUint32)) }

// ReadUint16 reads an integer.
func (d *Decoder) ReadUint16() uint16 { return uint16(d.integer(0, math.MaxUint16)) }

// ReadUint8 reads an integer.
func (d *Decoder) ReadUint8() uint8 { return uint8(d.integer(0, math.MaxUint8)) }

// ReadForeign reads a value into an x-go-type, through encoding/json.
func (d *Decoder) ReadForeign(target any) {
	start, n, violationCount := d.pos, d.current(), d.violationCount
	d.Skip()
	if d.violationCount != violationCount || d.stopped || !d.afford(foreignSize(reflect.TypeOf(target).Elem(), d.data[start:d.pos])) {
		return
	}
	if json.Unmarshal(d.data[start:d.pos], target) != nil {
		d.outOfRange(start, "a value that its Go type can hold")
		return
	}
	// Only the type knows what it has kept. One that cannot be encoded is taken on trust.
	if n != anything || d.watched(start) {
		if text, err := json.Marshal(target); err == nil {
			d.noteConversion(n, start, text)
		}
	}
}
