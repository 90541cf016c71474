package diff

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is a word of a page, with the text on both sides.
type word struct{ before, text, after string }

// wordsOf yields the runs of letters, digits and underscores. A single dot, slash or hyphen joins two into one.
func wordsOf(text string) iter.Seq[word] {
	isPart := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }
	return func(yield func(word) bool) {
		for rest := text; ; {
			rest = strings.TrimLeftFunc(rest, func(r rune) bool { return !isPart(r) })
			start := len(text) - len(rest)
			rest = strings.TrimLeftFunc(rest, isPart)
			for len(rest) > 1 && strings.IndexByte("./-", rest[0]) >= 0 && isPart(firstRune(rest[1:])) {
				rest = strings.TrimLeftFunc(rest[1:], isPart)
			}
			if end := len(text) - len(rest); end == start || !yield(word{text[:start], text[start:end], rest}) {
				return
			}
		}
	}
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// isOrdinary reports whether a word is a letter, and then only letters in lower case.
func isOrdinary(text string) bool {
	first, size := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) && strings.TrimLeftFunc(text[size:], unicode.IsLower) == ""
}

func (w word) isCode() bool {
	return strings.HasSuffix(w.before, "`") && strings.HasPrefix(w.after, "`")
}

// isInSentence reports whether the word follows an article or a word in lower case, and starts no title.
func (w word) isInSentence() bool {
	before, spaced := strings.CutSuffix(strings.TrimRight(w.before, "*_["), " ")
	previous := before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
	isArticle := slices.Contains([]string{"A", "An", "The", "Each", "Every"}, previous)
	startsTitle := unicode.IsUpper(firstRune(strings.TrimPrefix(w.after, " ")))
	return spaced && previous != "" && (isArticle || previous == strings.ToLower(previous)) && !startsTitle
}

// namesIn returns the words of a page that may be the name of a schema. An ordinary word may as well start a
// sentence or a heading, so it counts only in code, or with a capital before a key or in the middle of a sentence.
func namesIn(text string) map[string]bool {
	names := map[string]bool{}
	for w := range wordsOf(text) {
		name, _, qualified := strings.Cut(w.text, ".")
		if !isOrdinary(name) || strings.HasSuffix(w.before, "`") || unicode.IsUpper(firstRune(name)) && (qualified || w.isInSentence()) {
			names[w.text], names[name] = true, true
		}
	}
	return names
}
