package fence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
)

// hidden is a comment or a raw HTML element that is open.
type hidden struct {
	end     string // that closes it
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
	mdxComment = regexp.MustCompile(`^\{\s*/\*`)
	// mangledMarker is what Prettier makes of an MDX comment in a file that it reads as Markdown.
	mangledMarker = regexp.MustCompile(`^\{\s*/(?:_|\\\*)\s*(?i:charter):`)
	rawElement    = regexp.MustCompile(`^<(pre|script|style|textarea)(?:[\s>]|$)`)
	// A tag's attributes may go on in the next lines.
	tag        = regexp.MustCompile(`^<(/?[A-Za-z][\w.-]*)(?:\s(?:"[^"]*"|'[^']*'|=>|[^<>"'])*?)?(/?)(?:>|$)`)
	closingTag = regexp.MustCompile(`</([A-Z][\w.-]*)`)
)

// inline reads the text that ends the current line, for comments and tags. It reports whether
// the text starts with prose.
func (s *scanner) inline(text string) (prose bool) {
	leading := true // only tags and comments came before
	for first := s.hidden.end == ""; text != "" || s.hidden.end != ""; first = false {
		if s.hidden.end != "" {
			var closed bool
			text, closed = s.continueHidden(text)
			if !closed {
				break
			}
			continue
		}
		text = strings.TrimLeft(text, " \t")
		if text == "" {
			break
		}
		if n := s.openHidden(text, leading); n > 0 {
			text = text[n:]
			continue
		}
		s.detachMarkers()
		if text[0] == '{' && mangledMarker.MatchString(text) {
			s.Strays = append(s.Strays, s.position(text))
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

// openHidden returns the length of what opens a comment or a raw element, or 0.
func (s *scanner) openHidden(text string, leading bool) int {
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
	// What is never closed hides nothing, nor does what starts amid prose and outlasts its line.
	lineEnd := s.next - 1
	if at := s.find(end, lineEnd-len(text)+len(start)); at == len(s.page) || !leading && at > lineEnd {
		return 0
	}
	s.hidden = hidden{end: end, comment: start != "<", pos: s.position(text)}
	return len(start)
}

// find returns where end next occurs from an offset on, or the length of the
// page. It remembers, so that a page full of unclosed comments is read once.
func (s *scanner) find(end string, from int) int {
	if s.ends[end] < from {
		before, _, _ := strings.Cut(s.page[from:], end)
		s.ends[end] = from + len(before)
	}
	return s.ends[end]
}

func (s *scanner) continueHidden(text string) (rest string, closed bool) {
	inside, rest, closed := strings.Cut(text, s.hidden.end)
	s.hidden.lines = append(s.hidden.lines, inside)
	if !closed {
		return "", false
	}
	if s.hidden.end == "*/" {
		rest = strings.TrimPrefix(strings.TrimLeft(rest, " \t"), "}")
	}
	if words, isMarker := markerWords(strings.Join(s.hidden.lines, " ")); !s.hidden.comment {
		s.detachMarkers()
	} else if isMarker {
		s.markers = append(s.markers, marker{s.hidden.pos, words})
	}
	s.hidden = hidden{}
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

// openComponent notes that Markdown is inside a component, from an offset to the next tag that closes it.
func (s *scanner) openComponent(name string, from int) {
	if s.closers == nil {
		s.closers = map[string][]int{}
		for _, at := range closingTag.FindAllStringSubmatchIndex(s.page, -1) {
			closed := s.page[at[2]:at[3]]
			s.closers[closed] = append(s.closers[closed], at[0])
		}
	}
	if i, _ := slices.BinarySearch(s.closers[name], from); i < len(s.closers[name]) {
		s.componentEnd = max(s.componentEnd, s.closers[name][i])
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
	ticks := runOf(text)
	for i := ticks; i < len(text); i += runOf(text[i:]) {
		if text[i] == '`' && runOf(text[i:]) == ticks {
			return i + ticks
		}
	}
	return ticks
}

// detachMarkers notes that something other than a fence follows the waiting markers.
func (s *scanner) detachMarkers() {
	for _, m := range s.markers {
		s.Strays = append(s.Strays, m.pos)
	}
	s.markers = nil
}
