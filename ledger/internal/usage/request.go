package usage

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/charter/charter/ledger/internal/program"
)

// Request records which parameters hand-written code, such as middleware, reads from the HTTP request itself.
type Request struct {
	read map[parameter]bool
	// named holds, in lower case, the constant texts whose use is not known.
	named map[string]bool
}

type parameter struct{ in, name string }

func parameterOf(in, name string) parameter {
	if in == "header" {
		name = strings.ToLower(name)
	}
	return parameter{in, name}
}

// notARead is the location of a name that is used for something other than reading a request.
const notARead = "-"

// readers maps the functions that take a parameter's name, and the maps that it indexes, to its location.
var readers = map[string]string{
	"net/http.Header": "header", "(net/http.Header).Get": "header", "(net/http.Header).Values": "header",
	"(net/http.Header).Set": notARead, "(net/http.Header).Add": notARead, "(net/http.Header).Del": notARead,
	"net/url.Values": "query", "(net/url.Values).Get": "query", "(net/url.Values).Has": "query", "(*net/http.Request).FormValue": "query",
	"(*net/http.Request).Cookie": "cookie", "(*net/http.Request).CookiesNamed": "cookie",
	"(*net/http.Request).PathValue": "path",
}

// headerMembers maps the members of http.Request that stand for a header to its name.
var headerMembers = map[string]string{"UserAgent": "User-Agent", "Referer": "Referer", "Host": "Host"}

// NewRequest finds the reads in the hand-written files of p.
func NewRequest(p *program.Program) *Request {
	r := &Request{read: map[parameter]bool{}, named: map[string]bool{}}
	for _, file := range p.Files {
		for c := range file.Syntax.Preorder((*ast.BasicLit)(nil), (*ast.Ident)(nil), (*ast.SelectorExpr)(nil), (*ast.BinaryExpr)(nil)) {
			if selector, ok := c.Node().(*ast.SelectorExpr); ok && headerMembers[selector.Sel.Name] != "" && typeName(file.Info, selector.X) == "*net/http.Request" {
				r.read[parameterOf("header", headerMembers[selector.Sel.Name])] = true
			}
			value := file.Info.Types[c.Node().(ast.Expr)].Value
			if value == nil || value.Kind() != constant.String {
				continue
			}
			if in := locationRead(file.Info, c); in != "" {
				r.read[parameterOf(in, constant.StringVal(value))] = true
			} else {
				r.named[strings.ToLower(constant.StringVal(value))] = true
			}
		}
	}
	return r
}

// Read reports whether code reads the parameter by name.
func (r *Request) Read(in, name string) bool { return r.read[parameterOf(in, name)] }

// Named reports whether code passes on or stores the name, so that a helper or a library may read a header by it.
func (r *Request) Named(name string) bool { return r.named[strings.ToLower(name)] }

// locationRead returns where in a request the constant text at c is looked up, notARead, or "" if that is not known.
func locationRead(info *types.Info, c inspector.Cursor) string {
	var reader string
	var source ast.Expr
	switch kind, _ := c.ParentEdge(); kind {
	case edge.ValueSpec_Values:
		if _, isConstant := info.Defs[c.Parent().Node().(*ast.ValueSpec).Names[0]].(*types.Const); isConstant {
			return notARead // each use of the constant is found by itself
		}
	case edge.IndexExpr_Index:
		source = c.Parent().Node().(*ast.IndexExpr).X
		reader = typeName(info, source)
		if kind, _ := c.Parent().ParentEdge(); kind == edge.AssignStmt_Lhs && readers[reader] != "" {
			return notARead
		}
	case edge.CallExpr_Args:
		call := c.Parent().Node().(*ast.CallExpr)
		method, isMethod := call.Fun.(*ast.SelectorExpr)
		if callee := typeutil.StaticCallee(info, call); callee != nil && isMethod {
			reader, source = callee.FullName(), method.X
		}
	}
	if readers[reader] == "header" && isResponseHeader(info, source) {
		return notARead
	}
	return readers[reader]
}

// isResponseHeader reports whether e is w.Header() or response.Header.
func isResponseHeader(info *types.Info, e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok {
		e = call.Fun
	}
	selector, ok := e.(*ast.SelectorExpr)
	return ok && (typeName(info, selector.X) == "net/http.ResponseWriter" || typeName(info, selector.X) == "*net/http.Response")
}

func typeName(info *types.Info, e ast.Expr) string { return types.TypeString(info.TypeOf(e), nil) }
