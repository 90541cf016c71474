package fence

import "strings"

const tabStop = 4

// line is a cursor in one line. It counts columns, because a container may take only part of a tab.
type line struct {
	text   string
	pos    int // in bytes
	column int // with tabs expanded
	// split is whether column lies inside the tab at pos.
	split bool
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' }

// peek returns the width of the white space at the cursor, and the text after it.
func (l *line) peek() (indent int, content string) {
	pos, column := l.pos, l.column
	for ; pos < len(l.text) && isSpace(l.text[pos]); pos++ {
		column++
		if l.text[pos] == '\t' {
			column += (tabStop - column%tabStop) % tabStop
		}
	}
	return column - l.column, l.text[pos:]
}

// skip moves past up to width columns of white space.
func (l *line) skip(width int) {
	for ; width > 0 && l.pos < len(l.text) && isSpace(l.text[l.pos]); width-- {
		l.column++
		l.split = l.text[l.pos] == '\t' && l.column%tabStop != 0
		if !l.split {
			l.pos++
		}
	}
}

// take moves past the white space at the cursor, and then n characters of ASCII.
func (l *line) take(n int) {
	l.skip(len(l.text) * tabStop)
	l.pos += n
	l.column += n
}

// rest returns the text from the cursor on, and by how many characters that is shorter than the line.
func (l *line) rest() (text string, margin int) {
	text = l.text[l.pos:]
	if l.split {
		text = strings.Repeat(" ", tabStop-l.column%tabStop) + text[1:]
	}
	return text, len(l.text) - len(text)
}

// runLength counts how often text repeats its first character.
func runLength(text string) int {
	n := 0
	for n < len(text) && text[n] == text[0] {
		n++
	}
	return n
}

func isBlank(text string) bool { return strings.Trim(text, " \t") == "" }

// fenceDelimiterLength returns the length of the backticks or tildes that open a fence, or 0.
func fenceDelimiterLength(content string) int {
	n := runLength(content)
	if n >= 3 && (content[0] == '~' || content[0] == '`' && !strings.Contains(content[n:], "`")) {
		return n
	}
	return 0
}

// listMarker returns the length of a bullet or a number with its dot, or 0.
func listMarker(content string) int {
	n := len(content) - len(strings.TrimLeft(content, "0123456789"))
	marks := "-+*"
	if n > 0 {
		marks = ".)"
	}
	if n > 9 || n == len(content) || strings.IndexByte(marks, content[n]) < 0 || n+1 < len(content) && !isSpace(content[n+1]) {
		return 0
	}
	return n + 1
}

// isRule reports whether content is a thematic break, such as * * *.
func isRule(content string) bool {
	return content != "" && strings.IndexByte("-*_", content[0]) >= 0 &&
		strings.TrimLeft(content, " \t"+content[:1]) == "" && strings.Count(content, content[:1]) >= 3
}

func isHeading(content string) bool {
	n := runLength(content)
	return n > 0 && n <= 6 && content[0] == '#' && (n == len(content) || isSpace(content[n]))
}

// isUnderline reports whether content would make a heading of the paragraph above.
func isUnderline(content string) bool {
	return content != "" && (content[0] == '=' || content[0] == '-') && isBlank(content[runLength(content):])
}

// startsIndentedBlock reports whether content starts a footnote, or a MkDocs note or tab. The indented
// lines below it are its content.
func startsIndentedBlock(content string) bool {
	mark, title, _ := strings.Cut(content, " ")
	switch strings.TrimSuffix(mark, "+") {
	case "!!!", "???":
		return !isBlank(title)
	case "===":
		return strings.HasPrefix(title, `"`)
	}
	return strings.HasPrefix(mark, "[^") && strings.HasSuffix(mark, "]:")
}
