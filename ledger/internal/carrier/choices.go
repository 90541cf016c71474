package carrier

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/charter/charter/ledger/internal/program"
)

// choices decides which places choose a code. That is the place that names it, unless it is in
// a shorthand: a top-level variable, or a constructor that always makes the same error.
// The code is then chosen wherever the shorthand is used.
type choices struct {
	*search
	escapes map[program.Node]bool
	// keys are the searches for the keys with which tables are read.
	keys map[program.Node]*search
}

func (c *choices) of(o origin) (places []program.Node) {
	seen := map[program.Node]bool{}
	var choose func(n program.Node)
	choose = func(n program.Node) {
		if seen[n] || isSought(n) {
			return
		}
		seen[n] = true
		shorthand, key := c.shorthandAround(n)
		if shorthand == nil {
			places = append(places, n)
			return
		}
		uses := c.uses[shorthand.Pos()]
		if o.reader.File != nil && o.reader.Object().Pos() == shorthand.Pos() {
			uses = []program.Node{o.reader} // the other uses may have nothing to do with a carrier
		}
		for _, use := range uses {
			if _, isFunction := shorthand.(*types.Func); isFunction || use == o.reader || c.escaping(use) {
				for _, chooser := range c.readers(use, key) {
					choose(chooser)
				}
			}
		}
	}
	choose(o.node)
	return places
}

func (c *choices) escaping(use program.Node) bool {
	if _, known := c.escapes[use]; !known {
		c.escapes[use] = use.Edge() == edge.CallExpr_Fun || c.finder.Escapes(use)
	}
	return c.escapes[use]
}

// isSought reports whether n is part of the error that errors.Is looks for.
func isSought(n program.Node) bool {
	for c := range n.Enclosing() {
		if _, ok := c.Node().(ast.Stmt); ok {
			break
		}
		if kind, index := c.ParentEdge(); kind == edge.CallExpr_Args && index == 1 {
			callee := typeutil.StaticCallee(n.File.Info, c.Parent().Node().(*ast.CallExpr))
			if callee != nil && callee.Name() == "Is" && callee.Pkg().Name() == "errors" {
				return true
			}
		}
	}
	return false
}

// shorthandAround returns the variable or the constructor that n helps to define, or nil.
// If the variable is a table, key is that of the entry that n is in.
func (c *choices) shorthandAround(n program.Node) (shorthand types.Object, key program.Node) {
	for enclosing := range n.Enclosing() {
		at := n.At(enclosing)
		switch kind, index := at.ParentEdge(); kind {
		case edge.KeyValueExpr_Value:
			if entry := at.At(at.Parent()); !inStruct(entry) {
				key = entry.Child(edge.KeyValueExpr_Key, -1)
			}
		case edge.ValueSpec_Values, edge.AssignStmt_Rhs:
			target := at.At(at.Parent())
			if kind == edge.ValueSpec_Values {
				target = target.Child(edge.ValueSpec_Names, index)
			} else {
				target = target.Child(edge.AssignStmt_Lhs, index)
			}
			if _, entry := target.Node().(*ast.IndexExpr); entry {
				target, key = target.Child(edge.IndexExpr_X, -1), target.Child(edge.IndexExpr_Index, -1)
			}
			if variable := target.Object(); program.PackageLevel(variable) {
				return variable, key
			}
		case edge.FuncLit_Body:
			if f := c.literals[at.Parent().Node().(*ast.FuncLit)]; f == nil || !c.isConstructor(f) {
				return nil, key
			}
		case edge.FuncDecl_Body:
			object, ok := n.File.Info.Defs[at.Parent().Node().(*ast.FuncDecl).Name].(*types.Func)
			if ok && c.isConstructor(&function{signature: object.Signature(), object: object, node: at.At(at.Parent())}) {
				return object, program.Node{}
			}
		}
	}
	return nil, key
}

// isConstructor reports whether f is in a carrier's package, and does nothing but make or write one error.
func (c *choices) isConstructor(f *function) bool {
	if !c.inCarrierPackage(f.node) || branches(f.node) {
		return false
	}
	// A handler, or a method of an interface, also runs without being named.
	called := false
	if f.object != nil {
		uses := c.uses[f.object.Pos()]
		called = len(uses) > 0 && !slices.ContainsFunc(uses, func(use program.Node) bool { return use.Edge() != edge.CallExpr_Fun })
	}
	switch results := f.signature.Results(); {
	case f.signature.Recv() != nil && (!called || len(c.interfaceCalls[f.object.Name()]) > 0):
		return false
	case results.Len() == 0:
		return called
	default:
		made := program.Pointee(results.At(0).Type())
		return results.Len() == 1 && (program.IsError(made) || slices.ContainsFunc(c.carriers, func(carrier Carrier) bool {
			return carrier.typeName != nil && types.Identical(made, carrier.typeName.Type())
		}))
	}
}

func branches(function program.Node) bool {
	for range function.Preorder((*ast.IfStmt)(nil), (*ast.SwitchStmt)(nil), (*ast.TypeSwitchStmt)(nil), (*ast.SelectStmt)(nil), (*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		return true
	}
	return false
}

func (c *choices) inCarrierPackage(n program.Node) bool {
	return slices.ContainsFunc(c.carriers, func(carrier Carrier) bool {
		return carrier.pkg().Path() == c.program.ImportPath(n.File)
	})
}

// readers returns the places that choose one entry of a table, given a use of the table. A carrier's
// package that looks up whatever key it is passed does not choose: those who name the key do.
func (c *choices) readers(use, key program.Node) []program.Node {
	if key.File == nil || constantOf(key) == nil {
		return []program.Node{use}
	}
	index, ok := lookupKey(use, key.Type())
	switch {
	case !ok:
	case constantOf(index) != nil && elementAt(index) != elementAt(key):
		return nil
	case constantOf(index) == nil && c.inCarrierPackage(use) && key.Object() != nil && c.program.HandWritten(key.Object().Pos()):
		if c.keys[index] == nil {
			c.keys[index] = c.newSearch(nil)
			c.keys[index].expression(index, 0, route{})
		}
		var places []program.Node
		for _, o := range c.keys[index].constants {
			if !o.input && elementAt(o.node) == elementAt(key) {
				places = append(places, o.node)
			}
		}
		if len(places) > 0 || len(c.keys[index].unknown) == 0 {
			return places
		}
	}
	return []program.Node{use}
}

// lookupKey returns k if a use of a table is table[k] or table.Method(k).
func lookupKey(use program.Node, keyType types.Type) (program.Node, bool) {
	parent := use.At(use.Parent())
	switch {
	case use.Edge() == edge.IndexExpr_X:
		return parent.Child(edge.IndexExpr_Index, -1), true
	case use.Edge() == edge.SelectorExpr_X && parent.Edge() == edge.CallExpr_Fun:
		call := use.At(parent.Parent())
		if _, named := keyType.(*types.Named); named && len(call.Node().(*ast.CallExpr).Args) > 0 {
			first := call.Child(edge.CallExpr_Args, 0)
			return first, types.Identical(first.Type(), keyType)
		}
	}
	return use, false
}
