package wire

import "strings"

// The functions in this file help to build JSON or a JSON Pointer without an Encoder.

// AppendKey appends the comma, the key and the colon that go before a member's value.
func AppendKey(b []byte, key string) []byte { return append(AppendString(append(b, ','), key), ':') }

// CloseContainer makes b[start:] an object or an array, given "{}" or "[]". Each member or item in
// it must start with a comma. The first comma becomes the opening bracket.
func CloseContainer(b []byte, start int, brackets string) []byte {
	if len(b) == start {
		return append(b, brackets...)
	}
	b[start] = brackets[0]
	return append(b, brackets[1])
}

var (
	tokenEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	tokenUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// EscapeToken escapes a key for use as one token of a JSON Pointer.
func EscapeToken(key string) string { return tokenEscaper.Replace(key) }

// UnescapeToken returns the key that one token of a JSON Pointer names.
func UnescapeToken(token string) string { return tokenUnescaper.Replace(token) }
