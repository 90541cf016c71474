// Package stubs adds a method to the user's handler type for each operation that it lacks. It never changes what the
// user wrote. A stub that nobody has edited is updated when its operation's signature changes, and removed with the
// operation, or once an embedded type has its method.
package stubs

import (
	"cmp"
	"fmt"
	"go/ast"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/report/finding"
)

// The types of a new project.
const (
	handlerType   = "Service"
	principalType = "Principal"
)

// Target is the package that receives the stubs.
type Target struct {
	Module *gomod.Module
	// Root is the project's absolute folder, and Folder the package's within it.
	Root, Folder string
	// API and Runtime are import paths.
	API, Runtime string
	Code         *gen.Output
	// NewlySecured is whether this run is the first to generate an authenticator. In later runs, a package without one is
	// assumed to have it elsewhere.
	NewlySecured bool
}

// Update holds the changes to a target.
type Update struct {
	Changes []disk.Change
	// Notes tell the user what changes.
	Notes []string
	// Shadowing reports the stubs that Changes removes because they hide a method of an embedded type.
	Shadowing finding.List
	// Handler is the name of the type that serves the operations, and Package that of its package.
	Handler, Package string
}

// Plan computes the update of a target.
func Plan(t Target) (Update, error) {
	pkg, err := readFolder(filepath.Join(t.Root, t.Folder))
	if err != nil {
		return Update{}, err
	}
	operations := t.Code.Stubs(t.API)
	handler := cmp.Or(pkg.assertedType(t.Code.Names.Handler), pkg.bestMatch(t.Module, operations))
	if handler == "" || !pkg.imports(t.API) {
		return t.create(pkg, operations)
	}
	update := Update{Handler: handler, Package: pkg.types[handler].file.syntax.Name.Name}
	wanted := map[string][]gen.Stub{handler: operations}
	authenticator, principal := pkg.authenticator(operations)
	schemes := t.Code.AuthenticatorStubs(t.API, principal)
	if authenticator == "" && t.NewlySecured {
		authenticator = handler
		update.Notes = append(update.Notes, fmt.Sprintf("The contract now has security, and your %s is its authenticator too. Code that calls %[2]s.%[3]s must pass it twice, or call %[2]s.%[4]s.",
			handler, path.Base(t.API), t.Code.Names.NewServer, t.Code.Names.ServerFor))
	}
	if authenticator != "" {
		wanted[authenticator] = slices.Concat(wanted[authenticator], schemes)
	}
	promoted := map[string]map[string]bool{}
	for _, owner := range slices.Sorted(maps.Keys(wanted)) {
		present, err := newMethodSet(t.Module, pkg, owner)
		if err != nil {
			return update, err
		}
		wanted[owner], promoted[owner] = present.missing(wanted[owner]), present.promoted
		if present.unknownEmbedded != "" && len(wanted[owner]) > 0 {
			update.Notes = append(update.Notes, fmt.Sprintf("Added no stubs to %s: they could hide methods of the embedded %s.", owner, present.unknownEmbedded))
			wanted[owner] = nil
		}
	}
	for _, f := range pkg.files {
		e := editor{Target: t, file: f, needs: map[string]*ast.ImportSpec{}}
		e.refresh(slices.Concat(operations, schemes), promoted)
		for _, owner := range slices.Sorted(maps.Keys(wanted)) {
			if pkg.types[owner].file == f {
				e.add(pkg.receiver(owner), wanted[owner])
			}
		}
		if err := e.finish(&update); err != nil {
			return update, fmt.Errorf("cannot add stubs to %s: %w", path.Join(t.Folder, f.name), err)
		}
	}
	return update, nil
}

var notInName = lazyregexp.New(`^\PL+|[^\pL\pN]`)

// create declares the handler type, in a new file.
func (t Target) create(pkg *folder, operations []gen.Stub) (Update, error) {
	update := Update{Handler: handlerType, Package: cmp.Or(strings.ToLower(notInName.ReplaceAllString(filepath.Base(pkg.dir), "")), "handlers")}
	if len(pkg.files) > 0 {
		update.Package = pkg.files[0].syntax.Name.Name
	}
	for n := 2; pkg.declares(update.Handler); n++ {
		update.Handler = handlerType + strconv.Itoa(n)
	}
	file := t.newFile(update.Package)
	if len(pkg.files) == 0 {
		file.PackageComment("Package " + update.Package + " serves the contract's operations. It is yours to edit.")
	}
	file.Comment(update.Handler + " holds what the handlers need, such as a database.")
	file.Type().Id(update.Handler).Struct().Line()
	file.Var().Id("_").Qual(t.API, t.Code.Names.Handler).Op("=").Parens(jen.Op("*").Id(update.Handler)).Parens(jen.Nil()).Line()
	schemes := t.Code.AuthenticatorStubs(t.API, jen.Op("*").Id(principalType))
	if len(schemes) > 0 && !pkg.declares(principalType) {
		file.Comment(principalType + " is a caller whose credentials were accepted. A handler gets it from runtime.Principal.")
		file.Type().Id(principalType).Struct().Line()
	}
	for _, stub := range slices.Concat(schemes, operations) {
		file.Add(method(jen.Id("s").Op("*").Id(update.Handler), stub)).Line()
	}
	text, err := emit.Render(file)
	name := t.freeName()
	update.Changes, update.Notes = []disk.Change{{Name: name, New: text}}, []string{"Created " + name + ", with a stub for each operation."}
	return update, err
}

func (t Target) freeName() string {
	name := path.Join(t.Folder, "handlers.go")
	for n := 2; ; n++ {
		if _, err := os.Lstat(filepath.Join(t.Root, name)); err != nil {
			return name
		}
		name = path.Join(t.Folder, "handlers"+strconv.Itoa(n)+".go")
	}
}

func (t Target) newFile(pkg string) *jen.File {
	file := jen.NewFilePathName(t.Module.ImportPath(filepath.Join(t.Root, t.Folder)), pkg)
	file.ImportNames(map[string]string{t.API: path.Base(t.API), t.Runtime: "runtime"})
	return file
}

const stubMarker = "// A stub. charter gen keeps it in step with the contract until you change its body."

func method(receiver jen.Code, stub gen.Stub) jen.Code {
	return emit.Comment(stub.Name+" "+stub.Doc).Func().Params(receiver).Id(stub.Name).Add(stub.Signature).Block(jen.Comment(stubMarker), stub.Return)
}
