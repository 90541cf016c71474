package shape

import (
	"cmp"
	"slices"
)

// Step leads from a value to one within it: to a field, or else through a pointer, which may be nil.
type Step struct{ Field string }

// PathToList follows properties from t to a list, and returns the steps and the type of an item. That is
// nil if the way leads through anything but structs, or does not end at a slice. It is valid after Finish.
func (b *Builder) PathToList(t *Type, keys []string) (steps []Step, item *Type) {
	importPath := "" // of the package that has declared t
	for {
		if t.Kind == Named {
			importPath = cmp.Or(t.Decl.Package, importPath)
		}
		switch {
		case t.Kind == Named && t.Decl.Form <= Defined:
			t = t.Decl.Underlying
		case t.Kind == Pointer:
			steps, t = append(steps, Step{}), t.Elem
		case t.Kind == Optional || t.Kind == Nullable:
			steps, t = append(steps, Step{"Value"}), t.Elem
		case t.Kind == List && len(keys) == 0:
			return steps, b.seenFromHere(t.Elem, importPath)
		case t.Kind != Named || t.Decl.Form != Struct || len(keys) == 0:
			return nil, nil
		default:
			i := slices.IndexFunc(t.Decl.Fields, func(f *Field) bool { return f.Key == keys[0] })
			if i < 0 {
				return nil, nil
			}
			field := t.Decl.Fields[i]
			steps, t, keys = append(steps, Step{field.Name.String()}), field.Type, keys[1:]
		}
	}
}

// seenFromHere returns a type of the package at importPath, which is empty for this one, as this package names it.
func (b *Builder) seenFromHere(t *Type, importPath string) *Type {
	switch {
	case importPath == "":
	case t.Kind == Named:
		return b.importDecl(t.Decl, importPath)
	case t.Elem != nil:
		return &Type{Kind: t.Kind, Elem: b.seenFromHere(t.Elem, importPath)}
	}
	return t
}
