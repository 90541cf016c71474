package finding

import (
	"bufio"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/charter/charter/schemas/report/rule"
)

// Printable escapes the characters that could control a terminal or break a line.
func Printable(text string) string {
	if !strings.ContainsFunc(text, isControl) && utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isControl(r rune) bool {
	return r < ' ' || r > '~' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

// textStyle shows each finding with its source line.
type textStyle struct {
	lines    lineReader
	brief    bool
	warnings map[rule.ID]int // by rule
	advice   string
}

// briefWarnings is how many warnings of one rule a brief report shows.
const briefWarnings = 3

func (*textStyle) open(*bufio.Writer) {}

func (t *textStyle) finding(w *bufio.Writer, f Finding, _ bool) {
	if t.brief && f.Severity == Warning {
		t.warnings[f.Rule]++
		if t.warnings[f.Rule] > briefWarnings {
			return
		}
	}
	fmt.Fprintln(w, f)
	if line := t.lines.lineOf(f); len(line) > 0 {
		number := strconv.Itoa(f.Pos.Line)
		text, indent := excerpt(line, f.Pos.Column)
		fmt.Fprintf(w, "  %s | %s\n", number, text)
		if f.Pos.Column > 0 {
			fmt.Fprintf(w, "  %*s | %*s^\n", len(number), "", indent, "")
		}
	}
	if f.Fix != "" {
		label := "fix:"
		for line := range strings.SplitSeq(f.Fix, "\n") {
			fmt.Fprintf(w, "  %4s %s\n", label, Printable(line))
			label = ""
		}
	}
	fmt.Fprintln(w)
}

func (t *textStyle) close(w *bufio.Writer, s summary) {
	for _, rule := range slices.Sorted(maps.Keys(t.warnings)) {
		if more := t.warnings[rule] - briefWarnings; more > 0 {
			fmt.Fprintf(w, "not shown: %s of %s (charter check --verbose lists all)\n", Count(more, "more warning"), rule)
		}
	}
	s.write(w)
	if t.advice != "" {
		fmt.Fprintln(w, t.advice)
	}
}

// excerpt shortens a line around a column, and says how many cells precede the column.
func excerpt(line []rune, column int) (text string, indent int) {
	const before, total = 80, 120
	at := min(max(column-1, 0), len(line))
	start := 0
	if at > before && len(line) > total {
		start = at - before/2
	}
	end := min(start+total, len(line))
	show := func(runes []rune) string { return Printable(strings.ReplaceAll(string(runes), "\t", "  ")) }
	head, tail := show(line[start:at]), show(line[at:end])
	if start > 0 {
		head = "..." + head
	}
	if end < len(line) {
		tail += "..."
	}
	for _, r := range head {
		indent += cells(r)
	}
	return head + tail, indent
}

// cells returns how wide a character is in a terminal.
func cells(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	if unicode.Is(unicode.Mn, r) {
		return 0
	}
	return 1
}
