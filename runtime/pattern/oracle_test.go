package pattern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// generator writes random patterns and texts over a few characters.
type generator struct {
	*rand.Rand
	atoms, groups []string
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) pattern(depth int) string {
	var b strings.Builder
	for range 1 + g.IntN(3) {
		switch n := g.IntN(12); {
		case n == 0:
			b.WriteString(g.pick("^", "$", "|", "|"))
			continue
		case n < 4 && depth > 0:
			open := g.pick(g.groups...)
			b.WriteString(open + g.pattern(depth-1) + ")")
			if strings.ContainsAny(open, "=!") {
				continue
			}
		default:
			b.WriteString(g.pick(g.atoms...))
		}
		b.WriteString(g.pick("", "", "", "", "", "*", "+", "?", "*?", "+?", "{2}", "{0,2}", "{2,3}", "{2,}", "{1,3}?"))
	}
	return g.pick("", "", "^") + b.String() + g.pick("", "", "$")
}

func (g generator) text() string {
	var b strings.Builder
	for range g.IntN(8) {
		b.WriteString(g.pick("a", "a", "a", "b", "b", "1", " ", "é", "😀"))
	}
	return b.String()
}

var plainAtoms = []string{"a", "a", "b", "é", ".", `\d`, `\w`, `\W`, `\s`, "[ab]", "[^a]", `\p{L}`, "😀"}

func (g generator) compare(t *testing.T, oracle func(expr string) func(text string) bool) {
	for range 1500 {
		expr := g.pattern(2)
		p, want := mustCompile(t, expr), oracle(expr)
		for range 12 {
			text := g.text()
			if found, decided := matchAll(t, p, text); decided && found != want(text) {
				t.Fatalf("%s on %q: got %t", expr, text, found)
			}
		}
	}
}

func TestAgreesWithRegexp(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 1)), append(plainAtoms, `(?:\b)`, `(?:\B)`), []string{"(", "(?:", "(?i:"}}
	g.compare(t, func(expr string) func(string) bool { return regexp.MustCompile(expr).MatchString })
}

func TestLookAroundsAgreeWithRegexp2(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(2, 2)), plainAtoms, []string{"(", "(?=", "(?!", "(?<=", "(?<!"}}
	g.compare(t, func(expr string) func(string) bool {
		re := regexp2.MustCompile(expr, regexp2.ECMAScript|regexp2.Unicode)
		return func(text string) bool {
			found, err := re.MatchString(text)
			if err != nil {
				t.Fatal(err)
			}
			return found
		}
	})
}

// sharedDialect matches the patterns that mean the same to package regexp, on texts of one line.
var sharedDialect = regexp.MustCompile(`^(?:[a-z0-9é .*+?|^$()]|\(\?:|\\[bBdDwW.]|\[\^?[a-z0-9é-]+\]|\{[1-9],?[1-9]?\})*$`)

func FuzzMatch(f *testing.F) {
	for _, expr := range []string{`^[a-z]{3}-\d{4,8}$`, `(a|b*)+?\bé`, `(?<=(a))\1(?!\p{L})`, `(?i)[\w-.\u{41}]\k<n>(?<n>)`} {
		f.Add(expr, "abc-1234")
	}
	f.Fuzz(func(t *testing.T, expr, text string) {
		Valid(expr)
		p, err := Compile(expr)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		p.Syntax()
		found, decided := matchAll(t, p, text)
		if !decided || !sharedDialect.MatchString(expr) || strings.Contains(strings.ReplaceAll(expr, "(?:", ""), "(?") || strings.ContainsAny(text, "\r\u2028\u2029") {
			return
		}
		if re, err := regexp.Compile(expr); err == nil && re.MatchString(text) != found {
			t.Errorf("%s on %q: got %t", expr, text, found)
		}
	})
}
