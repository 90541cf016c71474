package gen

import (
	"cmp"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/operations"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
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
	name := cmp.Or(o.Package, "api")
	return &Calls{api, emit.ForExamples(shapes, name, cmp.Or(o.Runtime, RuntimePath))}
}

// Call returns the statements that make a client and call an operation, or "" if the client has no such method.
// params is the JSON object of the parameters. body is JSON too, and is sent as mediaType unless that is empty.
func (c *Calls) Call(op *model.Operation, params []byte, mediaType string, body []byte) string {
	if c == nil {
		return ""
	}
	return c.api.ExampleCall(c.emitter, op, params, mediaType, body)
}
