package guard

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/internal/router"
)

// forwardedRequest is the request for the handler. It is copied before its first change.
type forwardedRequest struct {
	*http.Request
	ctx                 context.Context
	copied, ownsHeaders bool
	// form, if it is not nil, replaces the body.
	form []byte
}

// edit returns the copy, which shares the original's URL and headers.
func (r *forwardedRequest) edit() *http.Request {
	if !r.copied {
		r.Request, r.copied = r.WithContext(r.ctx), true
		r.GetBody = nil
	}
	return r.Request
}

// editHeader returns the copy's own headers.
func (r *forwardedRequest) editHeader() http.Header {
	if !r.ownsHeaders {
		header := make(http.Header, len(r.Header))
		maps.Copy(header, r.Header)
		r.edit().Header, r.ownsHeaders = header, true
	}
	return r.Header
}

func (r *forwardedRequest) setURL(u url.URL) {
	own := r.edit()
	own.URL, own.RequestURI = &u, u.RequestURI()
}

func (r *forwardedRequest) setBody(body []byte) {
	r.editHeader().Del("Content-Length")
	r.Body, r.ContentLength, r.TransferEncoding = http.NoBody, int64(len(body)), nil
	if len(body) > 0 {
		r.Body = io.NopCloser(bytes.NewReader(body))
		r.Header.Set("Content-Length", strconv.Itoa(len(body)))
	}
}

// escapeQuery escapes the bytes that only charter reads as text. Other servers end the
// query at #, split it at ;, and refuse what is not ASCII or read it as Latin-1.
func escapeQuery(query string) string {
	var escaped []byte
	done := 0
	for i := range len(query) {
		if c := query[i]; c == '#' || c == ';' || c >= utf8.RuneSelf {
			escaped, done = append(append(escaped, query[done:i]...), url.QueryEscape(query[i:i+1])...), i+1
		}
	}
	if done == 0 {
		return query
	}
	return string(escaped) + query[done:]
}

// normalize rewrites r so that other parsers read the values that were validated.
func (r *forwardedRequest) normalize(x *impl.Exchange, names *routeNames) {
	if namesOwnURL(r.Request) && !names.hasHeader(originalURL) {
		r.editHeader().Del(originalURL) // it would undo what is escaped below
	}
	// net/url drops a RawPath with a byte that needs escaping, and its %2F then becomes a slash.
	odd := r.URL.RawPath != "" && r.URL.EscapedPath() != r.URL.RawPath
	// Java's servers drop what follows a semicolon.
	cut := !names.needsSemicolons && strings.IndexByte(r.URL.Path, ';') >= 0
	if query := escapeQuery(r.URL.RawQuery); odd || cut || len(query) != len(r.URL.RawQuery) {
		u := *r.URL
		u.RawQuery, u.RawPath = query, escapeRest(router.Path(&u))
		if cut {
			u.RawPath = strings.ReplaceAll(u.RawPath, ";", "%3B")
		}
		r.setURL(u)
	}
	// The lines of a header were validated as one, and a handler may read only the first.
	for _, name := range x.DeclaredHeaders() {
		r.joinLines(name, ", ")
	}
	if names.cookies.exact != nil {
		r.joinLines("Cookie", "; ")
	}
	media, kind := x.BodyMedia()
	if media != nil && !kind.Raw() {
		// Express ignores a body whose type is malformed.
		if written := x.ContentType(); written != media.Type && !hasPlainParameters(written) && onlyUTF8.MatchString(written) {
			r.editHeader().Set("Content-Type", onlyUTF8.ReplaceAllString(written, "$1; charset=utf-8"))
		}
	}
	if kind == runtime.MediaForm && slices.Contains(x.BodyBytes(), ';') {
		r.form = bytes.ReplaceAll(x.BodyBytes(), []byte(";"), []byte("%3B"))
	}
}

func (r *forwardedRequest) joinLines(name, separator string) {
	if lines := r.Header[name]; len(lines) > 1 {
		r.editHeader().Set(name, strings.Join(lines, separator))
	}
}

// escapeRest escapes the bytes that are not allowed in a path, and keeps existing escapes.
func escapeRest(path string) string {
	pieces := strings.Split(path, "%")
	for i, piece := range pieces {
		pieces[i] = (&url.URL{Path: piece, RawPath: piece}).EscapedPath()
	}
	return strings.Join(pieces, "%")
}

// askForCheckableResponse takes back what would make a response impossible to check: a coding that
// cannot be unpacked, or a range of bytes. HTTP lets a server ignore both.
func (r *forwardedRequest) askForCheckableResponse(x *impl.Exchange) {
	if lines := r.Header["Accept-Encoding"]; len(lines) > 1 || len(lines) == 1 && !impl.CanUnpack(lines[0]) {
		r.editHeader().Set("Accept-Encoding", checkableCodings(lines))
	}
	if lines := r.Header["Range"]; slices.ContainsFunc(lines, isByteRange) && !x.ServesRanges() {
		r.editHeader().Del("Range")
		r.Header.Del("If-Range")
	}
}

func isByteRange(line string) bool { return strings.HasPrefix(strings.ToLower(line), "bytes") }

func checkableCodings(lines []string) string {
	var kept []string
	for choice := range strings.SplitSeq(strings.Join(lines, ","), ",") {
		name, _, _ := strings.Cut(choice, ";")
		if impl.CanUnpack(strings.TrimSpace(name)) {
			kept = append(kept, strings.TrimSpace(choice))
		}
	}
	if kept == nil {
		return "identity"
	}
	return strings.Join(kept, ", ")
}

// keepOnlyPreflight removes the query, the cookies and the headers that the contract names. A browser sends none of those headers with a preflight.
func (r *forwardedRequest) keepOnlyPreflight(c *runtime.Catalog) {
	header := r.editHeader()
	header.Del("Cookie")
	header.Del("Authorization")
	if route := c.Match(&http.Request{Method: header.Get("Access-Control-Request-Method"), URL: r.URL}); route != nil {
		for _, p := range route.Params.List {
			if p.In == runtime.InHeader && !strings.EqualFold(p.Name, "Origin") {
				header.Del(p.Name)
			}
		}
	}
	u := *r.URL
	u.RawQuery = ""
	r.setURL(u)
}
