// Package gocode type-checks the Go snippets of pages against a module. It runs none of them.
package gocode

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"unicode/utf8"

	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/source"
)

// Snippet is a whole file, or declarations and statements in any order.
type Snippet struct {
	Code []byte
	// Context has the imports and declarations that the code uses but does not show.
	Context []byte
}

// Problem is an error in a snippet's code or in its context.
type Problem struct {
	Pos       source.Position
	InContext bool
	Message   string
}

// The names by which positions tell the two texts apart.
const (
	codeFile    = "code.go"
	contextFile = "context.go"
)

// parsed is a snippet's syntax.
type parsed struct {
	Snippet
	code, context *ast.File
	// whole is set if the code has a package clause, and elided if it has an ellipsis in place of code.
	whole, elided bool
	// statements is the function that was put around the code's statements.
	statements ast.Node
	problems   []Problem
}

// lexeme is a token, with the depth of the brackets around it.
type lexeme struct {
	kind          token.Token
	offset, depth int
}

func scan(code []byte) (lexemes []lexeme) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, code, nil, 0)
	for depth := 0; ; {
		pos, kind, _ := s.Scan()
		if kind == token.RPAREN || kind == token.RBRACK || kind == token.RBRACE {
			depth--
		}
		lexemes = append(lexemes, lexeme{kind, file.Offset(pos), depth})
		if kind == token.LPAREN || kind == token.LBRACK || kind == token.LBRACE {
			depth++
		}
		if kind == token.EOF {
			return lexemes
		}
	}
}

func parse(fset *token.FileSet, s Snippet) *parsed {
	p := &parsed{Snippet: s}
	code := bytes.ReplaceAll(s.Code, []byte(unknown.Ellipsis), []byte("..."))
	p.elided = removeElisions(code)
	lexemes := scan(code)
	p.whole = lexemes[0].kind == token.PACKAGE
	text, wrapped := slices.Concat(lineDirective(codeFile), code), false
	if !p.whole {
		declarations, statements := split(code, lexemes)
		text, wrapped = slices.Concat([]byte("package snippet\n"), lineDirective(codeFile), declarations), statements != nil
		if wrapped {
			text = slices.Concat(text, []byte("\nfunc _() {\n"), lineDirective(codeFile), statements, []byte("\n}"))
		}
	}
	p.code = p.parseFile(fset, text)
	if len(p.problems) > 0 {
		return p
	}
	if wrapped {
		p.statements = p.code.Decls[len(p.code.Decls)-1]
	}
	p.context = p.parseFile(fset, slices.Concat([]byte("package "+p.code.Name.Name+"\n"), lineDirective(contextFile), s.Context))
	return p
}

func lineDirective(file string) []byte { return []byte("//line " + file + ":1:1\n") }

// parseFile records only the first syntax error, since the others usually follow from it.
func (p *parsed) parseFile(fset *token.FileSet, text []byte) *ast.File {
	file, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		p.addProblem(list[0].Pos, list[0].Msg)
	}
	return file
}

func (p *parsed) addProblem(pos token.Position, message string) {
	problem, text := Problem{Pos: source.Position{Line: pos.Line, Column: 1}, InContext: pos.Filename == contextFile, Message: message}, p.Code
	if problem.InContext {
		text = p.Context
	}
	if lines := bytes.Split(text, []byte("\n")); 0 < pos.Line && pos.Line <= len(lines) && pos.Column > 0 {
		line := lines[pos.Line-1]
		problem.Pos.Column += utf8.RuneCount(line[:min(pos.Column-1, len(line))])
	}
	p.problems = append(p.problems, problem)
}

// blank overwrites text with spaces, and keeps its lines.
func blank(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
}

// split returns two copies of code, in which each part keeps its position. The second is nil if there are
// no statements. A variable or a constant after a statement counts as one, since it may use a local name.
func split(code []byte, lexemes []lexeme) (declarations, statements []byte) {
	declarations, statements = slices.Clone(code), slices.Clone(code)
	hasStatements := false
	for len(lexemes) > 1 {
		n := 1 + slices.IndexFunc(lexemes, func(l lexeme) bool { return l.kind == token.SEMICOLON && l.depth <= 0 })
		if n == 0 || n == len(lexemes) {
			n = len(lexemes) - 1
		}
		start, end := lexemes[0].offset, lexemes[n].offset
		switch kind := lexemes[0].kind; {
		case kind == token.IMPORT, kind == token.TYPE, kind == token.FUNC && isFuncDeclaration(lexemes[:n]),
			(kind == token.VAR || kind == token.CONST) && !hasStatements:
			blank(statements[start:end])
		default:
			blank(declarations[start:end])
			hasStatements = true
		}
		lexemes = lexemes[n:]
	}
	if !hasStatements {
		return declarations, nil
	}
	return declarations, statements
}

// isFuncDeclaration tells a declaration from a function literal that is called.
func isFuncDeclaration(lexemes []lexeme) bool {
	hasBody := slices.ContainsFunc(lexemes, func(l lexeme) bool { return l.kind == token.LBRACE && l.depth == 0 })
	return !hasBody || len(lexemes) < 2 || lexemes[len(lexemes)-2].kind != token.RPAREN
}
