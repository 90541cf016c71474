package shape

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/charter/charter/gen/internal/equal"
	"github.com/charter/charter/runtime/wire"
)

// Every schema first gets a type and a name of its own. Of the types that say the same, one then keeps its definition
// and the others become its aliases. So sharing never changes which schema has a name.

// sharing holds what a Builder knows of equal tables and types.
type sharing struct {
	// Originals are the Go names of the named schemas that stand for their copies. Set it before Finish to those of the
	// last run, so that a newcomer that says the same does not take their copies. Finish replaces it.
	Originals []string

	// tables maps each table to the first that says the same.
	tables map[*wire.Schema]*wire.Schema
	// distinct are the groups from KeepDistinct.
	distinct [][]*Decl
}

// KeepDistinct keeps the types from becoming one, so that a type switch can tell them apart.
func (b *Builder) KeepDistinct(decls []*Decl) { b.distinct = append(b.distinct, decls) }

// SharedTable returns the table that stands for all that say the same as table. It is valid after Finish.
func (b *Builder) SharedTable(table *wire.Schema) *wire.Schema { return cmp.Or(b.tables[table], table) }

func (b *Builder) shareTables() {
	all := b.Compiler.Tables()
	classes := equal.Classes(all, func(table *wire.Schema) (string, []*wire.Schema) {
		if t := b.ImportedTables[table]; t != nil {
			return t.Decl.Package + "." + t.Decl.Name.String(), nil
		}
		return equal.DescribeTable(table)
	})
	first := map[int]*wire.Schema{}
	b.tables = make(map[*wire.Schema]*wire.Schema, len(all))
	for _, table := range all {
		first[classes[table]] = cmp.Or(first[classes[table]], table)
		b.tables[table] = first[classes[table]]
	}
}

// shareTypes turns copies into aliases. The tables must be shared, and the names assigned.
func (b *Builder) shareTypes() {
	decls := b.byPriority()
	outlines := map[*Decl]*outline{}
	alike := equal.Classes(decls, func(d *Decl) (string, []*Decl) {
		outlines[d] = b.outlineOf(d)
		return outlines[d].text.String(), outlines[d].inner
	})
	// Types that must stay apart keep apart those that contain them, so the search is repeated.
	identities := b.identities(decls, alike)
	same := equal.Classes(decls, func(d *Decl) (string, []*Decl) {
		return fmt.Sprint(alike[d], identities[d]), outlines[d].inner
	})
	first := map[int]*Decl{}
	for _, d := range decls {
		original := first[same[d]]
		if original == nil {
			first[same[d]] = d
			continue
		}
		d.CopyOf, d.unshared = original, d.Underlying
		d.Form, d.Underlying = Alias, &Type{Kind: Named, Decl: original}
	}
}

// standing says how much a type's name matters.
type standing uint8

const (
	// A public schema is a file or a component. It always has a type of its own.
	public standing = iota
	// A local one is under $defs. It may be a copy of a schema of the same name in another file.
	local
	inline
)

func (b *Builder) standingOf(d *Decl) standing {
	switch s := d.Schema; {
	case b.named[s] != d.Name:
		return inline
	case s.Pointer == "" || strings.HasPrefix(s.Pointer, "/components/") || !strings.Contains(s.Pointer, "/$defs/") && !strings.Contains(s.Pointer, "/definitions/"):
		return public
	}
	return local
}

// byPriority returns the types that have a definition, each before those that would be its copies.
func (b *Builder) byPriority() []*Decl {
	type ranked struct {
		decl  *Decl
		ranks [4]int
	}
	recorded := map[string]bool{}
	for _, name := range b.Originals {
		recorded[name] = true
	}
	later := map[bool]int{true: 1}
	var list []ranked
	for _, d := range b.Decls {
		if name, s := d.Name.String(), b.standingOf(d); d.Form != Alias {
			list = append(list, ranked{d, [4]int{later[s == inline || !recorded[name]], int(s), later[d.Schema.Deprecated], len(name)}})
		}
	}
	slices.SortFunc(list, func(x, y ranked) int {
		return cmp.Or(slices.Compare(x.ranks[:], y.ranks[:]), cmp.Compare(x.decl.Name.String(), y.decl.Name.String()))
	})
	decls := make([]*Decl, len(list))
	for i := range list {
		decls[i] = list[i].decl
	}
	return decls
}

// identity tells apart types that are alike.
type identity struct {
	// name is that of the named schema that the type is, or is a copy of.
	name string
	// own is the Go name of a type that nothing else may share.
	own string
	// repeat counts the earlier types of its group from KeepDistinct that it would otherwise be.
	repeat int
}

// identities decides which of the types that are alike must stay apart, and sets b.Originals.
func (b *Builder) identities(decls []*Decl, alike map[*Decl]int) map[*Decl]identity {
	type key struct {
		class int
		identity
	}
	identities, originals, taken := map[*Decl]identity{}, map[int]*Decl{}, map[key]bool{}
	b.Originals = nil
	for _, d := range decls {
		class, standing := alike[d], b.standingOf(d)
		original := originals[class]
		if standing != public && original != nil {
			b.Originals = append(b.Originals, original.Name.String())
		}
		if standing == inline {
			identities[d] = identities[original]
			continue
		}
		// A bundle has "shop/Order" for the file shop/Order.json.
		id := identity{name: cmp.Or(d.Schema.GoName, path.Base(d.Schema.Name))}
		if standing == public && taken[key{class, id}] {
			id.own = d.Name.String()
		}
		identities[d], originals[class], taken[key{class, id}] = id, cmp.Or(original, d), true
	}
	slices.Sort(b.Originals)
	b.Originals = slices.Compact(b.Originals)

	groups := map[*Decl]int{}
	for i, group := range b.distinct {
		b.distinct[i] = withoutRepeats(group)
		for _, d := range b.distinct[i] {
			groups[d]++
		}
	}
	for _, group := range b.distinct {
		slices.SortStableFunc(group, func(x, y *Decl) int { return cmp.Compare(b.standingOf(x), b.standingOf(y)) })
		seen := map[key]int{}
		for _, d := range group {
			id := identities[d]
			id.repeat = seen[key{alike[d], id}]
			seen[key{alike[d], identities[d]}]++
			if id.repeat > 0 && groups[d] > 1 {
				id.own = d.Name.String() // its number may be taken in another group
			}
			identities[d] = id
		}
	}
	return identities
}

func withoutRepeats(decls []*Decl) []*Decl {
	seen := map[*Decl]bool{}
	return slices.DeleteFunc(decls, func(d *Decl) bool {
		repeated := seen[d]
		seen[d] = true
		return repeated
	})
}

// outline is all that a type's definition, methods and messages depend on, other than its name and its comments.
type outline struct {
	text strings.Builder
	// inner are the declared types that text leaves out.
	inner []*Decl
}

func (b *Builder) outlineOf(d *Decl) *outline {
	o := new(outline)
	if d.Package != "" {
		fmt.Fprintf(&o.text, "%s.%s", d.Package, d.Name)
		return o
	}
	fmt.Fprintf(&o.text, "%p %p ", b.SharedTable(b.Compiler.Schema(d.Schema)), b.SharedTable(b.Compiler.Schema(d.Layout)))
	fmt.Fprintln(&o.text, d.Form, d.MatchedOnly, d.Open, d.Untyped, d.Original != nil, d.Purpose != "", len(d.Constants))
	if d.Form < Struct && d.Constants == nil || d.Form == Box {
		// An inline scalar, list or map has a type only as a branch, and is no copy of a named one.
		fmt.Fprintln(&o.text, b.standingOf(d) == inline, d.Schema.Name == "")
	}
	b.outlineType(o, d.Underlying)
	for _, f := range d.Fields {
		fmt.Fprintf(&o.text, "\n%s %q %d ", f.Name, f.Key, f.Index)
		fmt.Fprintln(&o.text, f.Required, f.Schema.ReadOnly, f.Schema.WriteOnly, f.Schema.Deprecated)
		if f.Constant != nil {
			fmt.Fprintf(&o.text, "always %s ", f.Constant.JSON())
		}
		if f.Getter != nil {
			fmt.Fprintf(&o.text, "%s %s ", f.Getter, f.Schema.Default.JSON())
		}
		if f.Tag != nil {
			fmt.Fprintf(&o.text, "tag %s %q ", f.Tag.Name, f.TagValue)
		}
		b.outlineType(o, f.Type)
	}
	if d.Rest != nil {
		fmt.Fprintf(&o.text, "\nrest %s ", d.Rest.Name)
		b.outlineType(o, d.Rest.Type)
	}
	return o
}

func (b *Builder) outlineType(o *outline, t *Type) {
	for ; t != nil; t = t.Elem {
		t = t.Target()
		fmt.Fprintf(&o.text, "%d,", t.Kind)
		switch s := t.Origin; t.Kind {
		case Named:
			o.inner = append(o.inner, t.Decl)
		case Foreign:
			fmt.Fprintf(&o.text, "%q", []string{s.GoType, s.GoImport, s.GoImportName, b.PackageOf[s.Pos.Document()]})
		}
	}
}
