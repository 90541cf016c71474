package pattern

import (
	"regexp"
	"strings"
	"sync"
	"testing"
)

const defaultBudget = 10_000_000

func mustCompile(t testing.TB, expr string) *Pattern {
	t.Helper()
	p, err := Compile(expr)
	if err != nil {
		t.Fatalf("%s: %v", expr, err)
	}
	return p
}

// matchAll matches with every engine that can run p, and fails if they disagree. It reports
// whether the budget was enough.
func matchAll(t testing.TB, p *Pattern, text string) (found, decided bool) {
	t.Helper()
	budget := defaultBudget
	found = p.Match([]byte(text), &budget)
	if budget < 0 || !p.Linear() {
		return found, budget >= 0
	}
	if got := p.prog.simulate([]byte(text), &budget); budget >= 0 && got != found {
		t.Errorf("%s on %q: the simulation says %t, and Match %t", p, text, got, found)
	}
	forced := *p.tree
	forced.looksAround, budget = true, 100_000
	if got := newProgram(&forced).backtrack([]byte(text), &budget); budget >= 0 && got != found {
		t.Errorf("%s on %q: the backtracker says %t, and Match %t", p, text, got, found)
	}
	return found, true
}

func TestMatch(t *testing.T) {
	type texts = []string
	for _, c := range []struct {
		expr    string
		yes, no texts
	}{
		{``, texts{"", "a"}, nil},
		{`b`, texts{"abc"}, texts{"", "B"}},
		{`^[A-Z]{3}-[0-9]{4,8}$`, texts{"ABC-1234", "ABC-12345678"}, texts{"ABC-123", "ABC-123456789", "ABC-1234\n", "\nABC-1234"}},
		{`^.$`, texts{"é", "😀", "\u0085"}, texts{"\n", "\r", "\u2028", "\u2029", "ab"}},
		{`^\s$`, texts{"\v", "\u00a0", "\ufeff", "\u2003", "\u2029"}, texts{"\u0085", "\u200b"}},
		{`^\d\w$`, texts{"1_"}, texts{"१a", "1é"}},
		{`\bé|a\B`, texts{"xé", "ab"}, texts{"é", "a"}},
		{`^[]|^[^]$`, texts{"\n"}, texts{"", "ab"}},
		{`^\cJ\x41\u0042\u{1F600}\0[\b]$`, texts{"\nAB😀\x00\b"}, nil},
		{`^[\uD83D\uDE00-\uD83D\uDE4F]{2}$`, texts{"😀🙏"}, texts{"😀"}},
		{`\uD83D`, nil, texts{"😀", "\ufffd"}},
		{`^\p{Letter}\p{Lu}\p{gc=Nd}\P{L}$`, texts{"éÉ٣-"}, texts{"éé٣-"}},
		{`^\p{Script=Greek}\p{sc=Latn}\p{Alphabetic}\p{White_Space}$`, texts{"αaⅧ "}, texts{"aaa "}},
		// What browsers tolerate.
		{`^[\w-.]+$`, texts{"a-b.c"}, texts{"a/b"}},
		{`^[.-\d]+\_\-\@$`, texts{".-1_-@"}, texts{"/_-@"}},
		{`^{a}]{,2}x{1$`, texts{"{a}]{,2}x{1"}, nil},
		{`^\101\8(a)\2$`, texts{"A8a\x02"}, nil},
		{`^[\w-.]\p{L}$`, texts{"-é"}, texts{"-p{L}"}},
		// Other dialects.
		{`(?i)^ab|[^k]c$`, texts{"AB", "xC"}, texts{"Kc", "\u212ac"}},
		{`^(?i)(on|off)$`, texts{"oN"}, texts{"non"}},
		{`\A(?P<n>\x{41})\pL\z`, texts{"Aé"}, texts{"Aé\n", "AAé"}},
		{`^[[:alpha:]_]\p{Alnum}\p{Han}\p{IsLatin}$`, texts{"a1字é"}, texts{":1字é"}},
		{`^[[:alpha:]$`, texts{":", "["}, texts{"b"}},
		{`^a(?i:b(?-i:c))(?s:.)d$`, texts{"aBc\nd"}, texts{"aBC\nd", "aBc\nD"}},
		{`(?m)^b$`, texts{"a\nb\r\n", "a\u2028b"}, texts{"ab\n"}},
		// Look-arounds and references.
		{`^(?!tmp-)[a-z-]+$`, texts{"tmp", "a-tmp-"}, texts{"tmp-a"}},
		{`^(?=.*\d)(?=.*[A-Z]).{4,}$`, texts{"éA1é"}, texts{"A1é", "abc1"}},
		{`(?<=^é+)b(?<!éééb)`, texts{"ééb"}, texts{"b", "aéb", "éééb"}},
		{`^(?<q>['"]).*?\k<q>$`, texts{`'a"'`}, texts{`'a"`}},
		{`^(?:(a)|b)*\1$`, texts{"ab", "aa", ""}, texts{"aba", "a"}},
		{`^\1(a\1)$`, texts{"a"}, texts{"aa"}},
		{`(?<=\1(a|b))c`, texts{"aac"}, texts{"bac", "ac"}},
		{`^(?=(a+))a\1$`, nil, texts{"aaa"}},
		{`^(?!(a)b)\1a.$`, texts{"ac"}, texts{"ab"}},
		{`^(?:(?=a)|b*)*a$`, texts{"a", "bba"}, texts{"bb"}},
		{`(?i)^(k)\1$`, texts{"kK", "k\u212a"}, texts{"kx", "k"}},
	} {
		p := mustCompile(t, c.expr)
		for i, text := range append(c.yes, c.no...) {
			if found, decided := matchAll(t, p, text); !decided || found != (i < len(c.yes)) {
				t.Errorf("%s on %q: got %t", c.expr, text, found)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for expr, want := range map[string]string{
		`é(a`:                    "a ( is never closed, at character 2",
		`a)`:                     "a ) closes no group, at character 2",
		`[a-`:                    "a [ is never closed, at character 1",
		`*.json`:                 "* has nothing to repeat, at character 1",
		`^*`:                     "* has nothing to repeat",
		`a{2}{3}`:                "{3} has nothing to repeat",
		`(?<=a)+`:                "+ has nothing to repeat",
		`a{3,2}`:                 "the counts of {3,2} are out of order",
		`[z-a]`:                  "the range z-a is out of order",
		`a\`:                     "ends in a backslash",
		`\Qa\E`:                  `no escape \Q`,
		`\u12`:                   `\u is malformed`,
		`\u{110000}`:             `\u is malformed`,
		`\p{Klingon}`:            `\p{Klingon} is no Unicode property`,
		`a++`:                    "no possessive quantifier",
		`(?>a)`:                  "no group that starts with (?>",
		`a(?i)b`:                 "flags may only start the pattern",
		`(?<1>a)`:                "must be an identifier",
		`(?<a>x)\k<b>`:           `\k names no group, at character 8`,
		`((ab){999}){999}`:       "more than 100000 parts",
		strings.Repeat("(", 1e6): "nest deeper than 250",
	} {
		if _, err := Compile(expr); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %s", expr, err, want)
		}
	}
}

func TestValidRefusesOtherDialects(t *testing.T) {
	for _, expr := range []string{`(?i)a`, `\Aa`, `(?P<n>a)`, `\pL`, `\p{Han}`, `\x{41}`} {
		mustCompile(t, expr)
		if Valid(expr) {
			t.Errorf("%s is valid", expr)
		}
	}
	if expr := `^[\w-.]((ab){999}){999}(?<n>\p{L})\k<n>`; !Valid(expr) {
		t.Errorf("%s is not valid", expr)
	}
}

func TestLongTexts(t *testing.T) {
	for _, c := range []struct {
		expr, unit string
		count      int
		want       bool
	}{
		{`^.{1,2048}$`, "é", 2048, true},
		{`^.{1,2048}$`, "é", 2049, false},
		{`^.{0,65535}$`, "a", 65535, true},
		{`^.{0,65535}$`, "a", 65536, false},
		{`a{50000}b`, "a", 200_000, false},
		{`^(ab){1,9000}$`, "ab", 9000, true},
		{`^(ab){1,9000}$`, "ab", 9001, false},
		{`^(a+)+b$`, "a", 1 << 20, false},
		{`a[ab]{30}$`, "ab", 50_000, false},
		{`a[ab]{31}$`, "ab", 50_000, true},
		{`^(?!tmp-)[a-z]+$`, "a", 8 << 20, true},
		{`^(?:(?!--).)*$`, "a-", 300_000, true},
	} {
		budget := defaultBudget
		if got := mustCompile(t, c.expr).Match([]byte(strings.Repeat(c.unit, c.count)), &budget); got != c.want || budget < 0 {
			t.Errorf("%s on %d of %q: got %t with %d steps left", c.expr, c.count, c.unit, got, budget)
		}
	}
}

func TestBudgetRunsOut(t *testing.T) {
	for expr, length := range map[string]int{
		`^(?=a)(a+)+b`:         40,
		`^(?!(a+)+b)`:          40,
		`^(a|b)*\1$`:           8 << 20,
		`(?=.*b)`:              1 << 20,
		`^(\w+\s?){1,5000}\.$`: 1 << 20,
	} {
		p, text := mustCompile(t, expr), []byte(strings.Repeat("a", length))
		first, second := 1_000_000, 1_000_000
		if p.Match(text, &first) || p.Match(text, &second) || first >= 0 || first != second {
			t.Errorf("%s: matched, or left %d and then %d steps", expr, first, second)
		}
	}
}

func TestConcurrentFirstMatch(t *testing.T) {
	for _, expr := range []string{`^a+$`, `^a{1,9999}$`, `^(?=a)a+$`} {
		p := mustCompile(t, expr)
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				if budget := 1000; !p.Match([]byte("aaa"), &budget) || p.Match([]byte("aab"), &budget) {
					t.Errorf("%s: wrong result", expr)
				}
			})
		}
		group.Wait()
	}
}

func TestSyntax(t *testing.T) {
	re := regexp.MustCompile(mustCompile(t, `^(?!ab)(a|\d{2,}).\1\u00e9$`).Syntax().String())
	for text, want := range map[string]bool{"abé": true, "123xé": true, "1xé": false, "a\ré": false} {
		if re.MatchString(text) != want {
			t.Errorf("%s on %q: want %t", re, text, want)
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, c := range [][3]string{
		{"table", `^[A-Z]{3}-[0-9]{4,8}$`, "ABC-123456"},
		{"table-wide", `^[\p{L} ]+$`, strings.Repeat("Zoë Ωmega ", 100)},
		{"simulation", `^.{0,65535}$`, strings.Repeat("a", 1000)},
		{"backtracker", `^(?!tmp-)[a-z]+$`, strings.Repeat("a", 20)},
	} {
		p, text := mustCompile(b, c[1]), []byte(c[2])
		b.Run(c[0], func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if budget := defaultBudget; !p.Match(text, &budget) {
					b.Fatal("no match")
				}
			}
		})
	}
}
