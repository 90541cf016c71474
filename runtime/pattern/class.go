package pattern

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const hexDigits = "0123456789abcdefABCDEF"

// class reads what follows an opening bracket.
func (p *parser) class(start int) set {
	negated := p.accept("^")
	var members set
	add := func(s set) {
		if !p.checkOnly {
			members = append(members, s...)
		}
	}
	for !p.accept("]") {
		if !p.more() {
			p.fail(start, "a [ is never closed")
			return nil
		}
		at := p.pos
		from, fromChar := p.classAtom()
		if p.rest() == "-" || hasPrefix(p.rest(), "-]") || !p.accept("-") {
			add(from)
			continue
		}
		to, toChar := p.classAtom()
		switch {
		case !fromChar || !toChar: // as in [\w-.], where the hyphen is a literal
			add(from)
			add(single('-'))
			add(to)
		case from[0].lo > to[0].lo:
			p.fail(at, "the range %s is out of order", p.expr[at:p.pos])
		default:
			add(set{{from[0].lo, to[0].lo}})
		}
	}
	members = p.applyCaseFlag(union(members))
	if negated {
		return members.negated()
	}
	return members
}

// classAtom reads one member of a class. Only a character can end a range.
func (p *parser) classAtom() (s set, isChar bool) {
	start := p.pos
	switch {
	case p.accept(`\b`):
		return single('\b'), true
	case p.accept(`\`):
		return p.escape(start)
	case p.acceptForeign("[:"):
		// Without a further bracket, this is an ECMA-262 class that holds "[" and ":".
		name, rest, _ := strings.Cut(p.rest(), ":]")
		if s := posixClasses[name]; s != nil && strings.Contains(rest, "]") {
			p.pos += len(name) + len(":]")
			return s, false
		}
		p.pos = start
	}
	return single(p.next()), true
}

// escape reads what follows the backslash at start.
func (p *parser) escape(start int) (s set, isChar bool) {
	if !p.more() {
		p.fail(start, "the pattern ends in a backslash")
		return nil, false
	}
	r := p.next()
	switch r {
	case 'd', 'D':
		s = digits
	case 's', 'S':
		s = spaces
	case 'w', 'W':
		s = p.applyCaseFlag(wordChars)
	case 'p', 'P':
		s = p.property(start)
	default:
		return single(p.escapedChar(start, r)), true
	}
	if unicode.IsUpper(r) && !p.checkOnly {
		s = s.negated()
	}
	return s, false
}

func (p *parser) property(start int) set {
	var name string
	if p.accept("{") {
		var closed bool
		name, _, closed = strings.Cut(p.rest(), "}")
		if !closed {
			p.fail(start, `a \p{ is never closed`)
			return nil
		}
		p.pos += len(name) + 1
	} else if !p.checkOnly {
		name = string(p.next()) // \pL
	}
	s := property(name)
	if s == nil && !p.checkOnly {
		s = foreignProperty(name)
	}
	if s == nil {
		p.fail(start, "%s is no Unicode property that Go has a table for", p.expr[start:p.pos])
	}
	return s
}

// escapedChar returns the character meant by a backslash, r and what follows.
func (p *parser) escapedChar(start int, r rune) rune {
	if i := strings.IndexRune("fnrtv", r); i >= 0 {
		return rune("\f\n\r\t\v"[i])
	}
	code, ok := r, true
	switch {
	case r == 'c':
		letter := p.next()
		code, ok = letter%32, isLetter(letter)
	case r == 'x' && p.acceptForeign("{"), r == 'u' && p.accept("{"):
		n, err := strconv.ParseInt(p.acceptRun(hexDigits), 16, 32)
		code, ok = rune(n), err == nil && n <= unicode.MaxRune && p.accept("}")
	case r == 'x':
		code, ok = p.hex(2)
	case r == 'u':
		code, ok = p.codeUnits()
	case '0' <= r && r <= '7':
		code = p.octal(r - '0')
	case isLetter(r):
		// Browsers read the bare letter, but an author who writes \h or \Q means something else.
		p.fail(start, `ECMA-262 has no escape \%c`, r)
	}
	if !ok {
		p.fail(start, `the escape \%c is malformed`, r)
	}
	return code
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func (p *parser) hex(length int) (rune, bool) {
	if len(p.rest()) < length {
		return 0, false
	}
	n, err := strconv.ParseUint(p.rest()[:length], 16, 16)
	p.pos += length
	return rune(n), err == nil
}

// codeUnits reads the digits of \uXXXX, and the second half of a surrogate pair.
func (p *parser) codeUnits() (rune, bool) {
	first, ok := p.hex(4)
	end := p.pos
	if ok && p.accept(`\u`) {
		second, _ := p.hex(4)
		if r := utf16.DecodeRune(first, second); r != unicode.ReplacementChar {
			return r, true
		}
	}
	p.pos = end
	return first, ok
}

// octal reads the rest of an escape of at most three digits, up to \377.
func (p *parser) octal(code rune) rune {
	for range 2 {
		if code >= 32 || !p.more() || p.rest()[0] < '0' || p.rest()[0] > '7' {
			break
		}
		code = code*8 + p.next() - '0'
	}
	return code
}
