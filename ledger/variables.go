package ledger

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/charter/charter/ledger/internal/emission"
	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/schemas/contract/model"
)

// codeVariable is a variable that charter generated for a code, in any package of the module.
type codeVariable struct {
	types.Object
	// imported is the variable that it copies. If that is nil, row holds the arguments that declare it.
	imported types.Object
	row      string
}

func codeVariables(p *program.Program) (variables []codeVariable) {
	for _, pkg := range p.Packages {
		for _, init := range pkg.TypesInfo.InitOrder {
			if p.HandWritten(init.Lhs[0].Pos()) {
				continue
			}
			switch value := init.Rhs.(type) {
			case *ast.SelectorExpr:
				variables = append(variables, codeVariable{Object: init.Lhs[0], imported: pkg.TypesInfo.Uses[value.Sel]})
			case *ast.CallExpr:
				if calls(pkg.TypesInfo, value, "DeclareDetails") {
					value, _ = value.Args[0].(*ast.CallExpr)
				}
				if calls(pkg.TypesInfo, value, "DeclareCode") {
					variables = append(variables, codeVariable{Object: init.Lhs[0], row: types.ExprString(value)})
				}
			}
		}
	}
	return variables
}

// declarations counts the generated packages of the module that declare a code of this name.
func (c *goCode) declarations(name string) (count int) {
	for _, v := range c.codeVariables {
		if strings.Contains(v.row, "DeclareCode("+strconv.Quote(name)+",") {
			count++
		}
	}
	return count
}

func calls(info *types.Info, call *ast.CallExpr, name string) bool {
	if call == nil {
		return false
	}
	callee := typeutil.Callee(info, call)
	return callee != nil && callee.Name() == name
}

// sameCode returns the other packages' variables that hold the same code as value: those that import it or that it
// imports, and those that another contract declares alike.
func (c *goCode) sameCode(value types.Object) (imported, alike []types.Object) {
	i := slices.IndexFunc(c.codeVariables, func(v codeVariable) bool { return v.Object == value })
	if i < 0 {
		return nil, nil
	}
	own := c.codeVariables[i]
	if own.imported != nil {
		value, imported = own.imported, []types.Object{own.imported}
	}
	for _, other := range c.codeVariables {
		switch {
		case other == own:
		case other.imported == value:
			imported = append(imported, other.Object)
		case own.row != "" && other.row == own.row:
			alike = append(alike, other.Object)
		}
	}
	return imported, alike
}

// ofOtherVariables returns the emissions of a code through other packages' variables. Another contract that declares
// the code alike has owners of its own, so its variable counts only where an owner of row emits it.
func (e *emitters) ofOtherVariables(row *model.ErrorCode, value types.Object) (emissions []emission.Emission) {
	imported, alike := e.generated.sameCode(value)
	for _, other := range imported {
		emissions = append(emissions, e.finder.Of(other)...)
	}
	for _, other := range alike {
		emissions = append(emissions, slices.DeleteFunc(e.finder.Of(other), func(at emission.Emission) bool {
			return !slices.ContainsFunc(row.Owners, func(owner model.Mention) bool { return ownerFolder(owner) == at.Folder })
		})...)
	}
	return emissions
}
