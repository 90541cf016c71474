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
	// content is whether any keyword looks at more than the length.
	content bool
	// digits is set for a string that holds an integer.
	digits bool
	// Where a format is the only keyword, parsing the value is its whole check.
	onlyUUID, onlyTime bool
	pattern            *pattern.Pattern
	format             func([]byte) bool
}

func (r *textRules) fits(length int) bool { return r.min <= length && length <= r.max }

// scanText reads the string at pos, and returns its content and how many code
// points that has. The content is good until the next string is read.
func (d *Decoder) scanText() (text []byte, points int) {
	data, start := d.data, d.pos+1
	i := start
	for ; i+8 <= len(data); i += 8 {
		if flags := specials(load(data, i)); flags != 0 {
			i += firstFlag(flags)
			if *one(data, i) != '"' {
				break
			}
			d.pos = i + 1
			return data[start:i], i - start
		}
	}
	text, points, end, wanted := unquote(data, start, i, &d.scratch)
	if wanted != "" {
		d.malformed(end, wanted)
		return nil, 0
	}
	d.pos = end
	return text, points
}

// unquote reads a string whose content begins at start and is plain up to i.
// Escapes are resolved in *scratch. Where the string is malformed, wanted says
// what should stand at end.
func unquote(data []byte, start, i int, scratch *[]byte) (text []byte, points, end int, wanted string) {
	out, run := (*scratch)[:0], start // data[run:i] is not in out yet
	trailing := 0                     // bytes that are not the first of their code point
	for {
		for ; i+8 <= len(data); i += 8 {
			if flags := specials(load(data, i)); flags != 0 {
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
			end, more := wideRun(data, i)
			if end == i {
				return nil, 0, i, "valid UTF-8"
			}
			i, trailing = end, trailing+more
		case c < ' ':
			return nil, 0, i, "a closing quote or an escape"
		default:
			i++ // within a word of the end
		}
	}
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unicodeEscape reads \uXXXX, or two for a surrogate pair. Half a pair is no
// text in UTF-8, so it has size 0 like any other broken escape.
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

// Unquote returns the content of a JSON string, which may be part of raw. It
// is nil if raw is no valid string.
func Unquote(raw []byte) []byte {
	if byteAt(raw, 0) != '"' {
		return nil
	}
	var scratch []byte
	text, _, _, _ := unquote(raw, 1, 1, &scratch)
	return slices.Clip(text)
}

// text reads the string at pos and holds it against n's own keywords. If it is
// one of n's enum values, listed is its number there, and else -1.
func (d *Decoder) text(n *node) (text []byte, listed int) {
	start := d.pos
	text, points := d.scanText()
	r := &n.text
	if !r.fits(points) {
		d.badCount(start, points, r.min, r.max, "Length", "character", "characters")
	}
	if !r.content || d.stopped {
		return text, -1
	}
	if r.pattern != nil && !d.matches(r.pattern, text, start) && d.fault() {
		d.list("pattern", start, "must match "+n.source.Pattern)
	}
	if r.format != nil && !d.options.SkipFormats && !r.format(text) && d.fault() {
		d.list("format", start, "must have the format "+n.source.Format)
	}
	if r.digits {
		d.checkDigits(n, text, start)
	}
	if n.enum == nil {
		return text, -1
	}
	listed = n.enum.strings.find(text)
	if listed < 0 {
		d.unlisted(n.enum, start)
	}
	return text, listed
}

func (d *Decoder) matches(p *pattern.Pattern, text []byte, offset int) bool {
	matched := p.Match(text, &d.steps)
	if d.steps < 0 {
		d.abort("limit", offset, "takes too long to match against its pattern")
	}
	return matched
}
