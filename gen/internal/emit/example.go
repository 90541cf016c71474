package emit

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// Examples prints the JSON values of a request as Go expressions of the generated types.
type Examples struct {
	*Emitter
	// Before has the statements that the expressions need.
	Before *[]jen.Code
}

// ForExamples returns an Emitter that prints only types and values, for code that imports the package pkg.
// It does not name the tables, which is slow in a large contract.
func ForExamples(shapes *shape.Builder, pkg, runtime string) *Emitter {
	return &Emitter{shapes: shapes, pkg: pkg, importPath: pkg, runtime: runtime, foreign: map[*shape.Type]jen.Code{}}
}

// Examples starts one example.
func (e *Emitter) Examples() *Examples { return &Examples{e, new([]jen.Code)} }

// inside returns the printer for the parts of t. Those of an imported type are named by that type's package.
func (x *Examples) inside(t *shape.Type) *Examples {
	for ; t.Kind == shape.Named; t = t.Decl.Underlying {
		if t.Decl.Package != "" {
			x = &Examples{x.From(t.Decl.Package), x.Before}
		}
		if t.Decl.Form > shape.Defined {
			break
		}
	}
	return x
}

// Local returns a variable of the example, under a name that hides no package.
func (x *Examples) Local(name string) *jen.Statement {
	hides := name == x.pkg
	for imported := range x.shapes.Imports {
		hides = hides || name == packageName(imported) && !slices.Contains(lowerNames, name) // those have an alias
	}
	if hides {
		name = "api" + strings.ToUpper(name[:1]) + name[1:]
	}
	return jen.Id(name)
}

// Render returns statements as text, or "" if they are not Go. Packages have the names that generated code gives them.
func (x *Examples) Render(statements *jen.Statement) string {
	file := jen.NewFile("main")
	file.ImportNames(map[string]string{x.pkg: x.pkg, x.runtime: "runtime"})
	x.aliasImports(file)
	var text strings.Builder
	if err := statements.RenderWithFile(&text, file); err != nil {
		return ""
	}
	return strings.TrimSpace(text.String())
}

// Of returns a valid value as an expression that can be assigned to a t.
func (x *Examples) Of(t *shape.Type, value *source.Node) *jen.Statement {
	switch target, inner := t.Target(), x.inside(t); target.Kind {
	case shape.Pointer:
		if target.Elem.Basis().Kind == shape.Named && target.Elem.Target().Decl.Form == shape.Defined {
			return jen.New(inner.Of(target.Elem, value))
		}
		return jen.Op("&").Add(inner.Of(target.Elem, value))
	case shape.Optional:
		return x.Runtime("Some").Call(inner.typed(target.Elem, value))
	case shape.Nullable:
		if value.Is(source.Null) {
			return x.Runtime("Null").Types(inner.Type(target.Elem)).Call()
		}
		return x.Runtime("NotNull").Call(inner.typed(target.Elem, value))
	case shape.List, shape.Map:
		return x.collection(t, value)
	case shape.Named:
		return x.declared(t, value)
	case shape.Foreign:
		return x.decoded(t, value)
	default:
		return x.scalar(target.Kind, value)
	}
}

// isConstant reports whether the values of a kind are written as untyped constants.
func isConstant(kind shape.Kind) bool { return kind >= shape.Bool && kind <= shape.Version }

// typed is Of for a place that does not give a constant its type.
func (x *Examples) typed(t *shape.Type, value *source.Node) *jen.Statement {
	if kind := t.Target().Kind; isConstant(t.Basis().Kind) && kind != shape.Bool && kind != shape.String && x.constant(t, value) == nil {
		return x.Type(t).Call(x.Of(t, value))
	}
	return x.Of(t, value)
}

// constant returns the name that an enum has for a value, or nil.
func (x *Examples) constant(t *shape.Type, value *source.Node) *jen.Statement {
	for ; t.Kind == shape.Named && t.Decl.Form <= shape.Defined; t = t.Decl.Underlying {
		for _, c := range t.Decl.Constants {
			if c.Value.Kind == value.Kind && c.Value.Text == value.Text && t.Decl.Package == "" {
				return x.Name(c.Name)
			}
		}
		if t.Decl.Form == shape.Defined {
			break
		}
	}
	return nil
}

func (x *Examples) collection(t *shape.Type, value *source.Node) *jen.Statement {
	var elements []jen.Code
	element, inner := t.Basis().Elem, x.inside(t)
	for _, item := range value.Items {
		elements = append(elements, inner.Of(element, item))
	}
	for _, m := range value.Members {
		elements = append(elements, Text(m.Key).Op(":").Add(inner.Of(element, m.Value)))
	}
	if len(elements) == 0 || len(elements) < 4 && isConstant(element.Basis().Kind) {
		return x.Type(t).Values(elements...)
	}
	return x.Type(t).Add(Lines(elements...))
}

func (x *Examples) declared(t *shape.Type, value *source.Node) *jen.Statement {
	decl, inner := t.Target().Decl, x.inside(t)
	if decl.Form == shape.Defined {
		switch kind, name := t.Basis().Kind, x.constant(t, value); {
		case name != nil:
			return name
		case isConstant(kind):
			return x.scalar(kind, value)
		case kind == shape.List || kind == shape.Map:
			return x.collection(t, value)
		}
		return x.Type(t).Call(inner.Of(decl.Underlying, value))
	}
	var fields []jen.Code
	set := func(name string, value jen.Code) { fields = append(fields, jen.Id(name).Op(":").Add(value)) }
	rest := &source.Node{Kind: value.Kind}
	switch decl.Form {
	case shape.Box:
		set("Value", inner.Of(decl.Underlying, value))
	case shape.OneOf, shape.AnyOf:
		i := slices.IndexFunc(decl.Fields, func(f *shape.Field) bool {
			return !x.shapes.Compiler.Merger.Flat(decl.Layout).Discriminator.Excludes(f.Index, value) &&
				x.shapes.Compiler.Schema(f.Schema).Accepts(value.JSON(), &wire.Options{Direction: wire.Request})
		})
		if i < 0 {
			return x.decoded(t, value)
		}
		if branch := decl.Fields[i]; decl.Form == shape.OneOf {
			set("Value", inner.typed(branch.Type, value))
		} else {
			set(branch.Name.String(), inner.Of(branch.Type, value))
		}
	case shape.Tuple:
		for i, item := range value.Items[:min(len(value.Items), len(decl.Fields))] {
			set(decl.Fields[i].Name.String(), inner.Of(decl.Fields[i].Type, item))
		}
		rest.Items = value.Items[len(fields):]
	default:
		if !value.Is(source.Object) {
			return x.decoded(t, value)
		}
		for _, m := range value.Members {
			if i := slices.IndexFunc(decl.Fields, func(f *shape.Field) bool { return f.Key == m.Key }); i < 0 {
				rest.Members = append(rest.Members, m)
			} else if decl.Fields[i].Constant == nil {
				set(decl.Fields[i].Name.String(), inner.Of(decl.Fields[i].Type, m.Value))
			}
		}
	}
	switch hasRest := len(rest.Items)+len(rest.Members) > 0; {
	case hasRest && decl.Rest != nil && !decl.MatchedOnly:
		set(decl.Rest.Name.String(), inner.Of(decl.Rest.Type, rest))
	case hasRest && (decl.Rest != nil || decl.Retained != nil):
		return x.decoded(t, value)
	}
	if fields == nil {
		return x.Type(t).Values()
	}
	return x.Type(t).Add(Lines(fields...))
}

// variable returns a name that the example does not have yet.
func (x *Examples) variable(name string) *jen.Statement {
	if len(*x.Before) > 0 {
		name = fmt.Sprint(name, len(*x.Before)+1)
	}
	return x.Local(name)
}

// decoded is the last resort, for a value that no literal can spell.
func (x *Examples) decoded(t *shape.Type, value *source.Node) *jen.Statement {
	name := x.variable("value")
	decode := jen.Qual("encoding/json", "Unmarshal").Call(jen.Index().Byte().Call(Text(string(value.JSON()))), jen.Op("&").Add(name))
	*x.Before = append(*x.Before, jen.Var().Add(name, x.Type(t)).Line().
		If(jen.Err().Op(":=").Add(decode), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Err())))
	return name.Clone()
}

func (x *Examples) scalar(kind shape.Kind, value *source.Node) *jen.Statement {
	parsed := func(name, function string) *jen.Statement {
		variable := x.variable(name)
		*x.Before = append(*x.Before, jen.List(variable, jen.Id("_")).Op(":=").Add(x.Runtime(function)).Call(Text(value.Text)))
		return variable.Clone()
	}
	switch kind {
	case shape.Raw:
		return jen.Qual("encoding/json", "RawMessage").Call(Text(string(value.JSON())))
	case shape.String, shape.Decimal:
		return Text(value.Text)
	case shape.UUID:
		return parsed("id", "ParseUUID")
	case shape.Date:
		return parsed("date", "ParseDate")
	case shape.Time:
		at, _ := time.Parse(time.RFC3339Nano, strings.ToUpper(value.Text)) // only a leap second fails, and any time is an example
		at = at.UTC()
		return jen.Qual("time", "Date").Call(jen.Lit(at.Year()), jen.Lit(int(at.Month())), jen.Lit(at.Day()),
			jen.Lit(at.Hour()), jen.Lit(at.Minute()), jen.Lit(at.Second()), jen.Lit(at.Nanosecond()), jen.Qual("time", "UTC"))
	case shape.Base64:
		data, _ := base64.StdEncoding.DecodeString(value.Text) // it has been validated
		return jen.Index().Byte().Call(jen.Lit(string(data)))
	case shape.File:
		return x.File(value, "")
	}
	return jen.Op(value.Text)
}

// File returns a runtime.File with a text as its content. mediaType may be empty.
func (x *Examples) File(value *source.Node, mediaType string) *jen.Statement {
	fields := []jen.Code{jen.Id("Content").Op(":").Qual("strings", "NewReader").Call(Text(value.Text))}
	if mediaType != "" && !strings.Contains(mediaType, "*") {
		fields = append(fields, jen.Id("ContentType").Op(":").Add(Text(mediaType)))
	}
	return x.Runtime("File").Values(fields...)
}
