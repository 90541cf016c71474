package carrier

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/charter/charter/ledger/internal/program"
)

// function is a function, a method or a function literal.
type function struct {
	signature *types.Signature
	// object is nil for a literal.
	object *types.Func
	// node is unset if the body is not hand-written.
	node program.Node
}

// parameter is one of a function's parameters.
type parameter struct {
	function *function
	index    int
}

// receiver is the index of a method's receiver.
const receiver = -1

func (f *function) is(other *function) bool {
	return f == other || f.object != nil && other.object != nil && f.object.FullName() == other.object.FullName()
}

// returns lists the function's own return statements.
func (f *function) returns() (all []program.Node) {
	f.node.Inspect([]ast.Node{(*ast.FuncLit)(nil), (*ast.ReturnStmt)(nil)}, func(c inspector.Cursor) bool {
		if _, ok := c.Node().(*ast.ReturnStmt); ok {
			all = append(all, f.node.At(c))
		}
		_, literal := c.Node().(*ast.FuncLit)
		return !literal || c == f.node.Cursor
	})
	return all
}

func (x *Index) addFunction(n program.Node) {
	f := &function{node: n}
	switch node := n.Node().(type) {
	case *ast.FuncLit:
		f.signature, _ = n.Type().(*types.Signature)
		if f.signature == nil {
			return
		}
		x.literals[node] = f
	case *ast.FuncDecl:
		f.object, _ = n.File.Info.Defs[node.Name].(*types.Func)
		if f.object == nil || node.Body == nil {
			return
		}
		f.signature = f.object.Signature()
		x.functions[f.object.FullName()] = append(x.functions[f.object.FullName()], f)
		if f.signature.Recv() != nil {
			x.methods[node.Name.Name] = append(x.methods[node.Name.Name], f)
			x.parameters[f.signature.Recv().Pos()] = parameter{f, receiver}
		}
	}
	for i := range f.signature.Params().Len() {
		x.parameters[f.signature.Params().At(i).Pos()] = parameter{f, i}
	}
}

func (x *Index) addCall(n program.Node) {
	call, info := n.Node().(*ast.CallExpr), n.File.Info
	if info.Types[call.Fun].IsType() {
		x.addConversion(n)
		return
	}
	switch callee := typeutil.Callee(info, call).(type) {
	case *types.Builtin:
		return
	case *types.Func:
		x.calls[callee.Origin().FullName()] = append(x.calls[callee.Origin().FullName()], n)
		if interfaceOf(callee) != nil {
			x.interfaceCalls[callee.Name()] = append(x.interfaceCalls[callee.Name()], n)
		}
	default:
		x.valueCalls = append(x.valueCalls, n)
	}
	for i, argument := range call.Args {
		if address, ok := argument.(*ast.UnaryExpr); ok && address.Op == token.AND {
			passed := n.Child(edge.CallExpr_Args, i)
			if variable := passed.Child(edge.UnaryExpr_X, -1).Object(); variable != nil {
				x.lent[variable.Pos()] = append(x.lent[variable.Pos()], passed)
			}
		}
	}
}

func interfaceOf(method *types.Func) *types.Interface {
	if method.Signature().Recv() == nil {
		return nil
	}
	iface, _ := method.Signature().Recv().Type().Underlying().(*types.Interface)
	return iface
}

func implements(method *types.Func, iface *types.Interface) bool {
	return types.Implements(types.NewPointer(program.Pointee(method.Signature().Recv().Type())), iface)
}

// targets are the functions that a call may run.
type targets struct {
	functions []*function
	// incomplete is set if there may be others.
	incomplete bool
}

func (x *Index) targetsOf(call program.Node) targets {
	if known, ok := x.targets[call]; ok {
		return known
	}
	x.targets[call] = targets{} // a search that comes back here adds nothing
	s := x.newSearch(nil)
	if callee, ok := typeutil.Callee(call.File.Info, call.Node().(*ast.CallExpr)).(*types.Func); ok {
		s.addTarget(callee)
	} else {
		s.expression(call.Child(edge.CallExpr_Fun, -1), 0, route{})
	}
	x.targets[call] = targets{s.functions, len(s.unknown) > 0 || len(s.functions) == 0}
	return x.targets[call]
}

// addTarget adds a named function. For a method of one of the module's interfaces, it adds the module's
// implementations. Those of other interfaces, such as error's, mostly have nothing to do with a given call.
func (s *search) addTarget(object *types.Func) {
	object = object.Origin()
	found, opaque := s.Index.functions[object.FullName()], &function{signature: object.Signature(), object: object}
	if iface := interfaceOf(object); iface != nil && s.program.HandWritten(object.Pos()) {
		found = slices.DeleteFunc(slices.Clone(s.methods[object.Name()]), func(f *function) bool { return !implements(f.object, iface) })
		// A currency may have a method Code too. Beside errors, such types count as unknown.
		notError := func(f *function) bool { return !program.IsError(program.Pointee(f.signature.Recv().Type())) }
		if errors := slices.DeleteFunc(slices.Clone(found), notError); len(errors) > 0 && len(errors) < len(found) {
			found = append(errors, opaque)
		}
	}
	if len(found) == 0 {
		found = []*function{opaque}
	}
	s.functions = append(s.functions, found...)
}

// callers returns the calls that may run f.
func (x *Index) callers(f *function) (calls []program.Node) {
	if f.object != nil {
		calls = slices.Clone(x.calls[f.object.FullName()])
		if f.signature.Recv() != nil && interfaceOf(f.object) == nil {
			for _, call := range x.interfaceCalls[f.object.Name()] {
				if implements(f.object, interfaceOf(typeutil.Callee(call.File.Info, call.Node().(*ast.CallExpr)).(*types.Func))) {
					calls = append(calls, call)
				}
			}
		}
		if !slices.ContainsFunc(x.uses[f.object.Pos()], func(use program.Node) bool { return use.Edge() != edge.CallExpr_Fun }) {
			return calls
		}
	}
	for _, call := range x.valueCalls {
		called, ok := call.Child(edge.CallExpr_Fun, -1).Type().Underlying().(*types.Signature)
		if ok && called.Params().Len() == f.signature.Params().Len() && called.Results().Len() == f.signature.Results().Len() &&
			slices.ContainsFunc(x.targetsOf(call).functions, f.is) {
			calls = append(calls, call)
		}
	}
	return calls
}

// givenAway returns the arguments that pass a named function to a library, which may call it with anything.
func (x *Index) givenAway(f *function) (arguments []program.Node) {
	if f.object == nil {
		return nil
	}
	for _, use := range x.uses[f.object.Pos()] {
		if use.Edge() != edge.CallExpr_Args {
			continue
		}
		if callee := typeutil.StaticCallee(use.File.Info, use.Parent().Node().(*ast.CallExpr)); callee != nil && !x.program.HandWritten(callee.Pos()) {
			arguments = append(arguments, use)
		}
	}
	return arguments
}

// argument searches what one call passes for a parameter.
func (s *search) argument(n program.Node, p parameter, r route) {
	call, index := n.Node().(*ast.CallExpr), p.index
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	selection := n.File.Info.Selections[selector]
	if selection != nil && selection.Kind() == types.MethodExpr {
		index++
	}
	switch last := p.function.signature.Params().Len() - 1; {
	case index == receiver && selection != nil && selection.Kind() == types.MethodVal && selector == call.Fun:
		s.expression(n.Child(edge.CallExpr_Fun, -1).Child(edge.SelectorExpr_X, -1), 0, r)
	case index == receiver:
		s.giveUp(n, r)
	case len(call.Args) == 1 && isTuple(n.Child(edge.CallExpr_Args, 0).Type()):
		s.expression(n.Child(edge.CallExpr_Args, 0), index, r)
	case p.index == last && p.function.signature.Variadic() && !call.Ellipsis.IsValid():
		for i := index; i < len(call.Args); i++ {
			s.element(n.Child(edge.CallExpr_Args, i), indexStep(int64(i-index)), r)
		}
	case index < len(call.Args):
		s.expression(n.Child(edge.CallExpr_Args, index), 0, r)
	}
}

func isTuple(t types.Type) bool {
	_, ok := t.(*types.Tuple)
	return ok
}

// call searches one result of a call, a conversion or a built-in function.
func (s *search) call(n program.Node, result int, r route) {
	call, info := n.Node().(*ast.CallExpr), n.File.Info
	if info.Types[call.Fun].IsType() {
		operand := n.Child(edge.CallExpr_Args, 0)
		if codeKind(operand.Type()) == codeKind(n.Type()) || types.IsInterface(n.Type()) {
			s.expression(operand, 0, r)
		} else {
			s.computed(n, r)
		}
		return
	}
	if builtin, ok := typeutil.Callee(info, call).(*types.Builtin); ok {
		s.builtin(n, builtin.Name(), r)
		return
	}
	targets := s.targetsOf(n)
	if targets.incomplete {
		s.giveUp(n, r)
	}
	for _, f := range targets.functions {
		switch {
		case f.node.File != nil:
			s.result(n, f, result, r)
		case returnsArgument(f.object), s.program.Runtime(f.object.Pkg()) && (f.object.Name() == "Some" || f.object.Name() == "NotNull"):
			for i := range call.Args {
				s.expression(n.Child(edge.CallExpr_Args, i), 0, r)
			}
		default:
			s.computed(n, r)
		}
	}
}

func (s *search) builtin(n program.Node, name string, r route) {
	call := n.Node().(*ast.CallExpr)
	switch name {
	case "append":
		r.steps = r.steps.shifted()
		for i := range call.Args {
			if i == 0 || call.Ellipsis.IsValid() {
				s.expression(n.Child(edge.CallExpr_Args, i), 0, r)
			} else {
				s.element(n.Child(edge.CallExpr_Args, i), anyElement, r)
			}
		}
	case "new":
		if !n.File.Info.Types[call.Args[0]].IsType() {
			s.expression(n.Child(edge.CallExpr_Args, 0), 0, r)
		}
	case "make":
	default:
		s.computed(n, r)
	}
}

// returnsArgument recognises library functions whose result is one of their arguments, or a pointer to it.
func returnsArgument(f *types.Func) bool {
	params, results := f.Signature().Params(), f.Signature().Results()
	switch f.FullName() {
	case "cmp.Or", "strings.Clone", "slices.Clone", "maps.Clone":
		return true
	}
	return f.Signature().Recv() == nil && params.Len() == 1 && results.Len() == 1 && types.Identical(types.NewPointer(params.At(0).Type()), results.At(0).Type())
}

// result searches what f returns to one call.
func (s *search) result(call program.Node, f *function, result int, r route) {
	inner, ok := s.enter(call, f, r.frame)
	if !ok || result >= f.signature.Results().Len() {
		s.giveUp(call, r)
		return
	}
	r.frame = inner
	for _, statement := range f.returns() {
		switch len(statement.Node().(*ast.ReturnStmt).Results) {
		case 0:
		case f.signature.Results().Len():
			s.expression(statement.Child(edge.ReturnStmt_Results, result), 0, r)
		default:
			s.expression(statement.Child(edge.ReturnStmt_Results, 0), result, r)
		}
	}
	if named := f.signature.Results().At(result); named.Name() != "" {
		s.variable(call, named, r)
	}
}

// frame is a call whose result is being searched. The function's parameters then stand for that call's
// arguments alone, so a helper that returns its argument does not mix up its callers' strings.
type frame struct {
	call     program.Node
	function *function
	caller   *frame
	depth    int
}

// A search gives up at these limits on the nesting and the number of calls that it enters.
const (
	maxCallDepth = 12
	maxFrames    = 50_000
)

func (s *search) enter(call program.Node, f *function, caller *frame) (*frame, bool) {
	next := frame{call: call, function: f, caller: caller}
	for outer := caller; outer != nil; outer = outer.caller {
		if outer.call == call && outer.function == f {
			return outer, true // recursion
		}
		next.depth++
	}
	if s.frames[next] == nil && next.depth < maxCallDepth && len(s.frames) < maxFrames {
		s.frames[next] = &next
	}
	return s.frames[next], s.frames[next] != nil
}
