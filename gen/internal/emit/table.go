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

// tables gathers the schema tables that the package uses. They are printed
// last, as only then is it known which are shared.
type tables struct {
	// declared are the variable names of the tables that belong to a type.
	declared map[*wire.Schema]string
	uses     []tableUse
	entries  map[*wire.Schema]*entry
	alike    map[string]*entry
	// ordered has each entry after those that it refers to, cycles aside.
	ordered []*entry
}

type tableUse struct {
	table *wire.Schema
	code  *jen.Statement
}

// entry is one table, or several that are alike.
type entry struct {
	table *wire.Schema
	// name is empty for a table that is printed where it is used.
	name string
	// key is the same for tables that are alike.
	key  string
	uses int
	// position is in tables.ordered, counted from 1. It is 0 while the entry is being surveyed.
	position int
	// forward is set where an entry is referred to from within itself.
	forward bool
}

func (e *Emitter) nameTables() {
	t := &e.tables
	*t = tables{declared: map[*wire.Schema]string{}, entries: map[*wire.Schema]*entry{}, alike: map[string]*entry{}}
	decls := e.sortedDecls()
	claim := func(decl *shape.Decl, s *model.Schema, prefix string) {
		if table := e.shapes.Compiler.Schema(s); decl.Form != shape.Alias && t.declared[table] == "" {
			t.declared[table] = prefix + decl.Name.String()
		}
	}
	for _, decl := range decls {
		if decl.Schema.Name != "" || hasMethods(named(decl)) {
			claim(decl, decl.Schema, "schema")
		}
	}
	for _, decl := range decls {
		if decl.Form >= shape.Struct {
			claim(decl, decl.Layout, "shape")
		}
	}
}

// Schema returns an expression for the *wire.Schema of s.
func (e *Emitter) Schema(s *model.Schema) *jen.Statement { return e.Table(e.shapes.Compiler.Schema(s)) }

// Table returns an expression for a table that the shapes' Compiler made. Unless
// the table is a declared type's, it has its text only after Tables.
func (e *Emitter) Table(table *wire.Schema) *jen.Statement {
	if table == nil {
		return jen.Nil()
	}
	code := new(jen.Statement)
	if name := e.tables.declared[table]; name != "" {
		e.tables.uses = append(e.tables.uses, tableUse{table: table})
		return code.Op("&").Id(name)
	}
	e.tables.uses = append(e.tables.uses, tableUse{table, code})
	return of(code)
}

// Tables adds the tables to f. It comes after all other code.
func (e *Emitter) Tables(f *jen.File) {
	t := &e.tables
	for _, use := range t.uses {
		// Code refers to a table by name, so that it is one value and is prepared once.
		e.survey(use.table).uses += 2
	}
	variables := map[string]*entry{}
	for _, entry := range t.ordered {
		if entry.name == "" && (entry.uses > 1 || entry.forward) {
			entry.name = sharedName(entry)
		}
		for entry.name != "" && variables[entry.name] != nil {
			entry.name += "X"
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
		if entry.forward {
			forwards = append(forwards, jen.Id(forwardName(name)).Add(e.Wire("Schema")))
			links = append(links, jen.Id(forwardName(name)).Dot("Ref").Op("=").Op("&").Id(name))
		}
	}
	if len(links) > 0 {
		f.Add(Comment("Go lets no variable refer to itself, so recursive schemas go through these.")).Var().Defs(forwards...).Line()
		f.Func().Id("init").Params().Block(links...)
	}
}

func forwardName(name string) string { return "to" + strings.ToUpper(name[:1]) + name[1:] }

// survey enters a table and all that it refers to.
func (e *Emitter) survey(table *wire.Schema) *entry {
	t := &e.tables
	if known := t.entries[table]; known != nil {
		known.forward = known.forward || known.position == 0
		return known
	}
	own := &entry{table: table, name: t.declared[table]}
	own.key = cmp.Or(own.name, table.Name+"#"+strconv.Itoa(len(t.entries)))
	t.entries[table] = own
	var children []*entry
	text := describe(table, func(child *wire.Schema) string {
		children = append(children, e.survey(child))
		return children[len(children)-1].key
	})
	if own.name == "" && !own.forward {
		own.key = fmt.Sprintf("%X", sha256.Sum256([]byte(text)))
		if twin := t.alike[own.key]; twin != nil {
			t.entries[table] = twin
			return twin
		}
		t.alike[own.key] = own
	}
	for _, child := range children {
		child.uses++
	}
	t.ordered = append(t.ordered, own)
	own.position = len(t.ordered)
	return own
}

// sharedName says what a shared table accepts, as far as a name can.
func sharedName(entry *entry) string {
	s := entry.table
	name := "shared" + names.Words(s.Name) + strings.Join(typeNames(s.Types), "Or") + names.Words(s.Format)
	told := wire.Schema{Types: s.Types, Format: s.Format, Version: s.Version, Never: s.Never, Length: s.Length}
	if s.Version {
		name += "Version"
	}
	if s.Never {
		name += "Never"
	}
	if s.Length.Min > 0 {
		name += "Min" + strconv.Itoa(s.Length.Min)
	}
	if s.Length.HasMax {
		name += "Max" + strconv.Itoa(s.Length.Max)
	}
	if anyChild := func(*wire.Schema) string { return "?" }; describe(s, anyChild) != describe(&told, anyChild) {
		return name + fmt.Sprintf("%X", sha256.Sum256([]byte(entry.key)))[:6]
	}
	if name == "shared" {
		return "sharedAny"
	}
	return name
}

func typeNames(types wire.Types) (list []string) {
	for i, name := range slices.Backward([]string{"Null", "Boolean", "Integer", "Number", "String", "Array", "Object"}) {
		if types&(1<<i) != 0 {
			list = append(list, name)
		}
	}
	return list
}

func (e *Emitter) tableLiteral(own *entry) *jen.Statement {
	return e.Wire("Schema").Add(e.literal(own.table, func(child *wire.Schema) jen.Code {
		switch entry := e.tables.entries[child]; {
		case entry.position >= own.position:
			return jen.Op("&").Id(forwardName(entry.name))
		case entry.name != "":
			return jen.Op("&").Id(entry.name)
		default:
			return jen.Op("&").Add(e.tableLiteral(entry))
		}
	}))
}
