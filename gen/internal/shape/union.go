package shape

import (
	"cmp"
	"slices"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// isUnion reports whether f's branches need Go types of their own. They do not if they only add constraints to a value
// whose type is already known.
func (b *Builder) isUnion(f *model.Schema) bool {
	branches := f.Branches()
	types := b.m.Types(f) &^ wire.Null
	switch {
	case len(branches) == 0:
		return false
	case isScalar(types):
		// Among scalars, only a version or a file needs another Go type than its JSON type.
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

// addsProperty reports whether a branch describes a property that its union does not describe.
func (b *Builder) addsProperty(union, branch *model.Schema) bool {
	return slices.ContainsFunc(append(b.m.Possible(branch), branch), func(s *model.Schema) bool {
		return slices.ContainsFunc(s.Properties, func(p model.Property) bool {
			own := union.Property(p.Name)
			return b.allowsValues(p.Schema) && b.m.Flat(p.Schema).Keywords() != 0 && (own == nil || b.m.Flat(own).Keywords() == 0)
		})
	})
}

// onlyBranch returns the only branch of s's union other than null, with the union's keywords. It returns nil if there
// is not exactly one.
func (b *Builder) onlyBranch(s *model.Schema) *model.Schema {
	f := b.m.Flat(s)
	if len(f.Branches()) == 0 || f.Discriminator != nil {
		return nil
	}
	var only *model.Schema
	for _, branch := range f.Branches() {
		if b.isUsable(f, branch) {
			if only != nil {
				return nil
			}
			only = branch
		}
	}
	if only == nil {
		return nil
	}
	return b.withUnionKeywords(f, only)
}

// sharedUnion returns the schema whose type all inline unions like s share, or nil. So a contract has one
// IntegerOrString, and not one for each property.
func (b *Builder) sharedUnion(s *model.Schema) *model.Schema {
	if shared := b.m.OrAnything(s); shared != nil {
		b.hints[shared] = NameHint{Base: b.schemaName(shared.AnyOf[0]), Text: "OrOther"}
		return shared
	}
	f := b.m.Flat(s)
	types := f.Types &^ wire.Null
	if s.Node == nil || s.GoName != "" || types == 0 || isScalar(types) || types&(wire.Array|wire.Object) != 0 ||
		f.Keywords()&^(model.TypeKeyword|model.NumberKeywords|model.StringKeywords) != 0 {
		return nil
	}
	shared := b.ofType(types)
	b.hints[shared] = NameHint{Text: typesLabel(b.m.Types(shared))}
	return shared
}

func (b *Builder) isUsable(union, branch *model.Schema) bool {
	return b.m.Types(branch)&b.m.Types(union)&^wire.Null != 0
}

// maxCombinations limits the number of types generated for several unions on one value.
// Past it, only the first union gets types, and the keys of the others are raw fields of its branches.
const maxCombinations = 64

// withUnionKeywords returns a branch combined with the other keywords of its union f.
func (b *Builder) withUnionKeywords(f, branch *model.Schema) *model.Schema {
	if f.Keywords() == model.UnionKeywords {
		return branch
	}
	common := *f
	common.Name, common.Node, common.Annotations = "", nil, model.Annotations{}
	common.OneOf, common.AnyOf, common.Discriminator = nil, nil, nil
	common.UnevaluatedItems, common.UnevaluatedProperties = nil, nil
	var parts []*model.Schema
	if b.allowsValues(f.UnevaluatedProperties) {
		// A required key must not lose the readOnly or writeOnly that waives it.
		for _, key := range f.Required {
			if b.m.Member(f, key) == f.UnevaluatedProperties {
				common.Properties = append(slices.Clip(common.Properties), model.Property{Name: key, Schema: f.UnevaluatedProperties})
			}
		}
		parts = append(parts, b.keysOnly(b.m.Derive("unevaluated", f, &model.Schema{AdditionalProperties: anyValue})))
	}
	// As parts of their own, further unions become unions within each branch.
	combinations := len(f.Branches())
	for _, part := range f.AllOf {
		combinations = min(combinations*max(1, len(part.Branches())), maxCombinations+1)
	}
	common.AllOf = nil
	for _, part := range f.AllOf {
		// The other keywords of a part with an unevaluated keyword are in f already.
		if part.UnevaluatedItems != nil || part.UnevaluatedProperties != nil || combinations > maxCombinations && len(part.Branches()) > 0 {
			part = b.keysOnly(part)
		}
		parts = append(parts, part)
	}
	return b.m.And(append(append([]*model.Schema{b.m.Derive("common", f, &common)}, parts...), branch)...)
}

// withTag declares a union's discriminator in its branch s, whose type would otherwise drop that key.
func (b *Builder) withTag(union *model.Schema, branch int, s *model.Schema) *model.Schema {
	tag := union.Discriminator
	if tag == nil || b.storesKey(s, tag.Property) {
		return s
	}
	if tag.IsDefault(branch) {
		optional := &model.Schema{Pos: s.Pos, Properties: []model.Property{{Name: tag.Property, Schema: anyValue}}}
		return b.m.And(b.m.Derive("optional tag", tag, optional), s)
	}
	value := anyValue
	if i := slices.IndexFunc(tag.Cases, func(c model.Case) bool { return c.Branch == branch }); tag.Cases[i].Value[0] == '"' {
		value = b.ofType(wire.String)
	}
	declared := &model.Schema{Pos: s.Pos, Properties: []model.Property{{Name: tag.Property, Schema: value}}, Required: []string{tag.Property}}
	return b.m.And(b.m.Derive("tag", [2]any{tag, value}, declared), s)
}

// storesKey reports whether the Go type of s can store a key, whichever branch it holds.
func (b *Builder) storesKey(s *model.Schema, key string) bool {
	f := b.m.Flat(s)
	if f.Property(key) != nil || slices.Contains(f.Required, key) || b.m.Resolve(s).GoType != "" || b.m.Types(f)&wire.Object == 0 || b.closed(f) {
		return true
	}
	if b.isUnion(f) {
		return f.Discriminator != nil && f.Discriminator.Property == key ||
			!slices.ContainsFunc(f.Branches(), func(branch *model.Schema) bool { return !b.storesKey(branch, key) })
	}
	rest, matchedOnly := b.restOfKeys(f)
	return rest != nil && !matchedOnly || slices.Contains(b.m.Keys(f), key)
}

func (b *Builder) fillUnion(d *Decl, hint NameHint) {
	f := b.m.Flat(d.Layout)
	d.members.Reserve(methods...)
	d.members.Reserve(wire.UnknownField)
	if d.Form == OneOf {
		d.Interface = b.Scope.Request(names.NameRequest{Rank: names.Inline, Base: d.Name, Text: "Value", Others: []string{"Branch"}})
	}
	if d.Form == AnyOf && b.overlaps(f) {
		d.Original = d.members.Request(names.NameRequest{Rank: names.Standard, Text: "Original", Others: []string{"OriginalText"}})
	}
	for i, label := range b.labels(f) {
		branch := f.Branches()[i]
		if !b.isUsable(f, branch) {
			continue
		}
		label = cmp.Or(label, "Branch")
		s := b.withTag(f, i, b.withUnionKeywords(f, branch))
		if _, known := b.hints[s]; !known && s != branch {
			// s now includes this union's keywords, so it needs another name than the plain branch, which other unions may use
			// too.
			b.hints[s] = hint.Add(label)
		}
		field := &Field{Index: i, Schema: b.m.Flat(branch), Type: rawType}
		field.Name = d.members.Request(names.NameRequest{Rank: names.Declared, Text: label})
		// A branch that only lists several types stays raw.
		if b.m.Flat(s).Keywords()&^model.TypeKeyword != 0 || s != b.ofType(s.Types) {
			field.Type = b.value(s, hint.Add(label))
			b.noteRetaining(s, field.Type)
		}
		if could, deep := b.couldMatchAnother(f, i); could {
			b.retaining = append(b.retaining, retainer{field.Type, deep})
		}
		if d.Form == OneOf {
			field.Type = b.branchType(field.Type, s, hint.Add(label))
		} else {
			field.Type = field.Type.OrAbsent()
		}
		d.Fields = append(d.Fields, field)
	}
	if d.Form == OneOf {
		var branches []*Decl
		for _, field := range d.Fields {
			branches = append(branches, field.Type.Value().Target().Decl)
		}
		b.KeepDistinct(branches)
	}
}

// branchType returns the type that represents t in a sealed interface. It must be a type that can have a method.
func (b *Builder) branchType(t *Type, s *model.Schema, hint NameHint) *Type {
	if t.Target().Kind != Named {
		d := &Decl{Name: b.inlineName(s, hint), Form: Defined, Schema: s, Layout: s, Underlying: t}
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
	tag := b.m.Flat(d.Layout).Discriminator
	if tag == nil {
		return
	}
	byBranch := map[int][]model.Case{}
	for _, c := range tag.Cases {
		byBranch[c.Branch] = append(byBranch[c.Branch], c)
	}
	for _, branch := range d.Fields {
		cases := byBranch[branch.Index]
		if len(cases) != 1 || tag.IsDefault(branch.Index) || branch.Type.Kind != Pointer {
			continue
		}
		for _, field := range branch.Type.Elem.Basis().Decl.Fields {
			if field.Key == tag.Property && field.Constant == nil && field.Type.Kind != Nullable && field.Type.Value().Basis().Kind == String {
				branch.Tag, branch.TagValue = field, string(wire.Unquote([]byte(cases[0].Value)))
			}
		}
	}
}
