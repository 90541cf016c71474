package guard

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// overrides are the headers from which frameworks take another method or path.
var overrides = []string{"X-Http-Method-Override", "X-Http-Method", "X-Method-Override", originalURL, "X-Rewrite-Url"}

const originalURL = "X-Original-Url"

// namesOwnURL reports whether X-Original-URL only repeats the request's target. Azure's load balancer adds that to each request.
func namesOwnURL(r *http.Request) bool {
	lines := r.Header[originalURL]
	return len(lines) == 1 && lines[0] == r.RequestURI
}

// hyphens reads a header's name as CGI and similar interfaces do.
var hyphens = strings.NewReplacer("_", "-", ".", "-")

func (c ambiguityCheck) checkHeaders() {
	r, lines := c.Request(), 0
	for name, values := range r.Header {
		lines += len(values)
		switch name {
		case "Accept", "Accept-Encoding", "Authorization", "Content-Length", "Content-Type", "User-Agent":
			continue // skip the common headers, for speed
		case "Cookie":
			c.checkCookies(values)
		}
		read := name
		if strings.IndexByte(name, '_') >= 0 || strings.IndexByte(name, '.') >= 0 {
			read = http.CanonicalHeaderKey(hyphens.Replace(name))
		}
		switch override := slices.Contains(overrides, read); {
		case !override && read == name, c.hasHeader(name):
		case name == originalURL && namesOwnURL(r):
		case override:
			c.report(runtime.InHeader, read, "asks for another method or path")
		case c.hasHeader(read) || strings.HasPrefix(read, "Content-"):
			c.report(runtime.InHeader, read, "is also written with underscores or dots")
		}
	}
	if lines > maxRead {
		c.report(runtime.InHeader, "", "has more than "+strconv.Itoa(maxRead)+" lines, and other servers stop reading there")
	}
	for _, f := range c.headers {
		c.checkHeaderValue(f, r.Header[f.name])
	}
	// Some servers merge trailers into the headers.
	for name := range r.Trailer {
		name = http.CanonicalHeaderKey(hyphens.Replace(name))
		if c.hasHeader(name) || slices.Contains(overrides, name) || slices.Contains(onlyHeaders, name) {
			c.report(runtime.InHeader, name, "is also sent as a trailer")
		}
	}
}

var onlyHeaders = []string{"Authorization", "Content-Encoding", "Content-Type", "Cookie", "Host"}

func (c ambiguityCheck) checkHeaderValue(f *field, lines []string) {
	for _, line := range lines {
		c.checkInteger(runtime.InHeader, f, line)
	}
	if len(lines) > 1 && slices.Contains(lines, "") {
		c.report(runtime.InHeader, f.name, "is repeated with an empty value, which servers join in different ways")
	}
	if slices.ContainsFunc(lines, isNotASCII) {
		var latin1 []rune
		for _, b := range []byte(strings.Join(lines, ", ")) {
			latin1 = append(latin1, rune(b))
		}
		header := maps.Clone(c.Request().Header)
		header[f.name] = []string{string(latin1)}
		if !c.AcceptsParams(header, c.Request().URL.RawQuery, c.PathValues()) {
			c.report(runtime.InHeader, f.name, "is not ASCII, and is not valid to a server that reads headers as Latin-1")
		}
	}
}

func isNotASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return true
		}
	}
	return false
}

// checkCookies requires the declared cookies to be written as RFC 6265 says, since every parser reads that alike.
func (c ambiguityCheck) checkCookies(lines []string) {
	if c.cookies.exact == nil {
		return
	}
	header := strings.Join(lines, ";")
	first, openQuote := map[*field]string{}, false
	for cookie := range strings.SplitSeq(header, ";") {
		name, value, hasValue := strings.Cut(strings.Trim(cookie, " \t"), "=")
		c.checkHiddenCookies(name, value)
		f := c.cookies.exact[name]
		if f == nil {
			openQuote = openQuote || strings.HasPrefix(value, `"`) && strings.Count(value, `"`) == 1
			if alike := c.cookies.resembling(fold(name)); alike != nil {
				c.report(runtime.InCookie, alike.name, "is also written in another way, such as in another letter case or with a space")
			}
			continue
		}
		if len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"' {
			value = value[1 : len(value)-1]
		}
		c.checkInteger(runtime.InCookie, f, value)
		before, seen := first[f]
		switch {
		case openQuote: // some parsers read what follows as part of that cookie
			c.report(runtime.InCookie, f.name, "follows a quote that is not closed")
		case !hasValue || strings.HasPrefix(value, " ") || strings.ContainsAny(value, "\"\\\t") || isNotASCII(value):
			c.report(runtime.InCookie, f.name, "lacks its =, or has a character that must be percent-encoded")
		case strings.IndexByte(value, '%') >= 0 && needlessEscape.MatchString(strings.ReplaceAll(strings.ToUpper(value), "%7E", "")):
			c.report(runtime.InCookie, f.name, "has an escaped letter or digit, which only some servers decode")
		case seen && before != value && (!f.explode || !f.shape.Allows(wire.Array)):
			// The first is validated, and many servers take the last.
			c.report(runtime.InCookie, f.name, "is given twice, with different values")
		}
		first[f] = value
	}
	if count := strings.Count(header, ";") + 1; count > maxRead {
		c.checkCount(runtime.InCookie, count, style.SplitCookies(nil, header), &c.cookies)
	}
}

// checkHiddenCookies looks for a declared cookie inside another, for parsers that also split at commas or spaces.
func (c ambiguityCheck) checkHiddenCookies(name, value string) {
	if !strings.ContainsAny(name, ", \t") && !strings.ContainsAny(value, ", \t") {
		return
	}
	words := strings.FieldsFunc(name+"="+value, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	for i := 1; i < len(words); i++ {
		inner, _, assigned := strings.Cut(words[i], "=")
		assigned = assigned || i+1 < len(words) && words[i+1][0] == '='
		if f := c.cookies.exact[inner]; f != nil && assigned {
			c.report(runtime.InCookie, f.name, "is also written inside another cookie")
		}
	}
}
