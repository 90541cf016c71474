package gocode

import (
	"context"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// Check type-checks each snippet as a package of its own, in the module that has the folder dir. It
// returns the problems of each. An error means that the go command failed.
func Check(ctx context.Context, dir string, snippets []Snippet) ([][]Problem, error) {
	m := &module{ctx: ctx, dir: dir, fset: token.NewFileSet()}
	var all, valid []*parsed
	for _, s := range snippets {
		p := parse(m.fset, s)
		all = append(all, p)
		if len(p.problems) == 0 {
			valid = append(valid, p)
		}
	}
	if err := m.loadImports(valid); err != nil {
		return nil, err
	}
	for _, p := range valid {
		p.check(m)
	}
	problems := make([][]Problem, len(all))
	for i, p := range all {
		problems[i] = p.problems
	}
	return problems, nil
}

func (p *parsed) check(m *module) {
	reported := map[string]bool{} // a name that is undefined on five lines is one problem
	config := types.Config{Importer: m, Error: func(err error) {
		e, _ := errors.AsType[types.Error](err)
		pos := m.fset.Position(e.Pos)
		message, _, _ := strings.Cut(e.Msg, "\n")
		if !strings.HasPrefix(e.Msg, "\t") && !reported[message] && !p.excuses(e, pos.Filename == contextFile) {
			reported[message] = true
			p.addProblem(pos, message)
		}
	}}
	_, _ = config.Check("snippet", m.fset, []*ast.File{p.context, p.code}, nil) // the errors are collected above
}

// excuses reports whether an error is only there because the text is an excerpt.
func (p *parsed) excuses(e types.Error, inContext bool) bool {
	has := func(text string) bool { return strings.Contains(e.Msg, text) }
	switch {
	case has("and not used"), has("missing function body"):
		return inContext || !p.whole || p.elided
	case has("…} (value of") && has("is not used"): // a literal that is shown alone
		return !p.whole
	case has("missing return"), e.Msg == "undefined: "+unknownValue, has("not enough arguments") && has("unknown type"):
		return p.elided
	case has("too many return values"): // the function around the statements is not known
		return p.statements != nil && p.returnsFromStatements(e.Pos)
	}
	return false
}

// returnsFromStatements reports whether pos is in a return statement of the function that was put around the code.
func (p *parsed) returnsFromStatements(pos token.Pos) (found bool) {
	ast.Inspect(p.statements, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt:
			found = found || len(n.Results) > 0 && n.Results[0].Pos() <= pos && pos < n.Results[0].End()
		}
		return true
	})
	return found
}
