package wire

import (
	"slices"
	"unicode/utf16"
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

// scanText reads the string at pos, and returns its content and its length in code points. The
// content is valid until the next string is read.
func (d *Decoder) scanText() (text []byte, points int) { return d.scanTextFrom(d.pos + 1) }

// scanTextFrom is scanText for a string that has no special byte before i.
func (d *Decoder) scanTextFrom(i int) (text []byte, points int) {
	data, start := d.data, d.pos+1
	flags := specialBytes(d.word(i))
	for flags == 0 {
		i += 8
		flags = specialBytes(d.word(i))
	}
	i += firstFlag(flags)
	if byteAt(data, i) == '"' {
		d.pos = i + 1
		return data[start:i], i - start
	}
	text, points, end, wanted := unquote(data, start, i, &d.scratch)
	if wanted != "" {
		d.malformed(end, wanted)
		return nil, 0
	}
	d.pos = end
	if d.options.Attachments != nil && d.fileOf(text) != nil {
		return text, isFile
	}
	return text, points
}

// unquote reads a string whose content begins at start and has no special byte before i. It
// resolves escapes in *scratch. If the string is malformed, wanted says what was expected at end.
func unquote(data []byte, start, i int, scratch *[]byte) (text []byte, points, end int, wanted string) {
	out, run := (*scratch)[:0], start // data[run:i] is not in out yet
	trailing := 0                     // bytes that are not the first of their code point
	for {
		for ; i+8 <= len(data); i += 8 {
			if flags := specialBytes(load(data, i)); flags != 0 {
				i += firstFlag(flags)
				break
			}
		}
		switch c := byteAt(data, i); {
		case c == '"':
			text = data[start:i]
			if run != start {
				text = append(out, data[run:i]...)
				*scratch = text
			}
			return text, len(text) - trailing, i + 1, ""
		case c == '\\':
			out = append(out, data[run:i]...)
			if plain := escapes[byteAt(data, i+1)]; plain != 0 {
				out, i = append(out, plain), i+2
			} else {
				r, size := unicodeEscape(data[i:])
				if size == 0 {
					return nil, 0, i, "a valid escape"
				}
				out, i, trailing = utf8.AppendRune(out, r), i+size, trailing+utf8.RuneLen(r)-1
			}
			run = i
		case c >= utf8.RuneSelf:
			end, more := scanUTF8(data, i)
			if end == i {
				return nil, 0, i, "valid UTF-8"
			}
			i, trailing = end, trailing+more
		case c < ' ':
			return nil, 0, i, "a closing quote or an escape"
		default:
			i++ // less than eight bytes from the end
		}
	}
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unicodeEscape reads \uXXXX, or two of them for a surrogate pair. The size is 0 for an invalid
// escape, and for half a pair, which UTF-8 cannot encode.
func unicodeEscape(b []byte) (r rune, size int) {
	r = codeUnit(b)
	if r < 0 {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, 6
	}
	r = utf16.DecodeRune(r, codeUnit(b[6:]))
	if r == utf8.RuneError {
		return 0, 0
	}
	return r, 12
}

func codeUnit(b []byte) (r rune) {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return -1
	}
	for _, c := range b[2:6] {
		switch {
		case c-'0' < 10:
			r = r<<4 | rune(c-'0')
		case c|0x20-'a' < 6:
			r = r<<4 | rune(c|0x20-'a'+10)
		default:
			return -1
		}
	}
	return r
}

// Unquote returns the content of a JSON string, which may share memory with raw. It returns nil if
// raw is not a valid string.
func Unquote(raw []byte) []byte {
	if byteAt(raw, 0) != '"' {
		return nil
	}
	var scratch []byte
	text, _, _, _ := unquote(raw, 1, 1, &scratch)
	return slices.Clip(text)
}

// checkString reads the string at pos and validates it against n's own keywords. enumIndex is its
// index among n's enum strings, or -1.
func (d *Decoder) checkString(n *node) (text []byte, enumIndex int) {
	return d.checkStringFrom(n, d.pos+1)
}

// checkStringFrom is checkString for a string that has no special byte before i.
func (d *Decoder) checkStringFrom(n *node, i int) (text []byte, enumIndex int) {
	start := d.pos
	text, points := d.scanTextFrom(i)
	r := &n.text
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
