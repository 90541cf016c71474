package docs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/suggest"
)

// undeclaredKey is a key that no applicable schema declares.
type undeclaredKey struct {
	pointer    string
	pos        source.Position
	suggestion string // the most similar declared key, or ""
	// closedBy is the part of an allOf that rejects the key although another part allows it, or nil.
	closedBy *model.Schema
}

// keySearch looks for undeclared keys. A validator accepts them in an open object, but in an example
// they show readers a key that has no effect.
type keySearch struct {
	*checker
	parts     unknown.Parts
	validator *unknown.Validator
	partial   bool

	found []undeclaredKey
	// shapes has the pointers that were visited, with a * for each index of a list and each key of a map.
	shapes map[string]string
	// declared has the shapes of the keys that a schema names.
	declared map[string]bool
	// unmatched has the branches of the unions that reject the value at a pointer.
	unmatched map[string][]*model.Schema
}

// shape returns the shape of any pointer, visited or not.
func (s *keySearch) shape(pointer string) string {
	if shape, visited := s.shapes[pointer]; visited || pointer == "" {
		return shape
	}
	last := strings.LastIndexByte(pointer, '/')
	return s.shape(pointer[:last]) + pointer[last:]
}

// applicable holds the flat schemas that apply to one value.
type applicable struct {
	pointer string
	schemas []*model.Schema
	// conditions are the if schemas. They mention keys, but do not describe the value.
	conditions []*model.Schema
}

func (s *keySearch) visit(value *source.Node, pointer string, schemas []*model.Schema) {
	if len(value.Members)+len(value.Items) == 0 {
		return
	}
	a := applicable{pointer: pointer}
	for _, schema := range schemas {
		s.collect(&a, schema, value)
	}
	if len(a.schemas) == 0 {
		return
	}
	for i, item := range value.Items {
		at := pointer + "/" + strconv.Itoa(i)
		s.shapes[at] = s.shapes[pointer] + "/*"
		s.visit(item, at, s.itemSchemas(a.schemas, i, item))
	}
	described := slices.ContainsFunc(a.schemas, func(flat *model.Schema) bool { return len(flat.Properties) > 0 })
	for _, m := range value.Members {
		at := pointer + "/" + source.Escape(m.Key)
		if inner := s.memberSchemas(a.schemas, m.Key); len(inner) > 0 {
			s.shapes[at] = s.shapes[pointer] + "/*"
			if a.mentions(m.Key) {
				s.shapes[at] = s.shapes[pointer] + at[len(pointer):]
				s.declared[s.shapes[at]] = true
			}
			s.visit(m.Value, at, inner)
		} else if described && !a.mentions(m.Key) {
			s.found = append(s.found, undeclaredKey{at, m.Pos, suggest.Closest(m.Key, s.unusedKeys(a.schemas, value)), s.closedPart(schemas, m.Key)})
		}
	}
}

// closedPart returns the part of an allOf that rejects a key which another part allows, or nil.
func (s *keySearch) closedPart(schemas []*model.Schema, key string) *model.Schema {
	for _, schema := range schemas {
		if schema == nil {
			continue
		}
		var closed *model.Schema
		allowed := false
		for _, part := range s.merger.Resolve(cmp.Or(s.written[schema], schema)).AllOf {
			if member := s.merger.Member(s.merger.Flat(part), key); member != nil && s.merger.Flat(member).Never {
				closed = s.merger.Resolve(part)
			} else if member != nil {
				allowed = true
			}
		}
		if allowed && closed != nil {
			return closed
		}
	}
	return nil
}

// collect adds schema, and those of its subschemas that apply to the same value.
func (s *keySearch) collect(a *applicable, schema *model.Schema, value *source.Node) {
	if schema == nil {
		return
	}
	flat := s.merger.Flat(schema)
	if slices.Contains(a.schemas, flat) {
		return
	}
	a.schemas = append(a.schemas, flat)
	for _, part := range slices.Concat(flat.AllOf, s.branches(a.pointer, flat, value), s.conditionalSchemas(flat, value)) {
		s.collect(a, part, value)
	}
	if flat.If != nil {
		condition := s.merger.Flat(flat.If)
		a.conditions = append(append(a.conditions, condition), s.merger.Possible(condition)...)
	}
}

// branches returns the branches that the tag selects, or else those that match. If none matches, the
// validator has reported it, and the keys of every branch are accepted.
func (s *keySearch) branches(pointer string, flat *model.Schema, value *source.Node) []*model.Schema {
	branches := flat.Branches()
	if len(branches) == 0 {
		return nil
	}
	if selected := s.selected(flat, value); selected != nil {
		branches = selected
	}
	if len(branches) == 1 {
		return branches
	}
	matching := slices.DeleteFunc(slices.Clone(branches), func(b *model.Schema) bool { return !s.mayAccept(b, value) })
	if len(matching) == 0 {
		s.unmatched[pointer] = branches
		return branches
	}
	return matching
}

// selected returns the branches of a union that the value's tag selects, or nil.
func (s *keySearch) selected(schema *model.Schema, value *source.Node) []*model.Schema {
	if len(s.merger.Flat(schema).Branches()) == 0 {
		return nil
	}
	if u := s.union(schema); u != nil && !s.parts.Hides(value, u.key) {
		return u.selected(value)
	}
	return nil
}

func (s *keySearch) mayAccept(schema *model.Schema, value *source.Node) bool {
	return s.validator.MayAccept(s.compiler.Schema(schema), value)
}

// closestBranch returns what is wrong with the value at pointer in the branch that it comes closest to, or nil.
func (s *keySearch) closestBranch(root *source.Node, pointer string) (closest []wire.Violation) {
	for _, branch := range s.unmatched[pointer] {
		found := s.validator.Violations(s.compiler.Schema(branch), root.At(pointer))
		if len(found) > 0 && found[0].Pointer != "" && (closest == nil || len(found) < len(closest)) {
			closest = found
		}
	}
	for i := range closest {
		closest[i].Pointer = pointer + closest[i].Pointer
	}
	return closest
}

// conditionalSchemas returns the then, else and dependent schemas that apply. A partial value may lack
// the keys that decide this, so both then and else can apply.
func (s *keySearch) conditionalSchemas(flat *model.Schema, value *source.Node) (schemas []*model.Schema) {
	for _, d := range flat.Dependencies {
		if s.partial || s.parts.IsOpen(value) || value.Get(d.Name) != nil {
			schemas = append(schemas, d.Schema)
		}
	}
	if flat.If == nil {
		return schemas
	}
	matches := s.mayAccept(flat.If, value)
	undecided := !s.validator.IsComplete(value) && !s.validator.MustAccept(s.compiler.Schema(flat.If), value)
	if matches {
		schemas = append(schemas, flat.Then)
	}
	if !matches || undecided || s.partial && !s.hasConditionKeys(flat.If, value) {
		schemas = append(schemas, flat.Else)
	}
	return schemas
}

// hasConditionKeys reports whether value has every key that a condition looks at.
func (s *keySearch) hasConditionKeys(condition *model.Schema, value *source.Node) bool {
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
		case flat.Contains != nil && described && s.mayAccept(flat.Contains.Schema, item):
			schemas = append(schemas, flat.Contains.Schema)
		case !described:
			schemas = append(schemas, flat.UnevaluatedItems)
		}
	}
	return schemas
}

// memberSchemas returns the schemas that describe the value of key.
func (s *keySearch) memberSchemas(flats []*model.Schema, key string) (schemas []*model.Schema) {
	for _, flat := range flats {
		// additionalProperties: false declares no key, but a retired property does.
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

// mentions reports whether some keyword mentions key without describing its value.
func (a *applicable) mentions(key string) bool {
	return slices.ContainsFunc(slices.Concat(a.schemas, a.conditions), func(flat *model.Schema) bool {
		return flat.NamesKey(key) || flat.Discriminator != nil && flat.Discriminator.Property == key
	})
}

// unusedKeys returns the declared keys that value may have but does not.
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
