package router

import (
	"net/url"
	"strings"
)

// Piece is a part of a path template: literal text, or a variable's name.
type Piece struct {
	Text     string
	Variable bool
}

// SplitKey divides a key of an OpenAPI paths object into the path and the
// fixed part of its query string. A fragment is never sent, and is dropped.
func SplitKey(key string) (path, query string) {
	key, _, _ = strings.Cut(key, "#")
	path, query, _ = strings.Cut(key, "?")
	var fixed []string
	for pair := range strings.SplitSeq(query, "&") {
		if pair != "" && !strings.ContainsAny(pair, "{}") {
			fixed = append(fixed, pair)
		}
	}
	// The brace is what is left of an RFC 6570 query such as {?page}.
	return strings.TrimSuffix(path, "{"), strings.Join(fixed, "&")
}

// Parse divides a path template into its pieces.
func Parse(path string) []Piece {
	var pieces []Piece
	for path != "" {
		text, rest, _ := strings.Cut(path, "{")
		name, rest, closed := strings.Cut(rest, "}")
		if !closed {
			return append(pieces, Piece{Text: path})
		}
		if text != "" {
			pieces = append(pieces, Piece{Text: text})
		}
		pieces = append(pieces, Piece{Text: name, Variable: true})
		path = rest
	}
	return pieces
}

// Escaped returns literal text as it is written in a URL.
func (p Piece) Escaped() string {
	u := url.URL{Path: unescape(p.Text), RawPath: p.Text}
	return u.EscapedPath()
}

// Path returns the path of u in a form that is safe to split and then
// percent-decode once.
func Path(u *url.URL) string {
	// EscapedPath would drop a RawPath with one unusual byte, and turn its %2F into a slash.
	if u.RawPath != "" && unescape(u.RawPath) == u.Path {
		return u.RawPath
	}
	if strings.IndexByte(u.Path, '%') >= 0 {
		return strings.ReplaceAll(u.Path, "%", "%25")
	}
	return u.Path
}

func unescape(text string) string {
	if strings.IndexByte(text, '%') >= 0 {
		if plain, err := url.PathUnescape(text); err == nil {
			return plain
		}
	}
	return text
}

// mixed is a segment in which variables are mixed with literal text. It holds the
// text before, between and after them.
type mixed []string

// match appends the variables' values. Each is at least one byte long, and the
// earlier ones take as much as they can, so "a.b.json" fits {name}.{type}.
func (m mixed) match(segment string, values []string) ([]string, bool) {
	rest, ok := strings.CutPrefix(segment, m[0])
	if ok {
		rest, ok = strings.CutSuffix(rest, m[len(m)-1])
	}
	if !ok || rest == "" {
		return values, false
	}
	first := len(values)
	values = append(values, make([]string, len(m)-1)...)
	for i := len(m) - 2; i > 0; i-- {
		at := strings.LastIndex(rest[:len(rest)-1], m[i])
		if at <= 0 {
			return values[:first], false
		}
		rest, values[first+i] = rest[:at], rest[at+len(m[i]):]
	}
	values[first] = rest
	return values, true
}

func (m mixed) literalLength() int { return len(strings.Join(m, "")) }

// unescapeText decodes the escapes of spaces and of non-ASCII bytes. Any other
// escape may be a delimiter inside a value, and is kept.
func unescapeText(segment string) string {
	if strings.IndexByte(segment, '%') < 0 {
		return segment
	}
	var b strings.Builder
	for i := 0; i < len(segment); i++ {
		if segment[i] == '%' && i+2 < len(segment) {
			if plain := unescape(segment[i : i+3]); plain == " " || plain[0] >= 0x80 {
				b.WriteString(plain)
				i += 2
				continue
			}
		}
		b.WriteByte(segment[i])
	}
	return b.String()
}
