// Package usage finds what hand-written code does with the generated types.
package usage

import (
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/charter/charter/ledger/internal/program"
)

// Types returns the names of the generated types that files use: by name, or
// through one of their constants.
func Types(api *types.Package, files []*program.File) map[string]bool {
	used := map[string]bool{}
	for _, file := range files {
		for c := range file.Syntax.Preorder((*ast.Ident)(nil)) {
			object := file.Info.Uses[c.Node().(*ast.Ident)]
			if object == nil || object.Pkg() == nil || object.Pkg().Path() != api.Path() {
				continue
			}
			switch object := object.(type) {
			case *types.TypeName:
				used[object.Name()] = true
			case *types.Const:
				if named, ok := object.Type().(interface{ Obj() *types.TypeName }); ok {
					used[named.Obj().Name()] = true
				}
			}
		}
	}
	return used
}

// Fields records which fields of generated structs hand-written code reads.
type Fields struct {
	api   *types.Package
	read  map[types.Object]bool
	whole map[*types.Named]bool
}

// NewFields finds the reads in the hand-written files of p.
func NewFields(p *program.Program) *Fields {
	f := &Fields{api: p.API, read: map[types.Object]bool{}, whole: map[*types.Named]bool{}}
	kinds := []ast.Node{(*ast.Ident)(nil), (*ast.SelectorExpr)(nil), (*ast.IndexExpr)(nil), (*ast.SliceExpr)(nil), (*ast.CallExpr)(nil), (*ast.TypeAssertExpr)(nil), (*ast.StarExpr)(nil)}
	for _, file := range p.Files {
		for c := range file.Syntax.Preorder(kinds...) {
			if selector, ok := c.Node().(*ast.SelectorExpr); ok {
				f.selection(file.Info.Selections[selector], c)
			}
			if typed := file.Info.Types[c.Node().(ast.Expr)]; typed.IsValue() && f.hasGeneratedType(typed.Type) && isPassedOn(file.Info, c) {
				f.markPassedWhole(typed.Type)
			}
		}
	}
	return f
}

// Read reports whether the field is read, itself or through its getter.
func (f *Fields) Read(field *types.Var) bool { return f.read[field] }

// PassedWhole reports whether a value of the type is passed whole to other code, so that any of its fields may be read.
func (f *Fields) PassedWhole(t *types.Named) bool { return f.whole[t] }

func (f *Fields) selection(s *types.Selection, c inspector.Cursor) {
	if s == nil || s.Obj().Pkg() != f.api {
		return
	}
	if s.Kind() == types.FieldVal {
		if kind, _ := c.ParentEdge(); kind != edge.AssignStmt_Lhs {
			f.read[s.Obj()] = true
		}
		return
	}
	if name, getter := strings.CutPrefix(s.Obj().Name(), "Get"); getter {
		if field, _, _ := types.LookupFieldOrMethod(s.Recv(), true, f.api, name); field != nil {
			f.read[field] = true
			return
		}
	}
	if s.Obj().Name() == "Preconditions" {
		for _, name := range []string{"IfMatch", "IfNoneMatch"} {
			field, _, _ := types.LookupFieldOrMethod(s.Recv(), true, f.api, name)
			f.read[field] = true
		}
		return
	}
	f.markPassedWhole(s.Recv())
}

// isPassedOn reports whether the whole value of the expression is passed, stored or returned.
func isPassedOn(info *types.Info, c inspector.Cursor) bool {
	switch kind, index := c.ParentEdge(); kind {
	case edge.ParenExpr_X, edge.UnaryExpr_X:
		return isPassedOn(info, c.Parent())
	case edge.CallExpr_Args:
		name, _ := c.Parent().Node().(*ast.CallExpr).Fun.(*ast.Ident)
		_, builtin := info.Uses[name].(*types.Builtin)
		return !builtin || name.Name != "len"
	case edge.BinaryExpr_X, edge.BinaryExpr_Y:
		comparison := c.Parent().Node().(*ast.BinaryExpr)
		return !info.Types[comparison.X].IsNil() && !info.Types[comparison.Y].IsNil()
	case edge.AssignStmt_Rhs:
		name, _ := c.Parent().Node().(*ast.AssignStmt).Lhs[index].(*ast.Ident)
		return name == nil || !isLocal(info.ObjectOf(name))
	case edge.ValueSpec_Values:
		return !isLocal(info.Defs[c.Parent().Node().(*ast.ValueSpec).Names[index]])
	case edge.ReturnStmt_Results, edge.SendStmt_Value, edge.CompositeLit_Elts, edge.KeyValueExpr_Value:
		return true
	}
	return false
}

// isLocal reports whether all uses of a value that is assigned to variable are in the same function.
func isLocal(variable types.Object) bool {
	return variable == nil || variable.Parent() != variable.Pkg().Scope() && !types.IsInterface(variable.Type())
}

func (f *Fields) hasGeneratedType(t types.Type) bool {
	for range Generated(f.api, t) {
		return true
	}
	return false
}

func (f *Fields) markPassedWhole(t types.Type) {
	for named := range Generated(f.api, t) {
		if !f.whole[named] {
			f.whole[named] = true
			for part := range Parts(f.api, named) {
				f.markPassedWhole(part)
			}
		}
	}
}
