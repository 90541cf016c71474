package solve

import (
	"math/rand/v2"
	"regexp/syntax"
	"strings"
	"unicode"
)

// writer generates a string from a pattern's syntax tree. It ignores assertions, so the result must be checked.
type writer struct {
	strings.Builder
	rand *rand.Rand
	// repeats is about how often a repeatable element is written.
	repeats int
	// plain uses only letters and digits if a class has them.
	plain bool
	// spells takes letters from spelledWord and counts up digits, where a class allows that.
	spells          bool
	letters, digits int
}

const spelledWord = "example"

func (w *writer) write(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		w.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		w.writeOneOf(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.writeOneOf([]rune{' ', unicode.MaxRune})
	case syntax.OpAlternate:
		w.write(re.Sub[w.rand.IntN(len(re.Sub))])
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			w.write(sub)
		}
	case syntax.OpQuest:
		w.repeat(re.Sub[0], 0, w.rand.IntN(2))
	case syntax.OpStar:
		w.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		w.repeat(re.Sub[0], 1, -1)
	case syntax.OpRepeat:
		w.repeat(re.Sub[0], re.Min, re.Max)
	}
}

func (w *writer) repeat(re *syntax.Regexp, least, most int) {
	times := w.repeats + w.rand.IntN(3)
	if w.spells {
		times = w.repeats
	}
	if len(re.Sub) > 0 {
		times = 1 + w.rand.IntN(2) // a group is long already
	}
	if most >= 0 {
		times = min(times, most)
	}
	for i := 0; i < max(times, least) && w.Len() <= maxLength; i++ {
		before := w.Len()
		w.write(re)
		if w.Len() == before {
			return
		}
	}
}

// spell writes the next letter or digit, and reports whether the class has one of them.
func (w *writer) spell(ranges []rune) bool {
	letter, digit := rune(spelledWord[w.letters%len(spelledWord)]), '0'+rune((w.digits+1)%10)
	for _, r := range []rune{letter, unicode.ToUpper(letter), digit} {
		for i := 0; i < len(ranges); i += 2 {
			if r < ranges[i] || r > ranges[i+1] {
				continue
			}
			if r == digit {
				w.digits++
			} else {
				w.letters++
			}
			w.WriteRune(r)
			return true
		}
	}
	return false
}

// writeOneOf writes a rune of a class, printable ASCII if it has any.
func (w *writer) writeOneOf(ranges []rune) {
	if w.spells && w.spell(ranges) {
		return
	}
	var best []rune
	bestRank := 0
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= min(ranges[i+1], max(ranges[i], '~')); r++ {
			rank := readability(r)
			if !w.plain {
				rank = max(rank, readability('!'))
			} else if unicode.IsDigit(r) && rank == 1 {
				rank = 0
			}
			if best == nil || rank < bestRank {
				best, bestRank = nil, rank
			}
			if rank == bestRank {
				best = append(best, r)
			}
		}
	}
	if best != nil {
		w.WriteRune(best[w.rand.IntN(len(best))])
	}
}
