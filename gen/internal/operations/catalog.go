package operations

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime"
)

func (p printer) errorValues(f *emit.Files) {
	var own, standard []jen.Code
	for _, e := range p.Errors {
		name, code := e.Name.String(), e.Code
		comment := name + " is " + code.Name() + ", with the status " + strconv.Itoa(code.Status()) + ": " + code.Title()
		if code.Status() == 0 {
			comment = name + " is " + code.Name() + ", which has no status, so a handler cannot return it: " + code.Title()
		}
		if e.Row == nil {
			standard = append(standard, emit.Comment(comment).Id(name).Op("=").Add(p.Runtime("Err"+names.Words(code.Name()))))
			continue
		}
		declare := p.Impl("DeclareCode").Call(emit.Text(code.Name()), jen.Lit(code.Status()), emit.Text(code.Title()))
		if e.details != nil {
			comment = strings.TrimSuffix(comment, ".") + ". Its method With attaches the details, and Details reads them."
		}
		if e.details != nil && e.Imported == nil {
			types := p.Package()
			if p.TablesOnly {
				types = jen.Nil()
			}
			declare = p.Impl("DeclareDetails").Types(p.Type(e.details)).Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true},
				declare, p.Schema(e.Row.Details), p.Described(e.details), types)
		}
		if e.Imported != nil {
			declare = e.Imported
		}
		own = append(own, emit.Comment(comment, e.Row.Description).Id(name).Op("=").Add(declare))
	}
	if own != nil {
		f.Add(emit.Comment("The contract's codes. A handler returns one, wrapped or not, and errors.Is finds it in a client's error.")).Var().Defs(own...).Line()
	}
	f.Add(emit.Comment("The standard codes, with which any operation may fail.")).Var().Defs(standard...)
}

func (p printer) errorValue(code runtime.Code) *jen.Statement {
	e := p.Errors[slices.IndexFunc(p.Errors, func(e Error) bool { return e.Code == code })]
	if e.details != nil {
		return p.Name(e.Name).Dot("Code")
	}
	return p.Name(e.Name)
}

func (p printer) catalogFile(f *emit.Files) {
	f.Add(emit.Comment(p.Catalog.String() + " returns every route with its schemas. It must not be changed.")).
		Func().Id(p.Catalog.String()).Params().Op("*").Add(p.Runtime("Catalog")).Values(jen.Return(jen.Op("&").Id("catalog"))).Line()

	var fields, codes []jen.Code
	add := func(name string, size int, value jen.Code) {
		if size > 0 {
			fields = append(fields, id(name).Op(":").Add(value))
		}
	}
	for _, code := range p.catalog.Errors {
		codes = append(codes, p.errorValue(code))
	}
	add("Server", len(p.catalog.Server), emit.Text(p.catalog.Server))
	add("BasePath", len(p.catalog.BasePath), emit.Text(p.catalog.BasePath))
	add("Routes", len(p.Operations), p.routeList(p.Operations))
	add("Webhooks", len(p.Webhooks), p.routeList(p.Webhooks))
	add("Schemes", len(p.catalog.Schemes), p.Value(p.catalog.Schemes))
	add("Security", len(p.catalog.Security), p.Value(p.catalog.Security))
	add("Errors", len(codes), jen.Index().Add(p.Runtime("Code"), emit.Lines(codes...)))
	add("Details", len(p.catalog.Details), p.Value(p.catalog.Details))
	if format := p.catalog.ErrorFormat; format != nil {
		fields = append(fields, id("ErrorFormat").Op(":").Add(p.Value(format)), id("ErrorSchema").Op(":").Add(p.Table(p.catalog.ErrorSchema)))
	}
	f.Var().Id("catalog").Op("=").Add(p.Runtime("Catalog"), emit.Lines(fields...)).Line()

	p.credentialOptions(f.File)
	for _, op := range slices.Concat(p.Operations, p.Webhooks) {
		op.part(f).Var().Id(op.local("route")).Op("=").Add(p.Value(op.route)).Line()
	}
}

func (p printer) routeList(ops []*Operation) *jen.Statement {
	var routes []jen.Code
	for _, op := range ops {
		routes = append(routes, id(op.local("route")))
	}
	return jen.Index().Op("*").Add(p.Runtime("Route"), emit.Lines(routes...))
}
