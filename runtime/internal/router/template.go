package router

import (
	"encoding/hex"
	"net/url"
	"strings"
	"unicode/utf8"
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
	if u.RawPath != "" && standsFor(u.RawPath, u.Path) {
		return u.RawPath
	}
	return escapePercent(u.Path)
}

// standsFor reports whether raw is an encoding of plain.
func standsFor(raw, plain string) bool {
	for rest := raw; ; {
		i := strings.IndexByte(rest, '%')
		if i < 0 {
			return rest == plain
		}
		c, ok := escapeAt(rest, i)
		if !ok || len(plain) <= i || plain[i] != c || plain[:i] != rest[:i] {
			return false
		}
		rest, plain = rest[i+3:], plain[i+1:]
	}
}

// escapeAt returns the byte that the escape at i stands for.
func escapeAt(text string, i int) (c byte, ok bool) {
	var decoded [1]byte
	if i+2 >= len(text) {
		return 0, false
	}
	_, err := hex.Decode(decoded[:], []byte(text[i+1:i+3]))
	return decoded[0], err == nil
}

func escapePercent(text string) string {
	if strings.IndexByte(text, '%') >= 0 {
		return strings.ReplaceAll(text, "%", "%25")
	}
	return text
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

func shapeOf(segment string) mixed {
	shape := mixed{""}
	for _, piece := range Parse(segment) {
		if piece.Variable {
			shape = append(shape, "")
		} else {
			shape[len(shape)-1] = unescape(piece.Text)
		}
	}
	for i := 0; len(shape) > 1 && i < len(shape); i++ {
		shape[i] = escapePercent(shape[i]) // as in the path that it is compared with
	}
	return shape
}

func (m mixed) literalLength() int { return len(strings.Join(m, "")) }

// unescapeText decodes the escapes of spaces and of non-ASCII bytes, so that they fit the text of
// a mixed segment. Any other escape may be a delimiter inside a value, and is kept.
func unescapeText(path string) string {
	var decoded []byte // path[:done]
	done := 0
	for i := 0; ; i++ {
		next := strings.IndexByte(path[i:], '%')
		if next < 0 {
			break
		}
		i += next
		if c, ok := escapeAt(path, i); ok && (c == ' ' || c >= utf8.RuneSelf) {
			decoded, done = append(append(decoded, path[done:i]...), c), i+3
		}
	}
	if done == 0 {
		return path
	}
	return string(decoded) + path[done:]
}
