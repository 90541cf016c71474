package program

import (
	"cmp"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// Node is a node of a hand-written file.
type Node struct {
	File *File
	inspector.Cursor
}

// At returns another node of the same file.
func (n Node) At(c inspector.Cursor) Node { return Node{n.File, c} }

// Child returns a child of n. The index is -1 where the field is not a list.
func (n Node) Child(kind edge.Kind, index int) Node { return n.At(n.ChildAt(kind, index)) }

// Edge returns the field of its parent that n is in.
func (n Node) Edge() edge.Kind {
	kind, _ := n.ParentEdge()
	return kind
}

// Qualified returns the whole selector, such as api.ErrX, if n is its last identifier.
func (n Node) Qualified() Node {
	if n.Edge() == edge.SelectorExpr_Sel {
		return n.At(n.Parent())
	}
	return n
}

// Type returns the type of an expression. It is never nil.
func (n Node) Type() types.Type {
	if t := n.File.Info.TypeOf(n.Node().(ast.Expr)); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// Object returns what an identifier or a selector names, or nil.
func (n Node) Object() types.Object {
	switch node := n.Node().(type) {
	case *ast.Ident:
		return n.File.Info.ObjectOf(node)
	case *ast.SelectorExpr:
		return n.File.Info.Uses[node.Sel]
	}
	return nil
}

// Declaration returns the name of the top-level function or variable around n.
func (n Node) Declaration() string {
	name := ""
	for c := range n.Enclosing((*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil)) {
		switch node := c.Node().(type) {
		case *ast.FuncDecl:
			name = node.Name.Name
		case *ast.ValueSpec:
			name = node.Names[0].Name
		}
	}
	return name
}

// Compare orders nodes by file name and position.
func (p *Program) Compare(a, b Node) int {
	x, y := p.Fset.Position(a.Node().Pos()), p.Fset.Position(b.Node().Pos())
	return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Offset, y.Offset))
}

// Package returns a package of the module, or one that it imports, or nil.
func (p *Program) Package(path string) *types.Package { return p.byPath[path] }

// PackageLevel reports whether an object is declared at the top level of its package.
func PackageLevel(object types.Object) bool {
	return object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}

// Pointee returns what t points to, or t itself if it is not a pointer.
func Pointee(t types.Type) types.Type {
	if t == nil {
		return types.Typ[types.Invalid]
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
