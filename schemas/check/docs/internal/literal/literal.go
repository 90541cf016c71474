// Package literal reads a bare JavaScript or TypeScript literal as the JSON
// value that it stands for.
package literal

import (
	"bytes"
	"cmp"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// Parse reads one object, array or scalar, with comments, bare keys, any kind
// of quotes and trailing commas. Anything computed is a [*source.Error]. A
// repeated key is kept twice.
func Parse(file string, text []byte) (*source.Node, error) {
	p := parser{text: text, locator: source.NewLocator(file, text)}
	wrapped := p.accept("(")
	root := p.value(0)
	if p.accept("as") {
		p.expect("const")
	}
	if wrapped {
		p.expect(")")
	}
	p.accept(";")
	p.skipSpace()
	if p.pos < len(text) {
		p.fail("text follows the value")
	}
	if p.err != nil {
		return nil, p.err
	}
	return root, nil
}

// parser jumps to the end of its text after an error, so that every loop stops.
type parser struct {
	text    []byte
	pos     int
	locator *source.Locator
	err     *source.Error
}

func (p *parser) rest() []byte { return p.text[p.pos:] }

func (p *parser) fail(cause string) {
	if p.err == nil {
		p.err = &source.Error{Problems: []source.Problem{{Pos: p.locator.At(p.pos), Rule: rule.Syntax, Message: "not a bare literal: " + cause}}}
	}
	p.pos = len(p.text)
}

func (p *parser) skipSpace() {
	for {
		rest := bytes.TrimLeftFunc(p.rest(), unicode.IsSpace)
		p.pos = len(p.text) - len(rest)
		closed := true
		switch {
		case bytes.HasPrefix(rest, []byte("//")):
			_, rest, _ = bytes.Cut(rest, []byte("\n"))
		case bytes.HasPrefix(rest, []byte("/*")):
			_, rest, closed = bytes.Cut(rest[2:], []byte("*/"))
		default:
			return
		}
		if !closed {
			p.fail("a comment is never closed")
		}
		p.pos = len(p.text) - len(rest)
	}
}

func (p *parser) accept(token string) bool {
	p.skipSpace()
	found := bytes.HasPrefix(p.rest(), []byte(token))
	if found {
		p.pos += len(token)
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("expected " + token)
	}
}

func (p *parser) value(depth int) *source.Node {
	p.skipSpace()
	n := &source.Node{Pos: p.locator.At(p.pos)}
	switch {
	case depth > source.MaxDepth:
		p.fail("it nests more than " + strconv.Itoa(source.MaxDepth) + " levels deep")
	case p.accept("{"):
		n.Kind = source.Object
		p.list("}", func() { n.Members = append(n.Members, p.member(depth)) })
	case p.accept("["):
		n.Kind = source.Array
		p.list("]", func() { n.Items = append(n.Items, p.value(depth+1)) })
	case p.atQuote():
		n.Kind, n.Text = source.String, p.string()
	default:
		p.word(n)
	}
	return n
}

// list reads entries with commas between them, up to end.
func (p *parser) list(end string, entry func()) {
	for p.err == nil && !p.accept(end) {
		entry()
		if !p.accept(",") {
			// Prettier formats an object with one key as a block, and adds a semicolon.
			if end == "}" {
				p.accept(";")
			}
			p.expect(end)
			return
		}
	}
}

var (
	name   = regexp.MustCompile(`^[\pL\pN_$]+`)
	scalar = regexp.MustCompile(`^[-+]?[\w.]+(?:[-+][0-9]+)?`)
	// A decimal has digits before or after its point.
	decimal = regexp.MustCompile(`^(?:(0|[1-9][0-9]*)(?:\.([0-9]*))?|\.([0-9]+))([eE][-+]?[0-9]+)?$`)
	radix   = regexp.MustCompile(`^0[xXoObB][0-9a-fA-F]+$`)
)

func (p *parser) member(depth int) source.Member {
	m := source.Member{Pos: p.locator.At(p.pos)}
	if p.atQuote() {
		m.Key = p.string()
	} else {
		m.Key = string(name.Find(p.rest()))
		p.pos += len(m.Key)
		if m.Key == "" {
			p.fail("expected a key")
		}
	}
	p.expect(":")
	m.Value = p.value(depth + 1)
	return m
}

// word reads true, false, null or a number into n.
func (p *parser) word(n *source.Node) {
	word := string(scalar.Find(p.rest()))
	n.Text = word
	switch word {
	case "null":
	case "true", "false":
		n.Kind = source.Bool
	default:
		n.Kind, n.Text = source.Number, jsonNumber(word)
		if n.Text == "" {
			p.fail("expected a value that JSON has too")
			return
		}
	}
	p.pos += len(word)
}

// jsonNumber converts a number to JSON syntax without losing digits, or returns "".
func jsonNumber(word string) string {
	digits, negative := strings.CutPrefix(strings.TrimPrefix(word, "+"), "-")
	if strings.HasPrefix(digits, "_") {
		return ""
	}
	digits = strings.ReplaceAll(digits, "_", "")
	sign := ""
	if negative {
		sign = "-"
	}
	if m := decimal.FindStringSubmatch(digits); m != nil {
		return sign + strings.TrimSuffix(cmp.Or(m[1], "0")+"."+m[2]+m[3], ".") + m[4]
	}
	if len(digits) <= 1000 && radix.MatchString(digits) {
		if n, ok := new(big.Int).SetString(digits, 0); ok {
			return sign + n.String()
		}
	}
	return ""
}

func (p *parser) atQuote() bool {
	return p.pos < len(p.text) && strings.IndexByte("\"'`", p.text[p.pos]) >= 0
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRune(p.rest())
	p.pos += size
	return r
}

// string collects UTF-16, as JavaScript does, so that two escapes can make one character.
func (p *parser) string() string {
	start := p.pos
	quote := p.next()
	var units []uint16
	for p.pos < len(p.text) && (quote == '`' || p.text[p.pos] != '\n') {
		if quote == '`' && bytes.HasPrefix(p.rest(), []byte("${")) {
			p.fail("the template computes its text")
			return ""
		}
		switch r := p.next(); r {
		case quote:
			return string(utf16.Decode(units))
		case '\\':
			units = p.escape(units)
		default:
			units = utf16.AppendRune(units, r)
		}
	}
	p.pos = start
	p.fail("a string is never closed")
	return ""
}

var codeEscape = regexp.MustCompile(`^(?:x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|u\{([[:xdigit:]]{1,6})\})`)

func (p *parser) escape(units []uint16) []uint16 {
	if m := codeEscape.FindSubmatch(p.rest()); m != nil {
		p.pos += len(m[0])
		code, _ := strconv.ParseInt(string(bytes.Join(m[1:], nil)), 16, 32)
		if code <= 0xFFFF {
			return append(units, uint16(code))
		}
		return utf16.AppendRune(units, rune(code))
	}
	r := p.next()
	switch i := strings.IndexRune("bfnrtv0", r); {
	case i >= 0:
		r = rune("\b\f\n\r\t\v\x00"[i])
	case r == '\n':
		return units
	case r == 'x' || r == 'u':
		p.fail("an escape is malformed")
	}
	return utf16.AppendRune(units, r)
}
