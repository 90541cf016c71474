package carrier

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/charter/charter/ledger/internal/program"
)

// search goes backwards from expressions to the constants and the functions that they may be.
// It ignores the order of statements, and does not tell a field of one value from that of another.
type search struct {
	*Index
	carriers []Carrier
	seen     map[visit]bool
	frames   map[frame]*frame

	constants []origin
	functions []*function
	// unknown are the expressions whose value is only known at run time.
	unknown []program.Node
}

// route is what a search knows on its way.
type route struct {
	// steps lead from the current expression to the code.
	steps steps
	frame *frame
	// reader is the first read of a top-level variable on the way, if there was one.
	reader program.Node
	// input is set if the value is only an input of the computation that makes the code.
	input bool
}

// origin is a constant expression that was found.
type origin struct {
	node, reader program.Node
	input        bool
}

type visit struct {
	node   program.Node
	result int
	// variable is set in place of node.
	variable token.Pos
	route
}

func (x *Index) newSearch(carriers []Carrier) *search {
	return &search{Index: x, carriers: carriers, seen: map[visit]bool{}, frames: map[frame]*frame{}}
}

func (s *search) firstVisit(v visit) bool {
	seen := s.seen[v]
	s.seen[v] = true
	return !seen
}

func (s *search) giveUp(n program.Node, r route) {
	if !r.input {
		s.unknown = append(s.unknown, n)
	}
}

// computed gives up on an operation or a call, and searches its operands as inputs.
func (s *search) computed(n program.Node, r route) {
	s.giveUp(n, r)
	r.steps, r.input = steps{}, true
	for c := range n.Children() {
		operand := n.At(c)
		if _, method := c.Node().(*ast.SelectorExpr); method && operand.Edge() == edge.CallExpr_Fun {
			operand = operand.Child(edge.SelectorExpr_X, -1)
		}
		if codeKind(operand.Type()) != 0 && !n.File.Info.Types[operand.Node().(ast.Expr)].IsType() {
			s.expression(operand, 0, r)
		}
	}
}

// expression searches n. If that is a call, result selects one of its results.
func (s *search) expression(n program.Node, result int, r route) {
	if !s.firstVisit(visit{node: n, result: result, route: r}) {
		return
	}
	switch {
	case r.steps.tooDeep(), r.steps.depth > 0 && codeKind(n.Type()) != 0: // the second is a byte of a string
		s.giveUp(n, r)
		return
	case constantOf(n) != nil:
		s.constants = append(s.constants, origin{n, r.reader, r.input})
		return
	}
	switch node := n.Node().(type) {
	case *ast.Ident, *ast.SelectorExpr:
		s.name(n, r)
	case *ast.ParenExpr:
		s.expression(n.Child(edge.ParenExpr_X, -1), result, r)
	case *ast.StarExpr:
		s.expression(n.Child(edge.StarExpr_X, -1), 0, r)
	case *ast.TypeAssertExpr:
		s.expression(n.Child(edge.TypeAssertExpr_X, -1), 0, r)
	case *ast.UnaryExpr:
		if node.Op == token.ARROW {
			r.steps = r.steps.push(anyElement)
		} else if node.Op != token.AND {
			s.computed(n, r)
			return
		}
		s.expression(n.Child(edge.UnaryExpr_X, -1), 0, r)
	case *ast.IndexExpr:
		container := n.Child(edge.IndexExpr_X, -1)
		if _, generic := container.Object().(*types.Func); !generic {
			r.steps = r.steps.push(elementAt(n.Child(edge.IndexExpr_Index, -1)))
		}
		s.expression(container, 0, r)
	case *ast.SliceExpr:
		if codeKind(n.Type()) != 0 {
			s.computed(n, r)
			return
		}
		r.steps = r.steps.shifted()
		s.expression(n.Child(edge.SliceExpr_X, -1), 0, r)
	case *ast.CompositeLit:
		s.literal(n, r)
	case *ast.FuncLit:
		if f := s.literals[node]; f != nil {
			s.functions = append(s.functions, f)
		}
	case *ast.CallExpr:
		s.call(n, result, r)
	default:
		s.computed(n, r)
	}
}

// element searches n, which is one part of a container, if the route leads to that part.
func (s *search) element(n program.Node, part step, r route) {
	if rest, ok := r.steps.enter(part); ok {
		r.steps = rest
		s.expression(n, 0, r)
	}
}

func (s *search) literal(n program.Node, r route) {
	if _, ok := program.Pointee(n.Type()).Underlying().(*types.Struct); ok {
		s.giveUp(n, r)
		return
	}
	next := int64(0)
	for i, element := range n.Node().(*ast.CompositeLit).Elts {
		value, part := n.Child(edge.CompositeLit_Elts, i), indexStep(next)
		if _, keyed := element.(*ast.KeyValueExpr); keyed {
			key := value.Child(edge.KeyValueExpr_Key, -1)
			s.element(key, mapKey, r)
			value, part = value.Child(edge.KeyValueExpr_Value, -1), elementAt(key)
			if index := constantOf(key); index != nil && index.Kind() == constant.Int {
				next, _ = constant.Int64Val(index)
			}
		}
		s.element(value, part, r)
		next++
	}
}

func (s *search) name(n program.Node, r route) {
	switch object := n.Object().(type) {
	case *types.Nil:
	case *types.Func:
		s.addTarget(object)
	case *types.Var:
		if slices.ContainsFunc(s.carriers, func(c Carrier) bool { return c.field != nil && c.field.Pos() == object.Pos() }) {
			return // this passes on a code that was chosen elsewhere
		}
		if program.PackageLevel(object) && r.reader.File == nil {
			r.reader = n
		}
		// The field of a generic container also holds whatever else the module puts into one.
		if _, generic := program.Pointee(object.Origin().Type()).(*types.TypeParam); generic && object.IsField() {
			s.giveUp(n, r)
			r.input = true
		}
		if object.IsField() || program.PackageLevel(object) {
			r.frame = nil
			if s.tagged[object.Pos()] || len(s.writes[object.Pos()])+len(s.converted[object.Pos()]) == 0 {
				s.giveUp(n, r)
			}
		}
		s.variable(n, object, r)
	default:
		s.giveUp(n, r)
	}
}

// variable searches everything that a variable, a field or a parameter is given. It is read at n.
func (s *search) variable(n program.Node, v *types.Var, r route) {
	if !s.firstVisit(visit{variable: v.Pos(), route: r}) {
		return
	}
	if s.rewritten[v.Pos()] {
		s.giveUp(n, r)
		r.input = true
	}
	s.written(v, r)
	p, isParameter := s.parameters[v.Pos()]
	if !isParameter {
		return
	}
	for f := r.frame; f != nil; f = f.caller {
		if f.function == p.function {
			r.frame = f.caller
			s.argument(f.call, p, r)
			return
		}
	}
	r.frame = nil
	if !s.passed(p, r) {
		s.giveUp(n, r)
	}
}

// passed searches the arguments of all calls, and reports whether there is a call.
func (s *search) passed(p parameter, r route) bool {
	calls := s.callers(p.function)
	for _, call := range calls {
		s.argument(call, p, r)
	}
	for _, use := range s.givenAway(p.function) {
		s.giveUp(use, r)
	}
	return len(calls) > 0
}

// written searches what is assigned to v, also by the functions that get its address.
func (s *search) written(v *types.Var, r route) {
	for _, w := range s.writes[v.Pos()] {
		inner, ok := r, false
		inner.steps, ok = r.steps.through(w)
		if !ok {
			continue
		}
		if w.computed {
			s.giveUp(w.from, r)
			inner.steps, inner.input = steps{}, true
		}
		s.expression(w.from, w.result, inner)
	}
	for _, field := range s.converted[v.Pos()] {
		if s.firstVisit(visit{variable: field.Pos(), route: r}) {
			s.written(field, r)
		}
	}
	for _, address := range s.lent[v.Pos()] {
		call := address.At(address.Parent())
		_, index := address.ParentEdge()
		for _, f := range s.targetsOf(call).functions {
			if f.node.File == nil || index >= f.signature.Params().Len() || types.IsInterface(f.signature.Params().At(index).Type()) {
				s.giveUp(address, r)
			} else if inner, ok := s.enter(call, f, r.frame); ok && s.firstVisit(visit{node: address, result: -1, variable: f.node.Node().Pos(), route: r}) {
				s.written(f.signature.Params().At(index), route{r.steps, inner, r.reader, r.input})
			}
		}
	}
}
