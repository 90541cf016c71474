package returns

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/charter/charter/ledger/internal/program"
)

// call returns the sources of one result of a call.
func (a *Analysis) call(call *ssa.Call, result int) []source {
	if call.Call.IsInvoke() {
		return a.markUnresolved(call)
	}
	if _, builtin := call.Call.Value.(*ssa.Builtin); builtin {
		return a.arguments(call, call.Call.Args)
	}
	return a.apply(call, call.Call.Value, call.Call.Args, result)
}

// apply returns the sources of a result of the function value. Args is nil
// where the call is made elsewhere, by a function to which site passes the value.
func (a *Analysis) apply(site *ssa.Call, value ssa.Value, args []ssa.Value, result int) []source {
	switch callee := a.resolve(value).(type) {
	case *ssa.Parameter:
		return []source{{codes: a.all, param: callee, called: result + 1}}
	case *ssa.Function:
		if callee.Origin() != nil {
			callee = callee.Origin()
		}
		if wrapper := callee.Pkg == nil && callee.Synthetic != ""; len(callee.Blocks) == 0 || !wrapper && !a.program.HandWritten(callee.Pos()) {
			return a.library(site, callee, args)
		}
		return a.instantiate(site, callee, args, result)
	}
	return a.markUnresolved(site)
}

// resolve returns the function or the parameter that a function value always is, or nil.
func (a *Analysis) resolve(v ssa.Value) ssa.Value {
	for seen := map[ssa.Value]bool{}; v != nil && !seen[v]; {
		seen[v] = true
		switch step := v.(type) {
		case *ssa.Function, *ssa.Parameter:
			return v
		case *ssa.MakeClosure:
			return step.Fn
		case *ssa.ChangeType:
			v = step.X
		case *ssa.UnOp:
			v = a.onlyValue(step.X)
		}
	}
	return nil
}

// onlyValue returns the one value that is ever stored at address, or nil.
func (a *Analysis) onlyValue(address ssa.Value) ssa.Value {
	variable, _ := address.(*ssa.Alloc)
	if free, ok := address.(*ssa.FreeVar); ok {
		variable = binding(free)
	}
	if variable != nil {
		if writes := a.writes(variable); len(writes) == 1 {
			return writes[0].value
		}
	} else if stores := a.stores[holderAt(address)]; len(stores) == 1 {
		if _, given := stores[0].Val.(*ssa.Parameter); !given {
			return stores[0].Val
		}
	}
	return nil
}

// instantiate puts a call's arguments in the place of the callee's parameters.
func (a *Analysis) instantiate(site *ssa.Call, callee *ssa.Function, args []ssa.Value, result int) []source {
	var sources []source
	for _, s := range a.results(callee, result) {
		found := []source{s}
		switch index := slices.Index(callee.Params, s.param); {
		case index < 0: // a code, or a parameter that a closure captured
			found[0].at = site.Pos()
		case index >= len(args):
			found = a.markUnresolved(site)
		case s.called > 0:
			found = narrow(a.apply(site, args[index], nil, s.called-1), s.codes)
		default:
			found = narrow(a.operand(site, args[index]), s.codes)
		}
		sources = union(sources, found)
	}
	return sources
}

func (a *Analysis) arguments(site *ssa.Call, args []ssa.Value) []source {
	var sources []source
	for _, arg := range args {
		sources = union(sources, a.operand(site, arg))
	}
	return sources
}

// library returns the sources of a call to a function whose body is not hand-written in the module.
func (a *Analysis) library(site *ssa.Call, callee *ssa.Function, args []ssa.Value) []source {
	f, _ := callee.Object().(*types.Func)
	if f == nil || f.Pkg() == nil {
		return a.markUnresolved(site)
	}
	path := f.Pkg().Path()
	errs := slices.DeleteFunc(slices.Clone(args), func(arg ssa.Value) bool { return !holdsErrors(arg.Type()) })
	switch {
	case f.FullName() == "fmt.Errorf" && args != nil:
		return a.errorf(site, args[0], args[1])
	case a.program.Runtime(f.Pkg()):
		return a.arguments(site, errs[:min(len(errs), 1)]) // in code.Wrap(cause), the cause is not served
	case f.FullName() == "errors.Join", f.FullName() == "cmp.Or",
		strings.HasSuffix(path, "/errors") && (strings.HasPrefix(f.Name(), "Wrap") || strings.HasPrefix(f.Name(), "With")):
		return a.arguments(site, errs)
	case a.standard(path) && f.FullName() != "context.Cause" && len(errs) == 0 && !slices.ContainsFunc(args, isFunction):
		return nil // the standard library can only return a code that was passed to it
	}
	return a.markUnresolved(site)
}

func (a *Analysis) standard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	module, _, _ := strings.Cut(a.program.API.Path(), "/")
	return !strings.Contains(first, ".") && first != module
}

func holdsErrors(t types.Type) bool {
	if list, ok := t.Underlying().(*types.Slice); ok {
		t = list.Elem()
	}
	return program.IsError(t)
}

func isFunction(v ssa.Value) bool {
	_, ok := v.Type().Underlying().(*types.Signature)
	return ok
}

// errorf returns the sources of the operands that the format wraps.
func (a *Analysis) errorf(site *ssa.Call, format, operands ssa.Value) []source {
	text, known := format.(*ssa.Const)
	if !known {
		return a.markUnresolved(site)
	}
	wrapped := program.Wrapped(constant.StringVal(text.Value))
	if len(wrapped) == 0 {
		return nil
	}
	list, listed := operands.(*ssa.Slice)
	if !listed || list.Pos() != token.NoPos {
		return a.markUnresolved(site)
	}
	return a.stored(slices.DeleteFunc(a.writes(list.X), func(w write) bool {
		element, ok := w.target.(*ssa.IndexAddr)
		if !ok {
			return true
		}
		index, ok := element.Index.(*ssa.Const)
		return !ok || !slices.Contains(wrapped, int(index.Int64()))
	}))
}
