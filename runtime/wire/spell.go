package wire

import "strings"

// These serve all who put JSON or a JSON Pointer together by hand.

// AppendKey appends the comma, the key and the colon that go before a member's value.
func AppendKey(b []byte, key string) []byte { return append(AppendString(append(b, ','), key), ':') }

// CloseContainer turns b[start:], in which each member or item follows a comma, into a container.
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

// EscapeToken spells a key as one token of a JSON Pointer.
func EscapeToken(key string) string { return tokenEscaper.Replace(key) }

// UnescapeToken returns the key that one token of a JSON Pointer names.
func UnescapeToken(token string) string { return tokenUnescaper.Replace(token) }
