package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/wire"
)

// Exports adds to f the methods through which the packages of importing projects use this one's types.
func (e *Emitter) Exports(f *jen.File) {
	f.Add(Comment("Other projects import this one. These methods are for their generated code, and may change in any release."))
	f.Line()
	for _, decl := range e.sortedDecls() {
		if decl.Form == shape.Alias || decl.Purpose != "" || !hasMethods(named(decl)) {
			continue
		}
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
		name := t.Decl.Package + "." + t.Decl.Name.String()
		e.tables.entries[table] = &tableEntry{table: table, key: name, digest: t.Decl.Name.String(), position: -1}
	}
}

// isSealed reports whether a oneOf's branches can all get a marker method. Go allows none on an imported type.
func isSealed(decl *shape.Decl) bool {
	return !slices.ContainsFunc(decl.Fields, func(branch *shape.Field) bool { return branch.Type.Imported() })
}

// EqualTables holds the pairs of tables that are known to say the same. The zero value is not ready: use make.
type EqualTables map[[2]*wire.Schema]bool

// Equal reports whether two tables, and all that they refer to, say the same.
func (known EqualTables) Equal(a, b *wire.Schema) bool {
	// Each pair is assumed to be equal while the rest are compared, so that cycles end.
	var assumed [][2]*wire.Schema
	for queue := [][2]*wire.Schema{{a, b}}; len(queue) > 0; queue = queue[1:] {
		pair := queue[0]
		if known[pair] {
			continue
		}
		known[pair], assumed = true, append(assumed, pair)
		first, firstNested := describe(pair[0])
		second, secondNested := describe(pair[1])
		if first != second {
			for _, pair := range assumed {
				delete(known, pair)
			}
			return false
		}
		for i := range firstNested {
			queue = append(queue, [2]*wire.Schema{firstNested[i], secondNested[i]})
		}
	}
	return true
}
