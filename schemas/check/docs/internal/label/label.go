// Package label recognises the English words with which a page says that an example is not meant to be
// valid as it stands. It takes only plain labels, since each hides what is really wrong in the example.
package label

import (
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

const (
	// start skips the marks of a comment, a heading or emphasis, and end does too after a remark in parentheses.
	start = `^\W*`
	end   = `\W*(?:\([^()]*\)\W*)?$`
)

var (
	wrong = lazyregexp.New(`(?i)` + strings.Join([]string{
		start + `(?:wrong|incorrect|invalid|bad|broken|don['’]t|do not)(?: do this| example| usage| way)?[*_]*(?:` + end + `|\s*[:—–(]| -)`,
		start + `(?:before|throws(?: an? )?(?: ?\w*error)?|fails|rejected)` + end,
		`(?:^\W*|[.,] )(?:this|the following)(?: request| call| command| example)? (?:fails|throws|will (?:fail|throw|be rejected)|is (?:rejected|invalid|wrong))\b[^.]*\W*$`,
		`\bbefore (?:this|the) (?:change|fix|release)[,:]\s*$`,
		`@ts-expect-error`,
	}, "|"))
	wrongWords = []string{"wrong", "incorrect", "invalid", "bad", "broken", "don", "do not", "before", "throw", "fail", "rejected", "expect-error"}

	excerpt = lazyregexp.New(`(?i)` + start + `after` + end + `|(?:` + start + `|\()(?:illustrative|simplified|abridged|abbreviated|excerpt)\b`)
)

// Wrong reports whether a comment, or the line that introduces a fence, presents the example as wrong or outdated.
func Wrong(text string) bool {
	if strings.ContainsAny(text, "❌✗✘🚫") {
		return true
	}
	// The expression is slow, and few lines have one of its words.
	lower := strings.ToLower(text)
	for _, word := range wrongWords {
		if strings.Contains(lower, word) {
			return wrong.MatchString(text)
		}
	}
	return false
}

// Excerpt reports whether such a text says that the example shows only the keys that matter.
func Excerpt(text string) bool { return excerpt.MatchString(text) }
