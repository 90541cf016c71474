package fence

import (
	"strings"

	"github.com/charter/charter/schemas/contract/source"
)

const (
	// codeIndent is the indentation that turns a line of Markdown into code.
	codeIndent = 4
	// maxContainers limits the work for one line.
	maxContainers = 100
)

// container is a block quote, or a list item or admonition with the indentation of its content.
type container struct {
	quote  bool
	indent int
	empty  bool // a list item that has no content yet
}

// scanner follows the block structure of CommonMark as far as fences depend on
// it. Unlike CommonMark, it looks for fences right after a tag too, as sites do.
type scanner struct {
	Page
	locator *source.Locator
	mdx     bool
	page    string
	next    int // where the next line starts

	containers []container
	paragraph  bool
	inTag      bool // inside a tag whose attributes continue on the next line
	// componentEnd is where the components that are open end.
	componentEnd int
	closingTags  map[string][]int // the offsets of each component's closing tags

	fence       *Fence // the open fence, or nil
	delimiter   string
	fenceIndent int

	rawBlock rawBlock
	ends     map[string]int // where the end of each kind of comment was last found
	markers  []marker       // waiting for a fence
	context  Context
	lead     string
}

func (s *scanner) readLine() line {
	text, _, _ := strings.Cut(s.page[s.next:], "\n")
	s.next += len(text) + 1
	return line{text: text}
}

// position returns the position of rest, which is a suffix of the current line.
func (s *scanner) position(rest string) source.Position {
	return s.locator.At(s.next - 1 - len(rest))
}

func (s *scanner) skipFrontMatter() {
	if mark := strings.TrimRight(s.readLine().text, " \t"); mark == "---" || mark == "+++" {
		for s.next < len(s.page) {
			if end := strings.TrimRight(s.readLine().text, " \t"); end == mark || end == "..." {
				return
			}
		}
	}
	s.next = 0
}

// startsBlock reports whether a line with that indentation can start a block, and so is not indented
// code. MDX has no indented code, and a site that supports components reads Markdown as MDX.
func (s *scanner) startsBlock(indent int) bool {
	return indent < codeIndent || s.mdx || s.next <= s.componentEnd
}

func (s *scanner) scan(l line) {
	matched := s.matchContainers(&l)
	if s.rawBlock.end != "" {
		s.inline(l.text[l.pos:])
		return
	}
	if s.fence != nil && matched == len(s.containers) {
		s.continueFence(&l)
		return
	}
	s.fence = nil
	if s.continuesTag(&l) {
		return
	}
	matched = s.openContainers(&l, matched)
	indent, content := l.peek()
	block := s.startsBlock(indent)
	paragraph := s.paragraph
	switch {
	case content == "":
		paragraph = false
	case block && fenceDelimiterLength(content) > 0:
		s.openFence(indent, content)
		paragraph = false
	case block && (isRule(content) || paragraph && matched == len(s.containers) && isUnderline(content)):
		s.detachMarkers()
		paragraph = false
	case block || paragraph:
		s.lead = content
		paragraph = s.inline(content) && (!block || !isHeading(content))
	default: // indented code
		s.detachMarkers()
	}
	// Only a paragraph can continue without its containers' marks (CommonMark's lazy continuation).
	if !paragraph || !s.paragraph {
		s.containers = s.containers[:matched]
	}
	s.paragraph = paragraph
	if block && startsIndentedBlock(content) && matched < maxContainers {
		s.containers, s.paragraph = append(s.containers[:matched], container{indent: indent + codeIndent}), false
	}
}

// continuesTag skips a line of attributes, whose final > would otherwise open a quote. It never skips
// a line that looks like a fence or a marker.
func (s *scanner) continuesTag(l *line) bool {
	if !s.inTag {
		return false
	}
	_, content := l.peek()
	content = strings.TrimRight(content, " \t")
	attributes := content != "" && !strings.Contains(content, "```") && !strings.Contains(content, "~~~") &&
		!strings.Contains(content, "<!--") && !strings.Contains(content, "/*")
	s.inTag = attributes && (!strings.HasSuffix(content, ">") || strings.HasSuffix(content, "=>"))
	return attributes
}

// matchContainers moves past the marks of the containers that l continues, and counts them.
func (s *scanner) matchContainers(l *line) int {
	for i := range s.containers {
		c := &s.containers[i]
		switch indent, content := l.peek(); {
		case c.quote && s.startsBlock(indent) && strings.HasPrefix(content, ">"):
			l.take(1)
			l.skip(1)
		case !c.quote && (content == "" && !c.empty || content != "" && indent >= c.indent):
			l.skip(c.indent)
			c.empty = false
		default:
			return i
		}
	}
	return len(s.containers)
}

// openContainers moves past the marks of new containers, and returns how many l is in.
func (s *scanner) openContainers(l *line, matched int) int {
	for matched < maxContainers {
		indent, content := l.peek()
		marker := listMarker(content)
		var c container
		switch {
		case !s.startsBlock(indent):
			return matched
		case strings.HasPrefix(content, ">"):
			c.quote = true
			l.take(1)
			l.skip(1)
		case marker == 0, isRule(content), s.paragraph && matched == len(s.containers) && !canInterruptParagraph(content, marker):
			return matched
		default:
			l.take(marker)
			gap, rest := l.peek()
			c.empty = rest == ""
			if c.empty || gap > codeIndent {
				gap = 1
			}
			l.skip(gap)
			c.indent = indent + marker + gap
		}
		s.containers, s.paragraph = append(s.containers[:matched], c), false
		matched++
	}
	return matched
}

// canInterruptParagraph reports whether a list item may start in the middle of a paragraph.
func canInterruptParagraph(content string, marker int) bool {
	return !isBlank(content[marker:]) && (marker == 1 || strings.TrimLeft(content[:marker-1], "0") == "1")
}

func (s *scanner) openFence(indent int, content string) {
	n := fenceDelimiterLength(content)
	s.fence, s.delimiter, s.fenceIndent = &Fence{Pos: s.position(content), Context: s.context, Lead: s.lead}, content[:n], indent
	for _, m := range s.markers {
		s.fence.readMarker(m)
	}
	s.markers, s.lead = nil, ""
	s.fence.readInfo(content[n:])
	s.Fences = append(s.Fences, s.fence)
}

func (s *scanner) continueFence(l *line) {
	indent, content := l.peek()
	if s.startsBlock(indent) && strings.HasPrefix(content, s.delimiter) && isBlank(content[runLength(content):]) {
		s.fence = nil
		return
	}
	l.skip(s.fenceIndent)
	text, margin := l.rest()
	s.fence.Body = append(append(s.fence.Body, text...), '\n')
	s.fence.margins = append(s.fence.margins, margin)
}
