package load

import (
	"cmp"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// tagging maps the values of a discriminator's property to branches: by mapping, by another tool's
// extension on a branch, by a branch's own const or enum, and else by its name.
type tagging struct {
	model.Discriminator
	// indexes has each branch's index, under the branch and under the schema that it refers to.
	indexes  map[*model.Schema]int
	branches []*model.Schema
	// tags has what each branch allows for the property.
	tags   []tag
	taken  map[string]bool
	tagged []bool
	// shared is a value that several unmapped branches allow, and that has no case.
	shared string
}

// tag is what a schema allows for a discriminator's property.
type tag struct {
	values []string // JSON texts; nil where they are not listed
	types  wire.Types
}

func (l *loader) newTagging(d *discriminator, branches []*model.Schema) *tagging {
	t := &tagging{indexes: map[*model.Schema]int{}, branches: branches, taken: map[string]bool{}, tagged: make([]bool, len(branches))}
	claims := map[string]int{}
	tags := tagFinder{loader: l, property: d.property, found: map[*model.Schema]tag{}}
	t.Property = d.property
	for i, branch := range slices.Backward(branches) {
		t.indexes[branch.Ref] = i
	}
	for i, branch := range slices.Backward(branches) {
		t.indexes[branch] = i
	}
	delete(t.indexes, nil)
	for _, branch := range branches {
		found := tags.of(branch)
		t.tags = append(t.tags, found)
		for _, value := range found.values {
			claims[value]++
		}
	}
	for _, m := range d.mapping {
		i := l.branchOf(t, m)
		if i < 0 {
			l.ignoreDiscriminator(d, m.at, "Refer to one of the branches.", "the mapping of %q leads to no branch", m.at.name)
			continue
		}
		if m.isDefault {
			t.HasDefault, t.Default, t.tagged[i] = true, i, true
		} else {
			t.addCase(t.tags[i].keyAsJSON(m.at.name), i)
		}
	}
	for i, branch := range branches {
		at := declaredTag(branch)
		if at.Node == nil {
			continue
		}
		t.addCase(t.tags[i].keyAsJSON(at.Text), i)
		if !t.tagged[i] {
			l.warn(rule.DiscriminatorUnresolved, at, "Give each branch a value of its own.", "the value %q of %q already selects another schema", at.Text, d.property)
		}
	}
	mapped := slices.Clone(t.tagged)
	for i, branch := range branches {
		for _, value := range t.tags[i].values {
			if claims[value] == 1 {
				t.addCase(value, i)
			}
		}
		name := nameOfBranch(branch)
		if value := quote(name); !t.tagged[i] && name != "" && (t.tags[i].values == nil || slices.Contains(t.tags[i].values, value)) {
			t.addCase(value, i)
			mapped[i] = true
		}
	}
	for i := range branches {
		for _, value := range t.tags[i].values {
			if !mapped[i] && !t.taken[value] {
				t.shared = value
			}
		}
	}
	return t
}

func (t *tagging) addCase(value string, branch int) {
	if !t.taken[value] {
		t.taken[value], t.tagged[branch] = true, true
		t.Cases = append(t.Cases, model.Case{Value: value, Branch: branch})
	}
}

// branchOf returns the index of the branch that is a mapping's target, or else of the union that contains it.
func (l *loader) branchOf(t *tagging, m mapping) int {
	targets := aliases(m.target)
	for _, target := range targets {
		if i, ok := t.indexes[target]; ok && (target == m.target || t.branches[i] == target) {
			return i
		}
	}
	l.spend(len(t.branches), m.at.key)
	isTarget := func(s *model.Schema) bool {
		return slices.ContainsFunc(aliases(s), func(alias *model.Schema) bool {
			return slices.Contains(targets, alias) || m.target == nil && alias.Name != "" && alias.Name == m.at.Str()
		})
	}
	if i := slices.IndexFunc(t.branches, isTarget); i >= 0 {
		return i
	}
	return slices.IndexFunc(t.branches, func(branch *model.Schema) bool {
		return slices.ContainsFunc(l.allParts(branch), func(part *model.Schema) bool {
			return isTarget(part) || slices.ContainsFunc(part.OneOf, isTarget) || slices.ContainsFunc(part.AnyOf, isTarget)
		})
	})
}

// tagExtensions are the keys with which other tools give a child its discriminator's value.
var tagExtensions = []string{"x-discriminator-value", "x-ms-discriminator-value", "x-class"}

// declaredTag returns the value of such a key on a branch, or on the schema that it stands for.
func declaredTag(branch *model.Schema) locatedNode {
	for _, s := range aliases(branch) {
		for _, key := range tagExtensions {
			if value := s.Node.Get(key); value != nil && value.Kind != source.Null && value.Kind < source.Array {
				at := keywordOf(s, key)
				at.Node = value
				return at
			}
		}
		if s.Keywords()&^model.TypeKeyword != model.PartKeywords {
			break // s extends the next schema, and does not inherit its value
		}
	}
	return locatedNode{}
}

func nameOfBranch(branch *model.Schema) string {
	name := ""
	for _, alias := range aliases(branch) {
		name = cmp.Or(name, alias.Name)
	}
	return name
}

func quote(text string) string { return string(wire.AppendString(nil, text)) }

// keyAsJSON returns a mapping's key as JSON. Keys are text even where tags are numbers or booleans.
func (t tag) keyAsJSON(key string) string {
	isLiteral := slices.Contains(t.values, key) || t.types != 0 && t.types&wire.String == 0
	if n, err := source.ParseJSON("", []byte(key)); err == nil && isLiteral && (n.Kind == source.Number || n.Kind == source.Bool) {
		return n.Text
	}
	return quote(key)
}

// tagFinder finds what schemas allow for one property. It cannot use model.Merger, because
// the schemas may still have cycles, and are changed afterwards.
type tagFinder struct {
	*loader
	property string
	found    map[*model.Schema]tag
}

func (f tagFinder) of(s *model.Schema) tag {
	if t, ok := f.found[s]; ok {
		return t
	}
	f.found[s] = tag{} // cycles are reported later
	var t tag
	for _, part := range f.allParts(s) {
		if property := part.Property(f.property); property != nil {
			t.narrow(f.ofValue(property))
		}
		t.narrow(either(part.OneOf, f.of))
		t.narrow(either(part.AnyOf, f.of))
	}
	f.found[s] = t
	return t
}

// ofValue returns what the property's own schema allows.
func (f tagFinder) ofValue(s *model.Schema) tag {
	listed := func(s *model.Schema) (t tag) {
		for _, part := range f.allParts(s) {
			own := tag{types: part.Types}
			for _, value := range part.Enum {
				if value.Kind != source.Null && value.Kind < source.Array {
					own.values = append(own.values, string(value.JSON()))
				}
			}
			t.narrow(own)
		}
		return t
	}
	t := listed(s)
	for _, part := range f.allParts(s) {
		t.narrow(either(part.OneOf, listed))
		t.narrow(either(part.AnyOf, listed))
	}
	return t
}

// either returns the values of all branches, if each lists its own.
func either(branches []*model.Schema, of func(*model.Schema) tag) tag {
	var t tag
	seen := map[string]bool{}
	for _, branch := range branches {
		values := of(branch).values
		if values == nil {
			return tag{}
		}
		for _, value := range values {
			if !seen[value] {
				t.values, seen[value] = append(t.values, value), true
			}
		}
	}
	return t
}

func (t *tag) narrow(other tag) {
	t.types = cmp.Or(t.types, other.types)
	if t.values == nil {
		t.values = other.values
	} else if other.values != nil {
		allowed := setOf(other.values)
		t.values = slices.DeleteFunc(slices.Clone(t.values), func(value string) bool { return !allowed[value] })
	}
}
