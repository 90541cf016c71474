package emit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/equal"
	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// tables collects the schema tables that the package uses. They are printed last, because only then is it known which
// are used more than once. Each key of its maps is a result of SharedTable.
type tables struct {
	// declared has the type that a table belongs to, and the name of its variable.
	declared map[*wire.Schema]declaredTable
	// schemaNames are those of the named objects and unions, which may have no type.
	schemaNames map[*wire.Schema]string
	entries     map[*wire.Schema]*tableEntry
	variables   map[string]*tableEntry
	// ordered lists each entry after those that it refers to, except in cycles.
	ordered []*tableEntry
	shared  func(*wire.Schema) *wire.Schema
}

type declaredTable struct {
	decl *shape.Decl
	name string
}

// tableEntry is a table that the package uses.
type tableEntry struct {
	table *wire.Schema
	// name is empty for a table that is printed where it is used.
	name string
	// digest is a hash of the content, or the name of a table that belongs to a type.
	digest string
	// parents counts the references from other tables.
	parents int
	// position is the index in tables.ordered, counted from 1. It is 0 while the entry is being registered.
	position int
	// recursive is set where an entry is referred to from inside itself.
	recursive bool
}

// The prefixes of the variables that hold a type's Schema and, where it differs, its Layout.
const schemaPrefix, layoutPrefix = "schema", "layout"

func (e *Emitter) nameTables() {
	t := &e.tables
	*t = tables{
		declared: map[*wire.Schema]declaredTable{}, schemaNames: map[*wire.Schema]string{},
		entries: map[*wire.Schema]*tableEntry{}, variables: map[string]*tableEntry{}, shared: e.shapes.SharedTable,
	}
	e.registerImported()
	for _, table := range e.shapes.Compiler.Tables() {
		if name := e.shapes.Compiler.Name(table); name != "" && len(table.Properties)+len(table.Branches()) > 0 {
			t.schemaNames[t.shared(table)] = min(name, cmp.Or(t.schemaNames[t.shared(table)], name))
		}
	}
	// A plain scalar, list or map does not name its table, which unrelated schemas may share.
	decls := slices.DeleteFunc(slices.Clone(e.decls), func(decl *shape.Decl) bool {
		return decl.Form == shape.Alias || decl.Form == shape.Box || decl.Form == shape.Defined && (decl.Schema.Name == "" || decl.Constants == nil)
	})
	assign := func(decl *shape.Decl, s *model.Schema, prefix string) {
		if table := t.shared(e.shapes.Compiler.Schema(s)); t.declared[table].decl == nil {
			t.declared[table] = declaredTable{decl, prefix + decl.Name.String()}
		}
	}
	for _, named := range []bool{true, false} {
		for _, decl := range decls {
			if named == (decl.Schema.Name != "") {
				assign(decl, decl.Schema, schemaPrefix)
			}
		}
	}
	for _, decl := range decls {
		if decl.Form >= shape.Struct {
			assign(decl, decl.Layout, layoutPrefix)
		}
	}
}

// Schema returns an expression for the *wire.Schema of s.
func (e *Emitter) Schema(s *model.Schema) *jen.Statement { return e.Table(e.shapes.Compiler.Schema(s)) }

// Table returns an expression for a table that the shapes' Compiler made. Code refers to a table by name, so that it
// is one value and is prepared once.
func (e *Emitter) Table(table *wire.Schema) *jen.Statement {
	if table == nil {
		return jen.Nil()
	}
	if code := e.importedTable(table); code != nil {
		return code
	}
	return jen.Op("&").Id(e.tables.variable(e.tables.register(table)))
}

// variable gives an entry a variable if it has none, and returns its name.
func (t *tables) variable(entry *tableEntry) string {
	if entry.name == "" {
		base := t.declared[entry.table].name
		if base == "" {
			base = t.sharedName(entry)
		}
		entry.name = base
		for n := 2; t.variables[entry.name] != nil; n++ {
			entry.name = base + "_" + strconv.Itoa(n)
		}
		t.variables[entry.name] = entry
	}
	return entry.name
}

// Tables adds the tables to f. Call it after all other code is generated.
func (e *Emitter) Tables(f *Files) {
	t := &e.tables
	for _, entry := range t.ordered {
		if entry.parents > 1 || entry.recursive || t.declared[entry.table].decl != nil {
			t.variable(entry)
		}
	}
	var forwards, links []jen.Code
	for _, name := range slices.Sorted(maps.Keys(t.variables)) {
		entry, topic := t.variables[name], []string{name}
		if decl := t.declared[entry.table].decl; decl != nil {
			topic = e.topic(decl)
		}
		f.Part(topic...).Var().Id(name).Op("=").Add(e.tableLiteral(entry)).Line()
		if entry.recursive {
			forwards = append(forwards, jen.Id(forwardName(name)).Add(e.Wire("Schema")))
			links = append(links, jen.Id(forwardName(name)).Dot("Ref").Op("=").Op("&").Id(name))
		}
	}
	last := f.Part()
	if len(links) > 0 {
		last.Add(Comment("A variable cannot refer to itself in Go, so recursive schemas refer to these, which are connected below.")).Var().Defs(forwards...).Line()
	}
	if e.typeTables != nil {
		e.declarePackage(last, links)
	} else if len(links) > 0 {
		last.Func().Id("init").Params().Block(links...)
	}
}

func forwardName(name string) string { return "refTo" + strings.ToUpper(name[:1]) + name[1:] }

// register records a table and all tables that it refers to.
func (t *tables) register(table *wire.Schema) *tableEntry {
	table = t.shared(table)
	if known := t.entries[table]; known != nil {
		known.recursive = known.recursive || known.position == 0
		return known
	}
	own := &tableEntry{table: table, digest: cmp.Or(t.declared[table].name, t.schemaNames[table])}
	t.entries[table] = own
	text, nested := equal.DescribeTable(table)
	digests := []string{text}
	for _, s := range nested {
		child := t.register(s)
		child.parents++
		digests = append(digests, child.digest)
	}
	if t.declared[table].decl == nil {
		own.digest = hash(digests)
	}
	t.ordered = append(t.ordered, own)
	own.position = len(t.ordered)
	return own
}

func hash(texts []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(texts, ","))))
}

// typeNames returns the names of wire's constants for the types.
func typeNames(types wire.Types) (list []string) {
	for _, name := range types.Names() {
		list = append(list, names.Words(name))
	}
	return list
}

func (e *Emitter) tableLiteral(own *tableEntry) *jen.Statement {
	return e.Wire("Schema").Add(e.literal(own.table, func(child *wire.Schema) jen.Code {
		switch entry := e.tables.entries[e.tables.shared(child)]; {
		case e.shapes.ImportedTables[child] != nil:
			return e.importedTable(child)
		case entry.position >= own.position:
			return jen.Op("&").Id(forwardName(entry.name))
		case entry.name != "":
			return jen.Op("&").Id(entry.name)
		default:
			return jen.Op("&").Add(e.tableLiteral(entry))
		}
	}))
}
