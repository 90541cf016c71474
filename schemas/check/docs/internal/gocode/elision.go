package gocode

import (
	"bytes"
	"go/token"
	"slices"
)

// unknownValue stands for a value that is left out. It is not defined, so the type checker asks nothing of it.
const unknownValue = "__"

// removeElisions overwrites each ellipsis that stands for statements, fields, elements, arguments or a value.
func removeElisions(code []byte) (found bool) {
	lexemes := append([]lexeme{{kind: token.SEMICOLON}}, scan(code)...)
	var inCall []bool // for each bracket that is open
	for i := 1; i < len(lexemes)-1; i++ {
		previous, l, next := lexemes[i-1].kind, lexemes[i], lexemes[i+1]
		switch l.kind {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			inCall = append(inCall, l.kind == token.LPAREN && !previous.IsKeyword())
		case token.RPAREN, token.RBRACK, token.RBRACE:
			inCall = inCall[:max(0, len(inCall)-1)]
		}
		endsLine := next.kind == token.EOF || bytes.Contains(code[l.offset:next.offset], []byte("\n"))
		if l.kind != token.ELLIPSIS || !endsLine && !slices.Contains([]token.Token{token.COMMA, token.RPAREN, token.RBRACE, token.SEMICOLON}, next.kind) {
			continue
		}
		dots := code[l.offset : l.offset+len("...")]
		isArgument := len(inCall) > 0 && inCall[len(inCall)-1] && (previous == token.LPAREN || previous == token.COMMA)
		switch {
		case isArgument && next.kind != token.COMMA:
			copy(dots, unknownValue+",")
		case isArgument, previous == token.DEFINE, previous == token.ASSIGN, previous == token.RETURN, previous == token.COLON && !endsLine:
			copy(dots, unknownValue+" ")
		case !slices.Contains([]token.Token{token.SEMICOLON, token.LBRACE, token.LPAREN, token.COMMA, token.COLON}, previous):
			continue // as in f(list...)
		case next.kind == token.COMMA:
			blank(code[l.offset : next.offset+1])
		default:
			blank(dots)
		}
		found = true
	}
	return found
}
