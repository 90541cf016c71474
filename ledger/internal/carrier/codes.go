package carrier

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/charter/charter/ledger/internal/emission"
	"github.com/charter/charter/ledger/internal/program"
)

// Codes are the codes that reach some carriers.
type Codes struct {
	// ByName has each code under its text. An integer is written in decimal.
	ByName map[string]*Code
	// Computed are the places where a carrier gets a value that is only known at run time.
	Computed []program.Node

	// inputs are the constants that go into those values, by the folder that names them.
	inputs map[string][]string
}

// Code is one value that reaches a carrier.
type Code struct {
	// Mentions are the constant expressions that have the value.
	Mentions []program.Node
	// Emissions are the places that choose it. There are none if only an unused variable or constructor has it.
	Emissions []emission.Emission
}

// Find returns the codes that reach the carriers.
func (x *Index) Find(carriers ...Carrier) *Codes {
	s := x.newSearch(carriers)
	for _, c := range carriers {
		r := route{}
		if _, many := c.valueType().Underlying().(*types.Slice); many {
			r.steps = r.steps.push(anyElement)
		}
		switch {
		case c.field != nil:
			s.written(c.field, r)
		case c.function != nil:
			s.passed(parameter{&function{signature: c.function.Signature(), object: c.function}, c.parameter}, r)
		default:
			s.valuesOfType(c.typeName)
		}
	}
	codes := &Codes{ByName: map[string]*Code{}, Computed: x.sorted(s.unknown), inputs: map[string][]string{}}
	mentions, choosers := map[string][]program.Node{}, map[string][]program.Node{}
	choices := &choices{search: s, escapes: map[program.Node]bool{}, keys: map[program.Node]*search{}}
	for _, o := range s.constants {
		name := codeName(o.node)
		if name == "" || isSought(o.node) {
			continue
		}
		chosenAt := choices.of(o)
		if o.input {
			for _, n := range append(chosenAt, o.node) {
				codes.inputs[n.File.Folder] = append(codes.inputs[n.File.Folder], name)
			}
			continue
		}
		// A list that is only searched holds no unused codes, and neither does a package that other services share.
		listed := o.node.Edge() == edge.CompositeLit_Elts && !inStruct(o.node)
		if len(chosenAt) > 0 || !listed && !x.program.Shared(o.node.File) {
			mentions[name], choosers[name] = append(mentions[name], o.node), append(choosers[name], chosenAt...)
		}
	}
	for name := range mentions {
		code := &Code{Mentions: x.sorted(mentions[name])}
		for _, n := range x.sorted(choosers[name]) {
			code.Emissions = append(code.Emissions, emission.At(n))
		}
		codes.ByName[name] = code
	}
	return codes
}

func (x *Index) sorted(nodes []program.Node) []program.Node {
	slices.SortFunc(nodes, x.program.Compare)
	return slices.Compact(nodes)
}

func inStruct(element program.Node) bool {
	_, ok := program.Pointee(element.At(element.Parent()).Type()).Underlying().(*types.Struct)
	return ok
}

// codeName returns a constant's text. It is "" for the empty string and for a plain 0, which stand for no code.
func codeName(n program.Node) string {
	name := valueName(constantOf(n))
	if constantOf(n).Kind() == constant.Int && name == "0" && n.Object() == nil {
		return ""
	}
	return name
}

func valueName(value constant.Value) string {
	switch value.Kind() {
	case constant.String:
		return constant.StringVal(value)
	case constant.Int:
		return value.ExactString()
	}
	return ""
}

// valuesOfType searches each expression that brings a new value of a named type into use.
func (s *search) valuesOfType(name *types.TypeName) {
	hasType := func(t types.Type) bool {
		named, ok := t.(interface{ Obj() *types.TypeName })
		if ok && named.Obj().Pos() == name.Pos() {
			return true
		}
		named, ok = types.Unalias(t).(*types.Named)
		return ok && named.Obj().Pos() == name.Pos()
	}
	for _, file := range s.program.Files {
		file.Syntax.Inspect(nil, func(c inspector.Cursor) bool {
			n := program.Node{File: file, Cursor: c}
			if declaration, ok := c.Node().(*ast.GenDecl); ok {
				return declaration.Tok != token.CONST
			}
			expr, ok := c.Node().(ast.Expr)
			if !ok || file.Info.Types[expr].IsType() || !hasType(n.Type()) {
				return true
			}
			// An alias of string takes any string without a conversion.
			if variable, ok := n.Object().(*types.Var); ok && name.IsAlias() && variable.Pos() == expr.Pos() {
				s.variable(n, variable, route{})
			}
			if makesValue(n) && s.finder.Escapes(n) {
				s.expression(n, 0, route{})
			}
			return constantOf(n) == nil
		})
	}
}

// makesValue reports whether an expression is a constant, an operation or a conversion, and no operand of an operation.
func makesValue(n program.Node) bool {
	for c := n.Cursor; ; c = c.Parent() {
		if _, operand := c.Parent().Node().(*ast.BinaryExpr); operand {
			return false
		}
		if n.At(c).Edge() != edge.ParenExpr_X {
			break
		}
	}
	switch node := n.Node().(type) {
	case *ast.BinaryExpr:
		return true
	case *ast.CallExpr:
		if n.File.Info.Types[node.Fun].IsType() {
			return true
		}
	}
	return constantOf(n) != nil
}

// Names returns the codes in order.
func (c *Codes) Names() []string { return slices.Sorted(maps.Keys(c.ByName)) }

// Emissions returns those of one code. The receiver may be nil.
func (c *Codes) Emissions(name string) []emission.Emission {
	if c == nil || c.ByName[name] == nil {
		return nil
	}
	return c.ByName[name].Emissions
}

// MayCompute reports whether a package gives the code, its start or its end to a computation whose result reaches a carrier.
func (c *Codes) MayCompute(folder, name string) bool {
	const shortest = 3 // a separator says nothing
	name = strings.ToLower(name)
	return c != nil && slices.ContainsFunc(c.inputs[folder], func(input string) bool {
		input = strings.ToLower(input)
		start, _, _ := strings.Cut(input, "%")
		end := input
		if verb := strings.LastIndexByte(input, '%'); verb >= 0 {
			end = input[min(verb+2, len(input)):]
		}
		return input == name || len(start) >= shortest && strings.HasPrefix(name, start) || len(end) >= shortest && strings.HasSuffix(name, end)
	})
}

// GoName returns the name of the constant or the top-level variable that stands for the code, or "".
func (c *Code) GoName() string {
	for _, mention := range c.Mentions {
		if object := mention.Object(); object != nil {
			return object.Name()
		}
	}
	for range c.Mentions[0].Enclosing((*ast.FuncDecl)(nil)) {
		return ""
	}
	return c.Mentions[0].Declaration()
}
