package ledger

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// goCode is the module's Go code. The names that charter generates link it to the contract.
type goCode struct {
	// whyAbsent says why there is no Go code. The other fields are then unset.
	whyAbsent string
	*program.Program
	names *gen.Output
	// served are the operations that have methods.
	served        []*model.Operation
	methods       map[*model.Operation]string
	handlers      map[*model.Operation][]handler
	codeVariables []codeVariable
}

// handler is a hand-written method with an operation's name and signature.
type handler struct {
	*types.Func
	stub bool
}

func newGoCode(p *program.Program, names *gen.Output) *goCode {
	c := &goCode{Program: p, names: names, methods: map[*model.Operation]string{}, handlers: map[*model.Operation][]handler{}}
	byMethod := map[string]*model.Operation{}
	for _, op := range names.Operations {
		c.served = append(c.served, op.Operation)
		c.methods[op.Operation], byMethod[op.Method] = op.Method, op.Operation
	}
	for _, file := range p.Files {
		for _, decl := range file.Syntax.Node().(*ast.File).Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok || decl.Recv == nil || byMethod[decl.Name.Name] == nil {
				continue
			}
			op := byMethod[decl.Name.Name]
			method, _ := file.Info.Defs[decl.Name].(*types.Func)
			if declared := c.interfaceMethod(op); method != nil && declared != nil && types.Identical(method.Type(), declared.Type()) {
				c.handlers[op] = append(c.handlers[op], handler{method, c.isStub(file.Info, decl.Body)})
			}
		}
	}
	c.dropUnrelatedMethods()
	c.codeVariables = codeVariables(p)
	return c
}

// dropUnrelatedMethods prefers the methods of types that implement the whole
// Handler interface. Another type, such as a database store, may have a method
// with an operation's name and signature by chance.
func (c *goCode) dropUnrelatedMethods() {
	declared := c.API.Scope().Lookup(c.names.Names.Handler)
	if declared == nil {
		return
	}
	iface, _ := declared.Type().Underlying().(*types.Interface)
	implementing := map[*types.Func]bool{}
	for _, pkg := range c.Packages {
		for _, name := range pkg.Types.Scope().Names() {
			t, ok := pkg.Types.Scope().Lookup(name).(*types.TypeName)
			if ok && iface != nil && c.HandWritten(t.Pos()) && types.Implements(types.NewPointer(t.Type()), iface) {
				for method := range types.NewMethodSet(types.NewPointer(t.Type())).Methods() {
					implementing[method.Obj().(*types.Func).Origin()] = true
				}
			}
		}
	}
	for op, handlers := range c.handlers {
		if kept := slices.DeleteFunc(slices.Clone(handlers), func(h handler) bool { return !implementing[h.Func] }); len(kept) > 0 {
			c.handlers[op] = kept
		}
	}
}

// isStub reports whether a body does nothing but return ErrNotImplemented.
func (c *goCode) isStub(info *types.Info, body *ast.BlockStmt) bool {
	if body == nil || len(body.List) != 1 {
		return false
	}
	ret, ok := body.List[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return false
	}
	values := c.errorValues(runtime.ErrNotImplemented.Name())
	return slices.ContainsFunc(slices.Collect(ast.Preorder(ret.Results[len(ret.Results)-1])), func(node ast.Node) bool {
		name, _ := node.(*ast.Ident)
		return slices.Contains(values, info.Uses[name])
	})
}

// implemented reports whether the operation has a handler that is not a stub.
func (c *goCode) implemented(op *model.Operation) bool {
	return slices.ContainsFunc(c.handlers[op], func(h handler) bool { return !h.stub })
}

// method returns a method of a generated type as it is on disk, or nil.
func (c *goCode) method(typeName string, op *model.Operation) *types.Func {
	declared := c.API.Scope().Lookup(typeName)
	if declared == nil {
		return nil
	}
	object, _, _ := types.LookupFieldOrMethod(declared.Type(), true, c.API, c.methods[op])
	method, _ := object.(*types.Func)
	return method
}

func (c *goCode) interfaceMethod(op *model.Operation) *types.Func {
	return c.method(c.names.Names.Handler, op)
}

// errorValues returns the variables of a code: the generated one and, for a standard code, the runtime's.
func (c *goCode) errorValues(name string) (values []types.Object) {
	for _, pkg := range append([]*types.Package{c.API}, c.API.Imports()...) {
		if pkg == c.API || c.Runtime(pkg) && impl.IsStandardCode(name) {
			if value := pkg.Scope().Lookup(c.names.Errors[name]); value != nil {
				values = append(values, value)
			}
		}
	}
	return values
}

func (c *goCode) errorName(name string) string { return c.API.Name() + "." + c.names.Errors[name] }

// missingFolderFix returns advice for an owner whose folder does not exist, and otherwise "".
func missingFolderFix(p *program.Program, folder string) string {
	if _, err := os.Stat(filepath.Join(p.Module.Dir, folder)); err == nil {
		return ""
	}
	relative, ok := strings.CutPrefix(folder, p.Module.Path+"/")
	if inProject := filepath.Join(p.Root(), folder); !ok {
		_, err := os.Stat(inProject)
		relative, ok = p.Module.Folder(inProject), err == nil
	}
	if ok {
		return fmt.Sprintf("An owner is a folder relative to the module: write %s.", relative)
	}
	return fmt.Sprintf("The module has no folder %s. Correct the name, or remove it.", folder)
}

// staleCode reports a declaration that the generated package on disk does not have.
func staleCode(pos source.Position, name string) finding.Finding {
	return finding.Errorf(rule.GeneratedStale, pos, "the generated code lacks %s, so it cannot be checked", name).WithFix("Run charter gen.")
}
