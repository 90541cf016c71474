// Package emission finds the places where hand-written code emits an error code.
//
// It follows each mention of a code forwards: through variables, fields,
// collections, wrappers and the parameters of the module's functions. The
// mention is an emission if the value can escape: through a return, a channel, a
// pointer or a call that cannot be followed. A package variable that holds a
// code is another name for it, so the package that reads the variable emits,
// not the one that declares it. Passing on what a call returned is not an emission.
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

// Emission is a mention of a code whose value can escape.
type Emission struct {
	Pos token.Pos
	// Folder is the package's folder, relative to the module.
	Folder string
	// Function is the name of the function or variable around the mention.
	Function string
}

// Finder finds the emissions in one program.
type Finder struct {
	program *program.Program
	// Objects are keyed by where they are declared, which is the same for all
	// instances of a generic one, and in the files of other platforms.
	uses         map[token.Pos][]fileNode
	functions    map[token.Pos]bool // those whose bodies are hand-written
	namedResults map[token.Pos]bool
	parameters   map[token.Pos]bool // including receivers
}

// fileNode is a node of a hand-written file.
type fileNode struct {
	file *program.File
	inspector.Cursor
}

func (p fileNode) at(c inspector.Cursor) fileNode { return fileNode{p.file, c} }

// NewFinder indexes the program.
func NewFinder(p *program.Program) *Finder {
	f := &Finder{program: p, uses: map[token.Pos][]fileNode{}, functions: map[token.Pos]bool{}, namedResults: map[token.Pos]bool{}, parameters: map[token.Pos]bool{}}
	for _, file := range p.Files {
		for c := range file.Syntax.Preorder((*ast.Ident)(nil), (*ast.FuncDecl)(nil), (*ast.FuncType)(nil)) {
			switch node := c.Node().(type) {
			case *ast.Ident:
				switch object := file.Info.Uses[node].(type) {
				case *types.Var, *types.Const:
					f.uses[object.Pos()] = append(f.uses[object.Pos()], fileNode{file, c})
				}
			case *ast.FuncDecl:
				f.functions[node.Name.Pos()] = node.Body != nil
				mark(f.parameters, node.Recv)
			case *ast.FuncType:
				mark(f.parameters, node.Params)
				mark(f.namedResults, node.Results)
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
	t := trace{Finder: f, seen: map[visit]bool{}, found: map[fileNode]bool{}}
	t.store(code, value{})
	var emissions []Emission
	for _, origin := range slices.SortedFunc(maps.Keys(t.found), f.order) {
		emissions = append(emissions, Emission{Pos: origin.Node().Pos(), Folder: origin.file.Folder, Function: declarationName(origin)})
	}
	return emissions
}

func (f *Finder) order(a, b fileNode) int {
	x, y := f.program.Fset.Position(a.Node().Pos()), f.program.Fset.Position(b.Node().Pos())
	return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Offset, y.Offset))
}

func declarationName(p fileNode) string {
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

// value is an error code that is being followed.
type value struct {
	// origin is the mention that would be the emission.
	origin fileNode
	// within are the struct fields that contain it, the innermost first.
	within [maxDepth]token.Pos
	depth  int
}

// maxDepth limits the nesting that is tracked, so that the search ends on recursive types.
const maxDepth = 3

type visit struct {
	holder token.Pos
	value
}

// trace follows one code.
type trace struct {
	*Finder
	seen  map[visit]bool
	found map[fileNode]bool
}

// store follows v into each use of the variable or constant that now holds it.
func (t *trace) store(holder types.Object, v value) {
	if holder == nil || holder.Name() == "_" {
		return
	}
	if t.namedResults[holder.Pos()] {
		t.escape(v)
	}
	alias := holder.Pkg() != nil && holder.Parent() == holder.Pkg().Scope()
	if alias {
		v.origin = fileNode{}
	}
	if !t.firstVisit(holder.Pos(), v) {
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

func (t *trace) firstVisit(holder token.Pos, v value) bool {
	seen := t.seen[visit{holder, v}]
	t.seen[visit{holder, v}] = true
	return !seen
}

// escape records that v goes where it cannot be followed. If v is in a struct
// field that the module reads, those reads decide whether it is an emission.
func (t *trace) escape(v value) {
	if v.depth == 0 {
		t.found[v.origin] = true
		return
	}
	field, inner := v.pop()
	if !t.firstVisit(field, inner) {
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

// storeInField puts v into a field of a struct. A struct that is itself an error is a
// wrapper, and counts as the code.
func (t *trace) storeInField(v value, owner types.Type, field types.Object) (value, bool) {
	switch {
	case program.IsError(owner):
		return value{origin: v.origin}, true
	case v.depth == maxDepth || field == nil:
		t.escape(value{origin: v.origin})
		return v, false
	}
	v.within[v.depth] = field.Pos()
	v.depth++
	return v, true
}
