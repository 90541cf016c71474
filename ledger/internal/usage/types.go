package usage

import (
	"go/types"
	"iter"
)

// Generated yields the generated types that t is, points to, lists or wraps.
func Generated(api *types.Package, t types.Type) iter.Seq[*types.Named] {
	return func(yield func(*types.Named) bool) {
		walkGenerated(api, t, func(_ *types.TypeName, named *types.Named) bool { return yield(named) })
	}
}

func walkGenerated(api *types.Package, t types.Type, yield func(*types.TypeName, *types.Named) bool) bool {
	alias, _ := t.(*types.Alias)
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if t.Obj().Pkg() == api && alias != nil && alias.Obj().Pkg() == api {
			return yield(alias.Obj(), t)
		}
		if t.Obj().Pkg() == api {
			return yield(t.Obj(), t)
		}
		for argument := range t.TypeArgs().Types() {
			if !walkGenerated(api, argument, yield) {
				return false
			}
		}
	case interface{ Elem() types.Type }:
		return walkGenerated(api, t.Elem(), yield)
	}
	return true
}

// Names is Generated with the names under which t mentions them, which may be those of aliases.
func Names(api *types.Package, t types.Type) iter.Seq[string] {
	return func(yield func(string) bool) {
		walkGenerated(api, t, func(name *types.TypeName, _ *types.Named) bool { return yield(name.Name()) })
	}
}

// Parts yields the types that a value of a generated type holds: its fields',
// its elements' or, for the interface of a union, its branches.
func Parts(api *types.Package, named *types.Named) iter.Seq[types.Type] {
	return func(yield func(types.Type) bool) {
		switch t := named.Underlying().(type) {
		case *types.Struct:
			for field := range t.Fields() {
				if !yield(field.Type()) {
					return
				}
			}
		case *types.Interface:
			for _, name := range api.Scope().Names() {
				branch, ok := api.Scope().Lookup(name).(*types.TypeName)
				if ok && !t.Empty() && types.Implements(types.NewPointer(branch.Type()), t) && !yield(branch.Type()) {
					return
				}
			}
		default:
			yield(t)
		}
	}
}
