package guard

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/internal/router"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// methodField is the query or form key from which frameworks take another method.
const methodField = "_method"

// overrides are the headers from which frameworks take another method or path.
var overrides = []string{"X-Http-Method-Override", "X-Http-Method", "X-Method-Override", "X-Original-Url", "X-Rewrite-Url"}

// checkAmbiguity returns the error for a request that another server could read differently, or nil.
func (g *guard) checkAmbiguity(x *impl.Exchange) *runtime.Error {
	checkPath(x)
	checkQuery(x)
	g.checkHeaders(x)
	if x.HasUndeclaredField(methodField) {
		x.AddViolation(runtime.Violation{In: runtime.InBody, Pointer: "/" + methodField, Code: "ambiguous", Message: "asks for another method"})
	}
	return x.Failure()
}

func reportAmbiguous(x *impl.Exchange, in runtime.Location, name, message string) {
	x.AddViolation(runtime.Violation{In: in, Name: name, Code: "ambiguous", Message: message})
}

// needlessEscape matches an escaped letter, digit, hyphen, dot, underscore or tilde.
var needlessEscape = regexp.MustCompile(`(?i)%(2[de]|3[0-9]|[46][1-9a-f]|[57][0-9a]|5f|7e)`)

// checkPath routes the path again as servers do that decode it before they
// split it, that drop what follows a semicolon, or that never decode it.
func checkPath(x *impl.Exchange) {
	if u := x.Request().URL; u.RawPath == "" && !hasSeparator(u.Path) {
		return // it has only one encoding, and no character at which a server would cut it
	}
	written := strings.TrimPrefix(router.Path(x.Request().URL), x.Prefix())
	decoded := strings.ReplaceAll(strings.TrimPrefix(x.Request().URL.Path, x.Prefix()), `\`, "/")
	segments := strings.Split(decoded, "/")
	for i := range segments {
		segments[i], _, _ = strings.Cut(segments[i], ";")
	}
	if slices.Contains(segments, "..") || slices.Contains(segments, ".") || strings.Contains(decoded, "\x00") {
		reportAmbiguous(x, runtime.InPath, "", "hides a dot segment or a NUL, which another server may resolve")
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
		if x.FindsOtherRoute(strings.ReplaceAll(reading, "%", "%25")) {
			reportAmbiguous(x, runtime.InPath, "", "names another operation to a server that decodes it in another way")
			return
		}
	}
}

func hasSeparator(path string) bool {
	for i := range len(path) {
		if c := path[i]; c == ';' || c == '\\' || c == 0 {
			return true
		}
	}
	return false
}

// checkQuery looks for undeclared keys that may be read as declared ones, such as LIMIT and limit[] for limit.
func checkQuery(x *impl.Exchange) {
	if x.Request().URL.RawQuery == "" {
		return
	}
	var params []runtime.Param
	if route := x.Route(); route != nil {
		params = route.Params.List
	}
	for _, pair := range style.SplitQuery(nil, x.Request().URL.RawQuery) {
		name, _, _ := strings.Cut(pair.Key, "[")
		if x.Param(runtime.InQuery, pair.Key) != nil {
			continue
		}
		if q := x.Param(runtime.InQuery, name); q != nil && q.Style != style.JSON && q.Shape.Allows(wire.Array|wire.Object) {
			continue
		}
		if name == methodField {
			reportAmbiguous(x, runtime.InQuery, name, "asks for another method")
		} else if i := slices.IndexFunc(params, func(p runtime.Param) bool { return p.In == runtime.InQuery && strings.EqualFold(p.Name, name) }); i >= 0 {
			reportAmbiguous(x, runtime.InQuery, params[i].Name, "is also written in another letter case or with brackets")
		}
	}
}

// checkHeaders also looks at underscores, which CGI and similar interfaces read as hyphens.
func (g *guard) checkHeaders(x *impl.Exchange) {
	declared := x.DeclaredHeaders()
	for name := range x.Request().Header {
		switch name {
		case "Accept", "Accept-Encoding", "Authorization", "Content-Length", "Content-Type", "User-Agent":
			continue // skip the common headers, for speed
		case "Cookie":
			g.checkCookies(x)
		}
		read := name
		if strings.IndexByte(name, '_') >= 0 {
			read = http.CanonicalHeaderKey(strings.ReplaceAll(name, "_", "-"))
		}
		switch override := slices.Contains(overrides, read); {
		case !override && read == name, slices.Contains(declared, name):
		case override:
			reportAmbiguous(x, runtime.InHeader, read, "asks for another method or path")
		case slices.Contains(declared, read) || strings.HasPrefix(read, "Content-") || g.hasKey(runtime.InHeader, read):
			reportAmbiguous(x, runtime.InHeader, read, "is also written with underscores")
		}
	}
}

// hasKey reports whether an API key is sent under that name.
func (g *guard) hasKey(in runtime.Location, name string) bool {
	return slices.ContainsFunc(g.catalog.Schemes, func(s *runtime.Scheme) bool { return s.In == in && strings.EqualFold(s.Parameter, name) })
}

// checkCookies looks for a cookie with two values: the first is validated, and many servers take the last.
func (g *guard) checkCookies(x *impl.Exchange) {
	first := map[string]string{}
	for _, pair := range style.SplitCookies(nil, strings.Join(x.Request().Header["Cookie"], ";")) {
		q := x.Param(runtime.InCookie, pair.Key)
		if q == nil && !g.hasKey(runtime.InCookie, pair.Key) || q != nil && q.Explode && q.Shape.Allows(wire.Array) {
			continue
		}
		if value, seen := first[pair.Key]; seen && value != pair.Raw {
			reportAmbiguous(x, runtime.InCookie, pair.Key, "is given twice, with different values")
		}
		first[pair.Key] = pair.Raw
	}
}

// querySeparators escapes two characters that charter reads as text. Other servers end the query at #, or split it at ;.
var querySeparators = strings.NewReplacer("#", "%23", ";", "%3B")

// normalize rewrites r so that other parsers read the values that were validated.
func (r *forwardedRequest) normalize(declaredHeaders []string) {
	// net/url drops a RawPath with a byte that needs escaping, and its %2F then becomes a slash.
	odd := r.URL.RawPath != "" && r.URL.EscapedPath() != r.URL.RawPath
	if odd || r.URL.RawQuery != "" && strings.ContainsAny(r.URL.RawQuery, "#;") {
		u := *r.URL
		u.RawQuery = querySeparators.Replace(u.RawQuery)
		if odd {
			u.RawPath = escapeRest(router.Path(&u))
		}
		own := r.edit()
		own.URL, own.RequestURI = &u, u.RequestURI()
	}
	for _, name := range declaredHeaders {
		// The lines of a header were validated as one, and a handler may read only the first.
		if len(r.Header[name]) > 1 {
			own := r.edit()
			own.Header = own.Header.Clone()
			own.Header.Set(name, strings.Join(own.Header[name], ", "))
		}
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
