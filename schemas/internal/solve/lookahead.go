package solve

import (
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

var backReference = lazyregexp.New(`\\[1-9k]`)

// term is a pattern that a string is to match, or else not to match.
type term struct {
	expr string
	want bool
}

// terms returns the linear patterns that together mean the same as expr, or nil if there are none.
// Most look-aheads stand at the start, as in ^(?!x)(?=y)z, which means ^y and ^z but not ^x.
func (sp *Space) terms(expr string) (terms []term) {
	rest, anchored := strings.CutPrefix(expr, "^")
	for anchored && (strings.HasPrefix(rest, "(?=") || strings.HasPrefix(rest, "(?!")) {
		end := len("(?=") + indexOutsideGroups(rest[len("(?="):], ')')
		if end < len("(?=") {
			return nil
		}
		terms = append(terms, term{"^(?:" + rest[len("(?="):end] + ")", rest[2] == '='})
		rest = rest[end+1:]
	}
	if terms != nil {
		// An alternative would be free of the look-aheads, a quantifier would apply to the last one,
		// and a back reference would lose its group.
		if indexOutsideGroups(rest, '|') >= 0 || strings.IndexAny(rest, "*+?{") == 0 || backReference.MatchString(expr) {
			return nil
		}
		expr = "^" + rest
	}
	terms = append(terms, term{expr, true})
	for _, t := range terms {
		if p := sp.pattern(t.expr); p == nil || !p.Linear() {
			return nil
		}
	}
	return terms
}

// indexOutsideGroups returns the index of the first c that is not escaped, in a class or in a group, or -1.
func indexOutsideGroups(expr string, c byte) int {
	depth, inClass := 0, false
	for i := 0; i < len(expr); i++ {
		switch b := expr[i]; {
		case b == '\\':
			i++
		case inClass:
			inClass = b != ']'
		case b == c && depth == 0:
			return i
		case b == '[':
			inClass = true
		case b == '(':
			depth++
		case b == ')':
			depth--
		}
	}
	return -1
}
