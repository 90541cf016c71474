package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/operations"
	"github.com/charter/charter/schemas/contract/model"
)

// Names are the Go names of the declarations that every package has. A name is empty if its part was not generated.
type Names struct {
	// Handler is the server's interface, and Authenticator the generic one that NewServer then takes too.
	Handler, Authenticator, NewServer string
	// ServerFor is NewServer for one value that is both.
	ServerFor string
	// Document is the function that returns the served document.
	Document          string
	Client, NewClient string
}

// Operation links a generated operation to its method on the handler and the client.
type Operation struct {
	Operation *model.Operation
	Method    string
}

// Stub is a method for the user to fill in.
type Stub = operations.Stub

// Stubs returns the methods of a handler that answers NOT_IMPLEMENTED, for a package that imports this one from path.
func (o *Output) Stubs(path string) []Stub { return o.api.Stubs(o.emitter.From(path)) }

// AuthenticatorStubs is Stubs for an authenticator that refuses everyone. principal must be a type that can be nil.
func (o *Output) AuthenticatorStubs(path string, principal jen.Code) []Stub {
	return o.api.AuthenticatorStubs(o.emitter.From(path), principal)
}

// describeOperations fills in o.Errors, o.Operations and o.Names.
func (o *Output) describeOperations() {
	a := o.api
	o.Errors = map[string]string{}
	for _, e := range a.Errors {
		o.Errors[e.Code.Name()] = e.Name.String()
	}
	for _, op := range a.Operations {
		o.Operations = append(o.Operations, Operation{op.Model, op.Name.String()})
	}
	if a.Serves() {
		o.Names.Handler, o.Names.NewServer, o.Names.Document = a.Handler.String(), a.NewServer.String(), a.Document.String()
		o.Names.ServerFor = a.ServerFor.String()
		if a.Auth.Name != nil {
			o.Names.Authenticator = a.Auth.Name.String()
		}
	}
	if o.Files["client.go"] != nil {
		o.Names.Client, o.Names.NewClient = a.ClientType.String(), a.NewClient.String()
	}
}
