package emit

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
)

// Declarations adds every type, with its constants and getters, to f.
func (e *Emitter) Declarations(files *Files) {
	for _, decl := range e.decls {
		if decl.Form == shape.Alias && decl.Underlying.Kind == shape.Foreign && decl.Schema.GoType == decl.Name.String() {
			continue // its author declares it in this package
		}
		if decl.CopyOf != nil {
			continue
		}
		f := files.Part(e.topic(decl)...)
		f.Add(e.typeComment(decl)).Type().Id(decl.Name.String()).Add(e.definition(decl)).Line()
		if len(decl.Constants) > 0 {
			f.Add(constants(decl)).Line()
		}
		if decl.Form == shape.OneOf {
			e.sealedInterface(f, decl)
		}
		if decl.Form == shape.Defined && decl.Schema.Name != "" {
			e.forwardingMethods(f, decl)
		}
		for _, field := range decl.Fields {
			if field.Getter != nil {
				f.Add(e.getter(decl, field)).Line()
			}
		}
	}
}

func (e *Emitter) definition(decl *shape.Decl) *jen.Statement {
	switch decl.Form {
	case shape.Alias:
		return jen.Op("=").Add(e.Type(decl.Underlying))
	case shape.Defined:
		return e.Type(decl.Underlying)
	case shape.Box:
		return jen.Struct(jen.Id("Value").Add(e.Type(decl.Underlying)))
	}
	return jen.StructFunc(func(g *jen.Group) {
		if decl.Form == shape.OneOf {
			g.Id("Value").Id(decl.Interface.String())
		} else {
			for _, field := range decl.Fields {
				g.Add(fieldComment(field)).Id(field.Name.String()).Add(e.Type(field.Type)).Add(fieldTag(decl, field))
			}
		}
		e.specialFields(g, decl)
	})
}

func (e *Emitter) specialFields(g *jen.Group, decl *shape.Decl) {
	add := func(name string, t jen.Code, comment string) {
		field := g.Add(Comment(name + " " + comment)).Id(name).Add(t)
		if decl.Form != shape.Tuple {
			field.Tag(map[string]string{"json": "-"}) // it is not a key, so other encoders must not write it as one
		}
	}
	raw := e.Type(&shape.Type{Kind: shape.Raw})
	switch {
	case decl.Rest == nil:
	case decl.Form == shape.Tuple:
		add(decl.Rest.Name.String(), e.Type(decl.Rest.Type), "holds the items that follow.")
	default:
		add(decl.Rest.Name.String(), e.Type(decl.Rest.Type), "holds the other keys that the schema allows.")
	}
	if decl.Untyped {
		add(wire.NonObjectField, raw, "holds a value that is not an object, which a schema without a type allows. The other fields are then unset.")
	}
	if decl.Retained != nil {
		add(decl.Retained.String(), jen.String(), "holds undeclared keys, as a JSON object, if the value was not valid without them.")
	}
	if keepsUndeclared(decl) {
		kept := raw
		if !decl.Open {
			kept = jen.String() // so that the struct can be compared with ==
		}
		add(wire.UndeclaredField, kept, "holds the keys that a server sent and the contract lacks. The client sends them back.")
	}
	if decl.Original != nil {
		add(decl.Original.String(), jen.Op("*").Add(e.Runtime("Original")), "is set by decoding if several branches match, so that an edit of any one is encoded.")
	}
	if keepsUnknown(decl) {
		add(wire.UnknownField, raw, "holds a value from a newer server that matches no branch.")
	}
}

func keepsUndeclared(decl *shape.Decl) bool {
	return decl.Form == shape.Struct && decl.Received && (decl.Open || decl.Purpose == "") && (decl.Rest == nil || decl.MatchedOnly)
}

func keepsUnknown(decl *shape.Decl) bool {
	return decl.Received && (decl.Form == shape.OneOf || decl.Form == shape.AnyOf)
}

var plainKey = lazyregexp.New(`^[\pL\d_$@.:/][\pL\d_$@.:/+-]*$`)

// fieldTag shows a field's key to readers and tools. The runtime does not use it.
func fieldTag(decl *shape.Decl, field *shape.Field) *jen.Statement {
	switch {
	case decl.Form != shape.Struct || decl.Purpose != "" || !plainKey.MatchString(field.Key):
		return jen.Null()
	case field.Required:
		return jen.Tag(map[string]string{"json": field.Key})
	}
	return jen.Tag(map[string]string{"json": field.Key + ",omitzero"})
}

// Deprecation is the paragraph that makes tools warn of a name, or nothing.
func Deprecation(deprecated bool) string {
	if deprecated {
		return "Deprecated: the contract marks this as deprecated."
	}
	return ""
}

func (e *Emitter) typeComment(decl *shape.Decl) *jen.Statement {
	s, name := decl.Schema, decl.Name.String()
	summary := ""
	switch {
	case decl.Purpose != "":
		summary = name + " " + decl.Purpose
	case decl.Form == shape.OneOf:
		summary = name + " holds exactly one branch. Switch on the type of its Value."
	case decl.Form == shape.AnyOf:
		summary = name + " holds every branch that its value matches. Set at least one."
	case s.Name != "" && s.Name != name:
		summary = name + " is the schema " + s.Name + "."
	}
	return Comment(summary, description(s), plannedNote(decl), Deprecation(s.Deprecated))
}

func plannedNote(decl *shape.Decl) string {
	if decl.Schema.Planned {
		return decl.Name.String() + " is planned: no operation uses it yet."
	}
	return ""
}

// description returns a schema's description, or else a title that says more than a name would.
func description(s *model.Schema) string {
	if s.Description == "" && strings.Count(s.Title, " ") > 3 {
		return s.Title
	}
	return s.Description
}

func fieldComment(field *shape.Field) *jen.Statement {
	s := field.Schema
	var notes []string
	switch {
	case field.Constant != nil:
		notes = append(notes, "It is always "+string(field.Constant.JSON())+". The zero value is encoded as that too.")
	case len(s.Enum) == 1:
		notes = append(notes, "Its only value is "+string(s.Enum[0].JSON())+".")
	}
	if s.ReadOnly {
		notes = append(notes, "It is only sent in responses.")
	}
	if s.WriteOnly {
		notes = append(notes, "It is only sent in requests.")
	}
	text := s.Description
	if named := field.Type.Value(); named.Kind == shape.Named && named.Decl.CopyOf == nil && named.Decl.Schema.Name != "" && named.Decl.Schema.Description == text {
		text = "" // it is already on the type
	}
	return Comment(text, strings.Join(notes, " "), Deprecation(s.Deprecated))
}

// forwardingMethods gives a named version, UUID, date or time the methods of its underlying type, which a defined type
// does not inherit.
func (e *Emitter) forwardingMethods(f *jen.File, decl *shape.Decl) {
	kind, basis, name := decl.Underlying.Kind, e.Type(decl.Underlying), decl.Name.String()
	if kind != shape.Version && kind != shape.UUID && kind != shape.Date && kind != shape.Time {
		return
	}
	value := of(basis).Call(jen.Id("v"))
	f.Func().Params(jen.Id("v").Id(name)).Id("String").Params().String().Values(jen.Return(of(value).Dot("String").Call())).Line()
	store := jen.Func().Params(jen.Id("v").Id(name)).Id("Value").Params().Params(jen.Qual("database/sql/driver", "Value"), jen.Error())
	if kind == shape.Time { // which database/sql scans by itself
		f.Add(Comment("Value lets database/sql store it.")).Add(store).Values(jen.Return(value, jen.Nil())).Line()
		return
	}
	f.Add(Comment("Value and Scan let database/sql store it.")).Add(store).Values(jen.Return(of(value).Dot("Value").Call())).Line()
	f.Func().Params(receiver(decl)).Id("Scan").Params(jen.Id("column").Any()).Error().
		Values(jen.Return(jen.Parens(jen.Op("*").Add(basis)).Call(jen.Id("v")).Dot("Scan").Call(jen.Id("column")))).Line()
}

func constants(decl *shape.Decl) *jen.Statement {
	return Comment("The values of " + decl.Name.String() + ".").Const().DefsFunc(func(g *jen.Group) {
		for _, c := range decl.Constants {
			g.Add(Comment(c.Description)).Id(c.Name.String()).Id(decl.Name.String()).Op("=").Add(literal(c.Value))
		}
	})
}

// distinctBranches drops a branch whose Go type an earlier one has too.
func distinctBranches(decl *shape.Decl) []*shape.Field {
	seen := map[*shape.Decl]bool{}
	return slices.DeleteFunc(slices.Clone(decl.Fields), func(branch *shape.Field) bool {
		target := branch.Type.Value().Target().Decl
		repeated := seen[target]
		seen[target] = true
		return repeated
	})
}

func (e *Emitter) sealedInterface(f *jen.File, decl *shape.Decl) {
	marker := "is" + decl.Name.String()
	var list []string
	for _, branch := range distinctBranches(decl) {
		name := branch.Type.Value().Decl.Name.String()
		if from := branch.Type.Value().Decl.Package; from != "" {
			name = from + "." + name
		}
		if branch.Type.Kind == shape.Pointer {
			name = "*" + name
		}
		list = append(list, "["+name+"]")
	}
	declaration := f.Add(Comment(decl.Interface.String() + " is one of " + strings.Join(list, ", ") + ".")).Type().Id(decl.Interface.String())
	if !isSealed(decl) {
		declaration.Add(unsealedInterface(decl)).Line()
		return
	}
	declaration.Interface(jen.Id(marker).Params()).Line()
	for _, branch := range distinctBranches(decl) {
		f.Func().Params(e.Type(branch.Type)).Id(marker).Params().Block()
	}
	f.Line()
}

func (e *Emitter) getter(decl *shape.Decl, field *shape.Field) *jen.Statement {
	t, value, fallback := field.Type, fieldOf(field), field.Schema.Default
	result := t
	held, present := value, IsSet(value, t)
	if t.Kind == shape.Optional || t.Kind == shape.Nullable {
		result, held = t.Elem, of(value).Dot("Value")
	}
	if t.Kind == shape.Nullable {
		present = of(value).Dot("Set").Op("||").Add(value).Dot("Null")
	}
	body := []jen.Code{jen.If(present).Block(jen.Return(held))}
	switch supplied := jen.Id("value"); {
	case t.Kind == shape.Optional && shape.Literal(result, fallback):
		body = []jen.Code{jen.Return(of(value).Dot("Or").Call(literal(fallback)))}
	case shape.Literal(result, fallback):
		body = append(body, jen.Return(literal(fallback)))
	default:
		declare := jen.Var().Add(supplied).Add(e.Type(result))
		if result.Kind == shape.Pointer {
			declare = of(supplied).Op(":=").New(e.Type(result.Elem))
		}
		body = append(body, declare, jen.Id(packageVariable).Dot("Default").Call(Text(string(fallback.JSON())), e.Target(supplied, result)), jen.Return(supplied))
	}
	return Comment(field.Getter.String() + " returns " + field.Name.String() + ", or its default where it is absent.").
		Func().Params(receiver(decl)).Id(field.Getter.String()).Params().Add(e.Type(result)).Block(body...)
}

func receiver(decl *shape.Decl) *jen.Statement { return jen.Id("v").Op("*").Id(decl.Name.String()) }

func fieldOf(field *shape.Field) *jen.Statement { return jen.Id("v").Dot(field.Name.String()) }
