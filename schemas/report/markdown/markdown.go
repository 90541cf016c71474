// Package markdown writes users' text into Markdown, so that it stays text: it
// starts no link, tag, comment, fence, table cell or MDX expression.
package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

var (
	codeSpan = lazyregexp.New("`[^`]+`")
	// An underscore inside a word means nothing, and is common in names.
	significant = lazyregexp.New("[\\\\`*\\[\\]<>{}|~&#$]|\\b_+|_+\\b")
	blockStart  = lazyregexp.New(`^(?:[-+=:!?]|[0-9]+[.)](?: |$))`)
	moduleWord  = lazyregexp.New(`^(?:import|export) `)
	paragraphs  = lazyregexp.New(`\n\s*\n`)
	bullet      = lazyregexp.New(`(?m)^[ \t]*(?:[-*+]|[0-9]+[.)]) `)
)

// oneLine turns each run of white space and control characters into one space.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func escape(text string) string {
	return significant.ReplaceAllStringFunc(text, func(marks string) string {
		return strings.Repeat(`\`+marks[:1], len(marks))
	})
}

// Text returns text on one line, for a heading, a paragraph or a table's cell.
// What it has between single backticks is still shown as code.
func Text(text string) string {
	text = oneLine(text)
	var b strings.Builder
	done := 0
	for _, span := range codeSpan.FindAllStringIndex(text, -1) {
		from, to := span[0], span[1]
		if strings.HasSuffix(text[:from], "`") || strings.HasPrefix(text[to:], "`") || text[from:to] == "` `" {
			continue
		}
		b.WriteString(escape(text[done:from]) + Code(text[from+1:to-1]))
		done = to
	}
	return escapeLineStart(b.String() + escape(text[done:]))
}

// escapeLineStart escapes what means something only at the start of a line.
func escapeLineStart(text string) string {
	if moduleWord.MatchString(text) { // MDX would run it
		return strings.Replace(text, " ", "&#32;", 1)
	}
	if mark := strings.TrimSpace(blockStart.FindString(text)); mark != "" {
		return text[:len(mark)-1] + `\` + text[len(mark)-1:]
	}
	return text
}

// Paragraphs is [Text] for each paragraph and list item of text, with blank lines between them.
func Paragraphs(text string) string {
	var all []string
	for _, paragraph := range paragraphs.Split(bullet.ReplaceAllString(text, "\n$0"), -1) {
		paragraph = Text(paragraph)
		if paragraph != "" {
			all = append(all, paragraph)
		}
	}
	return strings.Join(all, "\n\n")
}

// Code returns text as a code span on one line. A text with a backtick or a |
// is escaped instead, since a code span shows | differently inside and outside a table.
func Code(text string) string {
	text = oneLine(text)
	if text == "" || strings.ContainsAny(text, "`|") {
		return escapeLineStart(escape(text))
	}
	return "`" + text + "`"
}

// Table returns a table of cells that are Markdown already. Columns that are
// empty in every row are left out, and a table without rows is "".
func Table(head []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	used := make([]bool, len(head))
	rule := make([]string, len(head))
	for i := range head {
		rule[i], used[i] = "---", slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" })
	}
	var lines []string
	for _, row := range slices.Concat([][]string{head, rule}, rows) {
		line := "|"
		for i, cell := range row {
			if used[i] {
				line += " " + cell + " |"
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
