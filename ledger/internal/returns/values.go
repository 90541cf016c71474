package returns

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/charter/charter/ledger/internal/program"
)

// operand returns the sources of v that can get past the tests between its
// definition and the instruction that uses it.
func (a *Analysis) operand(user ssa.Instruction, v ssa.Value) []source {
	return a.sourcesReaching(v, user.Block(), a.all)
}

// value returns the sources of v. Those of a collection or a wrapper are those of its content.
func (a *Analysis) value(v ssa.Value) []source {
	if code := a.code(v); code >= 0 {
		return []source{{codes: bit(code)}}
	}
	switch v := v.(type) {
	case *ssa.Const, *ssa.Function, *ssa.MakeClosure, *ssa.BinOp:
		return nil
	case *ssa.Parameter:
		return []source{{codes: a.all, param: v}}
	}
	if _, plain := v.Type().Underlying().(*types.Basic); plain {
		return nil
	}
	return a.memoised(node{value: v}, func() []source { return a.compute(v) })
}

// code returns the index of the code that v is, or -1.
func (a *Analysis) code(v ssa.Value) int {
	// The first field of a DetailedCode is its Code.
	if embedded, ok := v.(*ssa.Field); ok && embedded.Field == 0 {
		v = embedded.X
	}
	if load, ok := v.(*ssa.UnOp); ok {
		address := load.X
		if embedded, ok := address.(*ssa.FieldAddr); ok && embedded.Field == 0 {
			address = embedded.X
		}
		if global, ok := address.(*ssa.Global); ok {
			return slices.Index(a.codes, global.Object())
		}
	}
	return -1
}

func (a *Analysis) compute(v ssa.Value) []source {
	switch v := v.(type) {
	case *ssa.Phi:
		var sources []source
		for i, incoming := range v.Edges {
			from := v.Block().Preds[i]
			sources = union(sources, a.sourcesReaching(incoming, from, a.codesOnEdge(from, v.Block(), incoming)))
		}
		return sources
	case *ssa.MakeInterface:
		if program.IsError(v.X.Type()) && !a.canWrapCode(v.X.Type()) {
			return nil
		}
		return a.operand(v, v.X)
	case *ssa.ChangeInterface, *ssa.ChangeType, *ssa.TypeAssert, *ssa.Slice, *ssa.Index, *ssa.Lookup, *ssa.Range, *ssa.Next:
		user := v.(ssa.Instruction)
		return a.operand(user, *user.Operands(nil)[0])
	case *ssa.Extract:
		if call, ok := v.Tuple.(*ssa.Call); ok {
			return a.call(call, v.Index)
		}
		return a.value(v.Tuple)
	case *ssa.Call:
		return a.call(v, 0)
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap:
		return a.content(v)
	case *ssa.Field:
		return a.shared(v, fieldOf(v.X.Type(), v.Field))
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return a.load(v)
		}
	}
	return a.markUnresolved(v)
}

// canWrapCode reports whether an error of type t is a code, or can wrap one
// that errors.As finds.
func (a *Analysis) canWrapCode(t types.Type) bool {
	for _, name := range []string{"Unwrap", "As"} {
		if method, _, _ := types.LookupFieldOrMethod(t, true, nil, name); method != nil {
			return true
		}
	}
	method, _, _ := types.LookupFieldOrMethod(t, true, nil, "Error")
	return method == nil || a.program.Runtime(method.Pkg())
}

func (a *Analysis) load(load *ssa.UnOp) []source {
	switch address := load.X.(type) {
	case *ssa.Global:
		return a.shared(load, address.Object())
	case *ssa.Alloc:
		return a.variable(load, address)
	case *ssa.FreeVar:
		if variable := binding(address); variable != nil {
			return a.content(variable)
		}
	case *ssa.IndexAddr:
		return a.value(address.X)
	case *ssa.FieldAddr:
		if own := ownStores(address); own != nil {
			return a.stored(own)
		}
		return a.shared(load, fieldOf(address.X.Type(), address.Field))
	}
	return a.markUnresolved(load)
}

// variable returns the sources of the stores that reach a load of a local
// variable, which SSA keeps in memory because of a closure or a defer.
func (a *Analysis) variable(load *ssa.UnOp, variable *ssa.Alloc) []source {
	var sources []source
	latest := func(instructions []ssa.Instruction) *ssa.Store {
		for _, instruction := range slices.Backward(instructions) {
			if store, ok := instruction.(*ssa.Store); ok && store.Addr == variable {
				return store
			}
		}
		return nil
	}
	here := load.Block().Instrs
	if store := latest(here[:slices.Index(here, ssa.Instruction(load))]); store != nil {
		sources = a.operand(store, store.Val)
	} else {
		for _, end := range a.walkBack(load.Block(), a.all, variable, func(b *ssa.BasicBlock) bool { return latest(b.Instrs) != nil }) {
			store := latest(end.block.Instrs)
			sources = union(sources, narrow(a.operand(store, store.Val), end.codes))
		}
	}
	indirect := slices.DeleteFunc(a.writes(variable), func(w write) bool { return w.target == variable })
	return union(sources, a.stored(indirect))
}

// write is a store, or a map's update.
type write struct {
	ssa.Instruction
	target, value ssa.Value
}

// writes returns all that is written to v or to a part of it, by closures too.
func (a *Analysis) writes(v ssa.Value) []write {
	var found []write
	for _, user := range *v.Referrers() {
		switch user := user.(type) {
		case *ssa.Store:
			if user.Addr == v {
				found = append(found, write{user, v, user.Val})
			}
		case *ssa.MapUpdate:
			if user.Map == v {
				found = append(found, write{user, v, user.Value})
			}
		case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Slice:
			found = append(found, a.writes(user.(ssa.Value))...)
		case *ssa.MakeClosure:
			if free := user.Fn.(*ssa.Function).FreeVars[slices.Index(user.Bindings, v)]; free.Referrers() != nil {
				found = append(found, a.writes(free)...)
			}
		case ssa.CallInstruction:
			if pointer, ok := v.Type().(*types.Pointer); ok && types.IsInterface(pointer.Elem()) {
				a.markUnresolved(user) // the callee may write through the pointer
			}
		}
	}
	return found
}

func (a *Analysis) content(v ssa.Value) []source { return a.stored(a.writes(v)) }

func (a *Analysis) stored(writes []write) []source {
	var sources []source
	for _, w := range writes {
		sources = union(sources, a.operand(w, w.value))
	}
	return sources
}

// ownStores returns the stores to this field of a struct that the function itself made.
func ownStores(field *ssa.FieldAddr) []write {
	if _, local := field.X.(*ssa.Alloc); !local {
		return nil
	}
	var found []write
	for _, user := range *field.X.Referrers() {
		if same, ok := user.(*ssa.FieldAddr); ok && same.Field == field.Field {
			for _, user := range *same.Referrers() {
				if store, ok := user.(*ssa.Store); ok && store.Addr == same {
					found = append(found, write{store, same, store.Val})
				}
			}
		}
	}
	return found
}

// shared returns the sources of a package variable or a field. With more than
// one store, which of them a reader sees would be a guess.
func (a *Analysis) shared(reader ssa.Value, holder types.Object) []source {
	stores := a.stores[holder]
	if len(stores) == 0 && holder != nil && holder.Parent() != nil {
		return nil // a library's sentinel, such as io.EOF
	}
	if len(stores) != 1 {
		return a.markUnresolved(reader)
	}
	var sources []source
	for _, s := range a.operand(stores[0], stores[0].Val) {
		if s.param != nil {
			a.markUnresolved(reader)
			continue
		}
		s.at = token.NoPos
		sources = append(sources, s)
	}
	return sources
}

func fieldOf(t types.Type, index int) types.Object {
	if fields, ok := program.Pointee(t).Underlying().(*types.Struct); ok {
		return fields.Field(index).Origin()
	}
	return nil
}

// binding returns the variable that a closure captured.
func binding(free *ssa.FreeVar) *ssa.Alloc {
	closure := free.Parent()
	if closure.Referrers() == nil {
		return nil
	}
	for _, user := range *closure.Referrers() {
		if made, ok := user.(*ssa.MakeClosure); ok {
			switch bound := made.Bindings[slices.Index(closure.FreeVars, free)].(type) {
			case *ssa.Alloc:
				return bound
			case *ssa.FreeVar:
				return binding(bound)
			}
		}
	}
	return nil
}

func (a *Analysis) indexStores(packages []*ssa.Package) {
	a.stores = map[types.Object][]*ssa.Store{}
	for _, pkg := range packages {
		a.indexFunction(pkg.Func("init"))
	}
	for _, pkg := range a.program.Packages {
		for _, object := range pkg.TypesInfo.Defs {
			if f, ok := object.(*types.Func); ok && a.program.HandWritten(f.Pos()) {
				a.indexFunction(a.ssa.FuncValue(f))
			}
		}
	}
}

func (a *Analysis) indexFunction(f *ssa.Function) {
	if f == nil {
		return
	}
	for _, block := range f.Blocks {
		for _, instruction := range block.Instrs {
			if store, ok := instruction.(*ssa.Store); ok {
				if holder := holderAt(store.Addr); holder != nil {
					a.stores[holder] = append(a.stores[holder], store)
				}
			}
		}
	}
	for _, closure := range f.AnonFuncs {
		a.indexFunction(closure)
	}
}

// holderAt returns the package variable or the field that address points to, or nil.
func holderAt(address ssa.Value) types.Object {
	switch address := address.(type) {
	case *ssa.Global:
		return address.Object()
	case *ssa.FieldAddr:
		return fieldOf(address.X.Type(), address.Field)
	}
	return nil
}
