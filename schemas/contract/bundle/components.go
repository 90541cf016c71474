package bundle

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

const schemaPrefix = "#/components/schemas/"

// components decides which schemas are written under components.schemas, and names them.
type components struct {
	merger     model.Merger
	listed     []*model.Schema
	names      map[*model.Schema]string
	takenNames nameSet
	// hasVersions and hasUnevaluatedItems let the writer skip work that most contracts do not need.
	hasVersions, hasUnevaluatedItems bool
}

// chooseComponents lists the named schemas, and the others that cannot be written inline.
func (w *writer) chooseComponents() {
	roots := slices.DeleteFunc(slices.Clone(w.contract.Schemas), func(s *model.Schema) bool { return s.Planned })
	for _, op := range w.operations {
		roots = slices.AppendSeq(roots, op.Schemas())
	}
	// Each of these is written twice: in its extension, and in the schemas of failures.
	roots = slices.Concat(roots, w.contract.ErrorSchemas(), w.contract.ErrorSchemas())
	model.Walk(func(s *model.Schema) {
		w.hasVersions = w.hasVersions || s.Version
		w.hasUnevaluatedItems = w.hasUnevaluatedItems || s.UnevaluatedItems != nil
	}, roots...)

	uses, needed := map[*model.Schema]int{}, map[*model.Schema]bool{}
	var reached []*model.Schema
	use := func(s *model.Schema) bool {
		uses[s]++
		if uses[s] == 1 {
			reached = append(reached, s)
		}
		return true
	}
	slices.Values(roots)(use)
	for i := 0; i < len(reached); i++ {
		s := w.schemaToWrite(reached[i])
		s.Children()(use)
		needed[s.Ref] = true
		for i, branch := range s.Branches() {
			if d := s.Discriminator; d != nil && (d.IsDefault(i) || !hasOwnTag(branch, d)) {
				needed[mappingTarget(branch)] = true
			}
		}
	}
	w.listed = slices.DeleteFunc(reached, func(s *model.Schema) bool {
		return s.Name == "" && !needed[s] && (uses[s] == 1 || isSmall(s))
	})
	w.nameComponents()
}

// isSmall reports whether a schema is small enough to repeat instead of using $ref.
func isSmall(s *model.Schema) bool {
	for child := range s.Children() {
		if child != s.Ref && (child != s.Items || child.Items != nil || !isSmall(child)) {
			return false
		}
	}
	return len(s.Enum) <= 16
}

// hasOwnTag reports whether an inline branch needs no entry in a mapping.
func hasOwnTag(branch *model.Schema, d *model.Discriminator) bool {
	tag := branch.Property(d.Property)
	return branch.Name == "" && tag != nil && len(tag.Enum) == 1
}

// mappingTarget returns the schema that a discriminator's mapping refers to for a branch.
func mappingTarget(branch *model.Schema) *model.Schema {
	if branch.Name == "" && branch.Keywords() == model.PartKeywords && branch.AllOf == nil {
		return branch.Ref
	}
	return branch
}

// nameComponents gives each name to the first schema that has it, and numbers the others.
func (w *writer) nameComponents() {
	w.names = map[*model.Schema]string{}
	taken := nameSet{}
	w.takenNames = taken
	for _, s := range w.listed {
		if s.Name != "" && s.Name == componentKey(s.Name) && taken[s.Name] == 0 {
			w.names[s] = taken.add(s.Name)
		}
	}
	for _, s := range w.listed {
		if w.names[s] == "" {
			w.names[s] = taken.add(componentKey(cmp.Or(s.Name, nameFromPointer(s))))
		}
	}
}

// nameSet gives out unique names. For each name in use, it holds the last number tried after that name.
type nameSet map[string]int

// add reserves base and returns it, with a number after it if it was already in use.
func (s nameSet) add(base string) string {
	name := base
	for s[name] > 0 {
		s[base]++
		name = base + strconv.Itoa(s[base])
	}
	s[name] = 1
	return name
}

var notInKey = lazyregexp.New(`[^a-zA-Z0-9._-]+`)

// componentKey replaces the characters that OpenAPI does not allow in a component's name.
func componentKey(name string) string { return notInKey.ReplaceAllString(name, "_") }

// nameFromPointer names an inline schema by the last two names in its pointer.
func nameFromPointer(s *model.Schema) string {
	words := slices.DeleteFunc(source.Tokens(s.Pointer), func(token string) bool {
		return token == "" || load.SubschemaFormOf(token) != load.NoSchemas || notInKey.MatchString(token) ||
			slices.Contains([]string{"components", "schemas", "schema", "content", "responses", "requestBodies", "parameters", "paths"}, token)
	})
	if len(words) < 2 {
		return cmp.Or(append(words, "Inline")...) + "Schema"
	}
	return words[len(words)-2] + "." + words[len(words)-1]
}

func (w *writer) componentSchemas() *source.Node {
	schemas := newObject()
	for _, s := range w.listed {
		schemas.set(w.names[s], w.inline(s))
	}
	schemas.Members = append(schemas.Members, w.failures.written.Members...)
	return schemas.Node
}

// schemaToWrite returns s, flattened if it is a version. A version is written as a
// string, so it must not keep a $ref or an allOf that requires an integer.
func (w *writer) schemaToWrite(s *model.Schema) *model.Schema {
	if w.hasVersions && (s.Version || w.merger.Flat(s).Version && w.merger.Resolve(s) == s) {
		return w.merger.Flat(s)
	}
	return s
}

// wireValue returns an example or a default as it is sent: with versions as strings.
func (w *writer) wireValue(value *source.Node, s *model.Schema) *source.Node {
	if !w.hasVersions || value == nil {
		return value
	}
	return w.merger.OnWire(value, s)
}
