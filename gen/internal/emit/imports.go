package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/wire"
)

// Exports adds to f the methods through which the packages of importing projects use this one's types.
func (e *Emitter) Exports(files *Files) {
	files.Add(Comment("Other projects import this one. These methods are for their generated code, and may change in any release."))
	files.Line()
	for _, decl := range e.decls {
		if decl.Form == shape.Alias || decl.Purpose != "" || !hasMethods(named(decl)) {
			continue
		}
		f := files.Part(e.topic(decl)...)
		method := func(name string) *jen.Statement { return f.Func().Params(receiver(decl)).Id(name) }
		method(shape.DecodeMethod).Params(e.DecoderParam()).Values(jen.Id("v").Dot("decode").Call(d()))
		method(shape.EncodeMethod).Params(e.EncoderParams()).Values(jen.Id("v").Dot("encode").Call(enc(), key()))
		if decl.Form >= shape.Struct {
			method(shape.SchemaMethod).Params().Op("*").Add(e.Wire("Schema")).Values(jen.Return(e.Schema(decl.Schema)))
		}
		f.Line()
	}
}

// importedTable returns the expression for a table that belongs to an imported type, or nil. That type's decoder
// takes one pass only if it is led by its own table.
func (e *Emitter) importedTable(table *wire.Schema) *jen.Statement {
	t := e.shapes.ImportedTables[table]
	if t == nil {
		return nil
	}
	return jen.New(e.Type(t)).Dot(shape.SchemaMethod).Call()
}

// registerImported gives each imported table an entry that is never printed.
func (e *Emitter) registerImported() {
	for table, t := range e.shapes.ImportedTables {
		e.tables.entries[e.shapes.SharedTable(table)] = &tableEntry{table: table, digest: t.Decl.Name.String(), position: -1}
	}
}

// isSealed reports whether a oneOf's branches can all get a marker method. Go allows none on an imported type.
func isSealed(decl *shape.Decl) bool {
	return !slices.ContainsFunc(decl.Fields, func(branch *shape.Field) bool { return branch.Type.Imported() })
}

// unsealedInterface returns the narrowest interface that the branches of such a oneOf have in common. Only a pointer
// to a generated struct can unmarshal, so the compiler still refuses the struct itself.
func unsealedInterface(decl *shape.Decl) *jen.Statement {
	for _, branch := range decl.Fields {
		if branch.Type.Kind != shape.Pointer || !branch.Type.Elem.IsStruct() {
			return jen.Any()
		}
	}
	return jen.Interface(jen.Qual("encoding/json", "Unmarshaler"))
}
