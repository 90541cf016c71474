package impl

import (
	"bytes"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// paramTexts is where parameters are written.
type paramTexts struct {
	header         http.Header
	query, cookies []byte   // each pair after its separator
	variables      [][]byte // JSON, by the parameter's index
}

// write puts the members of a JSON object into out, and returns those that their styles cannot carry.
func (p *paramsPlan) write(out *paramTexts, object []byte) (violations []runtime.Violation) {
	next := 0
	for key, value := range wire.Members(object) {
		i := p.index(string(key), next)
		if i < 0 {
			continue
		}
		q := &p.list[i]
		if q.in == runtime.InPath {
			out.variables[i] = value
		} else if err := q.write(out, value); err != nil {
			violations = append(violations, q.unwritable(err))
		}
		next = i + 1
	}
	return violations
}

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
		if q.Escaping == style.Verbatim && (bytes.ContainsRune(value, ';') || bytes.Contains(out.cookies[before:], []byte(`="`))) {
			err = errors.New("holds a semicolon or starts with a quote, which a cookie cannot")
		}
	case q.whole != nil && value[0] == '{':
		out.query, err = q.whole.Write(append(out.query, '&'), value)
	case q.in == runtime.InQueryString:
		out.query, err = q.WriteText(append(out.query, '&'), value)
	case q.header == "Set-Cookie" && q.Style != style.JSON:
		err = q.writeSetCookie(out.header, value)
	default:
		var text []byte
		text, err = q.WriteText(out.query[len(out.query):], value)
		if err == nil { // the query's spare capacity was the scratch buffer
			out.header[q.header] = append(out.header[q.header], string(text))
		}
	}
	return err
}

// appendPath appends the route's path with its variables filled in.
func (p *routePlan) appendPath(b []byte, variables [][]byte) (_ []byte, violations []runtime.Violation) {
	for _, piece := range p.path {
		if piece.text != "" {
			b = append(b, piece.text...)
			continue
		}
		q, start := &p.params.list[piece.param], len(b)
		var err error
		if value := variables[piece.param]; value != nil {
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
