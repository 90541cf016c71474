package impl

import (
	"errors"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// Set-Cookie is the one header whose lines cannot be joined with commas. Each line is an item
// of an array, a member of an object under the cookie's name, or a line of a text under content.

func (q *paramPlan) readSetCookie(b []byte, lines []string) (_ []byte, err error) {
	start := len(b)
	switch {
	case q.Shape.Allows(wire.Array):
		for i := 0; i < len(lines) && err == nil; i++ {
			b, err = q.Shape.Item(i).AppendScalar(append(b, ','), lines[i])
		}
		return wire.CloseContainer(b, start, "[]"), err
	case q.multiline:
		return q.Shape.AppendScalar(b, strings.Join(lines, "\n"))
	case !q.Shape.Allows(wire.Object):
		// The schema describes one cookie. The first is the value, unless another is not valid.
		for _, line := range lines {
			b, err = q.Shape.AppendScalar(b[:start], line)
			if err != nil || !q.Shape.Accepts(b[start:]) {
				return b, err
			}
		}
		return q.Shape.AppendScalar(b[:start], lines[0])
	}
	// A name may repeat, as for cookies with different paths. The last is the value, and each is checked.
	seen := map[string]bool{}
	for _, line := range slices.Backward(lines) {
		name, text, _ := strings.Cut(line, "=")
		name = strings.TrimSpace(name)
		end, shape := len(b), q.Shape.Member(name)
		b = wire.AppendKey(b, name)
		at := len(b)
		b, err = shape.AppendScalar(b, text)
		switch {
		case err != nil:
			return b, err
		case !seen[name]:
			seen[name] = true
		case shape.Accepts(b[at:]):
			b = b[:end]
		default:
			return b, errors.New("repeats a cookie with a value that is not valid")
		}
	}
	return wire.CloseContainer(b, start, "{}"), nil
}

func (q *paramPlan) setCookieLines(value []byte) (lines []string, err error) {
	add := func(line string) {
		if strings.ContainsFunc(line, func(c rune) bool { return c < ' ' && c != '\t' || c == 0x7f }) {
			err = errors.New("holds a control character, which a cookie cannot")
		} else if line != "" {
			lines = append(lines, line)
		}
	}
	switch value[0] {
	case '[':
		for item := range wire.Elements(value) {
			add(string(dataText(item, nil)))
		}
	case '{':
		for name, member := range wire.Members(value) {
			if len(name) == 0 || strings.ContainsAny(string(name), "=; \t") {
				return nil, errors.New("has a key that cannot be the name of a cookie")
			}
			add(string(name) + "=" + string(dataText(member, nil)))
		}
	case '"':
		text := string(wire.Unquote(value))
		if !q.multiline {
			add(text)
			break
		}
		for line := range strings.Lines(text) {
			add(strings.TrimRight(line, "\r\n"))
		}
	}
	return lines, err
}
