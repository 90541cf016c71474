package solve

import (
	"cmp"
	"iter"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

const (
	maxLength    = 1 << 20
	patternSteps = 100_000
)

// texts is a set of strings.
type texts struct {
	*Solver
	c        *state
	length   model.Range
	patterns []string
	formats  []string
	excluded map[string]bool
}

func (s *Solver) text(c *state) outcome {
	t := texts{Solver: s, c: c, excluded: make(map[string]bool, len(c.notValues))}
	for _, view := range c.satisfied {
		t.length = t.length.Intersect(view.Length)
		if view.Pattern != "" {
			t.patterns = append(t.patterns, view.Pattern)
		}
		if view.Version {
			t.formats = append(t.formats, Version)
		}
		if isStringFormat(view.Format) {
			t.formats = append(t.formats, view.Format)
		}
	}
	for _, node := range c.notValues {
		t.excluded[node.Text] = true
	}
	if t.contradictory() {
		return empty
	}
	if slices.Contains(t.formats, Version) {
		n := numbersOf(c)
		n.fit("uint64")
		o := n.pick(s.likelyNumber(c))
		if o.verdict == Empty {
			return o
		}
		if o.verdict == Found && t.fits(string(o.value)) {
			return found(wire.AppendString(nil, string(o.value)))
		}
		c.approximate = true // the code below ignores the numeric bounds
	}
	if t.length.Min <= maxLength {
		for text := range t.candidates() {
			if t.fits(text) {
				return found(wire.AppendString(nil, text))
			}
		}
	}
	return t.searchAutomata()
}

func (t *texts) contradictory() bool {
	if !allows(t.length, t.length.Min) {
		return true
	}
	for _, name := range t.c.notFormats {
		if !isStringFormat(name) || slices.ContainsFunc(t.formats, func(required string) bool { return formatIncludes(name, required) }) {
			return true
		}
	}
	return slices.ContainsFunc(t.c.notPatterns, func(expr string) bool { return slices.Contains(t.patterns, expr) })
}

func (t *texts) fits(text string) bool {
	if n := utf8.RuneCountInString(text); n < t.length.Min || !allows(t.length, n) || t.excluded[text] {
		return false
	}
	matches := func(want bool) func(string) bool {
		return func(expr string) bool {
			p, budget := t.pattern(expr), patternSteps
			return p == nil || p.Match([]byte(text), &budget) == want || budget < 0
		}
	}
	formatted := func(want bool) func(string) bool {
		return func(name string) bool { return t.Accepts(wire.AppendString(nil, text), t.format(name)) == want }
	}
	return !slices.ContainsFunc(t.patterns, matches(false)) && !slices.ContainsFunc(t.c.notPatterns, matches(true)) &&
		!slices.ContainsFunc(t.formats, formatted(false)) && !slices.ContainsFunc(t.c.notFormats, formatted(true))
}

// candidates yields strings that may be valid, the most realistic first.
func (t *texts) candidates() iter.Seq[string] {
	return func(yield func(string) bool) {
		var guesses []string
		for _, name := range t.formats {
			guesses = append(guesses, t.formatSamples(name, t.length.Min, t.usedCount())...)
		}
		guesses = append(guesses, resize(t.likelyText(), t.length))
		if t.c.serial > 0 {
			guesses = append(guesses, strconv.Itoa(t.c.serial))
		}
		for _, guess := range guesses {
			if !yield(guess) {
				return
			}
		}
		for _, expr := range t.patterns {
			p := t.pattern(expr)
			if p == nil {
				continue
			}
			if !t.yieldReadable(p.Syntax(), yield) {
				return
			}
			attempts := 12
			if t.terms(expr) == nil {
				attempts = 200 // nothing else will satisfy a look-around
			}
			for attempt := range attempts {
				w := writer{rand: t.rand, repeats: min(max(t.length.Min, 6)>>(attempt%4), 4096), plain: attempt < 4}
				w.write(p.Syntax())
				if !yield(w.String()) {
					return
				}
			}
		}
		if !yield(resize("not valid!", t.length)) {
			return
		}
		for _, odd := range []string{"a", "A", "0", "-", " ", "é"} {
			if !yield(strings.Repeat(odd, max(t.length.Min, 1))) {
				return
			}
		}
	}
}

// yieldReadable yields the strings for a pattern that read as words, if one is enough. The last suits rules for passwords.
func (t *texts) yieldReadable(re *syntax.Regexp, yield func(string) bool) bool {
	if t.usedCount() > 0 {
		return true
	}
	w := writer{rand: t.rand, repeats: max(t.length.Min, len(spelledWord)), plain: true, spells: true}
	w.write(re)
	return yield(subject(cmp.Or(t.c.Name, spelledWord))) && yield(spelledWord) && yield(w.String()) && yield("Example123") && yield("Example-123!")
}

// resize pads or cuts ASCII text to a length that r allows.
func resize(text string, r model.Range) string {
	if !allows(r, len(text)) {
		return text[:r.Max]
	}
	return text + strings.Repeat("a", max(r.Min-len(text), 0))
}

// searchAutomata searches the automata of the constraints that have one. Leaving the
// others out only adds strings, so Empty is still certain.
func (t *texts) searchAutomata() outcome {
	var all []term
	for _, expr := range t.patterns {
		all = append(all, t.terms(expr)...)
	}
	var toFail [][]term
	for _, expr := range t.c.notPatterns {
		if terms := t.terms(expr); terms != nil {
			toFail = append(toFail, terms)
		}
	}
	for _, name := range t.formats {
		if shape := formats[name].shape; shape != "" {
			all = append(all, term{shape, true})
		}
	}
	for _, name := range t.c.notFormats {
		if f := formats[name]; f.exact {
			all = append(all, term{f.shape, false})
		}
	}
	return t.searchFailing(all, toFail)
}

// searchFailing looks for a string that satisfies all, and fails at least one term of each list.
func (t *texts) searchFailing(all []term, toFail [][]term) outcome {
	if len(toFail) == 0 {
		return t.searchTerms(all)
	}
	verdict := Empty
	for _, failed := range toFail[0] {
		o := t.searchFailing(append(slices.Clip(all), term{failed.expr, !failed.want}), toFail[1:])
		if o.verdict == Found || t.steps <= 0 && o.verdict == Unknown {
			return o
		}
		verdict = max(verdict, o.verdict)
	}
	return outcome{verdict: verdict}
}

func (t *texts) searchTerms(terms []term) outcome {
	t.steps--
	if t.steps <= 0 {
		return unknown
	}
	var machines []machine
	for _, each := range terms {
		machines = append(machines, machine{tree: t.pattern(each.expr).Syntax(), want: each.want})
	}
	if len(t.c.notValues) > 0 {
		listed := &syntax.Regexp{Op: syntax.OpAlternate}
		for _, node := range t.c.notValues {
			listed.Sub = append(listed.Sub, &syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune(node.Text)})
		}
		whole := &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{{Op: syntax.OpBeginText}, listed, {Op: syntax.OpEndText}}}
		machines = append(machines, machine{tree: whole})
	}
	text, verdict := shortest(machines, t.length, &t.steps)
	if verdict == Found && t.fits(text) {
		return found(wire.AppendString(nil, text))
	}
	return outcome{verdict: min(verdict, Unknown)}
}
