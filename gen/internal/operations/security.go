package operations

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime"
)

// principal is the type parameter of an authenticator. It is unexported, so that it hides no generated type.
const principal = "principal"

// Authenticator is an interface with one method for each scheme that is in use.
type Authenticator struct {
	// Name is nil where no scheme is in use.
	Name    *names.Name
	schemes []*scheme
	// scoped names the schemes of which some requirement needs a scope.
	scoped map[string]bool
	// adapter is the function that makes a runtime.Authenticate of it.
	adapter string
}

type scheme struct {
	*runtime.Scheme
	description string
	// method is the authenticator's, and option the client's.
	method, option *names.Name
}

func (a *API) nameSchemes() {
	// One type may be both the handler and the authenticator.
	var methods names.Scope
	for _, op := range a.Operations {
		methods.Reserve(op.Name.String())
	}
	for i, s := range a.catalog.Schemes {
		request := names.NameRequest{
			Rank: names.Operation, Prefix: "Authenticate", Text: names.Words(s.Name),
			Others: []string{names.Spelled(s.Name), names.Words(s.Name) + "Scheme"}, SortKey: s.Name,
		}
		method := methods.Request(request)
		request.Prefix = "With"
		a.schemes = append(a.schemes, &scheme{s, a.contract.Schemes[i].Description, method, a.shapes.Scope.Request(request)})
	}
	methods.Assign()
	secure := func(ops []*Operation, requirements []runtime.Requirement, name, adapter string) (auth Authenticator) {
		requirements = slices.Clone(requirements)
		for _, op := range ops {
			requirements = append(requirements, op.route.Security...)
		}
		auth.scoped = map[string]bool{}
		for _, grant := range slices.Concat(requirements...) {
			auth.scoped[grant.Scheme] = auth.scoped[grant.Scheme] || len(grant.Scopes) > 0
		}
		auth.schemes = a.schemesOf(requirements)
		if len(auth.schemes) > 0 {
			auth.Name, auth.adapter = a.standardName(name, "API"+name), adapter
		}
		return auth
	}
	a.Auth = secure(a.Operations, a.catalog.Security, "Authenticator", "authenticate")
	a.hookAuth = secure(a.Webhooks, nil, "WebhookAuthenticator", "authenticateSender")
}

func (a *API) schemesOf(requirements []runtime.Requirement) []*scheme {
	grants := slices.Concat(requirements...)
	return slices.DeleteFunc(slices.Clone(a.schemes), func(s *scheme) bool {
		return !slices.ContainsFunc(grants, func(g runtime.Grant) bool { return g.Scheme == s.Name })
	})
}

// secret is one parameter that carries a credential, and its field of runtime.Credential.
type secret struct{ name, field string }

// secrets returns what a caller presents, and those words for a comment.
func (s *scheme) secrets() ([]secret, string) {
	switch {
	case s.MutualTLS:
		return []secret{{"certificate", "Certificate"}}, "a verified client certificate"
	case s.HTTP == "basic":
		return []secret{{"username", "Username"}, {"password", "Password"}}, "a user name and a password"
	case s.HTTP != "":
		return []secret{{"token", "Token"}}, "a " + s.HTTP + " token"
	}
	place := string(s.In)
	if s.In == runtime.InQuery {
		place += " parameter"
	}
	return []secret{{"key", "Token"}}, "the key in the " + place + " " + s.Parameter
}

func (s *scheme) params() *jen.Statement {
	secrets, _ := s.secrets()
	list := jen.ListFunc(func(g *jen.Group) {
		for _, secret := range secrets {
			g.Id(secret.name)
		}
	})
	if s.MutualTLS {
		return list.Op("*").Qual("crypto/x509", "Certificate")
	}
	return list.String()
}

// signature has a result for scopes only if the contract requires some. So an
// authenticator that ignores scopes stops compiling when the contract gets its first one.
func (auth *Authenticator) signature(s *scheme, result jen.Code) *jen.Statement {
	if auth.scoped[s.Name] {
		return jen.Params(contextParam(), s.params()).Params(id("caller").Add(result), id("scopes").Index().String(), id("err").Error())
	}
	return jen.Params(contextParam(), s.params()).Params(result, jen.Error())
}

func (auth *Authenticator) doc(s *scheme) string {
	_, what := s.secrets()
	if auth.scoped[s.Name] {
		what += ", and returns all the scopes that it has"
	}
	return "verifies " + what + "."
}

func (p printer) authenticator(f *jen.File, auth *Authenticator, whom string) {
	if auth.Name == nil {
		return
	}
	name := auth.Name.String()
	var methods, cases []jen.Code
	for _, s := range auth.schemes {
		methods = append(methods, emit.Comment(s.method.String()+" "+auth.doc(s), s.description).Id(s.method.String()).Add(auth.signature(s, id(principal))))
		arguments := []jen.Code{id("ctx")}
		secrets, _ := s.secrets()
		for _, secret := range secrets {
			arguments = append(arguments, id("credential").Dot(secret.field))
		}
		call := id("auth").Dot(s.method.String()).Call(arguments...)
		body := []jen.Code{jen.Return(call)}
		if !auth.scoped[s.Name] {
			body = []jen.Code{jen.List(id("caller"), id("err")).Op(":=").Add(call), jen.Return(id("caller"), jen.Nil(), id("err"))}
		}
		cases = append(cases, jen.Case(emit.Text(s.Name)).Block(body...))
	}
	f.Add(emit.Comment(name+" authenticates "+whom+". A handler finds the principal that it returns with runtime.Principal.",
		"A method refuses an unknown caller with ErrUnauthenticated. The server itself refuses one who lacks a scope that the operation requires.")).
		Type().Id(name).Types(id(principal).Any()).Interface(methods...).Line()

	verify := jen.Func().Params(contextParam(), id("scheme").String(), id("credential").Add(p.Runtime("Credential"))).Params(jen.Any(), jen.Index().String(), jen.Error()).
		Block(jen.Switch(id("scheme")).Block(cases...), jen.Return(jen.Nil(), jen.Nil(), p.errorValue(runtime.ErrUnauthenticated)))
	f.Func().Id(auth.adapter).Types(id(principal).Any()).Params(id("auth").Id(name).Types(id(principal))).Add(p.Runtime("Authenticate")).
		Block(jen.If(id("auth").Op("==").Nil()).Block(jen.Return(jen.Nil())), jen.Return(verify)).Line()
}

// credentialOptions declares a client's option for each scheme that the package's requests may need.
func (p printer) credentialOptions(f *jen.File) {
	for _, s := range p.schemes {
		wanted := p.Client && slices.Contains(p.Auth.schemes, s) || p.Server && slices.Contains(p.hookAuth.schemes, s)
		if s.MutualTLS || !wanted {
			continue
		}
		secrets, what := s.secrets()
		credential := p.Runtime("Credential").ValuesFunc(func(g *jen.Group) {
			for _, secret := range secrets {
				g.Id(secret.field).Op(":").Id(secret.name)
			}
		})
		f.Add(emit.Comment(s.option.String() + " makes a client present " + what + " to the operations that require " + s.Name + ".")).
			Func().Id(s.option.String()).Params(s.params()).Add(p.Runtime("ClientOption")).
			Block(jen.Return(p.Runtime("WithCredential").Call(emit.Text(s.Name), credential))).Line()
	}
}

// AuthenticatorStubs returns the methods of an authenticator that refuses everyone.
// Its principal is of type result, which must allow nil. e is as for Stubs.
func (a *API) AuthenticatorStubs(e *emit.Emitter, result jen.Code) (stubs []Stub) {
	for _, s := range a.Auth.schemes {
		results := []jen.Code{jen.Nil()}
		if a.Auth.scoped[s.Name] {
			results = append(results, jen.Nil())
		}
		refuse := jen.Return(append(results, printer{a, e}.errorValue(runtime.ErrUnauthenticated))...)
		stubs = append(stubs, Stub{Name: s.method.String(), Doc: a.Auth.doc(s), Signature: a.Auth.signature(s, result), Return: refuse})
	}
	return stubs
}
