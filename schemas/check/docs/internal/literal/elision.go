package literal

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/charter/charter/schemas/contract/source"
)

// skipElisionsIn moves past the ellipses before an entry of n, and opens n if they or a comment say
// that entries are left out. It reports whether that can stand in for a comma or an entry.
func (p *parser) skipElisionsIn(n *source.Node, first bool) bool {
	commented := p.commentElides(first)
	skipped := p.skipElisions()
	if commented || skipped {
		p.parts.Open(n, len(n.Items))
	}
	t := p.peek()
	return skipped || commented && (t.isCloser() || t.text == "" || t.comment == elisionComment)
}

// commentElides reports whether a comment before the next token stands for entries. Where comments are
// part of the language, one does if it says so, or if there is no entry that it could describe.
func (p *parser) commentElides(first bool) bool {
	t := p.peek()
	return t.comment == elisionComment || t.comment != noComment && (p.syntax == JSON || t.isCloser() && (first || t.comment == lineComment))
}

// skipElisions moves past each ellipsis that is not a spread, and reports whether there was one.
func (p *parser) skipElisions() bool {
	start := p.next
	for p.peek().kind == js.EllipsisToken && !p.atSpread() {
		p.skipEllipsis()
		p.accept(js.CommaToken)
	}
	return p.next > start
}

func (p *parser) atSpread() bool {
	next := p.at(p.next + 1)
	words := next.isName() && p.at(p.next+2).isName() && !p.at(p.next+2).startsLine && next.kind != js.NewToken && next.kind != js.AwaitToken
	return p.syntax == Script && next.offset == p.peek().end() && (next.isName() || next.isOpener()) && !words
}

// skipEllipsis moves past an ellipsis and the words on its line, as in "... 20 more (see below)".
func (p *parser) skipEllipsis() {
	for p.next++; !p.peek().startsLine; p.next++ {
		t, after := p.peek(), p.at(p.next+1)
		switch {
		case t.kind == js.OpenParenToken && t.closer > 0:
			p.next = t.closer
		case t.isName() && after.kind != js.ColonToken, t.kind == js.EllipsisToken, t.kind == js.DotToken, js.IsNumeric(t.kind) && after.isName():
		default:
			return
		}
	}
}

// placeholderLength counts the tokens of a placeholder that has no quotes: <id>, {{id}}, $ID, ${ID} or USER_ID.
func (p *parser) placeholderLength() int {
	t, next := p.peek(), p.at(p.next+1)
	switch {
	case t.text == "$" && next.kind == js.OpenBraceToken && next.closer > 0:
		return next.closer + 1 - p.next
	case strings.HasPrefix(t.text, "$"), t.isName() && strings.Contains(t.text, "_") && t.text == strings.ToUpper(t.text):
		return 1
	case t.kind == js.OpenBraceToken && next.kind == js.OpenBraceToken && t.closer == next.closer+1 && p.at(p.next+2).isName():
		return t.closer + 1 - p.next
	case t.kind == js.LtToken && next.isName():
		for i := p.next + 2; p.at(i).text != "" && !p.at(i).startsLine; i++ {
			if p.at(i).kind == js.GtToken {
				return i + 1 - p.next
			}
		}
	}
	return 0
}
