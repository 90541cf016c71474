package operations

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// iterator returns the client's method that yields the items of all an operation's pages.
func (p printer) iterator(op *Operation) *jen.Statement {
	successes, scheme := op.successes(), op.pages.Scheme
	v := successes[slices.IndexFunc(successes, func(v *variant) bool {
		return v.response == op.pages.Response && v.payload != nil && slices.Contains(v.payload.types, op.pages.Media.Type)
	})]
	if slices.ContainsFunc(successes, func(other *variant) bool { return other != v && other.payload != nil }) {
		scheme.Accept = op.pages.Media.Type
	}
	list, pointers, item := p.listIn(op, v)
	if item == nil {
		p.API.Findings = append(p.API.Findings, finding.Errorf(rule.PaginationInvalid, op.Model.Pagination.Pos,
			"%s: the items are not a slice within plain structs, so the client cannot yield them", op.Model.ID).
			WithFix("Describe the page without a union, a tuple or x-go-type on the way to its items."))
		return nil
	}

	arguments := []jen.Code{id("ctx")}
	var statements []jen.Code
	if op.params != nil {
		arguments = append(arguments, id("params"))
	}
	if op.bodies != nil {
		arguments = append(arguments, id("body"))
		if b := op.bodies[0]; scheme.InBody && op.bodyStruct == nil && b.optional && b.held.Kind == shape.Pointer {
			statements = append(statements, jen.If(id("body").Op("==").Nil()).Block(id("body").Op("=").New(p.Type(b.t))))
		}
	}
	options := id("options").Op("...").Add(p.Runtime("CallOption"))
	result := id("c").Dot(op.Name.String()).Call(append(arguments, id("options").Op("..."))...)
	get := append(p.getPage(op, v, result, pointers), jen.Return(list, jen.Nil()))
	statements = append(statements, id("scheme").Op(":=").Add(p.Value(scheme)), jen.Return(p.Paging("All").Call(id("scheme"), id("options"),
		jen.Func().Params(options).Params(jen.Index().Add(p.Type(item)), jen.Error()).Block(get...))))

	name := op.iterator.String()
	return emit.Comment(name+" yields the items of one page after another, from ["+p.ClientType.String()+"."+op.Name.String()+"].",
		"It asks for a page when the loop needs it. An error ends the loop, and means that the list is incomplete.", emit.Deprecation(op.Model.Deprecated)).
		Func().Params(id("c").Add(p.pointerTo(p.ClientType))).Id(name).Params(slices.Concat([]jen.Code{contextParam()}, p.arguments(op), []jen.Code{options})...).
		Qual("iter", "Seq2").Types(p.Type(item), jen.Error()).Block(statements...).Line()
}

// getPage returns the statements that declare the variable page from a call, and return if it has no items.
func (p printer) getPage(op *Operation, v *variant, call jen.Code, pointers []jen.Code) []jen.Code {
	noItems := id("err").Op("!=").Nil()
	for _, pointer := range pointers {
		noItems.Op("||").Add(pointer).Op("==").Nil()
	}
	check := jen.If(noItems).Block(jen.Return(jen.Nil(), id("err")))
	if len(op.successes()) == 1 {
		return []jen.Code{jen.List(id("page"), id("err")).Op(":=").Add(call), check}
	}
	return []jen.Code{
		jen.List(id("result"), id("err")).Op(":=").Add(call),
		jen.List(id("page"), id("ok")).Op(":=").Id("result").Assert(id(v.typeText())),
		jen.If(id("err").Op("==").Nil().Op("&&").Op("!").Id("ok")).Block(jen.Return(jen.Nil(), p.Paging("ErrNoPage"))),
		check,
	}
}

// listIn returns the expression for the items in the variable page, which is the variant v, and the pointers on the way there.
func (p printer) listIn(op *Operation, v *variant) (list *jen.Statement, pointers []jen.Code, item *shape.Type) {
	list = id("page")
	if v.wrapper != nil && !op.unwraps(v) {
		list.Dot("Body")
	}
	steps, item := p.shapes.PathToList(v.payload.t, source.Tokens(op.pages.Scheme.Items))
	for _, step := range steps {
		if step.Field == "" {
			pointers = append(pointers, list)
		} else {
			list = from(list).Dot(step.Field)
		}
	}
	return list, pointers, item
}
