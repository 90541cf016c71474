package stubs

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"regexp"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// editor collects the edits of one file.
type editor struct {
	Target
	file      *file
	splices   []splice
	needs     map[string]*ast.ImportSpec
	notes     []string
	shadowing finding.List
	err       error
}

// render prints stubs, using the names that the file gives its imports.
func (e *editor) render(receiver jen.Code, stubs []gen.Stub) (*file, []*ast.FuncDecl) {
	if len(stubs) == 0 {
		return nil, nil
	}
	out := e.newFile(e.file.syntax.Name.Name)
	for name, spec := range e.file.imports() {
		if name != "_" {
			out.ImportAlias(importPath(spec), name)
		}
	}
	for _, stub := range stubs {
		out.Add(method(receiver, stub)).Line()
	}
	var rendered *file
	text, err := emit.Render(out)
	if err == nil {
		rendered, err = parse("", text)
	}
	if err != nil {
		e.err = err
		return nil, nil
	}
	maps.Copy(e.needs, rendered.imports())
	return rendered, rendered.methods()
}

func (f *file) methods() (methods []*ast.FuncDecl) {
	for _, decl := range f.syntax.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Recv.NumFields() == 1 {
			methods = append(methods, function)
		}
	}
	return methods
}

func (e *editor) add(receiver jen.Code, stubs []gen.Stub) {
	rendered, methods := e.render(receiver, stubs)
	if methods == nil {
		return
	}
	text, end := "\n"+string(rendered.text[rendered.offset(methods[0].Doc.Pos()):]), len(e.file.text)
	if e.file.text[end-1] != '\n' {
		text = "\n" + text
	}
	e.splices = append(e.splices, splice{end, end, text})
	for _, stub := range stubs {
		e.note("Added the stub %s to %s.", stub.Name)
	}
}

// refresh updates or removes the stubs in the file that the user has not edited. promoted holds, for each type,
// the methods of the types that it embeds.
func (e *editor) refresh(all []gen.Stub, promoted map[string]map[string]bool) {
	wanted := map[string]gen.Stub{}
	for _, stub := range all {
		wanted[stub.Name] = stub
	}
	var kept []gen.Stub
	var old []*ast.FuncDecl
	for _, method := range e.file.methods() {
		if !e.file.isUntouched(method) {
			continue
		}
		stub, isWanted := wanted[method.Name.Name]
		if _, owner := typeName(method.Recv.List[0].Type); isWanted && promoted[owner][stub.Name] {
			e.removeShadowing(owner, method)
		} else if isWanted {
			kept, old = append(kept, stub), append(old, method)
		} else if stubDoc.MatchString(strings.Join(strings.Fields(method.Doc.Text()), " ")) {
			e.splices = append(e.splices, e.file.dropLines(method.Doc.Pos(), method.End()))
			e.note("Removed the stub %s from %s: the contract no longer needs it.", method.Name.Name)
		}
	}
	rendered, methods := e.render(jen.Id("T"), kept)
	for i, method := range methods {
		if signature(method) != signature(old[i]) {
			text := string(rendered.text[rendered.offset(method.Name.Pos()):rendered.offset(method.End())])
			e.splices = append(e.splices, splice{e.file.offset(old[i].Name.Pos()), e.file.offset(old[i].End()), text})
			e.note("Updated the stub %s in %s.", method.Name.Name)
		}
	}
}

// removeShadowing removes a stub that is served in place of the user's own method.
func (e *editor) removeShadowing(owner string, method *ast.FuncDecl) {
	start := method.Pos()
	if method.Doc != nil {
		start = method.Doc.Pos()
	}
	e.splices = append(e.splices, e.file.dropLines(start, method.End()))
	e.note("Removed the stub %s from %s: an embedded type has that method.", method.Name.Name)
	pos := source.Position{File: path.Join(e.Folder, e.file.name), Line: 1 + bytes.Count(e.file.text[:e.file.offset(method.Pos())], []byte("\n")), Column: 1}
	e.shadowing = append(e.shadowing, finding.Errorf(rule.StubShadows, pos, "the stub %s of %s hides the method of an embedded type", method.Name.Name, owner).
		WithFix("Run charter gen, which removes the stub."))
}

var (
	// Older versions wrote "judges", and their stubs are still in users' code.
	stubDoc  = lazyregexp.New(`^\S+ (serves \S+ \S+|(judges|checks|verifies|validates|authenticates) (a|the)( \S*[^.\s])+)\.$`)
	stubBody = lazyregexp.New(`^\{\s*` + regexp.QuoteMeta(stubMarker) +
		`\s*return ((nil|false|0|""|\*new\(\S+\)|\S+\{\}), ){0,2}(\w+\.)?Err(NotImplemented|Unauthenticated)\w*\s*\}$`)
)

func (f *file) isUntouched(method *ast.FuncDecl) bool {
	return method.Body != nil && stubBody.MatchString(f.source(method.Body))
}

// signature returns the types of a function's parameters and results, without their names.
func signature(f *ast.FuncDecl) (text string) {
	for _, list := range []*ast.FieldList{f.Type.Params, f.Type.Results} {
		if list != nil {
			for _, field := range list.List {
				text += strings.Repeat(types.ExprString(field.Type)+",", max(1, len(field.Names)))
			}
		}
		text += ";"
	}
	return text
}

func (e *editor) note(format, method string) {
	e.notes = append(e.notes, fmt.Sprintf(format, method, path.Join(e.Folder, e.file.name)))
}

func (e *editor) finish(update *Update) error {
	if e.err != nil || len(e.splices) == 0 {
		return e.err
	}
	text, err := e.file.edited(e.splices, e.needs)
	update.Changes = append(update.Changes, disk.Change{Name: path.Join(e.Folder, e.file.name), Kind: disk.Update, Old: e.file.text, New: text})
	update.Notes, update.Shadowing = append(update.Notes, e.notes...), append(update.Shadowing, e.shadowing...)
	return err
}
