package literal

import (
	"cmp"

	"github.com/tdewolff/parse/v2/js"

	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/source"
)

// expression reads a value of a script. It is unknown unless it is a constant with nothing applied to it.
func (p *parser) expression(depth int) *source.Node {
	start := p.next
	var n *source.Node
	switch t := p.peek(); {
	case t.kind == js.OpenParenToken && p.at(start+1).kind == js.OpenBraceToken && p.at(t.closer+1).kind != js.ArrowToken && p.at(t.closer+1).kind != js.ColonToken:
		p.next++
		n = p.value(depth + 1)
		if p.next == t.closer {
			p.next++
		}
	case t.kind == js.TemplateStartToken && t.closer > 0:
		n = &source.Node{Kind: source.String, Pos: p.position()}
		p.parts[n], p.next = unknown.Part{Kind: unknown.Text}, t.closer+1
	default:
		n = p.constant(depth)
	}
	for n != nil && (p.peek().text == "as" || p.peek().text == "satisfies") && p.at(p.next+1).isName() {
		p.next = p.typeEnd(p.next + 1)
	}
	if p.err == nil && (n == nil || continuesExpression(p.peek()) || p.at(start).kind == js.OpenParenToken && p.next < p.at(start).closer) {
		p.next = start
		p.skipExpression()
		n = nil
	}
	if n == nil {
		return p.unknownValue(start)
	}
	return n
}

func continuesExpression(t token) bool {
	return js.IsOperator(t.kind) || t.kind == js.DotToken || t.kind == js.QuestionToken || t.kind == js.InToken || t.kind == js.InstanceofToken ||
		!t.startsLine && (t.kind == js.OpenBracketToken || t.kind == js.OpenParenToken)
}

// skipExpression moves to the comma or the bracket after an expression.
func (p *parser) skipExpression() {
	start, conditions := p.next, 0
	markup := p.peek().kind == js.LtToken && p.at(p.argumentsEnd(start)).kind != js.OpenParenToken // JSX, whose text may have any punctuation
	for ; p.peek().text != ""; p.next++ {
		t, previous := p.peek(), p.at(p.next-1)
		switch {
		case t.isOpener() && t.closer > 0:
			p.next = t.closer
		case markup && previous.kind != js.GtToken && !t.isCloser():
		case t.kind == js.CommaToken, t.kind == js.SemicolonToken, t.isCloser(), t.kind == js.EllipsisToken && t.startsLine:
			if p.next == start {
				p.fail("expected a value")
			}
			return
		case t.kind == js.LtToken && !markup:
			markup = !previous.endsExpression() && p.argumentsEnd(p.next) == p.next
			p.next = max(p.next, p.argumentsEnd(p.next)-1)
		case t.kind == js.QuestionToken:
			conditions++
		case t.kind == js.ColonToken && conditions > 0:
			conditions--
		case t.kind == js.ColonToken && previous.kind != js.CloseParenToken: // not a return type, so the next member
			p.next--
			p.fail("expected a comma or }")
			return
		case t.kind == js.ErrorToken && !markup && (t.text[0] == '"' || t.text[0] == '\''):
			p.fail("")
			return
		}
	}
	if p.next == start {
		p.fail("expected a value")
	}
}

// maxTypeTokens limits the search for the end of type arguments, since < may be a comparison.
const maxTypeTokens = 100

// argumentsEnd returns the index after the type arguments that start at i, or i if none do.
func (t *Text) argumentsEnd(i int) int {
	depth := 0
	for j := i; j < i+maxTypeTokens && t.at(i).kind == js.LtToken; j++ {
		switch token := t.at(j); token.kind {
		case js.LtToken:
			depth++
		case js.GtToken, js.GtGtToken, js.GtGtGtToken:
			depth -= len(token.text)
			if depth <= 0 {
				return j + 1
			}
		case js.CommaToken, js.DotToken, js.BitOrToken, js.BitAndToken, js.StringToken:
		default:
			if !token.isName() && token.closer == 0 {
				return i
			}
			j = max(j, token.closer)
		}
	}
	return i
}

// typeEnd returns the index after a type such as ui.View<T>[] | null, which starts at i.
func (t *Text) typeEnd(i int) int {
	for {
		if t.at(i).kind == js.TypeofToken || t.at(i).text == "readonly" {
			i++
		}
		i = t.argumentsEnd(max(i, t.at(i).closer) + 1)
		for t.at(i).kind == js.OpenBracketToken && t.at(i).closer > 0 && !t.at(i).startsLine {
			i = t.at(i).closer + 1
		}
		if kind := t.at(i).kind; kind != js.DotToken && kind != js.BitOrToken && kind != js.BitAndToken {
			return i
		}
		i++
	}
}

// scriptMember reads a member. The value of a shorthand or a method is unknown, and so is a computed key.
func (p *parser) scriptMember(object *source.Node, depth int) {
	for isModifier(p.peek()) && (p.at(p.next+1).isName() || p.at(p.next+1).kind == js.MulToken || p.at(p.next+1).kind == js.OpenBracketToken) {
		p.next++
	}
	m := source.Member{Pos: p.position()}
	switch t := p.peek(); {
	case t.kind == js.StringToken:
		m.Key = p.string()
	case t.isName(), js.IsNumeric(t.kind):
		m.Key = t.text
		if !t.isName() {
			m.Key = cmp.Or(jsonNumber(t.text), t.text)
		}
		p.next++
	case t.kind == js.OpenBracketToken && t.closer > 0:
		p.parts.Open(object, 0)
		p.next, object = t.closer+1, new(source.Node) // the member is read and dropped
	default:
		p.fail("expected a key")
		return
	}
	switch t := p.peek(); {
	case t.kind == js.OpenParenToken, t.kind == js.LtToken:
		m.Value = p.unknownValue(p.next - 1)
		p.next = p.argumentsEnd(p.next)
		p.skipExpression()
	case (t.kind == js.CommaToken || t.kind == js.CloseBraceToken) && p.at(p.next-1).isName():
		m.Value = p.unknownValue(p.next - 1)
	default:
		p.member(object, m, depth)
		return
	}
	object.Members = append(object.Members, m)
}

func isModifier(t token) bool {
	return t.text == "async" || t.text == "get" || t.text == "set" || t.kind == js.MulToken
}
