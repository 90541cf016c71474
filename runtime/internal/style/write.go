package style

import (
	"bytes"
	"errors"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// A style cannot represent every value. Such a value is refused, because the receiver would read a different one.
var (
	errNull      = errors.New("is null, which this style cannot tell from an empty text")
	errEmptyList = errors.New("is an empty list, which this style cannot tell from one empty text")
	errEmptyItem = errors.New("holds one empty item, which this style cannot tell from an empty list")
	errBlankItem = errors.New("holds an empty item, which does not count in a header")
	errDelimiter = errors.New("holds the character that divides its items")
	errVerbatim  = errors.New("holds a control character or outer space, which cannot travel here")
	errKey       = errors.New("has a key that is empty, holds a bracket or belongs to another field")
)

// Text returns a JSON value as text: the content of a string, or else the JSON itself. It refuses
// a null that the receiver could read as something else.
func (shape *Shape) Text(value []byte) ([]byte, error) {
	switch value[0] {
	case '"':
		if bytes.IndexByte(value, '\\') < 0 {
			return value[1 : len(value)-1 : len(value)-1], nil
		}
		return wire.Unquote(value), nil
	case 'n':
		if shape.AllowsString() {
			return nil, errNull
		}
		if shape.Allows(wire.Array | wire.Object) {
			return nil, errors.New("is null, which this style cannot tell from an empty value")
		}
	}
	return value, nil
}

// appendText escapes one text. delimiters are the characters that separate it from its neighbours.
func (f *Field) appendText(b, text []byte, delimiters string) ([]byte, error) {
	switch {
	case f.Escaping == Verbatim:
		for i, c := range text {
			if c <= ' ' && (c != ' ' && c != '\t' || i == 0 || i == len(text)-1) || c == 0x7f {
				return b, errVerbatim
			}
		}
		if delimiters != "" && bytes.ContainsAny(text, delimiters) {
			return b, errDelimiter
		}
		return append(b, text...), nil
	case f.AllowReserved:
		if plain, _ := Cookie.Unescape(string(text)); strings.ContainsAny(delimiters, " |\t") && strings.ContainsAny(string(text)+plain, delimiters) {
			return b, errDelimiter
		}
		return f.appendReserved(b, text, delimiters), nil
	case f.Escaping == Cookie:
		return appendEscaped(b, text, &cookieSafe), nil
	case f.ExtraEscapes == "" && (delimiters == "" || delimiters == ","):
		return appendEscaped(b, text, &unreserved), nil
	case strings.ContainsAny(delimiters, " |\t") && bytes.ContainsAny(text, delimiters):
		return b, errDelimiter
	}
	return appendEscaped(b, text, new(without(unreserved, f.ExtraEscapes+delimiters))), nil
}

// appendEscaped percent-encodes the bytes that are not in safe.
func appendEscaped(b, text []byte, safe *[256]bool) []byte {
	const digits = "0123456789ABCDEF"
	n := 0
	for rest := text; len(rest) >= 4 && safe[rest[0]] && safe[rest[1]] && safe[rest[2]] && safe[rest[3]]; rest = rest[4:] {
		n += 4
	}
	if n > 0 {
		b = append(b, text[:n]...)
	}
	for _, c := range text[n:] {
		if safe[c] {
			b = append(b, c)
		} else {
			b = append(b, '%', digits[c>>4], digits[c&15])
		}
	}
	return b
}

func without(set [256]bool, members string) [256]bool {
	for _, c := range []byte(members) {
		set[c] = false
	}
	return set
}

func (f *Field) appendValue(b, value []byte, shape *Shape, delimiters string) ([]byte, error) {
	if f.Style == JSON {
		return f.appendText(b, value, "")
	}
	text, err := shape.Text(value)
	if err != nil {
		return b, err
	}
	return f.appendText(b, text, delimiters)
}

// WriteText appends a JSON value as a path variable or a header.
func (f *Field) WriteText(b, value []byte) ([]byte, error) {
	delimiter := f.Style.delimiter()
	switch f.Style {
	case Matrix:
		return f.WritePairs(b, value, ";")
	case Label:
		b = append(b, '.')
		if f.Explode {
			delimiter = "."
		}
	}
	return f.appendDelimited(b, value, delimiter)
}

func (f *Field) appendDelimited(b, value []byte, delimiter string) ([]byte, error) {
	switch {
	case f.Style != JSON && value[0] == '[' && f.InHeader && delimiter == ",":
		return f.appendHeaderList(b, value)
	case f.Style != JSON && value[0] == '[':
		return f.appendItems(b, value, delimiter)
	case f.Style != JSON && value[0] == '{':
		return f.appendMembers(b, value, delimiter)
	}
	return f.appendValue(b, value, f.Shape, "")
}

func (f *Field) appendDelimiter(b []byte, delimiter string) []byte {
	if f.Escaping == Verbatim || delimiter == "," || delimiter == "." {
		return append(b, delimiter...)
	}
	return appendEscaped(b, []byte(delimiter), &unreserved)
}

func (f *Field) appendItems(b, list []byte, delimiter string) (_ []byte, err error) {
	start, n := len(b), 0
	for item := range wire.Elements(list) {
		if n > 0 {
			b = f.appendDelimiter(b, delimiter)
		}
		b, err = f.appendValue(b, item, f.Shape.Item(n), delimiter)
		if err != nil {
			return b, err
		}
		n++
	}
	if n == 1 && len(b) == start {
		return b, errEmptyItem
	}
	return b, nil
}

func (f *Field) appendMembers(b, object []byte, delimiter string) (_ []byte, err error) {
	start := len(b)
	for key, value := range wire.Members(object) {
		if len(b) > start {
			b = f.appendDelimiter(b, delimiter)
		}
		if f.Explode {
			b, err = f.appendText(b, key, delimiter+"=")
			b = append(b, '=')
		} else {
			b, err = f.appendText(b, key, delimiter)
			b = f.appendDelimiter(b, delimiter)
		}
		if err == nil {
			b, err = f.appendValue(b, value, f.Shape.Member(string(key)), delimiter)
		}
		if err != nil {
			return b, err
		}
	}
	return b, nil
}
