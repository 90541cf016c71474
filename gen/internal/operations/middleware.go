package operations

import (
	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
)

// Guards reports whether the package has middleware.
func (a *API) Guards() bool { return a.Middleware && len(a.contract.Operations) > 0 }

func (p printer) middleware(f *emit.Files) {
	name, handler := p.middlewareFunc.String(), jen.Qual("net/http", "Handler")
	f.Add(emit.Comment(name+" returns middleware that enforces the contract in front of a router or any other handler.",
		"The handler gets only valid requests. A response that breaks the contract is logged and replaced by INTERNAL_ERROR.")).
		Func().Id(name).Params(id("options").Op("...").Add(p.Guard("Option"))).Func().Params(handler).Add(handler).
		Block(jen.Return(p.Guard("Middleware").Call(jen.Op("&").Id("catalog"), id("options").Op("..."))))
}
