package compile

import (
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/model"
)

// Catalog returns the contract as the runtime enforces it. Its routes and
// webhooks are the contract's that are not planned, in order.
func (c *Compiler) Catalog(contract *model.Contract) *runtime.Catalog {
	catalog := &runtime.Catalog{Server: contract.Server, BasePath: contract.BasePath, Security: requirements(contract.Security)}
	for _, op := range contract.Operations {
		if !op.Planned {
			route := c.Route(op, false)
			if op.Server != contract.Server && strings.HasPrefix(op.Server, "http") && strings.Contains(op.Server, "://") {
				route.Server = op.Server
			}
			catalog.Routes = append(catalog.Routes, route)
		}
	}
	for _, op := range contract.Webhooks {
		if !op.Planned {
			catalog.Webhooks = append(catalog.Webhooks, c.Route(op, true))
		}
	}
	for _, s := range contract.Schemes {
		catalog.Schemes = append(catalog.Schemes, scheme(s))
	}
	for _, e := range contract.Errors {
		if !impl.IsStandardCode(e.Code) {
			catalog.Errors = append(catalog.Errors, impl.DeclareCode(e.Code, e.Status, e.Title))
			if e.Details != nil {
				catalog.Details = append(catalog.Details, runtime.CodeDetails{Code: e.Code, Schema: c.Schema(e.Details)})
			}
		}
	}
	if body := contract.ErrorBody; body != nil {
		catalog.ErrorFormat, catalog.ErrorSchema = &body.ErrorFormat, c.Schema(body.Schema)
	}
	return catalog
}

func scheme(s *model.SecurityScheme) *runtime.Scheme {
	switch s.Type {
	case "apiKey":
		return &runtime.Scheme{Name: s.Name, In: runtime.Location(s.In), Parameter: s.Parameter}
	case "http":
		return &runtime.Scheme{Name: s.Name, HTTP: s.Scheme}
	case "oauth2", "openIdConnect":
		return &runtime.Scheme{Name: s.Name, HTTP: "bearer"}
	}
	return &runtime.Scheme{Name: s.Name, MutualTLS: s.Type == "mutualTLS"}
}

func requirements(list []model.Requirement) (all []runtime.Requirement) {
	for _, uses := range list {
		requirement := runtime.Requirement{}
		for _, use := range uses {
			requirement = append(requirement, runtime.Grant{Scheme: use.Name, Scopes: slices.Concat(use.Scopes)})
		}
		all = append(all, requirement)
	}
	return all
}

// Route returns one operation as the runtime enforces it. Its responses are those of [Responses], in order.
func (c *Compiler) Route(op *model.Operation, webhook bool) *runtime.Route {
	route := &runtime.Route{
		ID: op.ID, Method: op.Method, Path: op.Path, Tags: slices.Concat(op.Tags), Security: requirements(op.Security),
		Params:     c.params(c.Parameters(op), c.ParamsSchema(op)),
		Deprecated: op.Deprecated, ServerOnly: op.ServerOnly, Webhook: webhook,
	}
	if !webhook {
		route.BasePath, route.Deprecation = op.BasePath, c.Deprecation(op)
	}
	if n := len(op.Parameters); len(route.Params.List) > n {
		route.Params.List[n].Implied = true
	}
	if op.Body != nil {
		route.Body = &runtime.Body{Required: op.Body.Required, Content: c.content(op.Body.Content, false)}
	}
	for _, r := range Responses(op) {
		route.Responses = append(route.Responses, runtime.Response{
			Status: r.Status, Headers: c.params(r.Headers, c.HeadersSchema(r)), Content: c.content(r.Content, true),
		})
	}
	for _, code := range op.Errors {
		route.Errors = append(route.Errors, code.Name)
	}
	return route
}

// Responses returns an operation's responses. One that declares only failures
// still has to succeed somehow, so it gets a 2XX with no body.
func Responses(op *model.Operation) []*model.Response {
	if slices.ContainsFunc(op.Responses, func(r *model.Response) bool { return r.Status < "4" || r.Status == "default" }) {
		return op.Responses
	}
	return append(slices.Clip(op.Responses), &model.Response{Status: "2XX", Pos: op.Pos})
}
