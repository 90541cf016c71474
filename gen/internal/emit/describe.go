package emit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
)

// These have names that a user's file in the package is unlikely to declare.
const packageVariable, tableVariable = "wirePackage", "wireTypes"

// maxTableRows is the count of types above which each initial has a table of its own, so that the file can be split.
const maxTableRows = 800

// Codecs adds the table that describes the types to the runtime, and their JSON methods.
func (e *Emitter) Codecs(files *Files) {
	// An inline scalar is described where it is used, and validated as part of the value that contains it.
	decls := slices.DeleteFunc(slices.Clone(e.decls), func(decl *shape.Decl) bool {
		return decl.Form == shape.Alias || decl.Schema.Name == "" && !isDescribed(named(decl))
	})
	rows := map[string][]jen.Code{}
	for _, decl := range decls {
		initial := ""
		if len(decls) > maxTableRows {
			initial = string([]rune(decl.Name.String())[0])
		}
		rows[initial] = append(rows[initial], e.typeRow(decl))
	}
	if ofMaps := e.mapRows(decls); ofMaps != nil {
		rows[""] = append(rows[""], ofMaps...)
	}
	e.typeTables = []jen.Code{}
	for _, initial := range slices.Sorted(maps.Keys(rows)) {
		e.typeTables = append(e.typeTables, jen.Op("&").Id(tableVariable+initial))
		files.Part(initial).Var().Id(tableVariable+initial).Op("=").Index().Add(e.Wire("Type"), Lines(rows[initial]...)).Line()
	}

	for _, decl := range decls {
		if decl.Purpose != "" {
			continue
		}
		f, v, data := files.Part(e.topic(decl)...), jen.Id("v"), jen.Id("data")
		// The compiler makes a second MarshalJSON for the pointer type, and would inline this one there.
		f.Add(NoInline()).Func().Params(of(v).Id(decl.Name.String())).Id("MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).
			Values(jen.Return(jen.Id(packageVariable).Dot("Marshal").Call(jen.Op("&").Add(v))))
		unmarshal := f.Func().Params(receiver(decl)).Id("UnmarshalJSON").Params(of(data).Index().Byte()).Error()
		result := jen.Return(jen.Id(packageVariable).Dot("Unmarshal").Call(data, v))
		if decl.Form >= shape.Struct {
			unmarshal.Block(jen.Op("*").Add(v).Op("=").Id(decl.Name.String()).Values(), result).Line()
		} else {
			unmarshal.Values(result).Line()
		}
	}
}

// mapRows returns a row for each type of map in decls, except those that the runtime has compiled already.
func (e *Emitter) mapRows(decls []*shape.Decl) (rows []jen.Code) {
	values := map[string]*shape.Type{}
	add := func(t *shape.Type) {
		for ; t != nil; t = t.Target().Elem {
			if m := t.Target(); m.Kind == shape.Map && m.Elem.Target().Kind != shape.String && m.Elem.Target().Kind != shape.Raw {
				values[typeKey(m.Elem)] = withoutAliases(m.Elem)
			}
		}
	}
	for _, decl := range decls {
		add(decl.Underlying)
		for _, field := range fieldsOf(decl) {
			add(field.Type)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		rows = append(rows, jen.Values(
			keyed("Go", e.nilPointer(&shape.Type{Kind: shape.Map, Elem: values[key]})), keyed("Entries", e.Wire("MoveEntries").Types(e.Type(values[key])))))
	}
	return rows
}

// typeKey is the same for the types that are written alike, once aliases are followed.
func typeKey(t *shape.Type) string {
	t = t.Target()
	switch {
	case t.Elem != nil:
		return fmt.Sprint(typeKey(t.Elem), " ", t.Kind)
	case t.Kind == shape.Named:
		return t.Decl.Name.String() + " " + t.Decl.Package
	case t.Kind == shape.Foreign:
		return t.Origin.GoType + " " + t.Origin.GoImport
	}
	return scalars[t.Kind].name
}

// fieldsOf returns the fields of a type, and then the one for the other keys or items.
func fieldsOf(decl *shape.Decl) []*shape.Field {
	if decl.Rest == nil {
		return decl.Fields
	}
	return append(slices.Clone(decl.Fields), decl.Rest)
}

// declarePackage adds the variable through which the runtime gets the types. links connect the recursive schemas.
func (e *Emitter) declarePackage(f *jen.File, links []jen.Code) {
	fields := []jen.Code{keyed("Tables", jen.Index().Op("*").Index().Add(e.Wire("Type")).Values(e.typeTables...))}
	if len(links) > 0 {
		fields = append(fields, keyed("Link", jen.Func().Params().Block(links...)))
	}
	literal := jen.Op("&").Add(e.Wire("Package"), Lines(fields...))
	variable := f.Add(Comment("The runtime reads and writes each type by its fields, its schema and its row in " + tableVariable + ".")).
		Var().Id(packageVariable).Op("=")
	// The schemas of imported types are looked up during initialization. Until then they would accept anything, so the variable is nil.
	if len(e.shapes.ImportedTables) > 0 {
		variable.Parens(literal).Dot("Register").Call().Line()
		return
	}
	variable.Add(literal).Line()
	f.Var().Id("_").Op("=").Add(e.RegisterTypes())
}

// Package returns the *wire.Package of the types.
func (e *Emitter) Package() *jen.Statement { return jen.Id(packageVariable) }

// RegisterTypes returns a call that makes the types known, for a function that the initializer of a variable may call.
func (e *Emitter) RegisterTypes() *jen.Statement { return e.Package().Dot("Register").Call() }

func named(decl *shape.Decl) *shape.Type { return &shape.Type{Kind: shape.Named, Decl: decl} }

// isDescribed reports whether t is a declared type other than a scalar, so that its own row says all about it.
func isDescribed(t *shape.Type) bool {
	return t.Target().Kind == shape.Named && t.Basis().Kind > shape.File
}

func keyed(key string, value ...jen.Code) jen.Code { return jen.Id(key).Op(":").Add(value...) }

func (e *Emitter) nilPointer(t *shape.Type) *jen.Statement {
	return jen.Parens(jen.Op("*").Add(e.Type(t))).Call(jen.Nil())
}

var formNames = [...]string{shape.Struct: "Struct", shape.Tuple: "Tuple", shape.OneOf: "OneOf", shape.AnyOf: "AnyOf", shape.Box: "Box"}

// typeRow returns a wire.Type.
func (e *Emitter) typeRow(decl *shape.Decl) jen.Code {
	row := []jen.Code{keyed("Go", e.nilPointer(named(decl)))}
	add := func(when bool, key string, value jen.Code) {
		if when {
			row = append(row, keyed(key, value))
		}
	}
	schema, layout := e.shapes.Compiler.Schema(decl.Schema), e.shapes.Compiler.Schema(decl.Layout)
	add(decl.Form != shape.Defined, "Form", e.Wire(formNames[decl.Form]))
	add(schema != nil, "Schema", e.Table(schema))
	if decl.Form >= shape.Struct && decl.Form != shape.Box && e.shapes.SharedTable(layout) != e.shapes.SharedTable(schema) {
		add(true, "Layout", e.Table(layout))
	}
	var without []jen.Code
	for _, index := range unusedIndexes(decl, e.shapes) {
		without = append(without, jen.Lit(index))
	}
	add(without != nil, "Without", jen.Index().Int().Values(without...))
	add(decl.MatchedOnly, "MatchedOnly", jen.True())
	required := slices.IndexFunc(append(slices.Clone(decl.Fields), &shape.Field{}), func(f *shape.Field) bool { return !f.Required })
	add(decl.Form == shape.Tuple && required > 0, "RequiredItems", jen.Lit(required))
	switch fields := e.fieldRows(decl); len(fields) {
	case 0:
	case 1:
		add(true, "Fields", jen.Index().Add(e.Wire("Field")).Values(fields...))
	default:
		add(true, "Fields", jen.Index().Add(e.Wire("Field"), Lines(fields...)))
	}
	return jen.Values(row...)
}

// unusedIndexes lists the properties or branches of a type's layout that have no field.
func unusedIndexes(decl *shape.Decl, shapes *shape.Builder) (unused []int) {
	count := 0
	switch layout := shapes.Compiler.Schema(decl.Layout); decl.Form {
	case shape.Struct:
		count = len(layout.Properties)
	case shape.OneOf, shape.AnyOf:
		count = len(layout.Branches())
	}
	fields := decl.Fields
	for i := range count {
		if len(fields) > 0 && fields[0].Index == i {
			fields = fields[1:]
		} else {
			unused = append(unused, i)
		}
	}
	return unused
}

// fieldRows returns the wire.Fields of a type.
func (e *Emitter) fieldRows(decl *shape.Decl) (rows []jen.Code) {
	add := func(first jen.Code, facts []jen.Code) {
		if facts != nil {
			rows = append(rows, jen.Values(append([]jen.Code{first}, facts...)...))
		}
	}
	switch {
	case decl.Form == shape.Box:
		add(keyed("Name", jen.Lit("Value")), e.scalarFacts(decl.Underlying))
	case decl.Form == shape.Defined && isDescribed(named(decl)):
		add(nil, e.scalarFacts(decl.Underlying))
	case decl.Form == shape.Defined:
		add(nil, e.scalarFacts(named(decl)))
	}
	for _, field := range fieldsOf(decl) {
		facts := e.scalarFacts(field.Type)
		if field.Constant != nil {
			facts = append(facts, keyed("Constant", Text(string(field.Constant.JSON()))))
		}
		if field.Tag != nil {
			facts = append(facts, keyed("Tag", Text(field.TagValue)))
		}
		if decl.Form == shape.OneOf {
			add(nil, append([]jen.Code{keyed("Go", e.nilPointer(field.Type.Value()))}, facts...))
		} else {
			add(keyed("Name", jen.Lit(field.Name.String())), facts)
		}
	}
	return rows
}

// scalarFacts returns the fields As and Depth of a wire.Field for t, or nil if its Go type says enough.
func (e *Emitter) scalarFacts(t *shape.Type) []jen.Code {
	depth := 0
	for ; t.Target().Elem != nil; depth++ {
		t = t.Target().Elem
	}
	kind := t.Basis().Kind
	switch {
	case isDescribed(t):
		return nil
	case kind == shape.Foreign && depth > 0:
		return []jen.Code{keyed("As", jen.Op("&"), e.Wire("Foreign")), keyed("Depth", jen.Lit(depth))}
	case kind == shape.Foreign:
		return []jen.Code{keyed("As", jen.Op("&"), e.Wire("Foreign"))}
	case kind == shape.File:
		return []jen.Code{keyed("As", jen.Op("&"), e.Impl("File"))}
	case scalars[kind].as == "" || strings.HasPrefix(scalars[kind].pkg, "encoding/") && t.Target().Kind == kind:
		return nil
	}
	return []jen.Code{keyed("As", jen.Op("&"), e.Wire(scalars[kind].as))}
}

// Target returns what the runtime takes to read or write value, which is a t. If t is a pointer, it must not be nil.
func (e *Emitter) Target(value jen.Code, t *shape.Type) *jen.Statement {
	pointer := jen.Op("&").Add(value)
	if t.Kind == shape.Pointer {
		pointer, t = of(value), t.Elem
	}
	if facts := e.scalarFacts(t); facts != nil {
		return e.Wire("Field").Values(append([]jen.Code{keyed("Go", pointer)}, facts...)...)
	}
	return pointer
}

// Described returns the *wire.Field for values of t, which is nil if the type says enough.
func (e *Emitter) Described(t *shape.Type) *jen.Statement {
	if facts := e.scalarFacts(t); facts != nil {
		return jen.Op("&").Add(e.Wire("Field")).Values(facts...)
	}
	return jen.Nil()
}
