package wire

import (
	"unicode/utf8"

	"github.com/charter/charter/runtime/pattern"
)

// textRules are a node's keywords for strings.
type textRules struct {
	min, max int
	// content is set if any keyword looks at more than the length.
	content bool
	// digits is set for a string that holds an integer.
	digits bool
	// These are set if the format is the only keyword. Parsing the value is then the whole check.
	onlyUUID, onlyTime bool
	// known is the format, if a Go type has it and no other keyword looks at the content.
	known knownFormat
	// onlyEnum is set if enum is the only keyword that looks at the content.
	onlyEnum bool
	// seesSpelling is set if a keyword could tell two spellings of a UUID, a time or bytes apart.
	seesSpelling bool
	pattern      *pattern.Pattern
	format       func([]byte) bool
}

func (r *textRules) fits(length int) bool { return r.min <= length && length <= r.max }

// measure returns the length of a text in code points, or in bytes if that fits just as well.
func (r *textRules) measure(text []byte) int {
	if len(text) <= r.max && len(text)/utf8.UTFMax >= r.min {
		return len(text)
	}
	return countPoints(text)
}

// scanText reads the string at pos, and returns its content, which is valid until the next string is read.
func (d *Decoder) scanText() (text []byte, length int) {
	return d.scanTextFrom(d.pos+1, &anything.text)
}

// scanTextFrom is scanText for a string that has no special byte before i. length is as r measures it.
func (d *Decoder) scanTextFrom(i int, r *textRules) (text []byte, length int) {
	data, start := d.data, d.pos+1
	flags := specialBytes(d.word(i))
	for long := i + 32; flags == 0; {
		i += 8
		if i == long {
			i = skipPlainBlocks(data, i)
		}
		flags = specialBytes(d.word(i))
	}
	i += firstFlag(flags)
	if byteAt(data, i) == '"' {
		d.pos = i + 1
		return data[start:i], i - start
	}
	text, end, wanted := unquote(data, start, i, &d.scratch)
	if wanted != "" {
		d.malformed(end, wanted)
		return nil, 0
	}
	d.pos = end
	if d.options.Attachments != nil && d.fileOf(text) != nil {
		return text, isFile
	}
	return text, r.measure(text)
}

// skipPlainBlocks returns the offset of the first 32 bytes from i on that have a special one, or pass the end.
func skipPlainBlocks(data []byte, i int) int {
	for i+32 <= len(data) && (specialBits(load(data, i))|specialBits(load(data, i+8))|specialBits(load(data, i+16))|specialBits(load(data, i+24)))&highBits == 0 {
		i += 32
	}
	return i
}

// checkString reads the string at pos and validates it against n's own keywords. enumIndex is its
// index among n's enum strings, or -1.
func (d *Decoder) checkString(n *node) (text []byte, enumIndex int) {
	return d.checkStringFrom(n, d.pos+1)
}

// checkStringFrom is checkString for a string that has no special byte before i.
func (d *Decoder) checkStringFrom(n *node, i int) (text []byte, enumIndex int) {
	start := d.pos
	r := &n.text
	text, points := d.scanTextFrom(i, r)
	if !r.fits(points) {
		if points == isFile {
			d.checkFile(n, d.fileOf(text), start)
			return text, isFile
		}
		d.refuseCount(start, points, r.min, r.max, "Length", "character", "characters")
	}
	if !r.content || d.stopped {
		return text, -1
	}
	return text, d.checkContent(n, text, start)
}

// checkContent applies the keywords that look at more than the length of the string at start.
func (d *Decoder) checkContent(n *node, text []byte, start int) (enumIndex int) {
	r := &n.text
	if r.pattern != nil && !d.matches(r.pattern, text, start) && d.countViolation() {
		d.report("pattern", start, "must match "+n.source.Pattern)
	}
	if r.format != nil && !d.options.SkipFormats && !r.format(text) && d.countViolation() {
		d.report("format", start, "must have the format "+n.source.Format)
	}
	if r.digits {
		d.checkDigits(n, text, start)
	}
	if n.enum == nil {
		return -1
	}
	enumIndex = n.enum.strings.find(text)
	if enumIndex < 0 {
		d.refuseEnum(n.enum, start)
	}
	return enumIndex
}

func (d *Decoder) matches(p *pattern.Pattern, text []byte, offset int) bool {
	matched := p.Match(text, &d.steps)
	if d.steps < 0 {
		d.abort("limit", offset, "takes too long to match against its pattern")
	}
	return matched
}
