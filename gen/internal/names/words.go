// Package names turns a contract's words into Go identifiers, and assigns all
// of a scope's in one pass so that none collide.
package names

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

var initialisms = set("ACL API ASCII CPU CSS CSV DNS EOF GUID HTML HTTP HTTPS ID IOS IP JSON JSONRPC JWT LDAP PDF RAM RPC SDK SKU SMS SMTP SQL SSH SSL SSO SVG TCP TLS TTL UDP UI UID URI URL UTC UTF8 UUID VM XML")

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var symbols = map[rune]string{
	' ': "Space", '!': "Not", '"': "Quote", '#': "Hash", '$': "Dollar", '%': "Percent", '&': "And", '\'': "Apostrophe",
	'(': "Open", ')': "Close", '*': "Star", '+': "Plus", ',': "Comma", '-': "Minus", '.': "Dot", '/': "Slash",
	':': "Colon", ';': "Semicolon", '<': "Less", '=': "Equal", '>': "Greater", '?': "Question", '@': "At",
	'[': "Open", '\\': "Backslash", ']': "Close", '^': "Caret", '_': "Underscore", '`': "Backtick",
	'{': "Open", '|': "Or", '}': "Close", '~': "Tilde", '\n': "Newline", '\t': "Tab",
}

// Words joins the words of text in camel case: "order_id" gives "OrderID". The result may be empty or start with a
// digit, so it suits the end of a name. Symbols only separate words, unless they are a sign or the whole text.
func Words(text string) string {
	name := join(text, false)
	signed := len(text) > 1 && (text[0] == '+' || text[0] == '-' && unicode.IsDigit(rune(text[1])))
	switch {
	case name == "":
		return Spelled(text)
	case signed:
		return symbols[rune(text[0])] + name
	}
	return name
}

// Spelled is Words with each symbol named, for texts that differ only in those.
func Spelled(text string) string { return join(text, true) }

func join(text string, nameSymbols bool) string {
	var name strings.Builder
	runes, start := []rune(text), 0
	for i, r := range runes {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			name.WriteString(capitalized(string(runes[start:i])))
			start = i + 1
			if nameSymbols {
				name.WriteString(cmp.Or(symbols[r], fmt.Sprintf("U%04X", r)))
			}
		case i > start && startsWord(runes, i):
			name.WriteString(capitalized(string(runes[start:i])))
			start = i
		}
	}
	return name.String() + capitalized(string(runes[start:]))
}

// Split returns the words of a name or a path: "api/OrderID" gives "api", "Order" and "ID".
func Split(text string) (words []string) {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes, start := []rune(field), 0
		for i := 1; i <= len(runes); i++ {
			if i == len(runes) || startsWord(runes, i) {
				words, start = append(words, string(runes[start:i])), i
			}
		}
	}
	return words
}

// startsWord reports whether a word starts at i, as in "orderId" and "HTTPServer", but not in "IDs".
func startsWord(runes []rune, i int) bool {
	if !unicode.IsUpper(runes[i]) {
		return false
	}
	lower := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
	plural := lower(i+1) && runes[i+1] == 's' && !lower(i+2)
	return !unicode.IsUpper(runes[i-1]) || lower(i+1) && !plural
}

func capitalized(word string) string {
	upper := strings.ToUpper(word)
	if word == "" || initialisms[upper] {
		return upper
	}
	if singular, ok := strings.CutSuffix(upper, "S"); ok && initialisms[singular] {
		return singular + "s"
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + strings.ToLower(word[size:])
}

// Exported returns an exported identifier for text.
func Exported(text string) string { return export(Words(text)) }

// Verbatim is Exported, but keeps a text that is an exported identifier already.
func Verbatim(text string) string {
	if token.IsIdentifier(text) && token.IsExported(text) {
		return text
	}
	return Exported(text)
}

// export prefixes a name that starts with a digit or a letter that has no upper case.
func export(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	switch {
	case name == "":
		return "Empty"
	case unicode.IsDigit(first):
		return "N" + name
	case !token.IsExported(name):
		return "X" + name
	}
	return name
}
