package shape

import (
	"slices"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// A type keeps more than its fields where a value would otherwise be refused, or an edit lost. None
// of this decides whether a value is valid: the decoder finds that out.

// noteRetaining records whether t, the type of s, or the types inside it need a field for undeclared keys.
func (b *Builder) noteRetaining(s *model.Schema, t *Type) {
	f := b.m.Flat(s)
	// The branches of a union have types of their own.
	applicable := []*model.Schema{f}
	if target := t.Target(); target.Kind != Named || target.Decl.Form != OneOf && target.Decl.Form != AnyOf {
		applicable = append(applicable, b.m.Possible(f)...)
	}
	switch {
	case slices.ContainsFunc(applicable, b.comparesWhole):
		b.retaining = append(b.retaining, retainer{t, true})
	case slices.ContainsFunc(applicable, b.needsUndeclared):
		b.retaining = append(b.retaining, retainer{t, false})
	}
}

// retainer is a type whose values may be valid only with their undeclared keys. If deep is set, that
// goes for all the types inside it.
type retainer struct {
	t    *Type
	deep bool
}

// comparesWhole reports whether the flat schema f may need an undeclared key of a member or an item.
func (b *Builder) comparesWhole(f *model.Schema) bool {
	return f.UniqueItems || f.EnumTypes()&(wire.Object|wire.Array) != 0 || f.Contains != nil && b.needsUndeclared(b.m.Flat(f.Contains.Schema))
}

// needsUndeclared reports whether a value of the flat schema f may need a key that no keyword declares. It does not look at branches.
func (b *Builder) needsUndeclared(f *model.Schema) bool {
	refusesUndeclared := func(s *model.Schema) bool {
		g := b.m.Flat(s)
		return g.PropertyCount.HasMax || g.PropertyNames != nil || g.AdditionalProperties != nil || g.UnevaluatedProperties != nil ||
			len(g.PatternProperties) > 0 || g.EnumTypes()&wire.Object != 0
	}
	return f.PropertyCount.Min > 0 && f.PropertyCount.Min > b.alwaysRequired(f) || f.EnumTypes()&wire.Object != 0 ||
		f.Not != nil && refusesUndeclared(f.Not) || f.If != nil && refusesUndeclared(f.If)
}

// alwaysRequired counts the keys that the flat schema f requires in every direction.
func (b *Builder) alwaysRequired(f *model.Schema) (count int) {
	for _, key := range f.Required {
		if member := b.m.Flat(b.m.Member(f, key)); wire.Neutral.CanRequire(member.ReadOnly, member.WriteOnly) {
			count++
		}
	}
	return count
}

// couldMatchAnother reports whether dropping a key could make a branch of the oneOf f match another branch too,
// and whether that may be a key of one of its members or items.
func (b *Builder) couldMatchAnother(f *model.Schema, index int) (could, deep bool) {
	if len(f.OneOf) == 0 || b.m.Tag(f) != nil {
		return false, false
	}
	own := b.m.Flat(f.OneOf[index])
	keys := slices.Concat(b.m.Keys(own), f.Required)
	for _, p := range f.Properties {
		keys = append(keys, p.Name)
	}
	b.m.Budget.Spend(len(f.OneOf)*(1+len(keys)/8)/32, f.Pos)
	dropped := func(key string) bool { return !slices.Contains(keys, key) }
	for i, branch := range f.OneOf {
		other := b.m.Flat(branch)
		if i == index {
			continue
		}
		if b.m.Types(other)&wire.Object != 0 && !slices.ContainsFunc(other.Required, dropped) {
			could = true
			deep = deep || !b.excludesByValue(own, other) && slices.ContainsFunc(own.Properties, func(p model.Property) bool {
				return b.differInside(p.Schema, b.m.Member(other, p.Name))
			})
		}
		deep = deep || b.differInside(own.Items, other.Items)
	}
	return could || deep, deep
}

// differInside reports whether two schemas may tell objects or lists apart by what is inside them.
func (b *Builder) differInside(s, other *model.Schema) bool {
	return s != nil && other != nil && b.m.Resolve(s) != b.m.Resolve(other) &&
		b.m.Types(s)&b.m.Types(other)&(wire.Object|wire.Array) != 0 && b.m.Flat(other).Keywords()&^model.TypeKeyword != 0
}

// excludesByValue reports whether the flat schema own requires a constant where other has another.
func (b *Builder) excludesByValue(own, other *model.Schema) bool {
	return slices.ContainsFunc(own.Required, func(key string) bool {
		values, others := b.m.Flat(own.Property(key)).Enum, b.m.Flat(other.Property(key)).Enum
		return len(values) == 1 && len(others) == 1 && values[0].Kind == source.String && values[0].Text != others[0].Text
	})
}

// markRetaining gives a field for undeclared keys to the struct that t is, or to each struct among its
// branches. With deep, it does so for every struct inside t.
func markRetaining(t *Type, deep bool, seen map[retainer]bool) {
	if t == nil || seen[retainer{t, deep}] {
		return
	}
	seen[retainer{t, deep}] = true
	if t.Kind != Named {
		if deep || t.Kind != List && t.Kind != Map {
			markRetaining(t.Elem, deep, seen)
		}
		return
	}
	d := t.Decl
	if d.Package != "" {
		return // its own project decides its fields
	}
	if d.Form == Struct && d.Open && d.Purpose == "" && (d.Rest == nil || d.MatchedOnly) && d.Retained == nil {
		d.Retained = d.members.Request(names.NameRequest{Rank: names.Standard, Text: "Retained", Others: []string{"RetainedKeys"}})
	}
	markRetaining(d.Underlying, deep, seen)
	if deep || d.Form == OneOf || d.Form == AnyOf {
		for _, field := range d.Fields {
			markRetaining(field.Type, deep, seen)
		}
	}
	if deep && d.Rest != nil {
		markRetaining(d.Rest.Type, deep, seen)
	}
}

// overlaps reports whether a value can match several branches of the anyOf f.
func (b *Builder) overlaps(f *model.Schema) bool {
	var earlier wire.Types
	shared := model.AllTypes &^ wire.Null
	if b.m.Tag(f) != nil {
		shared &^= wire.Object
	}
	for _, branch := range f.AnyOf {
		// A branch that accepts anything does not join an earlier one.
		if b.m.Types(branch)&earlier&shared != 0 && b.m.Flat(branch).Keywords() != 0 {
			return true
		}
		earlier |= b.m.Types(branch)
	}
	return false
}

// isForeign reports whether s has an x-go-type, or only refers to a schema that has one.
func (b *Builder) isForeign(s *model.Schema) bool {
	for s.GoType == "" && s.Keywords() == model.PartKeywords && len(s.Parts()) == 1 {
		s = s.Parts()[0]
	}
	return s.GoType != "" || b.m.Resolve(s).GoType != ""
}

// extendsForeign reports whether s describes, at some depth, a key that its part with an x-go-type does not.
func (b *Builder) extendsForeign(s, part *model.Schema) bool {
	f, p := b.m.Flat(s), b.m.Flat(part)
	describesMore := func(other *model.Schema) bool {
		return slices.ContainsFunc(other.Properties, func(own model.Property) bool { return b.m.Member(p, own.Name) == nil })
	}
	if len(b.m.Keys(p)) == 0 && slices.ContainsFunc(append(b.m.Possible(f), f), describesMore) {
		return true
	}
	return b.declaresMoreKeys(s, part, 0)
}

// hasOpaquePart reports whether s extends an x-go-type whose schema does not say which keys it holds.
func (b *Builder) hasOpaquePart(s *model.Schema) bool {
	return slices.ContainsFunc(s.AllParts(), func(part *model.Schema) bool {
		return part.GoType != "" && len(b.m.Keys(b.m.Flat(part))) == 0
	})
}
