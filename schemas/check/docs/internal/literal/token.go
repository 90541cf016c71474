package literal

import (
	"bytes"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/charter/charter/schemas/check/docs/internal/label"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// maxBadTokens limits the work for text that is not JavaScript: the lexer reads the text again for each.
const maxBadTokens = 200

// token is one token other than white space or a comment. The last one has no text.
type token struct {
	kind   js.TokenType
	text   string
	offset int
	// closer is the index of the token that closes this bracket or template, or 0.
	closer int
	// parent is the index of the innermost bracket that is open before the token, or -1.
	parent int
	// startsLine is whether a line break comes before the token.
	startsLine bool
	// comment describes the comments between the previous token and this one.
	comment commentKind
	// These say that such a comment calls code wrong: the lines below it, up to a blank one or a comment, or its own line.
	wrongAbove, wrongBeside bool
	// excerptAbove says that a comment above the token calls the code an excerpt.
	excerptAbove bool
	// docType is the type that a JSDoc comment before the token gives.
	docType string
}

type commentKind uint8

const (
	noComment commentKind = iota
	// A remark follows a token on its line.
	remark
	// A lineComment starts its line.
	lineComment
	// An elisionComment says that something is left out.
	elisionComment
)

var elisionWords = lazyregexp.New(`(?i)\.\.\.|…|\b(?:etc|omitted|elided|truncated|snip|brevity)\b|^\W*(?:and |the |\d+ )*(?:more|other|rest|remaining|additional)\b`)

var docType = lazyregexp.New(`@(?:type|satisfies) \{(?:import\([^()]*\)\.)?([^{}]+)\}`)

func (t token) end() int { return t.offset + len(t.text) }

func (t token) isName() bool { return js.IsIdentifierName(t.kind) }

func (t token) isCloser() bool {
	return t.kind == js.CloseBraceToken || t.kind == js.CloseBracketToken || t.kind == js.CloseParenToken || t.kind == js.TemplateEndToken
}

func (t token) isOpener() bool {
	return t.kind == js.OpenBraceToken || t.kind == js.OpenBracketToken || t.kind == js.OpenParenToken || t.kind == js.TemplateStartToken
}

func (t token) endsExpression() bool {
	return js.IsIdentifier(t.kind) || js.IsNumeric(t.kind) || t.isCloser() || t.kind == js.StringToken || t.kind == js.TemplateToken || t.kind == js.ThisToken
}

// tokenize never fails. What the lexer rejects becomes a token of the kind js.ErrorToken.
func tokenize(text string) []token {
	// Both spellings of an ellipsis have three bytes, so offsets stay right.
	input := parse.NewInputBytes(bytes.ReplaceAll([]byte(text), []byte(unknown.Ellipsis), []byte("...")))
	lexer := js.NewLexer(input)
	tokens := make([]token, 0, len(text)/6+1)
	var previous, next token
	next.startsLine = true
	inWrongLines := false
	for offset, bad := 0, 0; offset < len(text); offset = min(input.Offset(), len(text)) {
		kind := lex(lexer, input, text[offset:], previous)
		if kind == js.ErrorToken {
			bad++
			if bad > maxBadTokens {
				input.Move(len(text) - input.Offset())
			}
			input.Move(max(0, offset+1-input.Offset()))
			input.Skip()
		}
		word := text[offset:min(input.Offset(), len(text))]
		switch kind {
		case js.WhitespaceToken:
		case js.LineTerminatorToken:
			next.startsLine = true
		case js.CommentToken, js.CommentLineTerminatorToken:
			next.comment = max(next.comment, kindOfComment(word, next.startsLine))
			if m := docType.FindStringSubmatch(word); m != nil {
				next.docType = m[1]
			}
			if next.startsLine {
				next.wrongAbove, next.excerptAbove = next.wrongAbove || label.Wrong(word), next.excerptAbove || label.Excerpt(word)
			} else {
				next.wrongBeside = next.wrongBeside || label.Wrong(word)
			}
		default:
			if next.comment >= lineComment || strings.Count(text[previous.end():offset], "\n") > 1 {
				inWrongLines = next.wrongAbove
			}
			next.wrongAbove = next.wrongAbove || inWrongLines && next.startsLine
			next.kind, next.text, next.offset = kind, word, offset
			tokens, previous, next = append(tokens, next), next, token{}
		}
	}
	next.offset = len(strings.TrimRight(text, " \t\n"))
	tokens = append(tokens, next)
	matchBrackets(tokens)
	return tokens
}

// digitsThenDots matches a number that is cut short, of which the lexer would take the first dot.
var digitsThenDots = lazyregexp.New(`^[0-9]+(?:\.\.|…)`)

// lex reads the token at the start of rest. It adds what pages write and JavaScript lacks: a comment
// after #, and an ellipsis of any length.
func lex(lexer *js.Lexer, input *parse.Input, rest string, previous token) js.TokenType {
	take := func(n int, kind js.TokenType) js.TokenType {
		input.Move(n)
		input.Skip()
		return kind
	}
	switch {
	case strings.HasPrefix(rest, "# "):
		line, _, _ := strings.Cut(rest, "\n")
		return take(len(line), js.CommentToken)
	case strings.HasPrefix(rest, ".."):
		return take(len(rest)-len(strings.TrimLeft(rest, ".")), js.EllipsisToken)
	case '0' <= rest[0] && rest[0] <= '9' && digitsThenDots.MatchString(rest):
		return take(len(rest)-len(strings.TrimLeft(rest, "0123456789")), js.IntegerToken)
	}
	kind, _ := lexer.Next()
	// In JSX, a slash beside an angle bracket is part of a tag.
	if (kind == js.DivToken || kind == js.DivEqToken) && !previous.endsExpression() && previous.kind != js.LtToken && !strings.HasPrefix(rest, "/>") {
		kind, _ = lexer.RegExp()
	}
	return kind
}

func kindOfComment(text string, startsLine bool) commentKind {
	switch {
	case elisionWords.MatchString(text):
		return elisionComment
	case startsLine:
		return lineComment
	}
	return remark
}

func matchBrackets(tokens []token) {
	open := []int{-1}
	for i, t := range tokens {
		tokens[i].parent = open[len(open)-1]
		if t.isOpener() {
			open = append(open, i)
		} else if t.isCloser() && len(open) > 1 {
			tokens[open[len(open)-1]].closer, open = i, open[:len(open)-1]
		}
	}
}
