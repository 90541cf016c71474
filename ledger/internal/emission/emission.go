// Package emission finds the places where hand-written code emits an error code.
//
// It follows each mention of a code forwards: through variables, fields,
// collections, wrappers and the parameters of the module's functions. The
// mention is an emission if the value can leave: by a return, a channel, a
// pointer or a call that cannot be followed. A package variable that holds a
// code is another name for it, so the package that reads the variable emits,
// not the one that declares it. Passing on what a call returned is no emission.
package emission

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/charter/charter/ledger/internal/program"
)

// Emission is a mention of a code whose value can leave.
type Emission struct {
	Pos token.Pos
	// Folder is the package's folder, relative to the module.
	Folder string
	// Function is the name of the function or variable around the mention.
	Function string
}

// Finder answers for one program.
type Finder struct {
	program *program.Program
	// Objects are keyed by where they are declared, which is the same for all
	// instances of a generic one, and in the files of other platforms.
	uses      map[token.Pos][]place
	functions map[token.Pos]bool // those whose bodies are hand-written
	leaving   map[token.Pos]bool // named results
	borrowed  map[token.Pos]bool // parameters and receivers
}

// place is a node of a hand-written file.
type place struct {
	file *program.File
	inspector.Cursor
}

func (p place) at(c inspector.Cursor) place { return place{p.file, c} }

// NewFinder indexes the program.
func NewFinder(p *program.Program) *Finder {
	f := &Finder{program: p, uses: map[token.Pos][]place{}, functions: map[token.Pos]bool{}, leaving: map[token.Pos]bool{}, borrowed: map[token.Pos]bool{}}
	for _, file := range p.Files {
		for c := range file.Syntax.Preorder((*ast.Ident)(nil), (*ast.FuncDecl)(nil), (*ast.FuncType)(nil)) {
			switch node := c.Node().(type) {
			case *ast.Ident:
				switch object := file.Info.Uses[node].(type) {
				case *types.Var, *types.Const:
					f.uses[object.Pos()] = append(f.uses[object.Pos()], place{file, c})
				}
			case *ast.FuncDecl:
				f.functions[node.Name.Pos()] = node.Body != nil
				mark(f.borrowed, node.Recv)
			case *ast.FuncType:
				mark(f.borrowed, node.Params)
				mark(f.leaving, node.Results)
			}
		}
	}
	return f
}

func mark(set map[token.Pos]bool, fields *ast.FieldList) {
	if fields == nil {
		return
	}
	for _, field := range fields.List {
		for _, name := range field.Names {
			set[name.Pos()] = true
		}
	}
}

// Of returns the emissions of the code whose generated value is given, by package and position.
func (f *Finder) Of(code types.Object) []Emission {
	t := trace{Finder: f, seen: map[visit]bool{}, found: map[place]bool{}}
	t.store(code, value{})
	var emissions []Emission
	for _, origin := range slices.SortedFunc(maps.Keys(t.found), f.order) {
		emissions = append(emissions, Emission{Pos: origin.Node().Pos(), Folder: origin.file.Folder, Function: declarationName(origin)})
	}
	return emissions
}

func (f *Finder) order(a, b place) int {
	x, y := f.program.Fset.Position(a.Node().Pos()), f.program.Fset.Position(b.Node().Pos())
	return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Offset, y.Offset))
}

func declarationName(p place) string {
	name := ""
	for c := range p.Enclosing((*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil)) {
		switch node := c.Node().(type) {
		case *ast.FuncDecl:
			name = node.Name.Name
		case *ast.ValueSpec:
			name = node.Names[0].Name
		}
	}
	return name
}

// value is a code on its way.
type value struct {
	// origin is the mention that would be the emission.
	origin place
	// within are the struct fields that it lies in, the innermost first.
	within [maxDepth]token.Pos
	depth  int
}

// maxDepth bounds the nesting that is tracked, so that recursive types end.
const maxDepth = 3

type visit struct {
	holder token.Pos
	value
}

// trace follows one code.
type trace struct {
	*Finder
	seen  map[visit]bool
	found map[place]bool
}

// store follows v into each use of the variable or constant that now holds it.
func (t *trace) store(holder types.Object, v value) {
	if holder == nil || holder.Name() == "_" {
		return
	}
	if t.leaving[holder.Pos()] {
		t.leave(v)
	}
	alias := holder.Pkg() != nil && holder.Parent() == holder.Pkg().Scope()
	if alias {
		v.origin = place{}
	}
	if !t.first(holder.Pos(), v) {
		return
	}
	for _, use := range t.uses[holder.Pos()] {
		use = qualified(use)
		if alias {
			v.origin = use
		}
		t.follow(use, v)
	}
}

func (t *trace) first(holder token.Pos, v value) bool {
	seen := t.seen[visit{holder, v}]
	t.seen[visit{holder, v}] = true
	return !seen
}

// leave records that v goes out of sight. Inside a struct it may yet be
// harmless: the module's reads of that field decide, if there are any.
func (t *trace) leave(v value) {
	if v.depth == 0 {
		t.found[v.origin] = true
		return
	}
	field, inner := v.pop()
	if !t.first(field, inner) {
		return
	}
	read := false
	for _, use := range t.uses[field] {
		if selector := qualified(use); selector != use && !assigned(selector) {
			read = true
			t.follow(selector, inner)
		}
	}
	if !read {
		t.found[v.origin] = true
	}
}

func (v value) pop() (field token.Pos, inner value) {
	v.depth--
	field, v.within[v.depth] = v.within[v.depth], token.NoPos
	return field, v
}

// enter puts v into a field of a struct. A struct that is itself an error is a
// wrapper, and stands for the code.
func (t *trace) enter(v value, owner types.Type, field types.Object) (value, bool) {
	switch {
	case program.IsError(owner):
		return value{origin: v.origin}, true
	case v.depth == maxDepth || field == nil:
		t.leave(value{origin: v.origin})
		return v, false
	}
	v.within[v.depth] = field.Pos()
	v.depth++
	return v, true
}
