package load

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// family resolves the discriminators of parents that children extend with allOf.
// Such a parent has two jobs: wherever it is used it is the union of its
// children, and to the children it is a base. Each job gets a schema of its own.
type family struct {
	*loader
	// children lists the schemas that extend each schema, directly or indirectly.
	children map[*model.Schema][]*model.Schema
	isChild  map[*model.Schema]bool
	// parents are the discriminators of schemas without oneOf or anyOf.
	parents map[*discriminator]bool
	bases   map[*model.Schema]*model.Schema
	// unions are built last, so that each is planned from the unchanged schemas.
	unions []func()
}

// plainParents returns the unions without a discriminator whose own branches extend them
// with allOf. Strictly, that is an endless cycle, but the intent is clear.
func (l *loader) plainParents() (parents []*model.Schema) {
	for _, s := range l.all {
		extends := func(branch *model.Schema) bool {
			child := branch.Ref
			return child != nil && child != s && child.Name != "" && child.AllOf != nil && slices.Contains(l.allParts(child), s)
		}
		if s.Name != "" && s.Node.Get("discriminator") == nil && slices.ContainsFunc(s.Branches(), extends) {
			l.warn(rule.ValueUntidy, keywordOf(s, ""), "Add a discriminator, or move what the branches share to a schema of its own.",
				"the branches of %s extend it; they are read as extending all of it but the union", s.Name)
			parents = append(parents, s)
		}
	}
	return parents
}

func (l *loader) newFamily(plain []*model.Schema) *family {
	f := &family{loader: l, children: map[*model.Schema][]*model.Schema{}, isChild: map[*model.Schema]bool{},
		parents: map[*discriminator]bool{}, bases: map[*model.Schema]*model.Schema{}}
	discriminated := map[*model.Schema]bool{}
	for _, parent := range plain {
		discriminated[parent] = true
	}
	mapped := map[*model.Schema]bool{}
	for _, d := range l.discriminators {
		discriminated[d.schema] = true
		for _, m := range d.mapping {
			mapped[m.target] = true
		}
	}
	for _, s := range l.all {
		extends := s.AllOf != nil || s.Ref != nil && (s.Properties != nil || s.Required != nil)
		if !extends || s.Name == "" && !mapped[s] {
			continue
		}
		for _, part := range l.allParts(s)[1:] {
			if discriminated[part] {
				f.children[part] = append(f.children[part], s)
				f.isChild[s] = true
			}
		}
	}
	for _, children := range f.children {
		slices.SortStableFunc(children, func(a, b *model.Schema) int { return a.Pos.Compare(b.Pos) })
	}
	return f
}

// separateBase gives the children of d's schema a base without the union.
func (f *family) separateBase(d *discriminator) {
	s := d.schema
	if s.OneOf == nil && s.AnyOf == nil {
		f.parents[d] = true
		if !d.broken {
			f.unions = append(f.unions, f.planUnion(d))
		}
		return
	}
	f.rebaseBranches(s)
}

// rebaseBranches ends the cycle of a parent that lists its children itself.
func (f *family) rebaseBranches(s *model.Schema) {
	for _, branch := range slices.Concat(s.OneOf, s.AnyOf) {
		if slices.Contains(f.allParts(branch), s) {
			f.rebase(branch, s)
		}
	}
}

// base returns the copy of parent without the union.
func (f *family) base(parent *model.Schema) *model.Schema {
	if f.bases[parent] == nil {
		base := parent.Clone()
		base.Name, base.Node, base.Annotations = "", nil, model.Annotations{}
		base.OneOf, base.AnyOf, base.Discriminator = nil, nil, nil
		f.bases[parent] = base
		f.addSchema(base, f.dynamicResources[parent])
	}
	return f.bases[parent]
}

// rebase makes child extend the base of parent. A named alias of the parent still means
// the union, so it is bypassed and not changed.
func (f *family) rebase(child, parent *model.Schema) {
	base := f.base(parent)
	seen := map[*model.Schema]bool{}
	var visit func(slot **model.Schema)
	visit = func(slot **model.Schema) {
		s := *slot
		switch {
		case s == nil || seen[s]:
		case s == parent || s.Name != "" && !f.isChild[s] && slices.Contains(aliases(s), parent):
			*slot = base
		default:
			seen[s] = true
			f.spend(1, s.Pos)
			visit(&s.Ref)
			for i := range s.AllOf {
				visit(&s.AllOf[i])
			}
		}
	}
	visit(&child)
}

// planUnion finds the branches of the union that replaces a parent, and returns a function that builds it.
func (f *family) planUnion(d *discriminator) func() {
	parent := d.schema
	branches := slices.Clone(f.children[parent])
	excluded := setOf(slices.Concat(branches, parent.AllParts()))
	listsChoices := false
	for _, m := range d.mapping {
		listsChoices = listsChoices || !m.isDefault
		if m.target != nil && !excluded[m.target] {
			branches, excluded[m.target] = append(branches, m.target), true
		}
	}
	if branches == nil {
		// Children often repeat their parent's discriminator.
		if !f.isChild[parent] {
			f.ignoreDiscriminator(d, d.at, "Put it beside oneOf or anyOf, or extend this schema with allOf.", "it has no branches")
		}
		return func() {}
	}
	// A value may name the parent itself, unless a mapping lists the choices without it.
	if !listsChoices || f.isChild[parent] || declaredTag(parent).Node != nil || slices.ContainsFunc(d.mapping, func(m mapping) bool { return m.target == parent }) {
		branches = append(branches, parent)
	}
	t := f.newTagging(d, branches)
	if !d.broken && t.Cases == nil && !t.HasDefault {
		f.ignoreDiscriminator(d, d.at, "Give each child an entry in mapping, or a const of its own.", "no value of %q belongs to one child alone", d.property)
	}
	if last := len(branches) - 1; !d.broken && !t.HasDefault && branches[last] == parent && !f.isChild[parent] {
		// The parent's enum allows these values, and no child claims them.
		for _, value := range t.tags[last].values {
			t.addCase(value, last)
		}
	}
	return func() {
		if !d.broken {
			f.makeUnion(d, t)
		}
	}
}

func (f *family) makeUnion(d *discriminator, t *tagging) {
	parent := d.schema
	for _, child := range f.children[parent] {
		// A child that has become a union extends the parent through its own base.
		f.rebase(child, parent)
		if base := f.bases[child]; base != nil {
			f.rebase(base, parent)
		}
	}
	base := f.base(parent)
	if parent.Types&wire.Null != 0 {
		f.nullable = append(f.nullable, parent)
	}
	*parent = model.Schema{Name: parent.Name, Pos: parent.Pos, Pointer: parent.Pointer, Node: parent.Node, Annotations: parent.Annotations}
	parent.Discriminator = &model.Discriminator{Property: d.property}
	indexes, isChild := make([]int, len(t.branches)), setOf(f.children[parent])
	for i, branch := range t.branches {
		if !t.tagged[i] {
			continue
		}
		if branch == parent {
			branch = base
			if parent.Name != "" {
				base.Name, base.Description = parent.Name+"Base", parent.Description
			}
		} else if !isChild[branch] {
			// A mapped schema that does not extend the parent must still satisfy it.
			branch = &model.Schema{Pos: branch.Pos, Pointer: branch.Pointer, AllOf: []*model.Schema{base, branch}}
			f.addSchema(branch, nil)
		}
		indexes[i] = len(parent.OneOf)
		parent.OneOf = append(parent.OneOf, branch)
	}
	if t.HasDefault {
		parent.Discriminator.HasDefault, parent.Discriminator.Default = true, indexes[t.Default]
	}
	for _, c := range t.Cases {
		parent.Discriminator.Cases = append(parent.Discriminator.Cases, model.Case{Value: c.Value, Branch: indexes[c.Branch]})
	}
}

func (f *family) finish() {
	for _, build := range f.unions {
		build()
	}
}
