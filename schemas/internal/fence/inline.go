package fence

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
)

// rawBlock is a comment or a raw HTML element that is open.
type rawBlock struct {
	end     string // the text that closes it
	comment bool
	pos     source.Position
	lines   []string
}

// marker is a comment that starts with "charter:".
type marker struct {
	pos   source.Position
	words string
}

var (
	mdxComment = lazyregexp.New(`^\{\s*/\*`)
	// mangledMarker matches an MDX comment that Prettier has reformatted as Markdown.
	mangledMarker = lazyregexp.New(`^\{\s*/(?:_|\\\*)\s*(?i:charter):`)
	contextStart  = lazyregexp.New(`^\s*(?i:charter):\s*context(?:\s|$)`)
	rawElement    = lazyregexp.New(`^<(pre|script|style|textarea)(?:[\s>]|$)`)
	// A tag's attributes may continue on the next lines.
	tag        = lazyregexp.New(`^<(/?[A-Za-z][\w.-]*)(?:\s(?:"[^"]*"|'[^']*'|=>|[^<>"'])*?)?(/?)(?:>|$)`)
	closingTag = lazyregexp.New(`</([A-Z][\w.-]*)`)
)

// inline scans the rest of the current line for comments and tags. It reports whether text starts with prose.
func (s *scanner) inline(text string) (prose bool) {
	leading := true // only tags and comments came before
	for first := s.rawBlock.end == ""; text != "" || s.rawBlock.end != ""; first = false {
		if s.rawBlock.end != "" {
			var closed bool
			text, closed = s.continueRawBlock(text)
			if !closed {
				break
			}
			continue
		}
		text = strings.TrimLeft(text, " \t")
		if text == "" {
			break
		}
		if n := s.openRawBlock(text, leading); n > 0 {
			text = text[n:]
			continue
		}
		s.detachMarkers()
		if text[0] == '{' && mangledMarker.MatchString(text) {
			s.UnusedMarkers = append(s.UnusedMarkers, s.position(text))
		}
		if leading {
			if n := s.readTag(text); n > 0 {
				text = text[n:]
				continue
			}
		}
		prose, leading = prose || first, false
		text = skipProse(text)
	}
	return prose
}

// openRawBlock returns the length of what opens a comment or a raw element, or 0.
func (s *scanner) openRawBlock(text string, leading bool) int {
	var start, end string
	switch {
	case strings.HasPrefix(text, "<!--"):
		start, end = "<!--", "-->"
	case text[0] == '{':
		start, end = mdxComment.FindString(text), "*/"
	case text[0] == '<' && leading && !s.mdx:
		if m := rawElement.FindStringSubmatch(text); m != nil {
			start, end = "<", "</"+m[1]
		}
	}
	if start == "" {
		return 0
	}
	// Ignore a block that is never closed, or that starts inside prose and does not end on the same line.
	lineEnd := s.next - 1
	if at := s.find(end, lineEnd-len(text)+len(start)); at == len(s.page) || !leading && at > lineEnd {
		return 0
	}
	s.rawBlock = rawBlock{end: end, comment: start != "<", pos: s.position(text)}
	return len(start)
}

// find returns the offset of the next end at or after from, or the length of the page. It caches the
// result, so that a page full of unclosed comments is read only once.
func (s *scanner) find(end string, from int) int {
	if s.ends[end] < from {
		before, _, _ := strings.Cut(s.page[from:], end)
		s.ends[end] = from + len(before)
	}
	return s.ends[end]
}

func (s *scanner) continueRawBlock(text string) (rest string, closed bool) {
	inside, rest, closed := strings.Cut(text, s.rawBlock.end)
	s.rawBlock.lines = append(s.rawBlock.lines, inside)
	if !closed {
		return "", false
	}
	if s.rawBlock.end == "*/" {
		rest = strings.TrimPrefix(strings.TrimLeft(rest, " \t"), "}")
	}
	comment := strings.Join(s.rawBlock.lines, "\n")
	switch words, isMarker := markerWords(comment); {
	case !s.rawBlock.comment:
		s.detachMarkers()
	case isMarker && contextStart.MatchString(comment):
		start := contextStart.FindString(comment)
		s.context = Context{strings.Repeat("\n", strings.Count(start, "\n")) + comment[len(start):], s.rawBlock.pos}
	case isMarker:
		s.markers = append(s.markers, marker{s.rawBlock.pos, strings.ReplaceAll(words, "\n", " ")})
	}
	s.rawBlock = rawBlock{}
	return rest, true
}

func markerWords(comment string) (words string, ok bool) {
	const prefix = "charter:"
	comment = strings.TrimSpace(comment)
	if len(comment) < len(prefix) || !strings.EqualFold(comment[:len(prefix)], prefix) {
		return "", false
	}
	return comment[len(prefix):], true
}

// readTag returns the length of the tag that text starts with, or 0.
func (s *scanner) readTag(text string) int {
	if text[0] != '<' {
		return 0
	}
	m := tag.FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	if name, empty := m[1], m[2] != ""; !s.mdx && !empty && 'A' <= name[0] && name[0] <= 'Z' {
		s.openComponent(name, s.next-1-len(text))
	}
	s.inTag = !strings.HasSuffix(m[0], ">")
	return len(m[0])
}

// openComponent records that a component is open from an offset up to its next closing tag.
func (s *scanner) openComponent(name string, from int) {
	if s.closingTags == nil {
		s.closingTags = map[string][]int{}
		for _, at := range closingTag.FindAllStringSubmatchIndex(s.page, -1) {
			closed := s.page[at[2]:at[3]]
			s.closingTags[closed] = append(s.closingTags[closed], at[0])
		}
	}
	if i, _ := slices.BinarySearch(s.closingTags[name], from); i < len(s.closingTags[name]) {
		s.componentEnd = max(s.componentEnd, s.closingTags[name][i])
	}
}

// skipProse moves past at least one character, and on to the next that may start a comment.
func skipProse(text string) string {
	n := 1
	switch text[0] {
	case '\\':
		n = min(2, len(text))
	case '`':
		n = codeSpan(text)
	}
	if i := strings.IndexAny(text[n:], "\\`<{"); i >= 0 {
		return text[n+i:]
	}
	return ""
}

// codeSpan returns the length of the code span that text starts with, or that of its backticks.
func codeSpan(text string) int {
	ticks := runLength(text)
	for i := ticks; i < len(text); i += runLength(text[i:]) {
		if text[i] == '`' && runLength(text[i:]) == ticks {
			return i + ticks
		}
	}
	return ticks
}

// detachMarkers records the pending markers as unused, because something other than a fence follows them.
func (s *scanner) detachMarkers() {
	for _, m := range s.markers {
		s.UnusedMarkers = append(s.UnusedMarkers, m.pos)
	}
	s.markers = nil
}
