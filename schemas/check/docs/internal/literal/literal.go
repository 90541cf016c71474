// Package literal reads the values that pages show: JavaScript and TypeScript literals, and JSON or
// YAML from which something is left out.
package literal

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// Syntax is the language of a text. In each, an ellipsis may stand for a value or for more entries.
type Syntax uint8

const (
	// JSON has no comments, so each one stands for something that is left out.
	JSON Syntax = iota
	// JSONC has comments and trailing commas.
	JSONC
	// Script is JavaScript or TypeScript. What it computes is unknown.
	Script
)

func (s Syntax) failure() string {
	return [...]string{"not valid JSON: ", "not valid JSON with comments: ", "not a valid literal: "}[s]
}

// Text is the text of a fence, split into tokens.
type Text struct {
	syntax  Syntax
	tokens  []token
	locator *source.Locator
}

// Read splits a text into tokens.
func Read(text []byte, syntax Syntax) *Text {
	return &Text{syntax, tokenize(string(text)), source.NewLocator("", text)}
}

// at returns a token, or the last one for an index past the end.
func (t *Text) at(i int) token {
	if i < 0 {
		return token{}
	}
	return t.tokens[min(i, len(t.tokens)-1)]
}

// HasElision reports whether there is a comment or an ellipsis outside the strings.
func (t *Text) HasElision() bool {
	for _, token := range t.tokens {
		if token.comment != noComment || token.kind == js.EllipsisToken {
			return true
		}
	}
	return false
}

// StartsWithValue reports whether the text starts with an object or a list, and not with a statement.
func (t *Text) StartsWithValue() bool {
	first := t.at(0)
	if first.kind == js.OpenParenToken {
		first = t.at(1)
	}
	return first.kind == js.OpenBraceToken || first.kind == js.OpenBracketToken
}

// Values reads a text that has nothing but values, and adds their unknown parts to parts. Members with
// no braces around them are read as part of an object, if a comment or an ellipsis shows that the text
// is an excerpt. A repeated key is kept twice. The error is a [*source.Error].
func (t *Text) Values(parts unknown.Parts) ([]*source.Node, error) {
	p := parser{Text: t, parts: parts}
	var values []*source.Node
	for p.skipElisions(); p.peek().text != ""; p.skipElisions() {
		if len(values) > 0 && !p.peek().startsLine {
			p.fail("text follows the value")
		} else if p.at(p.next+1).kind == js.ColonToken && t.HasElision() {
			values = append(values, p.excerpt())
		} else {
			values = append(values, p.outermost())
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	if len(values) == 0 && t.HasElision() && t.at(0).text != "" {
		values = append(values, p.unknownValue(0))
	}
	return values, nil
}

// parser jumps to the last token after an error, so that every loop stops.
type parser struct {
	*Text
	next  int
	parts unknown.Parts
	err   *source.Error
}

func (p *parser) peek() token { return p.at(p.next) }

func (p *parser) position() source.Position { return p.locator.At(p.peek().offset) }

func (p *parser) fail(cause string) {
	if t := p.peek(); t.kind == js.ErrorToken && t.text != "" && strings.ContainsRune("\"'`", rune(t.text[0])) {
		cause = "a string is not closed on its line"
	}
	if p.err == nil {
		p.err = &source.Error{Problems: []source.Problem{{Pos: p.position(), Rule: rule.Syntax, Message: p.syntax.failure() + cause}}}
	}
	p.next = len(p.tokens) - 1
}

func (p *parser) accept(kind js.TokenType) bool {
	found := p.peek().kind == kind
	if found {
		p.next++
	}
	return found
}

func (p *parser) outermost() *source.Node {
	start := p.next
	value := p.value(0)
	if p.syntax == Script && p.parts[value].Kind == unknown.Value {
		p.next = start
		p.fail("expected an object, a list or a constant")
	}
	if p.syntax == Script {
		p.accept(js.SemicolonToken)
	}
	if next := p.at(p.next + 1); next.kind == js.EllipsisToken || next.comment != noComment {
		p.accept(js.CommaToken)
	}
	return value
}

func (p *parser) excerpt() *source.Node {
	object := &source.Node{Kind: source.Object, Pos: p.position()}
	p.parts.Open(object, 0)
	p.entries(object, "", 0)
	return object
}

func (p *parser) unknownValue(start int) *source.Node {
	n := &source.Node{Pos: p.locator.At(p.at(start).offset)}
	p.parts.SetValue(n)
	return n
}

func (p *parser) value(depth int) *source.Node {
	start := p.next
	switch t := p.peek(); {
	case depth > source.MaxDepth:
		p.fail("it nests more than " + strconv.Itoa(source.MaxDepth) + " levels deep")
	case t.comment != noComment && (t.kind == js.CommaToken || t.isCloser()): // a comment in place of the value
	case t.kind == js.EllipsisToken:
		p.skipEllipsis()
	case p.syntax == Script:
		return p.expression(depth)
	case p.placeholderLength() > 0:
		p.next += p.placeholderLength()
	default:
		if n := p.constant(depth); n != nil {
			return n
		}
		p.fail("expected a value")
	}
	return p.unknownValue(start)
}

// constant reads an object, a list or a scalar. It returns nil, and reads nothing, at any other token.
func (p *parser) constant(depth int) *source.Node {
	t := p.peek()
	n := &source.Node{Pos: p.position(), Text: t.text}
	switch t.kind {
	case js.OpenBraceToken:
		p.next++
		n.Kind, n.Text = source.Object, ""
		p.entries(n, "}", depth)
	case js.OpenBracketToken:
		p.next++
		n.Kind, n.Text = source.Array, ""
		p.entries(n, "]", depth)
	case js.StringToken, js.TemplateToken:
		n.Kind, n.Text = source.String, p.string()
	case js.TrueToken, js.FalseToken:
		p.next++
		n.Kind = source.Bool
	case js.NullToken:
		p.next++
	default:
		return p.number(n)
	}
	return n
}

func (p *parser) string() string {
	t := p.peek()
	text, ok := unquote(t.text)
	switch {
	case p.syntax != Script && t.text[0] != '"':
		p.fail("a string needs double quotes")
	case !ok, p.syntax != Script && !json.Valid([]byte(t.text)):
		p.fail("a string has a malformed escape or a control character")
	default:
		p.next++
	}
	return text
}

func (p *parser) number(n *source.Node) *source.Node {
	last := p.next
	if n.Text == "-" || n.Text == "+" {
		last++
		n.Text += p.at(last).text
	}
	if !js.IsNumeric(p.at(last).kind) {
		return nil
	}
	if after := p.at(last + 1); after.kind == js.EllipsisToken && after.offset == p.at(last).end() { // such as 0.123...
		p.next = last + 2
		p.parts.SetValue(n)
		return n
	}
	if p.syntax == Script {
		n.Text = jsonNumber(n.Text)
	}
	if !json.Valid([]byte(n.Text)) {
		return nil
	}
	p.next, n.Kind = last+1, source.Number
	return n
}

// entries reads the members or items of n, and the text that ends them.
func (p *parser) entries(n *source.Node, end string, depth int) {
	separated, count := true, 0
	for ; ; count++ {
		// An elision needs no commas around it.
		if elided := p.skipElisionsIn(n, count == 0); elided {
			separated = true
		} else if p.peek().text == end && separated && count > 0 && p.syntax == JSON {
			p.next--
			p.fail("a comma has no value after it")
		}
		if p.peek().text == end {
			p.next++
			return
		}
		if !separated || p.peek().text == "" {
			p.fail("expected a comma or " + cmp.Or(end, "the end"))
			return
		}
		p.entry(n, depth)
		if p.peek().kind == js.CommaToken && p.commentElides(false) {
			p.parts.Open(n, len(n.Items))
		}
		separated = p.accept(js.CommaToken)
		// Prettier formats an object with one key as a block, and adds a semicolon.
		if p.syntax == Script && p.at(p.next+1).kind == js.CloseBraceToken {
			p.accept(js.SemicolonToken)
		}
	}
}

func (p *parser) entry(n *source.Node, depth int) {
	switch t := p.peek(); {
	case p.syntax == Script && t.kind == js.EllipsisToken: // a spread
		p.next++
		p.skipExpression()
		p.parts.Open(n, len(n.Items))
	case n.Kind == source.Array:
		n.Items = append(n.Items, p.value(depth+1))
	case p.syntax == Script:
		p.scriptMember(n, depth)
	case t.kind == js.StringToken:
		p.member(n, source.Member{Pos: p.position(), Key: p.string()}, depth)
	default:
		p.fail("expected a key in double quotes")
	}
}

// member reads the colon and the value that follow m's key.
func (p *parser) member(object *source.Node, m source.Member, depth int) {
	if p.peek().kind != js.ColonToken {
		p.fail("expected a colon")
		return
	}
	p.next++
	start := p.next
	m.Value = p.value(depth + 1)
	if absent := p.next == start+1 && p.at(start).text == "undefined"; !absent {
		object.Members = append(object.Members, m)
	}
}
