package guard

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/router"
)

// needlessEscape matches an escaped letter, digit, hyphen, dot, underscore or tilde.
var needlessEscape = regexp.MustCompile(`(?i)%(2[de]|3[0-9]|[46][1-9a-f]|[57][0-9a]|5f|7e)`)

// checkPath routes the path again as servers do that decode it before they
// split it, that drop what follows a semicolon, or that never decode it.
func (c ambiguityCheck) checkPath() {
	if u := c.Request().URL; u.RawPath == "" && !hasSeparator(u.Path) {
		return // it has only one encoding, and no character at which a server would cut it
	}
	written := strings.TrimPrefix(router.Path(c.Request().URL), c.Prefix())
	decoded := strings.ReplaceAll(strings.TrimPrefix(c.Request().URL.Path, c.Prefix()), `\`, "/")
	segments := strings.Split(decoded, "/")
	for i := range segments {
		segments[i], _, _ = strings.Cut(segments[i], ";")
	}
	if slices.Contains(segments, "..") || slices.Contains(segments, ".") || strings.Contains(decoded, "\x00") {
		c.report(runtime.InPath, "", "hides a dot segment or a NUL, which another server may resolve")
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
		if c.FindsOtherRoute(strings.ReplaceAll(reading, "%", "%25")) {
			c.report(runtime.InPath, "", "names another operation to a server that decodes it in another way")
			return
		}
	}
}

var isSeparator = [256]bool{';': true, '\\': true, 0: true}

func hasSeparator(path string) bool {
	for i := range len(path) {
		if isSeparator[path[i]] {
			return true
		}
	}
	return false
}

// lowerCaseRouter routes as servers do that ignore letter case, such as Express and ASP.NET.
type lowerCaseRouter struct {
	*router.Router
	// differs is whether a path of the contract has a capital outside its variables.
	differs bool
}

func newLowerCaseRouter(c *runtime.Catalog) lowerCaseRouter {
	r := lowerCaseRouter{Router: new(router.Router)}
	for i, route := range c.Routes {
		path, query := router.SplitKey(route.BasePath + route.Path)
		r.Add(route.Method, strings.TrimSuffix(strings.ToLower(path)+"?"+query, "?"), i)
		r.differs = r.differs || slices.ContainsFunc(router.Parse(path), func(p router.Piece) bool { return !p.Variable && hasCapital(p.Text) })
	}
	return r
}

func hasCapital(text string) bool {
	for i := range len(text) {
		if text[i]-'A' < 26 {
			return true
		}
	}
	return false
}

// checkLetterCase looks for a value that is, apart from its case, the literal text of another route.
func (c ambiguityCheck) checkLetterCase(g *guard) {
	if len(c.PathValues()) == 0 || c.Route() == nil {
		return
	}
	r, lower := c.Request(), g.lowerCase()
	if !lower.differs && !hasCapital(r.URL.Path) {
		return
	}
	path := strings.ToLower(strings.TrimPrefix(router.Path(r.URL), c.Prefix()))
	i := lower.Find(r.Method, path, r.URL.RawQuery)
	if i < 0 || i == c.Index() {
		return
	}
	// Routes that differ only in case show that the service tells them apart.
	if other := g.catalog.Routes[i]; !strings.EqualFold(other.Pattern(), c.Route().Pattern()) {
		c.report(runtime.InPath, "", "names another operation to a server that ignores letter case")
	}
}
