package ledger

import (
	"cmp"
	"strings"

	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
)

// casing is a way to join the words of a code.
type casing struct {
	name    string
	pattern *lazyregexp.Regexp
	// first and rest spell the words, which they get in upper case.
	first, rest func(string) string
	separator   string
}

var casings = []casing{
	{"upper snake case", lazyregexp.New(`^[A-Z0-9]+(_[A-Z0-9]+)*$`), strings.ToUpper, strings.ToUpper, "_"},
	{"lower snake case", lazyregexp.New(`^[a-z0-9]+(_[a-z0-9]+)*$`), strings.ToLower, strings.ToLower, "_"},
	{"lower kebab case", lazyregexp.New(`^[a-z0-9]+(-[a-z0-9]+)*$`), strings.ToLower, strings.ToLower, "-"},
	{"upper kebab case", lazyregexp.New(`^[A-Z0-9]+(-[A-Z0-9]+)*$`), strings.ToUpper, strings.ToUpper, "-"},
	{"upper camel case", lazyregexp.New(`^[A-Z0-9][A-Za-z0-9]*$`), capitalized, capitalized, ""},
	{"lower camel case", lazyregexp.New(`^[a-z0-9][A-Za-z0-9]*$`), strings.ToLower, capitalized, ""},
	{"lower case with spaces", lazyregexp.New(`^[a-z0-9]+( [a-z0-9]+)*$`), strings.ToLower, strings.ToLower, " "},
}

// casingOf returns the casing that most rows have. Of equally common ones the
// first wins. If no row has a known casing, every code fits the result.
func casingOf(rows []*model.ErrorCode) casing {
	best, most := casing{pattern: lazyregexp.New("")}, 0
	for _, c := range casings {
		n := 0
		for _, row := range rows {
			if !isNumber(row.Code) && !impl.IsStandardCode(row.Code) && c.fits(row.Code) {
				n++
			}
		}
		if n > most {
			best, most = c, n
		}
	}
	return best
}

func (c casing) fits(code string) bool {
	return isNumber(code) || c.pattern.MatchString(lastSegment(code))
}

func (c casing) respell(code string) string {
	name := lastSegment(code)
	all := words(name)
	if len(all) == 0 {
		all = []string{"ORDER", "LOCKED"}
	}
	spell := c.first
	for i := range all {
		all[i], spell = spell(all[i]), c.rest
	}
	return strings.TrimSuffix(code, name) + strings.Join(all, c.separator)
}

// lastSegment returns a code without its namespace, as in auth.bad_token or urn:acme:badNonce.
func lastSegment(code string) string {
	return cmp.Or(code[strings.LastIndexAny(code, ".:/#")+1:], code)
}

// capitalized takes text in ASCII.
func capitalized(text string) string {
	n := min(1, len(text))
	return strings.ToUpper(text[:n]) + strings.ToLower(text[n:])
}
