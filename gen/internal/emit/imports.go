package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/wire"
)

// importedTable returns the expression for a table that belongs to an imported type, or nil. Reading that type
// takes one pass only under its own table.
func (e *Emitter) importedTable(table *wire.Schema) *jen.Statement {
	t := e.shapes.ImportedTables[table]
	if t == nil {
		return nil
	}
	return e.Wire("SchemaOf").Call(e.nilPointer(t))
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
