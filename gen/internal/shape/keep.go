package shape

import (
	"slices"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// A type keeps more than its fields where a value would otherwise be refused, or an edit lost. None
// of this decides whether a value is valid: the decoder finds that out.

// noteRetaining records whether t, the type of s, or the type of its items needs a field for undeclared keys.
func (b *Builder) noteRetaining(s *model.Schema, t *Type) {
	f := b.m.Flat(s)
	if f.UniqueItems {
		// A recursive list has its items only later.
		b.pending = append(b.pending, func() {
			if list := t.Basis(); list.Kind == List {
				b.retaining = append(b.retaining, list.Elem)
			}
		})
	}
	if t.Target().Kind != Named {
		return
	}
	// The branches of a union have types of their own.
	isStruct := t.Target().Decl.Form == Struct
	if b.needsUndeclared(f) || isStruct && slices.ContainsFunc(b.m.Possible(f), b.needsUndeclared) {
		b.retaining = append(b.retaining, t)
	}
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

// couldMatchAnother reports whether dropping a key could make a branch of the oneOf f match another branch too.
func (b *Builder) couldMatchAnother(f *model.Schema, index int) bool {
	if len(f.OneOf) == 0 || b.m.Tag(f) != nil {
		return false
	}
	keys := slices.Concat(b.m.Keys(b.m.Flat(f.OneOf[index])), f.Required)
	for _, p := range f.Properties {
		keys = append(keys, p.Name)
	}
	dropped := func(key string) bool { return !slices.Contains(keys, key) }
	for i, other := range f.OneOf {
		if i != index && b.m.Types(other)&wire.Object != 0 && !slices.ContainsFunc(b.m.Flat(other).Required, dropped) {
			return true
		}
	}
	return false
}

// markRetaining gives the struct that t is, or each struct among its branches, a field for undeclared keys.
func markRetaining(t *Type, seen map[*Decl]bool) {
	t = t.Value().Basis()
	if t.Kind != Named || seen[t.Decl] || t.Imported() {
		return
	}
	d := t.Decl
	seen[d] = true
	switch {
	case d.Form == OneOf || d.Form == AnyOf:
		for _, branch := range d.Fields {
			markRetaining(branch.Type, seen)
		}
	case d.Form == Struct && d.Open && d.Purpose == "" && (d.Rest == nil || d.MatchedOnly):
		d.Retained = d.members.Request(names.NameRequest{Rank: names.Standard, Text: "Retained", Others: []string{"RetainedKeys"}})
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
