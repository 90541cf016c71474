package wire

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/charter/charter/runtime/format"
)

// The readers in this file turn a value into a Go scalar. For an invalid one they give the zero value, and Decode returns the error.

// isOnePass reports whether the value at pos has the type kind, and n can check it in one pass.
func (d *Decoder) isOnePass(n *node, kind Types) bool { return typeOf[d.peek()]&n.onePass == kind }

// enter returns the node whose own keywords a reader of the type kind must apply to the value at pos. It returns nil
// if the value was refused and skipped.
func (d *Decoder) enter(n *node, kind Types) *node {
	if d.isOnePass(n, kind) {
		return n
	}
	return d.enterSlow(n, kind, nil)
}

// enterSlow is enter for a value that one pass may not check. It then validates the whole value and goes back to
// its start. If layout is not nil, the Go type was generated from it, and the value is to be read with it.
func (d *Decoder) enterSlow(n *node, kind Types, layout *node) *node {
	start, violationCount := d.pos, d.violationCount
	if d.stopped {
		return nil
	}
	if d.peek() != 'n' {
		n = n.notNull()
	}
	if layout != nil && n != layout || typeOf[d.peek()]&n.onePass&kind == 0 {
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
	return n.notNull()
}

// outOfRange refuses a value that its Go type cannot hold, unless it is refused already.
func (d *Decoder) outOfRange(start int, wanted string) {
	if last := len(d.violations) - 1; (last < 0 || d.violations[last].Offset != start) && d.countAlways() {
		d.report("range", start, "must be "+wanted)
	}
}

// readRaw returns the value at pos as it is written.
func (d *Decoder) readRaw(n *node) json.RawMessage {
	start := d.pos
	d.check(n, false)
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

func readBool(d *Decoder, _ *codec, n *node, p pointer, i int) int {
	if n.literals&Boolean != 0 {
		switch w := d.word(i); {
		case uint32(w) == trueWord:
			*as[bool](p) = true
			return i + len("true")
		case w&(1<<40-1) == falseWord:
			return i + len("false")
		}
	}
	d.pos = i
	if n := d.enter(n, Boolean); n != nil {
		*as[bool](p) = d.peek() == 't'
		d.checkOwn(n, false)
	}
	return d.pos
}

func readString(d *Decoder, _ *codec, n *node, p pointer, i int) int {
	if !d.hasAt(i, '"') || n.onePass&String == 0 {
		d.pos = i
		*as[string](p) = d.readStringSlow(d.enterSlow(n, String, nil), 0)
		return d.pos
	}
	// Fast path: ASCII with no escape is copied while it is scanned, two words at a time.
	length, room := 0, len(d.slab)-d.used-1
	for last := min(len(d.data)-i-1, room) - 16; ; length += 16 {
		var v, w uint64
		if from := i + 1 + length; length <= last {
			v, w = load(d.data, from), load(d.data, from+8)
		} else if length+16 <= room {
			v, w = d.word(from), d.word(from+8)
		} else {
			break
		}
		storeTwo(d.slab, d.used+length, v, w)
		first, second := specialBytes(v), specialBytes(w)
		if first|second == 0 {
			continue
		}
		if first == 0 {
			first, length = second, length+8
		}
		length += firstOfFlags(first)
		if *oneAt(d.slab, d.used+length) != '"' || !n.text.fits(length) {
			break
		}
		if n.text.content {
			*as[string](p) = d.takeChecked(n, i, length)
		} else {
			*as[string](p) = d.takeFromSlab(length)
		}
		return i + length + len(`""`)
	}
	d.pos = i
	*as[string](p) = d.readStringSlow(n, length)
	return d.pos
}

// takeChecked is takeFromSlab for the string at start, whose content has keywords.
func (d *Decoder) takeChecked(n *node, start, length int) string {
	text := d.slab[d.used : d.used+length]
	if n.text.onlyEnum {
		if enumIndex := n.enum.strings.find(text); enumIndex >= 0 {
			return n.enum.strings.names[enumIndex]
		}
	}
	if enumIndex := d.checkContent(n, text, start); enumIndex >= 0 {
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
func readParsed[T any](d *Decoder, n *node, parse func([]byte) (T, bool), write writer, wanted string) (value T) {
	start := d.pos
	n = d.enter(n, String)
	if n == nil {
		return value
	}
	text, _ := d.checkString(n)
	value, ok := parse(text)
	if !ok {
		d.outOfRange(start, wanted)
	} else if write != nil && !d.stopped && (d.watched(start) || n.text.seesSpelling) {
		again, _ := d.rewrite(write, pointerTo(new(value)))
		d.noteConversion(n, start, again)
	}
	return value
}

func (d *Decoder) readUUID(n *node) [16]byte {
	const length = len(`"00000000-0000-0000-0000-000000000000"`)
	if rest := d.data[d.pos:]; n.text.onlyUUID && n.onePass&String != 0 && len(rest) >= length && rest[0] == '"' && rest[length-1] == '"' {
		if id, ok := format.ParseUUID(rest[1 : length-1]); ok && !d.watched(d.pos) {
			d.pos += length
			return id
		}
	}
	return readParsed(d, n, format.ParseUUID, writeUUID, "a UUID")
}

func (d *Decoder) readTime(n *node) time.Time {
	if start := d.pos; n.text.onlyTime && n.onePass&String != 0 && d.peek() == '"' && !d.watched(start) {
		text, _ := d.scanText()
		if t, ok := format.ParseDateTime(text); ok {
			return t
		}
		d.pos = start
	}
	return readParsed(d, n, format.ParseDateTime, writeTime, "a date and time that is no leap second")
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

func (d *Decoder) readDate(n *node) Date { return readParsed(d, n, ParseDate, nil, "a date") }

func (d *Decoder) readQuotedUint64(n *node) uint64 {
	return readParsed(d, n, ParseVersion, nil, "the decimal digits of an integer that fits uint64")
}

func (d *Decoder) readQuotedInt64(n *node) int64 {
	return readParsed(d, n, parseSigned, nil, "the decimal digits of an integer that fits int64")
}

// readForeign reads a value into an x-go-type, through encoding/json.
func readForeign(d *Decoder, c *codec, n *node, p pointer, start int) int {
	violationCount, target := d.violationCount, p.like(c.nilPointer)
	end := checkValue(d, nil, n, pointer{}, start)
	if d.violationCount != violationCount || d.stopped || !d.afford(foreignSize(goType(c), d.data[start:end])) {
		return end
	}
	if json.Unmarshal(d.data[start:end], target) != nil {
		d.outOfRange(start, "a value that its Go type can hold")
		return end
	}
	// Only the type knows what it has kept. One that cannot be encoded is taken on trust.
	if n != anything || d.watched(start) {
		if text, err := json.Marshal(target); err == nil {
			d.noteConversion(n, start, text)
		}
	}
	return end
}
