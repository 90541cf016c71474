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

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// tables collects the schema tables that the package uses. They are printed last, because only then is it known which
// are shared.
type tables struct {
	// declared are the variable names of the tables that belong to a type.
	declared map[*wire.Schema]string
	uses     []tableUse
	entries  map[*wire.Schema]*tableEntry
	byKey    map[string]*tableEntry
	// ordered lists each entry after those that it refers to, except in cycles.
	ordered []*tableEntry
}

type tableUse struct {
	table *wire.Schema
	code  *jen.Statement
}

// tableEntry is one table, or several equal ones.
type tableEntry struct {
	table *wire.Schema
	// name is empty for a table that is printed where it is used.
	name string
	// key is the same for equal tables.
	key string
	// digest is a hash of the content. Unlike key, it does not depend on the order in which tables are registered.
	digest string
	uses   int
	// position is the index in tables.ordered, counted from 1. It is 0 while the entry is being registered.
	position int
	// recursive is set where an entry is referred to from inside itself.
	recursive bool
}

// The prefixes of the variables that hold a type's Schema and, where it differs, its Layout.
const schemaPrefix, layoutPrefix = "schema", "layout"

func (e *Emitter) nameTables() {
	t := &e.tables
	*t = tables{declared: map[*wire.Schema]string{}, entries: map[*wire.Schema]*tableEntry{}, byKey: map[string]*tableEntry{}}
	e.registerImported()
	decls := e.sortedDecls()
	assign := func(decl *shape.Decl, s *model.Schema, prefix string) {
		if table := e.shapes.Compiler.Schema(s); decl.Form != shape.Alias && t.declared[table] == "" {
			t.declared[table] = prefix + decl.Name.String()
		}
	}
	for _, decl := range decls {
		if decl.Schema.Name != "" || hasMethods(named(decl)) {
			assign(decl, decl.Schema, schemaPrefix)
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

// Table returns an expression for a table that the shapes' Compiler made. Unless the table belongs to a declared type,
// the expression is empty until Tables has run.
func (e *Emitter) Table(table *wire.Schema) *jen.Statement {
	if table == nil {
		return jen.Nil()
	}
	if code := e.importedTable(table); code != nil {
		return code
	}
	code := new(jen.Statement)
	if name := e.tables.declared[table]; name != "" {
		e.tables.uses = append(e.tables.uses, tableUse{table: table})
		return code.Op("&").Id(name)
	}
	e.tables.uses = append(e.tables.uses, tableUse{table, code})
	return of(code)
}

// Tables adds the tables to f. Call it after all other code is generated.
func (e *Emitter) Tables(f *jen.File) {
	t := &e.tables
	for _, use := range t.uses {
		// Code refers to a table by name, so that it is one value and is prepared once.
		t.register(use.table).uses += 2
	}
	variables := map[string]*tableEntry{}
	for _, entry := range t.ordered {
		if entry.name == "" && (entry.uses > 1 || entry.recursive) {
			entry.name = t.sharedName(entry)
		}
		for base, n := entry.name, 2; entry.name != "" && variables[entry.name] != nil; n++ {
			entry.name = base + "_" + strconv.Itoa(n)
		}
		variables[entry.name] = entry
	}
	delete(variables, "")
	for _, use := range t.uses {
		if use.code != nil {
			use.code.Op("&").Id(t.entries[use.table].name)
		}
	}

	var forwards, links []jen.Code
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		entry := variables[name]
		f.Var().Id(name).Op("=").Add(e.tableLiteral(entry)).Line()
		if entry.recursive {
			forwards = append(forwards, jen.Id(forwardName(name)).Add(e.Wire("Schema")))
			links = append(links, jen.Id(forwardName(name)).Dot("Ref").Op("=").Op("&").Id(name))
		}
	}
	if len(links) > 0 {
		f.Add(Comment("A variable cannot refer to itself in Go, so recursive schemas refer to these, which init connects.")).Var().Defs(forwards...).Line()
		f.Func().Id("init").Params().Block(links...)
	}
}

func forwardName(name string) string { return "refTo" + strings.ToUpper(name[:1]) + name[1:] }

// register records a table and all tables that it refers to.
func (t *tables) register(table *wire.Schema) *tableEntry {
	if known := t.entries[table]; known != nil {
		known.recursive = known.recursive || known.position == 0
		return known
	}
	own := &tableEntry{table: table, name: t.declared[table], key: strconv.Itoa(len(t.entries))}
	own.digest = cmp.Or(own.name, table.Name)
	t.entries[table] = own
	text, nested := describe(table)
	var children []*tableEntry
	keys, digests := []string{text}, []string{text}
	for _, s := range nested {
		child := t.register(s)
		children, keys, digests = append(children, child), append(keys, child.key), append(digests, child.digest)
	}
	if own.name == "" {
		own.digest = hash(digests)
	}
	if own.name == "" && !own.recursive {
		own.key = hash(keys)
		if equal := t.byKey[own.key]; equal != nil {
			t.entries[table] = equal
			return equal
		}
		t.byKey[own.key] = own
	}
	for _, child := range children {
		child.uses++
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
		switch entry := e.tables.entries[child]; {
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
