package shape

import (
	"cmp"
	"slices"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// isUnion reports whether f's branches need types of their own. They do not
// where they only constrain a value whose type is plain without them.
func (b *Builder) isUnion(f *model.Schema) bool {
	branches := f.Branches()
	types := b.m.Types(f) &^ wire.Null
	switch {
	case len(branches) == 0:
		return false
	case isScalar(types):
		// Only a version or a file is more than its text says.
		return slices.ContainsFunc(branches, func(s *model.Schema) bool { return b.m.Flat(s).Version || isFile(b.m.Flat(s)) })
	case f.Discriminator != nil && slices.ContainsFunc(branches, func(s *model.Schema) bool { return b.namedLabel(s) != "" }):
		return true
	case types == wire.Array && (f.Items != nil || len(f.PrefixItems) > 0):
		return false
	case len(f.Properties) == 0 || f.Types != 0 && types != wire.Object:
		return true
	}
	return slices.ContainsFunc(branches, func(s *model.Schema) bool { return b.addsProperty(f, b.m.Flat(s)) })
}

// addsProperty reports whether a branch describes a property of which its union says nothing.
func (b *Builder) addsProperty(union, branch *model.Schema) bool {
	return slices.ContainsFunc(append(b.m.Possible(branch), branch), func(s *model.Schema) bool {
		return slices.ContainsFunc(s.Properties, func(p model.Property) bool {
			own := union.Property(p.Name)
			return b.admits(p.Schema) && b.m.Flat(p.Schema).Keywords() != 0 && (own == nil || b.m.Flat(own).Keywords() == 0)
		})
	})
}

// soleBranch returns what s comes to if only one branch of its union is left without null, or nil.
func (b *Builder) soleBranch(s *model.Schema) *model.Schema {
	f := b.m.Flat(s)
	if len(f.Branches()) == 0 || f.Discriminator != nil {
		return nil
	}
	var sole *model.Schema
	for _, branch := range f.Branches() {
		if b.live(f, branch) {
			if sole != nil {
				return nil
			}
			sole = branch
		}
	}
	if sole == nil {
		return nil
	}
	return b.distribute(f, sole)
}

// sharedUnion returns the schema whose type serves for all inline unions like s, or nil.
// So a contract has one IntegerOrString, and not one for each property.
func (b *Builder) sharedUnion(s *model.Schema) *model.Schema {
	if shared := b.m.OrAnything(s); shared != nil {
		b.places[shared] = Place{Base: b.nameOf(shared.AnyOf[0]), Text: "OrOther"}
		return shared
	}
	f := b.m.Flat(s)
	types := f.Types &^ wire.Null
	if s.Node == nil || s.GoName != "" || types == 0 || isScalar(types) || types&(wire.Array|wire.Object) != 0 ||
		f.Keywords()&^(model.TypeKeyword|model.NumberKeywords|model.StringKeywords) != 0 {
		return nil
	}
	shared := b.ofType(types)
	b.places[shared] = Place{Text: typesLabel(b.m.Types(shared))}
	return shared
}

func (b *Builder) live(union, branch *model.Schema) bool {
	return b.m.Types(branch)&b.m.Types(union)&^wire.Null != 0
}

// maxCombinations bounds the types that several unions on one value multiply to.
const maxCombinations = 64

// distribute returns a branch together with what its union says of every branch.
func (b *Builder) distribute(f, branch *model.Schema) *model.Schema {
	if f.Keywords() == model.UnionKeywords {
		return branch
	}
	common := *f
	common.Name, common.Node, common.Annotations = "", nil, model.Annotations{}
	common.OneOf, common.AnyOf, common.Discriminator = nil, nil, nil
	common.UnevaluatedItems, common.UnevaluatedProperties = nil, nil
	var parts []*model.Schema
	if b.admits(f.UnevaluatedProperties) {
		parts = append(parts, b.mention(b.m.Derive("unevaluated", f, &model.Schema{AdditionalProperties: anyValue})))
	}
	// As parts of their own, further unions become unions within each branch.
	combinations := len(f.Branches())
	for _, part := range f.AllOf {
		combinations = min(combinations*max(1, len(part.Branches())), maxCombinations+1)
	}
	if combinations <= maxCombinations {
		common.AllOf = nil
		for _, part := range f.AllOf {
			if part.UnevaluatedItems != nil || part.UnevaluatedProperties != nil {
				part = b.mention(part) // its other keywords are in f already
			}
			parts = append(parts, part)
		}
	}
	return b.m.And(append(append([]*model.Schema{b.m.Derive("common", f, &common)}, parts...), branch)...)
}

// withTag declares a union's discriminator in its branch s, whose type would else drop that key.
func (b *Builder) withTag(union *model.Schema, branch int, s *model.Schema) *model.Schema {
	tag := union.Discriminator
	if tag == nil || b.keeps(s, tag.Property) {
		return s
	}
	value := anyValue
	if i := slices.IndexFunc(tag.Cases, func(c model.Case) bool { return c.Branch == branch }); tag.Cases[i].Value[0] == '"' {
		value = b.ofType(wire.String)
	}
	declared := &model.Schema{Pos: s.Pos, Properties: []model.Property{{Name: tag.Property, Schema: value}}, Required: []string{tag.Property}}
	return b.m.And(b.m.Derive("tag", [2]any{tag, value}, declared), s)
}

// keeps reports whether the type of s has room for a key, whichever branch it holds.
func (b *Builder) keeps(s *model.Schema, key string) bool {
	f := b.m.Flat(s)
	if f.Property(key) != nil || slices.Contains(f.Required, key) || b.m.Resolve(s).GoType != "" || b.m.Types(f)&wire.Object == 0 || b.closed(f) {
		return true
	}
	if b.isUnion(f) {
		return f.Discriminator != nil && f.Discriminator.Property == key ||
			!slices.ContainsFunc(f.Branches(), func(branch *model.Schema) bool { return !b.keeps(branch, key) })
	}
	rest, matchedOnly := b.restOfKeys(f)
	return rest != nil && !matchedOnly || slices.Contains(b.m.Keys(f), key)
}

func (b *Builder) fillUnion(d *Decl, at Place) {
	f := b.m.Flat(d.Home)
	d.members.Reserve(methods...)
	d.members.Reserve(UnknownField)
	if d.Form == OneOf {
		d.Interface = b.Scope.Request(names.NameRequest{Rank: names.Inline, Base: d.Name, Text: "Value", Others: []string{"Branch"}})
	}
	for i, label := range b.labels(f) {
		branch := f.Branches()[i]
		if !b.live(f, branch) {
			continue
		}
		label = cmp.Or(label, "Branch")
		s := b.withTag(f, i, b.distribute(f, branch))
		if _, placed := b.places[s]; !placed && s != branch {
			// With this union's keywords it is no longer the branch as written, which other unions may inherit too.
			b.places[s] = at.Add(label)
		}
		field := &Field{Index: i, Schema: b.m.Flat(branch), Type: raw}
		field.Name = d.members.Request(names.NameRequest{Rank: names.Declared, Text: label})
		// Of several types and nothing more, there is nothing to choose between.
		if b.m.Flat(s).Keywords()&^model.TypeKeyword != 0 || s != b.ofType(s.Types) {
			field.Type = b.value(s, at.Add(label))
		}
		if d.Form == OneOf {
			field.Type = b.implementer(field.Type, s, at.Add(label))
		} else {
			field.Type = field.Type.OrAbsent()
		}
		d.Fields = append(d.Fields, field)
	}
}

// implementer returns the type under which t stands in a sealed interface, which must be able to have a method.
func (b *Builder) implementer(t *Type, s *model.Schema, at Place) *Type {
	if t.Target().Kind != Named {
		d := &Decl{Name: b.wantInline(s, at), Form: Defined, Schema: s, Home: s, Underlying: t}
		if t.Target().Kind == Foreign {
			d.Form = Box
		}
		t = b.declare(d)
	}
	if t.IsStruct() {
		return &Type{Kind: Pointer, Elem: t}
	}
	return t
}

// fillTags lets a union write its discriminator where a branch's own type does not fix it.
func (b *Builder) fillTags(d *Decl) {
	tag := b.m.Flat(d.Home).Discriminator
	if tag == nil {
		return
	}
	for _, branch := range d.Fields {
		cases := slices.DeleteFunc(slices.Clone(tag.Cases), func(c model.Case) bool { return c.Branch != branch.Index })
		if len(cases) != 1 || branch.Type.Kind != Pointer {
			continue
		}
		for _, field := range branch.Type.Elem.Basis().Decl.Fields {
			if field.Key == tag.Property && field.Constant == nil && field.Type.Kind != Nullable && field.Type.Value().Basis().Kind == String {
				branch.Tag, branch.TagValue = field, string(wire.Unquote([]byte(cases[0].Value)))
			}
		}
	}
}
