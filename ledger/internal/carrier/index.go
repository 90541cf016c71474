package carrier

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/charter/charter/ledger/internal/emission"
	"github.com/charter/charter/ledger/internal/program"
)

// Index says where each variable, field and parameter of a program gets its values.
//
// Variables and fields are keyed by where they are declared, which is the same for all instances of a
// generic one. Functions are keyed by their full name, which the files of all platforms share.
type Index struct {
	program *program.Program
	finder  *emission.Finder

	writes map[token.Pos][]write
	// rewritten are the variables that are computed from their own earlier value.
	rewritten map[token.Pos]bool
	// lent are the arguments that pass a variable's address.
	lent map[token.Pos][]program.Node
	// tagged are the fields that have a tag, which a decoder may fill.
	tagged map[token.Pos]bool
	// converted are the fields of other structs that a conversion copies into a field.
	converted  map[token.Pos][]*types.Var
	parameters map[token.Pos]parameter
	// uses are those of top-level variables, and of functions and methods.
	uses map[token.Pos][]program.Node

	functions map[string][]*function
	literals  map[*ast.FuncLit]*function
	// methods, and the calls of interfaces' methods, are keyed by the method's name alone.
	methods        map[string][]*function
	interfaceCalls map[string][]program.Node
	calls          map[string][]program.Node
	// valueCalls are the calls of function values.
	valueCalls []program.Node
	targets    map[program.Node]targets
}

// write gives a value to a variable or a field.
type write struct {
	from program.Node
	// result selects one of the results if from is a call.
	result int
	// into leads to the part of the variable that is written, and within to the part of from that is read.
	into, within steps
	// computed is set if the value is only known at run time. The node from is then one of its inputs.
	computed bool
}

// NewIndex reads the part of the program that belongs to its project.
func NewIndex(p *program.Program, finder *emission.Finder) *Index {
	p = p.Service()
	x := &Index{
		program: p, finder: finder,
		writes: map[token.Pos][]write{}, rewritten: map[token.Pos]bool{}, lent: map[token.Pos][]program.Node{}, tagged: map[token.Pos]bool{},
		converted: map[token.Pos][]*types.Var{}, parameters: map[token.Pos]parameter{}, uses: map[token.Pos][]program.Node{},
		functions: map[string][]*function{}, literals: map[*ast.FuncLit]*function{}, methods: map[string][]*function{},
		interfaceCalls: map[string][]program.Node{}, calls: map[string][]program.Node{}, targets: map[program.Node]targets{},
	}
	for _, file := range p.Files {
		for c := range file.Syntax.Preorder() {
			x.add(program.Node{File: file, Cursor: c})
		}
	}
	return x
}

func (x *Index) add(n program.Node) {
	switch node := n.Node().(type) {
	case *ast.Ident:
		object := n.File.Info.Uses[node]
		if _, isFunction := object.(*types.Func); isFunction || program.PackageLevel(object) {
			x.uses[object.Pos()] = append(x.uses[object.Pos()], n.Qualified())
		}
	case *ast.Field:
		for _, name := range node.Names {
			if node.Tag != nil {
				x.tagged[name.Pos()] = true
			}
		}
	case *ast.FuncDecl, *ast.FuncLit:
		x.addFunction(n)
	case *ast.CallExpr:
		x.addCall(n)
	case *ast.CompositeLit:
		x.addFields(n)
	case *ast.AssignStmt:
		if node.Tok == token.ASSIGN || node.Tok == token.DEFINE {
			x.addAssignments(n, edge.AssignStmt_Lhs, len(node.Lhs), edge.AssignStmt_Rhs, len(node.Rhs))
		} else {
			x.assign(n.Child(edge.AssignStmt_Lhs, 0), write{from: n.Child(edge.AssignStmt_Rhs, 0), computed: true})
		}
	case *ast.ValueSpec:
		x.addAssignments(n, edge.ValueSpec_Names, len(node.Names), edge.ValueSpec_Values, len(node.Values))
	case *ast.IncDecStmt:
		x.assign(n.Child(edge.IncDecStmt_X, -1), write{from: n.Child(edge.IncDecStmt_X, -1), computed: true})
	case *ast.SendStmt:
		x.assign(n.Child(edge.SendStmt_Chan, -1), write{from: n.Child(edge.SendStmt_Value, -1), into: steps{}.push(anyElement)})
	case *ast.RangeStmt:
		x.addRange(n)
	}
}

func (x *Index) addAssignments(n program.Node, left edge.Kind, targets int, right edge.Kind, values int) {
	for i := range targets {
		switch values {
		case 0:
		case targets:
			x.assign(n.Child(left, i), write{from: n.Child(right, i)})
		default:
			x.assign(n.Child(left, i), write{from: n.Child(right, 0), result: i})
		}
	}
}

func (x *Index) addRange(n program.Node) {
	node, over := n.Node().(*ast.RangeStmt), n.Child(edge.RangeStmt_X, -1)
	key, value := write{from: over, within: steps{}.push(mapKey)}, write{from: over, within: steps{}.push(anyElement)}
	switch program.Pointee(over.Type()).Underlying().(type) {
	case *types.Map:
	case *types.Chan:
		key = value
	case *types.Slice, *types.Array:
		key.computed = true
	default:
		key.computed, value.computed = true, true
	}
	if node.Key != nil {
		x.assign(n.Child(edge.RangeStmt_Key, -1), key)
	}
	if node.Value != nil {
		x.assign(n.Child(edge.RangeStmt_Value, -1), value)
	}
}

func (x *Index) addFields(literal program.Node) {
	fields, ok := program.Pointee(literal.Type()).Underlying().(*types.Struct)
	if !ok {
		return
	}
	for i, element := range literal.Node().(*ast.CompositeLit).Elts {
		n := literal.Child(edge.CompositeLit_Elts, i)
		if _, keyed := element.(*ast.KeyValueExpr); keyed {
			x.assign(n.Child(edge.KeyValueExpr_Key, -1), write{from: n.Child(edge.KeyValueExpr_Value, -1)})
		} else if i < fields.NumFields() {
			x.writes[fields.Field(i).Pos()] = append(x.writes[fields.Field(i).Pos()], write{from: n})
		}
	}
}

func (x *Index) addConversion(call program.Node) {
	to, _ := program.Pointee(call.Type()).Underlying().(*types.Struct)
	if to == nil || len(call.Node().(*ast.CallExpr).Args) != 1 {
		return
	}
	if from, ok := program.Pointee(call.Child(edge.CallExpr_Args, 0).Type()).Underlying().(*types.Struct); ok && from != to {
		for i := range min(from.NumFields(), to.NumFields()) {
			x.converted[to.Field(i).Pos()] = append(x.converted[to.Field(i).Pos()], from.Field(i))
		}
	}
}

// assign records a write to the variable or the field that target is, or is a part of.
func (x *Index) assign(target program.Node, w write) {
	switch node := target.Node().(type) {
	case *ast.ParenExpr:
		x.assign(target.Child(edge.ParenExpr_X, -1), w)
	case *ast.StarExpr:
		x.assign(target.Child(edge.StarExpr_X, -1), w)
	case *ast.IndexExpr:
		container, index := target.Child(edge.IndexExpr_X, -1), target.Child(edge.IndexExpr_Index, -1)
		x.assign(container, write{from: index, into: steps{}.push(mapKey)})
		w.into = w.into.push(elementAt(index))
		x.assign(container, w)
	case *ast.Ident, *ast.SelectorExpr:
		pos, object := node.Pos(), target.Object() // the variable of a type switch has no object of its own
		if object != nil {
			pos = object.Pos()
		}
		x.writes[pos] = append(x.writes[pos], w)
		_, plain := node.(*ast.Ident)
		updates := w.computed && w.within.depth == 0 // with += or ++, and not in a range clause
		if plain && w.into.depth == 0 && (updates || x.computesFrom(w.from, object)) {
			x.rewritten[pos] = true
		}
	}
}

// computesFrom reports whether an expression makes a new value out of a variable, as strings.ToLower(code) does.
func (x *Index) computesFrom(n program.Node, variable types.Object) bool {
	switch node := n.Node().(type) {
	case *ast.BinaryExpr:
	case *ast.CallExpr:
		callee, ok := typeutil.Callee(n.File.Info, node).(*types.Func)
		if !ok || x.program.HandWritten(callee.Pos()) || returnsArgument(callee) {
			return false
		}
	default:
		return false
	}
	return variable != nil && codeKind(variable.Type()) != 0 && slices.ContainsFunc(slices.Collect(ast.Preorder(n.Node())), func(node ast.Node) bool {
		name, ok := node.(*ast.Ident)
		return ok && n.File.Info.Uses[name] == variable
	})
}
