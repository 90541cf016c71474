package docs

import (
	"slices"
	"strconv"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/suggest"
)

// strayKey is a key that no applicable schema declares.
type strayKey struct {
	pointer string
	pos     source.Position
	meant   string // the declared key that is nearest, or ""
}

// keySearch looks for undeclared keys. A validator lets them pass in an open
// object, but in an example they teach a key that nobody reads.
type keySearch struct {
	*checker
	options *wire.Options
	found   []strayKey
}

// applicable holds the flat schemas that apply to one value.
type applicable struct {
	schemas []*model.Schema
	// conditions name keys too, but do not describe the value.
	conditions []*model.Schema
}

func (s *keySearch) visit(value *source.Node, pointer string, schemas []*model.Schema) {
	if len(value.Members)+len(value.Items) == 0 {
		return
	}
	var a applicable
	for _, schema := range schemas {
		s.collect(&a, schema, value)
	}
	if len(a.schemas) == 0 {
		return
	}
	for i, item := range value.Items {
		s.visit(item, pointer+"/"+strconv.Itoa(i), s.itemSchemas(a.schemas, i, item))
	}
	described := slices.ContainsFunc(a.schemas, func(flat *model.Schema) bool { return len(flat.Properties) > 0 })
	for _, m := range value.Members {
		at := pointer + "/" + source.Escape(m.Key)
		if inner := s.memberSchemas(a.schemas, m.Key); len(inner) > 0 {
			s.visit(m.Value, at, inner)
		} else if described && !a.names(m.Key) {
			s.found = append(s.found, strayKey{at, m.Pos, suggest.Closest(m.Key, s.unusedKeys(a.schemas, value))})
		}
	}
}

// collect adds schema, and what applies to value through it.
func (s *keySearch) collect(a *applicable, schema *model.Schema, value *source.Node) {
	if schema == nil {
		return
	}
	flat := s.merger.Flat(schema)
	if slices.Contains(a.schemas, flat) {
		return
	}
	a.schemas = append(a.schemas, flat)
	for _, part := range slices.Concat(flat.AllOf, s.branches(flat, value), s.consequences(flat, value)) {
		s.collect(a, part, value)
	}
	if flat.If != nil {
		condition := s.merger.Flat(flat.If)
		a.conditions = append(append(a.conditions, condition), s.merger.Possible(condition)...)
	}
}

// branches returns those that the tag names, or else those that match. Where
// none does the validator has said so, and a key of any branch will do.
func (s *keySearch) branches(flat *model.Schema, value *source.Node) []*model.Schema {
	branches := flat.Branches()
	if len(branches) == 0 {
		return nil
	}
	if chosen := s.union(flat).chosen(value); chosen != nil {
		branches = chosen
	}
	if len(branches) == 1 {
		return branches
	}
	text := value.JSON()
	matching := slices.DeleteFunc(slices.Clone(branches), func(b *model.Schema) bool { return !s.compiler.Schema(b).Accepts(text, s.options) })
	if len(matching) == 0 {
		return branches
	}
	return matching
}

// consequences returns the then, else and dependent schemas that apply. A
// partial value may lack what would settle that.
func (s *keySearch) consequences(flat *model.Schema, value *source.Node) (schemas []*model.Schema) {
	for _, d := range flat.Dependencies {
		if s.options.Partial || value.Get(d.Name) != nil {
			schemas = append(schemas, d.Schema)
		}
	}
	if flat.If == nil {
		return schemas
	}
	condition, text := s.compiler.Schema(flat.If), value.JSON()
	holds := condition.Accepts(text, s.options)
	if holds {
		schemas = append(schemas, flat.Then)
	}
	if !holds || s.options.Partial && !s.settles(flat.If, value) {
		schemas = append(schemas, flat.Else)
	}
	return schemas
}

// settles reports whether value has every key that a condition looks at.
func (s *keySearch) settles(condition *model.Schema, value *source.Node) bool {
	return !slices.ContainsFunc(s.merger.Keys(s.merger.Flat(condition)), func(key string) bool { return value.Get(key) == nil })
}

func (s *keySearch) itemSchemas(flats []*model.Schema, i int, item *source.Node) (schemas []*model.Schema) {
	for _, flat := range flats {
		if schema := flat.Item(i); schema != nil {
			schemas = append(schemas, schema)
		}
	}
	described := len(schemas) > 0
	for _, flat := range flats {
		switch {
		case flat.Contains != nil && described && s.compiler.Schema(flat.Contains.Schema).Accepts(item.JSON(), s.options):
			schemas = append(schemas, flat.Contains.Schema)
		case !described:
			schemas = append(schemas, flat.UnevaluatedItems)
		}
	}
	return schemas
}

// memberSchemas returns what describes the value of key, by name or by explicit leave.
func (s *keySearch) memberSchemas(flats []*model.Schema, key string) (schemas []*model.Schema) {
	for _, flat := range flats {
		// The false of a closed object is no leave, but a tombstone is declared.
		if member := s.merger.Member(flat, key); member != nil && (member != flat.AdditionalProperties || !s.merger.Flat(member).Never) {
			schemas = append(schemas, member)
		}
	}
	if len(schemas) > 0 {
		return schemas
	}
	for _, flat := range flats {
		if rest := flat.UnevaluatedProperties; rest != nil && !s.merger.Flat(rest).Never {
			schemas = append(schemas, rest)
		}
	}
	return schemas
}

// names reports whether some keyword names key without describing its value.
func (a *applicable) names(key string) bool {
	return slices.ContainsFunc(slices.Concat(a.schemas, a.conditions), func(flat *model.Schema) bool {
		return flat.Property(key) != nil || slices.Contains(flat.Required, key) ||
			flat.Discriminator != nil && flat.Discriminator.Property == key ||
			slices.ContainsFunc(flat.Dependencies, func(d model.Dependency) bool { return d.Name == key || slices.Contains(d.Required, key) })
	})
}

// unusedKeys returns the declared keys that value lacks, and may have.
func (s *keySearch) unusedKeys(flats []*model.Schema, value *source.Node) (keys []string) {
	for _, flat := range flats {
		for _, p := range flat.Properties {
			if value.Get(p.Name) == nil && !s.merger.Flat(p.Schema).Never {
				keys = append(keys, p.Name)
			}
		}
	}
	return keys
}
