// Package carrier finds the error codes that travel in a module's own types.
//
// A carrier is a struct field, a parameter or a named type. From each value that it is
// given, the package searches backwards for constants. It then decides which package
// chose each one: the package that names the constant, unless that only defines a
// shorthand for others to use.
package carrier

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/schemas/report/suggest"
)

// Carrier is a place in which codes travel.
type Carrier struct {
	// typeName is the named type itself, or the struct that has the field.
	typeName *types.TypeName
	field    *types.Var
	function *types.Func
	// parameter is an index into the function's parameters.
	parameter int
}

// OfField returns the carrier that is a field of a struct type.
func OfField(owner *types.TypeName, field *types.Var) Carrier {
	return Carrier{typeName: owner, field: field}
}

func (c Carrier) pkg() *types.Package {
	if c.function != nil {
		return c.function.Pkg()
	}
	return c.typeName.Pkg()
}

func (c Carrier) valueType() types.Type {
	switch {
	case c.function != nil:
		return c.function.Signature().Params().At(c.parameter).Type()
	case c.field != nil:
		return c.field.Type()
	}
	return c.typeName.Type()
}

// Lookup returns the carrier with a name such as internal/apierr.Error.Code. The part before the
// declaration is a folder of the module, an import path, or the name of the module's root package.
func Lookup(p *program.Program, name string) (Carrier, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	// A folder may have dots too, so each of the last three is tried as its end.
	prefix, members := name, ""
	for range 3 {
		i := strings.LastIndexByte(prefix, '.')
		if i < 0 {
			break
		}
		prefix, members = prefix[:i], name[i+1:]
		pkg := findPackage(p, prefix)
		if pkg == nil {
			continue
		}
		c, ok := carriersOf(pkg)[members]
		if ok && !holdsCode(c.valueType()) {
			return c, fmt.Errorf("the carrier %s has the type %s, but a code is a string or an integer", name, types.TypeString(c.valueType().Underlying(), (*types.Package).Name))
		}
		if ok {
			return c, nil
		}
	}
	return Carrier{}, errors.New("the Go code has no field, parameter or type " + name)
}

// Nearest returns the name of the carrier that was probably meant, or "": one with a
// similar name, or the same declaration in another package.
func Nearest(p *program.Program, name string) string {
	var names []string
	moved := ""
	for _, pkg := range p.Packages {
		for members, c := range carriersOf(pkg.Types) {
			if !holdsCode(c.valueType()) {
				continue
			}
			full := fullName(p, pkg.Types, members)
			names = append(names, full)
			if strings.HasSuffix("."+name, "."+members) && (moved == "" || full < moved) {
				moved = full
			}
		}
	}
	slices.Sort(names)
	return cmp.Or(suggest.Closest(name, names), moved)
}

func findPackage(p *program.Program, name string) *types.Package {
	root := p.Package(p.Module.Path)
	if root != nil && root.Name() != name {
		root = nil
	}
	return cmp.Or(p.Package(path.Join(p.Module.Path, name)), root, p.Package(name))
}

func fullName(p *program.Program, pkg *types.Package, members string) string {
	folder := strings.TrimPrefix(pkg.Path(), p.Module.Path+"/")
	if pkg.Path() == p.Module.Path {
		folder = pkg.Name()
		if findPackage(p, folder) != pkg { // a folder has the same name
			folder = pkg.Path()
		}
	}
	return folder + "." + members
}

// carriersOf returns a package's types, fields and parameters, by names such as Error.Code.
func carriersOf(pkg *types.Package) map[string]Carrier {
	all := map[string]Carrier{}
	addParameters := func(prefix string, f *types.Func) {
		for i := range f.Signature().Params().Len() {
			all[prefix+f.Name()+"."+f.Signature().Params().At(i).Name()] = Carrier{function: f, parameter: i}
		}
	}
	for _, name := range pkg.Scope().Names() {
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Func:
			addParameters("", object)
		case *types.TypeName:
			all[name] = Carrier{typeName: object}
			for path, field := range fieldsOf(object.Type()) {
				all[name+"."+path] = Carrier{typeName: object, field: field}
			}
			receiver := object.Type()
			if !types.IsInterface(receiver) {
				receiver = types.NewPointer(receiver)
			}
			for method := range types.NewMethodSet(receiver).Methods() {
				addParameters(name+".", method.Obj().(*types.Func).Origin())
			}
		}
	}
	return all
}

// fieldsOf returns a struct's fields. Those of a field whose struct type has no name are under Field.Inner.
func fieldsOf(t types.Type) map[string]*types.Var {
	fields := map[string]*types.Var{}
	if s, ok := t.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			fields[field.Name()] = field
			if inner, ok := program.Pointee(field.Type()).(*types.Struct); ok {
				for nested := range inner.Fields() {
					fields[field.Name()+"."+nested.Name()] = nested
				}
			}
		}
	}
	return fields
}

// holdsCode reports whether t is a string or an integer, a pointer to one, a slice of them, or an interface.
func holdsCode(t types.Type) bool {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		t = slice.Elem()
	}
	return types.IsInterface(t) || codeKind(t) != 0
}

// codeKind returns IsString or IsInteger for such a type or a pointer to one, and otherwise 0.
func codeKind(t types.Type) types.BasicInfo {
	if basic, ok := program.Pointee(t).Underlying().(*types.Basic); ok {
		return basic.Info() & (types.IsString | types.IsInteger)
	}
	return 0
}
