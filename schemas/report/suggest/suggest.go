// Package suggest finds the name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate nearest to name, or "" if none is near. Letter
// case and separators are ignored, so user_id finds userId. Of equally
// near candidates the first wins.
func Closest(name string, candidates []string) string {
	folded := fold(name)
	length := utf8.RuneCountInString(folded)
	best, bestDistance := "", min((length+1)/4, 3)+1
	for _, candidate := range candidates {
		other := fold(candidate)
		if gap := utf8.RuneCountInString(other) - length; candidate == name || gap >= bestDistance || -gap >= bestDistance {
			continue
		}
		if d := distance(folded, other); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// Hint returns the sentence `Did you mean "x"?`, or "" if no candidate is near.
func Hint(name string, candidates []string) string {
	if closest := Closest(name, candidates); closest != "" {
		return fmt.Sprintf("Did you mean %q?", closest)
	}
	return ""
}

// distance counts edits, and two swapped neighbours as one.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && len(a) == len(b) {
		i := 0
		for a[i] == b[i] {
			i++
		}
		if i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
			return 1
		}
	}
	return d
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
