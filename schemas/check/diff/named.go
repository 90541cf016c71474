package diff

import (
	"slices"

	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// schemaSet is a set of schemas. Its add method also adds every schema that is reachable from the new one.
type schemaSet map[*model.Schema]bool

func (r schemaSet) add(s *model.Schema) {
	for stack := []*model.Schema{s}; len(stack) > 0; {
		s, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if s != nil && !r[s] {
			r[s], stack = true, slices.AppendSeq(stack, s.Children())
		}
	}
}

// inUse returns the schemas that the planned operations use or, if planned is false, those that the
// other operations use.
func inUse(c *model.Contract, planned bool) schemaSet {
	used := schemaSet{}
	if !planned {
		for _, s := range c.ErrorSchemas() {
			used.add(s)
		}
	}
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		if op.Planned == planned {
			for s := range op.Schemas() {
				used.add(s)
			}
		}
	}
	return used
}

// sourceSchemas returns the roots of the sources that are schemas.
func sourceSchemas(c *model.Contract) (roots []*model.Schema) {
	for _, d := range c.Documents {
		if d.Source && d.Schema != nil {
			roots = append(roots, d.Schema)
		}
	}
	return roots
}

// counterparts maps each old named schema to the new one with the same name.
func (c *comparison) counterparts() map[*model.Schema]*model.Schema {
	counterparts := map[*model.Schema]*model.Schema{}
	for _, s := range c.old.Schemas {
		if counterpart := c.names[1].Counterpart(s); counterpart != nil && c.names[0].Counterpart(counterpart) == s {
			counterparts[s] = counterpart
		}
	}
	// If each revision is a single schema file, compare them even if their names differ.
	if old, now := sourceSchemas(c.old), sourceSchemas(c.now); len(old) == 1 && len(now) == 1 {
		counterparts[old[0]] = now[0]
		c.names[0].Rename(old[0], now[0])
	}
	return counterparts
}

// namedSchemas lists the named schemas that were added, returns those that were removed, and makes a root of each one
// that no other root reaches. A source that was given roles has them even if an operation uses it too.
func (c *comparison) namedSchemas(roles map[string][]Role) (removed []*model.Schema) {
	served, planned := inUse(c.old, false), inUse(c.old, true)
	counterparts := c.counterparts()
	compared := [2]schemaSet{{}, {}}
	for _, r := range slices.Concat(c.roots[Request], c.roots[Response]) {
		compared[0].add(r.Old)
		compared[1].add(r.New)
	}
	isPlanned := func(s *model.Schema) bool { return s.Planned || planned[s] && !served[s] }
	files := slices.DeleteFunc(sourceSchemas(c.old), func(s *model.Schema) bool {
		return counterparts[s] == nil || compared[0][s] && roles[counterparts[s].Pos.Document()] == nil
	})
	for i, s := range slices.Concat(files, outermostFirst(c.old.Schemas)) {
		if counterpart := counterparts[s]; counterpart != nil && !isPlanned(s) && (i < len(files) || !compared[0][s]) {
			given := roles[counterpart.Pos.Document()]
			if given == nil {
				given = []Role{Request}
			}
			for _, role := range given {
				c.roots[role] = append(c.roots[role], root{Root: compat.Root{Old: s, New: counterpart, Subject: "the schema", Pos: counterpart.Pos}})
			}
			compared[0].add(s)
			compared[1].add(counterpart)
		}
	}

	c.addedSchemas(counterparts, compared[1])
	return slices.DeleteFunc(slices.Clone(c.old.Schemas), func(s *model.Schema) bool {
		return counterparts[s] != nil || isPlanned(s) || c.noteIfStillUsed(s, compared)
	})
}

// addedSchemas lists the new schemas that are not part of another change.
func (c *comparison) addedSchemas(counterparts map[*model.Schema]*model.Schema, compared schemaSet) {
	known := schemaSet{}
	for _, counterpart := range counterparts {
		known[counterpart] = true
	}
	served, planned := inUse(c.now, false), inUse(c.now, true)
	for _, s := range c.now.Schemas {
		if !known[s] && !s.Planned && !compared[s] && !served[s] && !planned[s] {
			c.add(Change{Rule: rule.SchemaAdded, Kind: Widening, Pos: s.Pos, Message: "the schema was added", schemas: []*model.Schema{s}}, s.Name)
		}
	}
}

// outermostFirst puts first the schemas that no other refers to.
func outermostFirst(schemas []*model.Schema) (ordered []*model.Schema) {
	referred := schemaSet{}
	model.Walk(func(s *model.Schema) { referred[s.Ref] = true }, schemas...)
	for _, inner := range []bool{false, true} {
		for _, s := range schemas {
			if referred[s] == inner {
				ordered = append(ordered, s)
			}
		}
	}
	return ordered
}

// noteIfStillUsed reports whether a schema that has lost its name is still there, inline or under another name.
func (c *comparison) noteIfStillUsed(s *model.Schema, compared [2]schemaSet) bool {
	if compared[0][s] {
		var positions []source.Position
		for other := range compared[1] {
			if c.spaces[Request].Same(s, other) {
				positions = append(positions, other.Pos)
			}
		}
		if len(positions) > 0 {
			c.Report.Findings = append(c.Report.Findings, finding.Finding{
				Rule: rule.SchemaRenamed, Severity: finding.Note, Pos: slices.MinFunc(positions, source.Position.Compare),
				Message: "the name " + s.Name + " was removed, but its schema is still used: requests and responses are unchanged, but generated code changes",
			})
			return true
		}
	}
	return false
}
