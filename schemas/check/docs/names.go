package docs

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// problem is a finding that has no position yet.
type problem struct{ message, fix string }

func problemf(fix, format string, args ...any) *problem {
	return &problem{fmt.Sprintf(format, args...), fix}
}

func (p *problem) at(id rule.ID, pos source.Position) finding.Finding {
	return finding.Errorf(id, pos, "%s", p.message).WithFix("%s", p.fix)
}

// names looks up schemas and operations by the names that pages use.
type names struct {
	contract   *model.Contract
	merger     *model.Merger
	schemas    map[string][]*model.Schema
	operations map[string]*model.Operation
	pointers   map[string][]*model.Schema // built on first use
	resolved   map[string]resolution
}

type resolution struct {
	schema  *model.Schema
	problem *problem
}

func newNames(c *model.Contract, m *model.Merger) *names {
	n := &names{
		contract: c, merger: m, resolved: map[string]resolution{},
		schemas: map[string][]*model.Schema{}, operations: map[string]*model.Operation{},
	}
	for _, s := range c.Schemas {
		n.schemas[s.Name] = append(n.schemas[s.Name], s)
	}
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		n.operations[op.ID] = op
	}
	return n
}

func (n *names) operation(id string) (*model.Operation, *problem) {
	if op := n.operations[id]; op != nil {
		return op, nil
	}
	hint := suggest.Hint(id, slices.Sorted(maps.Keys(n.operations)))
	return nil, problemf(cmp.Or(hint, "`charter routes` lists the operations."), "no operation has the ID %q", id)
}

// schema resolves NAME, FILE, FILE#NAME or FILE#/POINTER. FILE may be just the end of a path.
func (n *names) schema(name string) (*model.Schema, *problem) {
	r, known := n.resolved[name]
	if !known {
		r.schema, r.problem = n.resolve(name)
		n.resolved[name] = r
	}
	return r.schema, r.problem
}

func (n *names) resolve(name string) (*model.Schema, *problem) {
	found := n.schemas[name]
	file, fragment := load.SplitReference(name)
	if found == nil {
		found = n.qualified(file, fragment)
	}
	if len(found) == 0 {
		return nil, n.unknown(name, file, fragment)
	}
	// A component that only refers to a file of the same name is that file's schema.
	if !slices.ContainsFunc(found, func(s *model.Schema) bool { return n.merger.Resolve(s) != n.merger.Resolve(found[0]) }) {
		return found[0], nil
	}
	return nil, problemf("Write "+n.qualifiedNames(found)+".", "%d schemas go by the name %q", len(found), name)
}

func (n *names) qualified(file, fragment string) []*model.Schema {
	candidates := n.schemas[fragment]
	if fragment == "" || fragment[0] == '/' {
		candidates = n.byPointer()[fragment]
	}
	where := func(matches func(string) bool) []*model.Schema {
		return slices.DeleteFunc(slices.Clone(candidates), func(s *model.Schema) bool { return !matches(s.Pos.Document()) })
	}
	if exact := where(func(other string) bool { return file == "" || other == path.Clean(file) }); len(exact) > 0 {
		return exact
	}
	return where(func(other string) bool { return strings.HasSuffix(other, "/"+file) })
}

func (n *names) byPointer() map[string][]*model.Schema {
	if n.pointers != nil {
		return n.pointers
	}
	roots := slices.Concat(n.contract.Schemas, n.contract.UsedSchemas())
	n.pointers = map[string][]*model.Schema{}
	// A schema that the loader derived has the same location as the written one, which is visited first.
	seen := map[[2]string]bool{}
	model.Walk(func(s *model.Schema) {
		if location := [2]string{s.Pos.Document(), s.Pointer}; s.Node != nil && !seen[location] {
			seen[location], n.pointers[s.Pointer] = true, append(n.pointers[s.Pointer], s)
		}
	}, roots...)
	return n.pointers
}

func (n *names) unknown(name, file, fragment string) *problem {
	if elsewhere := n.schemas[fragment]; elsewhere != nil {
		return problemf("Write "+n.qualifiedNames(elsewhere)+".", "%s has no schema named %q", file, fragment)
	}
	hint := suggest.Hint(cmp.Or(fragment, name), slices.Sorted(maps.Keys(n.schemas)))
	return problemf(cmp.Or(hint, "A schema's name is its key under components.schemas, $defs or definitions, or its file's base name."),
		"no schema is named %q", name)
}

// qualifiedNames lists an unambiguous name for each of the schemas.
func (n *names) qualifiedNames(schemas []*model.Schema) string {
	var all []string
	for _, s := range schemas {
		all = append(all, n.qualify(s))
	}
	return strings.Join(all, " or ")
}

// shortest returns the name of s, with its file if the name alone is ambiguous.
func (n *names) shortest(s *model.Schema) string {
	if _, problem := n.schema(s.Name); problem == nil {
		return s.Name
	}
	return n.qualify(s)
}

func (n *names) qualify(s *model.Schema) string {
	if s.Name != "" && len(n.qualified(s.Pos.Document(), s.Name)) == 1 {
		return s.Pos.Document() + "#" + s.Name
	}
	return s.Pos.Document() + "#" + s.Pointer
}
