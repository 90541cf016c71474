package guard

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// methodField is the query or form key from which frameworks take another method.
const methodField = "_method"

// maxRead is how many fields or headers Node.js and PHP read. They ignore the rest.
const maxRead = 1000

// ambiguityCheck looks for other readings of one valid request.
type ambiguityCheck struct {
	*impl.Exchange
	*routeNames
}

// checkAmbiguity returns the error for a request that another server could read differently, or nil.
func (g *guard) checkAmbiguity(x *impl.Exchange) *runtime.Error {
	c := ambiguityCheck{x, g.namesOf(x)}
	c.checkPath()
	c.checkLetterCase(g)
	if x.Route() == nil {
		c.checkHeaders()
		return x.Failure()
	}
	for i, value := range c.PathValues() {
		c.checkInteger(runtime.InPath, c.path[i], value)
	}
	if query := x.Request().URL.RawQuery; query != "" {
		c.checkFields(runtime.InQuery, query, &c.query, &c.anyForm)
	}
	if c.hasLists {
		c.checkEscapedCommas()
	}
	c.checkHeaders()
	c.checkBody(g.reportOnly)
	return x.Failure()
}

func (c ambiguityCheck) report(in runtime.Location, name, message string) {
	v := runtime.Violation{In: in, Name: name, Code: "ambiguous", Message: message}
	if in == runtime.InBody && name != "" {
		v.Name, v.Pointer = "", "/"+wire.EscapeToken(name)
	}
	c.AddViolation(v)
}

// checkFields checks a query or a form. Many servers read the two as one set of fields, so other holds the names of the other.
func (c ambiguityCheck) checkFields(in runtime.Location, text string, own, other *nameSet) {
	pairs := style.SplitQuery(make([]style.Pair, 0, 8), text)
	c.checkPairs(in, pairs, own, other)
	if len(text) >= maxRead {
		c.checkCount(in, strings.Count(text, "&")+1, pairs, own)
	}
}

// checkCount refuses padding with undeclared or empty fields, which would push a declared one out of what other servers read.
func (c ambiguityCheck) checkCount(in runtime.Location, count int, pairs []style.Pair, own *nameSet) {
	if count <= maxRead || own.exact == nil {
		return
	}
	undeclared := func(p style.Pair) bool {
		name, _, _ := strings.Cut(p.Key, "[")
		return own.exact[p.Key] == nil && own.exact[name] == nil
	}
	if count > len(pairs)+1 || slices.ContainsFunc(pairs, undeclared) {
		c.report(in, "", "has more than "+strconv.Itoa(maxRead)+" fields, some of them undeclared, and other servers stop reading there")
	}
}

func (c ambiguityCheck) checkPairs(in runtime.Location, pairs []style.Pair, own, other *nameSet) {
	var plain, bracketed []*field
	for _, pair := range pairs {
		if f := own.exact[pair.Key]; f != nil {
			c.checkInteger(in, f, pair.Raw)
			switch {
			case !f.selectsRoute && !f.shape.Allows(wire.Array):
			case !slices.Contains(plain, f):
				plain = append(plain, f)
			case f.selectsRoute && !f.shape.Allows(wire.Array):
				c.report(in, f.name, "selects the operation, and is given more than once")
			}
			continue
		}
		name, _, _ := strings.Cut(pair.Key, "[")
		f := own.exact[name]
		switch {
		case f == nil || f.isJSON() || !strings.HasSuffix(pair.Key, "]"):
			c.checkUndeclared(in, pair.Key, own, other)
		case f.style == "deepObject" || f.shape.Allows(wire.Object) || in == runtime.InBody && f.shape.Untyped():
		case !f.shape.Allows(wire.Array):
			c.checkUndeclared(in, pair.Key, own, other)
		case !f.shape.Item(0).Allows(wire.Object|wire.Array) && !slices.Contains(bracketed, f):
			bracketed = append(bracketed, f)
		}
	}
	// Some servers read ids[] as ids. To the others the list is absent, or has only the items without brackets.
	for _, f := range bracketed {
		if f.required || slices.Contains(plain, f) {
			c.report(in, f.name, "is written with brackets, which only some servers read")
		}
	}
}

// checkUndeclared looks for a declared name that another server may read an undeclared key as.
func (c ambiguityCheck) checkUndeclared(in runtime.Location, key string, own, other *nameSet) {
	folded := fold(key)
	f := own.resembling(folded)
	if f != nil && f.style == "deepObject" && strings.HasPrefix(key, f.name+"[") && strings.HasSuffix(key, "]") {
		return // a member of an object whose own name has brackets
	}
	if f != nil {
		c.report(in, f.name, "is also written in another way, such as in another letter case or with brackets")
	} else if name, _, _ := strings.Cut(folded, "["); name == methodField {
		c.report(in, methodField, "asks for another method")
	} else if f := other.resembling(folded); f != nil && in == runtime.InQuery {
		c.report(in, f.name, "is a field of the body, and many servers would read it from the query")
	} else if f != nil {
		c.report(in, f.name, "is a query parameter, and many servers would read it from the body")
	}
}

var exponent = regexp.MustCompile(`[0-9][eE][-+ 0-9]`)

// checkInteger refuses an integer such as 1e2, of which parseInt and its like read only the 1.
func (c ambiguityCheck) checkInteger(in runtime.Location, f *field, raw string) {
	shape := f.shape
	if shape.Allows(wire.Array) {
		shape = shape.Item(0)
	}
	if !shape.Allows(wire.Integer) || shape.Allows(wire.Number|wire.String) || f.isJSON() || !strings.ContainsAny(raw, "eE%") {
		return
	}
	if text, err := url.PathUnescape(raw); err == nil && exponent.MatchString(text) {
		c.report(in, f.name, "is an integer with an exponent, at which other servers stop reading")
	}
}

var escapedCommas = strings.NewReplacer("%2C", ",", "%2c", ",")

const splitsAtEscapedComma = "has an escaped comma in a list, and is not valid to a server that decodes a list before it splits it"

// checkEscapedCommas validates the lists of the path and the query again, as most servers split them.
func (c ambiguityCheck) checkEscapedCommas() {
	r, values := c.Request(), slices.Clone(c.PathValues())
	if query := escapedCommas.Replace(r.URL.RawQuery); query != r.URL.RawQuery && !c.AcceptsParams(r.Header, query, values) {
		c.report(runtime.InQuery, "", splitsAtEscapedComma)
	}
	for i := range values {
		values[i] = escapedCommas.Replace(values[i])
	}
	if !slices.Equal(values, c.PathValues()) && !c.AcceptsParams(r.Header, r.URL.RawQuery, values) {
		c.report(runtime.InPath, "", splitsAtEscapedComma)
	}
}
