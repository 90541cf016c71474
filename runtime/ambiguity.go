package runtime

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/internal/router"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// WithoutAmbiguity is for a [Guard] whose handler parses each request again, by
// rules of its own. It refuses a valid request that common frameworks would read
// as another one, and respells what can be made plain without a change of meaning.
func WithoutAmbiguity() ServerOption {
	return serverOption(func(s *Server) { s.unambiguous = true })
}

// methodField is the query or form key from which frameworks take another method.
const methodField = "_method"

// overrides are the headers from which frameworks take another method or path.
var overrides = []string{"X-Http-Method-Override", "X-Http-Method", "X-Method-Override", "X-Original-Url", "X-Rewrite-Url"}

// ambiguity returns the refusal of a request that has a second reading, or nil.
func (x *Exchange) ambiguity() *Error {
	x.screenPath()
	x.screenQuery()
	x.screenHeaders()
	x.screenForm()
	return x.in.failure()
}

func (x *Exchange) ambiguous(in Location, name, message string) {
	x.in.add(Violation{In: in, Name: name, Code: "ambiguous", Message: message})
}

// needlessEscape matches an escaped letter, digit, hyphen, dot, underscore or tilde.
var needlessEscape = regexp.MustCompile(`(?i)%(2[de]|3[0-9]|[46][1-9a-f]|[57][0-9a]|5f|7e)`)

// screenPath routes the path again as servers do that decode it before they
// split it, that drop what follows a semicolon, or that never decode it.
func (x *Exchange) screenPath() {
	s := x.server
	if u := x.r.URL; u.RawPath == "" && !hasCutMark(u.Path) {
		return // it has one spelling, and no mark that any server cuts it at
	}
	written := strings.TrimPrefix(router.Path(x.r.URL), s.prefix)
	decoded := strings.ReplaceAll(strings.TrimPrefix(x.r.URL.Path, s.prefix), `\`, "/")
	segments := strings.Split(decoded, "/")
	for i := range segments {
		segments[i], _, _ = strings.Cut(segments[i], ";")
	}
	if slices.Contains(segments, "..") || slices.Contains(segments, ".") || strings.Contains(decoded, "\x00") {
		x.ambiguous(InPath, "", "hides a dot segment or a NUL, which another server may resolve")
		return
	}
	bare := strings.Join(segments, "/")
	readings := []string{decoded, bare}
	if strings.Contains(bare, "//") || strings.HasSuffix(bare, "/") && !strings.HasSuffix(written, "/") {
		readings = append(readings, path.Clean(bare), path.Clean(bare)+"/")
	}
	if needlessEscape.MatchString(written) {
		readings = append(readings, written)
	}
	for _, reading := range readings {
		if i, _ := s.router.Find(x.r.Method, strings.ReplaceAll(reading, "%", "%25"), x.r.URL.RawQuery, nil); i >= 0 && i != x.index {
			x.ambiguous(InPath, "", "names another operation to a server that decodes it in another way")
			return
		}
	}
}

func hasCutMark(path string) bool {
	for i := range len(path) {
		if c := path[i]; c == ';' || c == '\\' || c == 0 {
			return true
		}
	}
	return false
}

// screenQuery looks for undeclared keys that pass for declared ones, as LIMIT and limit[] do for limit.
func (x *Exchange) screenQuery() {
	params := &x.plan.params
	if x.r.URL.RawQuery == "" {
		return
	}
	for _, pair := range style.SplitQuery(nil, x.r.URL.RawQuery) {
		name, _, _ := strings.Cut(pair.Key, "[")
		if params.find(InQuery, pair.Key) != nil {
			continue
		}
		if q := params.find(InQuery, name); q != nil && q.Style != style.JSON && q.Shape.Allows(wire.Array|wire.Object) {
			continue
		}
		if name == methodField {
			x.ambiguous(InQuery, name, "asks for another method")
		} else if i := slices.IndexFunc(params.list, func(q paramPlan) bool { return q.in == InQuery && strings.EqualFold(q.Name, name) }); i >= 0 {
			x.ambiguous(InQuery, params.list[i].Name, "is also written in another letter case or with brackets")
		}
	}
}

func (p *paramsPlan) find(in Location, name string) *paramPlan {
	for i := range p.list {
		if q := &p.list[i]; q.in == in && q.Name == name {
			return q
		}
	}
	return nil
}

// screenHeaders also looks at underscores, which CGI and its heirs take for hyphens.
func (x *Exchange) screenHeaders() {
	params := &x.plan.params
	for name := range x.r.Header {
		switch name {
		case "Accept", "Accept-Encoding", "Authorization", "Content-Length", "Content-Type", "User-Agent":
			continue // what most requests have is spared the search
		case "Cookie":
			x.screenCookies()
		}
		read := name
		if strings.IndexByte(name, '_') >= 0 {
			read = http.CanonicalHeaderKey(strings.ReplaceAll(name, "_", "-"))
		}
		switch override := slices.Contains(overrides, read); {
		case !override && read == name, params.declares(name):
		case override:
			x.ambiguous(InHeader, read, "asks for another method or path")
		case params.declares(read) || strings.HasPrefix(read, "Content-") || x.server.catalog.hasKey(InHeader, read):
			x.ambiguous(InHeader, read, "is also written with underscores")
		}
	}
}

// hasKey reports whether an API key travels under that name.
func (c *Catalog) hasKey(in Location, name string) bool {
	return slices.ContainsFunc(c.Schemes, func(s *Scheme) bool { return s.In == in && strings.EqualFold(s.Parameter, name) })
}

// screenCookies looks for a cookie with two values: the first is validated, and many servers take the last.
func (x *Exchange) screenCookies() {
	first := map[string]string{}
	for _, pair := range style.SplitCookies(nil, strings.Join(x.r.Header["Cookie"], ";")) {
		q := x.plan.params.find(InCookie, pair.Key)
		if q == nil && !x.server.catalog.hasKey(InCookie, pair.Key) || q != nil && q.Explode && q.Shape.Allows(wire.Array) {
			continue
		}
		if value, seen := first[pair.Key]; seen && value != pair.Raw {
			x.ambiguous(InCookie, pair.Key, "is given twice, with different values")
		}
		first[pair.Key] = pair.Raw
	}
}

func (x *Exchange) screenForm() {
	in := &x.in
	if in.data == nil || in.kind != MediaForm && in.kind != MediaMultipart || in.media.shape().Declares(methodField) {
		return
	}
	for key := range wire.Members(in.data) {
		if string(key) == methodField {
			in.refuseBody(pointerTo(methodField), "ambiguous", "asks for another method")
		}
	}
}

// queryMarks are text to charter. Other servers end the query at the one, and split it at the other.
var queryMarks = strings.NewReplacer("#", "%23", ";", "%3B")

// respell makes r say plainly what was validated.
func (p *paramsPlan) respell(r *handover) {
	// net/url drops a RawPath with a byte that needs escaping, and its %2F then becomes a slash.
	odd := r.URL.RawPath != "" && r.URL.EscapedPath() != r.URL.RawPath
	if odd || r.URL.RawQuery != "" && strings.ContainsAny(r.URL.RawQuery, "#;") {
		u := *r.URL
		u.RawQuery = queryMarks.Replace(u.RawQuery)
		if odd {
			u.RawPath = escapeRest(router.Path(&u))
		}
		own := r.own()
		own.URL, own.RequestURI = &u, u.RequestURI()
	}
	for i := range p.list {
		// The lines of a header were validated as one, and a handler may read only the first.
		if name := p.list[i].header; len(r.Header[name]) > 1 {
			own := r.own()
			own.Header = own.Header.Clone()
			own.Header.Set(name, strings.Join(own.Header[name], ", "))
		}
	}
}

// escapeRest escapes what cannot stand in a path, and leaves alone what is escaped already.
func escapeRest(path string) string {
	pieces := strings.Split(path, "%")
	for i, piece := range pieces {
		pieces[i] = (&url.URL{Path: piece, RawPath: piece}).EscapedPath()
	}
	return strings.Join(pieces, "%")
}
