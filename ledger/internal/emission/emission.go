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
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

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

// At returns the emission that a mention is.
func At(mention program.Node) Emission {
	return Emission{Pos: mention.Node().Pos(), Folder: mention.File.Folder, Function: mention.Declaration()}
}

// Finder finds the emissions in one program.
type Finder struct {
	program *program.Program
	// Objects are keyed by where they are declared, which is the same for all
	// instances of a generic one, and in the files of other platforms.
	uses         map[token.Pos][]program.Node
	functions    map[token.Pos]bool // those whose bodies are hand-written
	namedResults map[token.Pos]bool
	parameters   map[token.Pos]bool // including receivers
	// sent are the calls whose text goes to the caller.
	sent map[program.Node]bool
}

// NewFinder indexes the program.
func NewFinder(p *program.Program) *Finder {
	f := &Finder{program: p, uses: map[token.Pos][]program.Node{}, functions: map[token.Pos]bool{}, namedResults: map[token.Pos]bool{}, parameters: map[token.Pos]bool{}, sent: map[program.Node]bool{}}
	for _, file := range p.Files {
		for c := range file.Syntax.Preorder((*ast.Ident)(nil), (*ast.FuncDecl)(nil), (*ast.FuncType)(nil)) {
			switch node := c.Node().(type) {
			case *ast.Ident:
				switch object := file.Info.Uses[node].(type) {
				case *types.Var, *types.Const:
					f.uses[object.Pos()] = append(f.uses[object.Pos()], program.Node{File: file, Cursor: c})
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

// Mentions reports whether hand-written code names a variable, a field or a constant.
func (f *Finder) Mentions(object types.Object) bool { return len(f.uses[object.Pos()]) > 0 }

// MarkSent takes expressions whose value goes to the caller. One such as api.ErrLocked.Name() then emits its
// code. MarkSent returns the others.
func (f *Finder) MarkSent(expressions []program.Node) []program.Node {
	return slices.DeleteFunc(expressions, func(n program.Node) bool {
		call, ok := n.Node().(*ast.CallExpr)
		if !ok {
			return false
		}
		method, ok := typeutil.Callee(n.File.Info, call).(*types.Func)
		f.sent[n] = ok && method.Name() == "Name" && f.program.Runtime(method.Pkg())
		return f.sent[n]
	})
}

// Of returns the emissions of the code whose generated value is given, by package and position.
func (f *Finder) Of(code types.Object) []Emission {
	t := trace{Finder: f, seen: map[visit]bool{}, found: map[program.Node]bool{}}
	t.store(code, value{})
	var emissions []Emission
	for _, origin := range slices.SortedFunc(maps.Keys(t.found), f.program.Compare) {
		emissions = append(emissions, At(origin))
	}
	return emissions
}

// Escapes reports whether an expression does more than take part in a comparison or a log entry.
// The expression is a code, or an error, in one of the module's own types.
func (f *Finder) Escapes(mention program.Node) bool {
	t := trace{Finder: f, own: true, seen: map[visit]bool{}, found: map[program.Node]bool{}}
	t.follow(mention, value{origin: mention})
	return t.found[mention]
}

// value is an error code that is being followed.
type value struct {
	// origin is the mention that would be the emission.
	origin program.Node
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
	// own is set for a code in one of the module's own types. The module sends such a code
	// itself, so its text counts too, as does any struct that has it.
	own   bool
	seen  map[visit]bool
	found map[program.Node]bool
}

// store follows v into each use of the variable or constant that now holds it.
func (t *trace) store(holder types.Object, v value) {
	if holder == nil || holder.Name() == "_" {
		return
	}
	if t.namedResults[holder.Pos()] {
		t.escape(v)
	}
	alias := program.PackageLevel(holder)
	if alias && t.own {
		t.escape(v)
		return
	}
	if alias {
		v.origin = program.Node{}
	}
	if !t.firstVisit(holder.Pos(), v) || t.own && t.found[v.origin] {
		return
	}
	for _, use := range t.uses[holder.Pos()] {
		use = use.Qualified()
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
	if v.depth == 0 || t.own {
		t.found[v.origin] = true
		return
	}
	field, inner := v.pop()
	if !t.firstVisit(field, inner) {
		return
	}
	read := false
	for _, use := range t.uses[field] {
		if selector := use.Qualified(); selector != use && !assigned(selector) {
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
