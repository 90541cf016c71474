package literal

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

var (
	// A decimal has digits before or after its point.
	decimal    = lazyregexp.New(`^(?:(0|[1-9][0-9]*)(?:\.([0-9]*))?|\.([0-9]+))([eE][-+]?[0-9]+)?$`)
	radix      = lazyregexp.New(`^0[xXoObB][0-9a-fA-F]+$`)
	codeEscape = lazyregexp.New(`^(?:x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|u\{([[:xdigit:]]{1,6})\})`)
)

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

// unquote returns the content of a string token. It collects UTF-16, as JavaScript does, so that two
// escapes can make one character. It fails on a malformed escape.
func unquote(quoted string) (text string, ok bool) {
	rest := quoted[1 : len(quoted)-1]
	if !strings.Contains(rest, `\`) {
		return strings.ToValidUTF8(rest, "\uFFFD"), true
	}
	var units []uint16
	for rest != "" {
		r, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
		if r != '\\' {
			units = utf16.AppendRune(units, r)
			continue
		}
		escaped, size := unescape(rest)
		if size == 0 {
			return "", false
		}
		units, rest = append(units, escaped...), rest[size:]
	}
	return string(utf16.Decode(units)), true
}

// unescape reads what follows a backslash. The size is 0 if it is malformed.
func unescape(text string) (units []uint16, size int) {
	if m := codeEscape.FindStringSubmatch(text); m != nil {
		code, _ := strconv.ParseInt(strings.Join(m[1:], ""), 16, 32)
		if code <= 0xFFFF {
			return []uint16{uint16(code)}, len(m[0])
		}
		return utf16.AppendRune(nil, rune(code)), len(m[0])
	}
	r, size := utf8.DecodeRuneInString(text)
	switch i := strings.IndexRune("bfnrtv0", r); {
	case i >= 0:
		r = rune("\b\f\n\r\t\v\x00"[i])
	case r == '\n':
		return nil, size
	case r == 'x' || r == 'u':
		return nil, 0
	}
	return utf16.AppendRune(nil, r), size
}
