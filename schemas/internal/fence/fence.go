// Package fence finds the code fences of Markdown and MDX pages, and reads the
// words that bind them to a contract.
package fence

import (
	"path"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
)

// Fence is one fenced code block.
type Fence struct {
	// Pos is the position of the opening backticks or tildes.
	Pos source.Position
	// Language is in lower case, and empty where the fence names none.
	Language string
	// Body has LF line endings. The indentation and quote marks of enclosing blocks are removed.
	Body []byte
	Binding
	// Lead is the last line of text between the previous fence and this one.
	Lead string
	// Context is the last one above the fence on its page.
	Context Context

	margins []int // how many characters were removed from each line of Body
}

// PagePosition turns a position in Body into one in the page. A line past the end of
// Body becomes the last one.
func (f *Fence) PagePosition(pos source.Position) source.Position {
	line := min(pos.Line, len(f.margins))
	if line < 1 {
		return f.Pos
	}
	return source.Position{File: f.Pos.File, Line: f.Pos.Line + line, Column: max(1, f.margins[line-1]+pos.Column)}
}

// Context is a comment that starts with "charter: context". It has Go declarations that a page does not show.
type Context struct {
	// Text is what follows those words. Its first line is the comment's.
	Text string
	Pos  source.Position
}

// PagePosition turns a position in Text into the start of that line in the page.
func (c Context) PagePosition(pos source.Position) source.Position {
	return source.Position{File: c.Pos.File, Line: c.Pos.Line + min(max(pos.Line-1, 0), strings.Count(c.Text, "\n")), Column: 1}
}

// Page is the result of [Scan].
type Page struct {
	Fences []*Fence
	// UnusedMarkers are the markers that no fence follows.
	UnusedMarkers []source.Position
}

// Scan reads a page from its UTF-8 text. It is MDX if the file's name says so.
//
// Front matter, comments, indented code and the inside of a fence are text.
func Scan(file string, text []byte) Page {
	page := strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r", "\n")
	s := scanner{
		page: page, mdx: strings.EqualFold(path.Ext(file), ".mdx"),
		locator: source.NewLocator(file, []byte(page)), ends: map[string]int{},
	}
	s.skipFrontMatter()
	for s.next < len(page) {
		s.scan(s.readLine())
	}
	s.detachMarkers()
	return s.Page
}
