package gen

import (
	"cmp"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/operations"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/view"
)

// Calls writes example calls of a generated client. It is not for concurrent use.
type Calls struct {
	api     *operations.API
	emitter *emit.Emitter
}

// NewCalls chooses types and names as [Code] does, but prints no package. It returns nil if the contract is too large.
func NewCalls(c *model.Contract, o Options) *Calls {
	var shapes *shape.Builder
	var api *operations.API
	tooLarge := withinBudget(c, func(compiler *compile.Compiler) {
		shapes = shape.NewBuilder(c, compiler)
		shapes.Originals = o.Originals
		api = chooseTypes(c, shapes, useImports(c, shapes, o.Imports), o)
	})
	if tooLarge != nil {
		return nil
	}
	return newCalls(api, shapes, o)
}

func newCalls(api *operations.API, shapes *shape.Builder, o Options) *Calls {
	return &Calls{api, emit.ForExamples(shapes, cmp.Or(o.Package, "api"), cmp.Or(o.Runtime, RuntimePath))}
}

// Call returns the statements that make a client and call an operation, or "" if the client has no such method.
func (c *Calls) Call(call view.Call) string {
	if c == nil {
		return ""
	}
	return c.api.ExampleCall(c.emitter, call)
}
