package carrier

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// Status returns the HTTP status that goes with a code wherever it is named. It is 0 if a place has none, or another.
func (x *Index) Status(code *Code) (status int) {
	for _, mention := range code.Mentions {
		here := x.statusesAt(mention)
		if len(here) != 1 || status != 0 && status != here[0] {
			return 0
		}
		status = here[0]
	}
	return status
}

// statusesAt returns the statuses in the call or the struct literal that is given a code,
// and in the methods that are called on its result. Failing that, it looks in the constructor.
func (x *Index) statusesAt(mention program.Node) []int {
	made := mention
	if made.Edge() == edge.KeyValueExpr_Value {
		made = made.At(made.Parent())
	}
	isArgument := made.Edge() == edge.CallExpr_Args
	if !isArgument && (made.Edge() != edge.CompositeLit_Elts || !inStruct(made)) {
		return nil
	}
	made = made.At(made.Parent())
	chain := made
	for chain.Edge() == edge.SelectorExpr_X || chain.Edge() == edge.CallExpr_Fun {
		chain = chain.At(chain.Parent())
	}
	// An error in a variable may get another status later.
	if statuses := statusesIn(chain, mention); statuses != nil || !isArgument || chain.Edge() == edge.AssignStmt_Rhs {
		return statuses
	}
	constructors := x.targetsOf(made)
	if constructors.incomplete || len(constructors.functions) != 1 {
		return nil
	}
	if body := constructors.functions[0].node; body.File != nil && !branches(body) {
		return statusesIn(body, mention)
	}
	return nil
}

var statusName = lazyregexp.New(`(?i)status|^(http)?code$`)

// statusesIn returns the distinct statuses of failure that are written under root, apart from the code itself.
func statusesIn(root, code program.Node) (statuses []int) {
	for c := range root.Preorder((*ast.BasicLit)(nil), (*ast.SelectorExpr)(nil), (*ast.Ident)(nil)) {
		n := root.At(c)
		value := constantOf(n)
		if n == code || value == nil || value.Kind() != constant.Int {
			continue
		}
		status, _ := constant.Int64Val(value)
		standard := n.Object() != nil && n.Object().Pkg() != nil && n.Object().Pkg().Path() == "net/http"
		if status >= 400 && status <= 599 && (standard || statusName.MatchString(receiverName(n))) && !slices.Contains(statuses, int(status)) {
			statuses = append(statuses, int(status))
		}
	}
	return statuses
}

// receiverName returns the name of the parameter or the field that n is given to, or "".
func receiverName(n program.Node) string {
	parent := n.At(n.Parent())
	switch kind, index := n.ParentEdge(); kind {
	case edge.KeyValueExpr_Value:
		return types.ExprString(parent.Node().(*ast.KeyValueExpr).Key)
	case edge.CompositeLit_Elts:
		if fields, ok := program.Pointee(parent.Type()).Underlying().(*types.Struct); ok {
			return fields.Field(index).Name()
		}
	case edge.CallExpr_Args:
		if f, ok := typeutil.Callee(n.File.Info, parent.Node().(*ast.CallExpr)).(*types.Func); ok && index < f.Signature().Params().Len() {
			return f.Signature().Params().At(index).Name()
		}
	}
	return ""
}
