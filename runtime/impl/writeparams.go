package impl

import (
	"bytes"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// paramTexts is where parameters are written.
type paramTexts struct {
	// values has the JSON of each parameter, by its index. It is nil for one that is absent.
	values [][]byte
	// Headers go into header, or into headers if that is nil.
	headers        []headerLines
	header         http.Header
	query, cookies []byte // each pair after its separator
	// line has the text of a header until it goes into header.
	line []byte

	// Successive messages take their strings and header values from shared blocks, which saves an allocation
	// for each. No part of a block is given out twice.
	block      strings.Builder
	spareLines []string
}

// stringOf returns a copy of text.
func (out *paramTexts) stringOf(text []byte) string {
	const blockSize = 512
	if len(text) > blockSize/2 {
		return string(text)
	}
	if out.block.Cap()-out.block.Len() < len(text) {
		out.block.Reset()
		out.block.Grow(blockSize)
	}
	out.block.Write(text)
	return out.block.String()[out.block.Len()-len(text):]
}

// lineOf returns the values of a header that has one line.
func (out *paramTexts) lineOf(value string) []string {
	if len(out.spareLines) == 0 {
		out.spareLines = make([]string, 16)
	}
	last := len(out.spareLines) - 1
	line := out.spareLines[last : last+1 : last+1]
	line[0], out.spareLines = value, out.spareLines[:last]
	return line
}

type headerLines struct {
	name  string
	lines []string
}

func (out *paramTexts) addHeader(name string, lines []string) {
	if out.header != nil {
		out.header[name] = lines
	} else {
		out.headers = append(out.headers, headerLines{name, lines})
	}
}

// emptyValues makes room for the values of some parameters, which are all absent.
func (out *paramTexts) emptyValues(p *paramsPlan) [][]byte {
	clear(out.values)
	out.values = slices.Grow(out.values[:0], len(p.list))[:len(p.list)]
	return out.values
}

// split sets out.values from a JSON object, which may be nil.
func (p *paramsPlan) split(out *paramTexts, object []byte) {
	p.schema.Split(object, out.emptyValues(p))
}

// join is the reverse of split.
func (p *paramsPlan) join(values [][]byte) (object []byte) {
	for i, value := range values {
		if value != nil {
			object = append(append(object, p.list[i].member...), value...)
		}
	}
	return wire.CloseContainer(object, 0, "{}")
}

// write writes out.values, apart from those of the path. It returns those that their styles cannot carry.
func (p *paramsPlan) write(out *paramTexts) (violations []runtime.Violation) {
	out.headers = out.headers[:0]
	for i, value := range out.values {
		q := &p.list[i]
		if value == nil || q.in == runtime.InPath {
			continue
		}
		if err := q.write(out, value); err != nil {
			violations = append(violations, q.unwritable(err))
		} else if q.header != "" && !q.setsCookies() {
			out.addHeader(q.header, out.lineOf(out.stringOf(out.line)))
		}
	}
	return violations
}

func (q *paramPlan) setsCookies() bool { return q.header == "Set-Cookie" && q.Style != style.JSON }

func (q *paramPlan) unwritable(err error) runtime.Violation {
	return runtime.Violation{In: q.in, Name: q.Name, Code: "style", Message: err.Error()}
}

func (q *paramPlan) write(out *paramTexts, value []byte) (err error) {
	switch {
	case q.in == runtime.InQuery:
		out.query, err = q.WritePairs(out.query, value, "&")
	case q.in == runtime.InCookie:
		before := len(out.cookies)
		out.cookies, err = q.WritePairs(out.cookies, value, "; ")
		if q.Escaping == style.Verbatim && (bytes.IndexByte(value, ';') >= 0 || bytes.Contains(out.cookies[before:], []byte(`="`))) {
			err = errors.New("holds a semicolon or starts with a quote, which a cookie cannot")
		}
	case q.whole != nil && value[0] == '{':
		out.query, err = q.whole.Write(append(out.query, '&'), value)
	case q.in == runtime.InQueryString:
		out.query, err = q.WriteText(append(out.query, '&'), value)
	case q.setsCookies():
		var lines []string
		lines, err = q.setCookieLines(value)
		if lines != nil {
			out.addHeader(q.header, lines)
		}
	default:
		out.line, err = q.WriteText(out.line[:0], value)
	}
	return err
}

// appendPath appends the route's path with its variables filled in.
func (p *routePlan) appendPath(b []byte, values [][]byte) (_ []byte, violations []runtime.Violation) {
	for _, piece := range p.path {
		if piece.text != "" {
			b = append(b, piece.text...)
			continue
		}
		q, start := &p.params.list[piece.param], len(b)
		var err error
		if value := values[piece.param]; value != nil {
			b, err = q.WriteText(b, value)
		}
		switch written := b[start:]; {
		case err != nil:
			violations = append(violations, q.unwritable(err))
		case len(written) == 0:
			violations = append(violations, q.unwritable(errors.New("is empty, which would name another path")))
		case string(written) == ".." && q.Style == style.Label && q.Explode:
			violations = append(violations, q.unwritable(errors.New("holds only empty items, which would name another path")))
		case string(written) == "." || string(written) == "..":
			b = append(b[:start], "%2E%2E"[:3*len(written)]...)
		}
	}
	return b, violations
}

// setPath gives u an escaped path.
func setPath(u *url.URL, escaped string) {
	u.Path, u.RawPath = escaped, ""
	if strings.IndexByte(escaped, '%') >= 0 {
		if plain, err := url.PathUnescape(escaped); err == nil {
			u.Path, u.RawPath = plain, escaped
		}
	}
}
