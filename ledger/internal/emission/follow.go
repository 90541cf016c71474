package emission

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/charter/charter/ledger/internal/program"
)

// follow looks at what is done with the expression at p, which holds v.
// In any use that is not listed here, such as a comparison, a case or a map's key,
// the value goes no further.
func (t *trace) follow(p program.Node, v value) {
	info, parent := p.File.Info, p.At(p.Parent())
	if t.sent[p] {
		t.escape(v)
	}
	if !t.canHold(p.Type()) {
		return
	}
	switch kind, index := p.ParentEdge(); kind {
	case edge.ParenExpr_X, edge.CallExpr_Fun, edge.StarExpr_X, edge.UnaryExpr_X, edge.IndexExpr_X, edge.SliceExpr_X, edge.TypeAssertExpr_X:
		if assertion, ok := parent.Node().(*ast.TypeAssertExpr); ok && assertion.Type == nil {
			t.switchOnType(parent, v)
		} else {
			t.follow(parent, v)
		}
	case edge.IndexExpr_Index: // a table may turn the code into what is sent
		if t.own && !assigned(parent) {
			t.follow(parent, v)
		}
	case edge.BinaryExpr_X, edge.BinaryExpr_Y: // it may be joined to other text
		if t.own {
			t.follow(parent, v)
		}
	case edge.SelectorExpr_X:
		t.selected(parent, v)
	case edge.CompositeLit_Elts:
		t.element(parent, nil, index, v)
	case edge.KeyValueExpr_Value:
		t.element(p.At(parent.Parent()), parent.Node().(*ast.KeyValueExpr).Key, 0, v)
	case edge.CallExpr_Args:
		t.argument(parent, index, v)
	case edge.AssignStmt_Rhs:
		t.assign(p.At(parent.ChildAt(edge.AssignStmt_Lhs, index)), v)
	case edge.ValueSpec_Values:
		t.store(info.Defs[parent.Node().(*ast.ValueSpec).Names[index]], v)
	case edge.RangeStmt_X:
		if parent.Node().(*ast.RangeStmt).Value != nil {
			t.assign(p.At(parent.ChildAt(edge.RangeStmt_Value, -1)), v)
		}
	case edge.ReturnStmt_Results, edge.SendStmt_Value:
		t.escape(v)
	}
}

// canHold is false for a code's text, its status and other plain values.
func (t *trace) canHold(typ types.Type) bool {
	if tuple, ok := typ.(*types.Tuple); ok {
		return slices.ContainsFunc(slices.Collect(tuple.Variables()), func(v *types.Var) bool { return t.canHold(v.Type()) })
	}
	basic, ok := typ.Underlying().(*types.Basic)
	return !ok || basic.Kind() == types.Invalid || t.own && basic.Info()&types.IsBoolean == 0
}

func assigned(p program.Node) bool {
	return p.Edge() == edge.AssignStmt_Lhs
}

func (t *trace) switchOnType(assertion program.Node, v value) {
	for c := range assertion.Enclosing((*ast.TypeSwitchStmt)(nil)) {
		for _, clause := range c.Node().(*ast.TypeSwitchStmt).Body.List {
			t.store(assertion.File.Info.Implicits[clause], v)
		}
		return
	}
}

// selected follows v into a field or a method of what holds it.
func (t *trace) selected(selector program.Node, v value) {
	switch member := selector.File.Info.Uses[selector.Node().(*ast.SelectorExpr).Sel].(type) {
	case *types.Var:
		if v.depth == 0 {
			t.follow(selector, v)
		} else if i := slices.Index(v.within[:], member.Pos()); i >= 0 { // a promoted field skips the outer structs
			for v.depth > i {
				_, v = v.pop()
			}
			t.follow(selector, v)
		}
	case *types.Func:
		switch {
		case v.depth > 0 && t.functions[member.Pos()]:
			t.store(member.Signature().Recv(), v)
		case t.own && isPredicate(member), member.Name() == "Details" && t.program.Runtime(member.Pkg()):
		case v.depth > 0, t.own && !isGetter(member):
			t.escape(v)
		default:
			t.follow(selector, v)
		}
	}
}

// element follows v into a composite literal, at a key or an index.
func (t *trace) element(literal program.Node, key ast.Expr, index int, v value) {
	info := literal.File.Info
	owner := program.Pointee(info.TypeOf(literal.Node().(ast.Expr)))
	if fields, ok := owner.Underlying().(*types.Struct); ok {
		var field types.Object
		if name, ok := key.(*ast.Ident); ok {
			field = info.Uses[name]
		} else if index < fields.NumFields() {
			field = fields.Field(index)
		}
		v, ok = t.storeInField(v, owner, field)
		if !ok {
			return
		}
	}
	t.follow(literal, v)
}

// assign follows v into the left side of an assignment.
func (t *trace) assign(target program.Node, v value) {
	info := target.File.Info
	for expr, shared := target.Node().(ast.Expr), false; ; shared = true {
		switch node := ast.Unparen(expr).(type) {
		case *ast.Ident:
			holder := info.ObjectOf(node)
			if shared && !program.PackageLevel(holder) && !t.isLocalValue(holder) {
				t.escape(v) // other code may have the same pointer, slice or map
			}
			t.store(holder, v)
			return
		case *ast.SelectorExpr:
			if info.Selections[node] == nil {
				t.store(info.Uses[node.Sel], v)
				return
			}
			var ok bool
			v, ok = t.storeInField(v, program.Pointee(info.TypeOf(node.X)), info.Uses[node.Sel])
			if !ok {
				return
			}
			expr = node.X
		case *ast.IndexExpr:
			expr = node.X
		default:
			t.escape(v)
			return
		}
	}
}

// isLocalValue reports whether holder is a local variable and not a pointer, so
// that its own uses show where its content goes.
func (t *trace) isLocalValue(holder types.Object) bool {
	return holder != nil && !t.parameters[holder.Pos()] && program.Pointee(holder.Type()) == holder.Type()
}

// argument follows v into a call.
func (t *trace) argument(p program.Node, index int, v value) {
	info, call := p.File.Info, p.Node().(*ast.CallExpr)
	if info.Types[call.Fun].IsType() {
		t.follow(p, v)
		return
	}
	switch callee := typeutil.Callee(info, call).(type) {
	case *types.Builtin:
		if callee.Name() == "panic" {
			t.escape(v)
		} else {
			t.follow(p, v)
		}
	case *types.Func:
		if params := callee.Signature().Params(); t.functions[callee.Pos()] {
			if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && info.Selections[selector] != nil && info.Selections[selector].Kind() == types.MethodExpr {
				index--
			}
			if index < 0 {
				t.store(callee.Signature().Recv(), v)
			} else if params.Len() > 0 {
				t.store(params.At(min(index, params.Len()-1)), v)
			}
			return
		}
		t.library(p, callee, index, v)
	default:
		t.escape(v)
	}
}

// library follows v into a function whose body is not the module's.
func (t *trace) library(p program.Node, callee *types.Func, index int, v value) {
	info, call := p.File.Info, p.Node().(*ast.CallExpr)
	pkg := ""
	if callee.Pkg() != nil {
		pkg = callee.Pkg().Path()
	}
	switch {
	case t.own && pkg == "fmt" && !strings.HasPrefix(callee.Name(), "Print"):
		t.escape(v)
	case callee.FullName() == "fmt.Errorf":
		format := info.Types[call.Args[0]].Value
		if format == nil || call.Ellipsis != token.NoPos || slices.Contains(program.Wrapped(constant.StringVal(format)), index-1) {
			t.follow(p, v)
		}
	case pkg == "errors" || pkg == "slices" || pkg == "maps" || pkg == "cmp":
		t.follow(p, v) // their arguments only go into their result
	case pkg == "fmt" || slices.Contains(loggers, pkg) || isPredicate(callee):
	default:
		t.escape(v)
	}
}

// loggers are the packages whose arguments only go into a log.
var loggers = []string{"log", "log/slog", "github.com/sirupsen/logrus", "go.uber.org/zap", "github.com/rs/zerolog", "github.com/go-logr/logr", "k8s.io/klog/v2"}

// isGetter recognises methods such as Code and Error, which only return a plain value.
func isGetter(f *types.Func) bool {
	results := f.Signature().Results()
	if f.Signature().Params().Len() > 0 || results.Len() != 1 {
		return false
	}
	_, plain := results.At(0).Type().Underlying().(*types.Basic)
	return plain
}

// isPredicate recognises functions such as reflect.DeepEqual and other libraries' errors.Is.
func isPredicate(f *types.Func) bool {
	results := f.Signature().Results()
	return results.Len() == 1 && types.Identical(results.At(0).Type(), types.Typ[types.Bool])
}
