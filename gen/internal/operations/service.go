package operations

import (
	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
)

// serviceConstructor declares the constructor whose calls stay the same when the contract gains or loses security.
func (p printer) serviceConstructor(f *jen.File) {
	name, service := p.ServerFor.String(), id(p.Handler.String())
	head, arguments := jen.Func().Id(name), []jen.Code{id("service")}
	if p.Auth.Name != nil {
		// As a parameter's type, this interface would cost the caller's compiler time for each pair of operations.
		head.Types(id(principal).Any(), id("both").Interface(service, id(p.Auth.Name.String()).Types(id(principal))))
		service, arguments = id("both"), append(arguments, id("service"))
	}
	f.Add(emit.Comment(name+" is ["+p.NewServer.String()+"] for one value that serves the operations and, if the contract has security, authenticates their callers.")).
		Add(head).Params(id("service").Add(service), id("options").Op("...").Add(p.Runtime("ServerOption"))).Op("*").Add(p.Runtime("Server")).
		Block(jen.Return(id(p.NewServer.String()).Call(append(arguments, id("options").Op("..."))...))).Line()
}
