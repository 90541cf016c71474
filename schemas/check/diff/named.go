package diff

import (
	"slices"

	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// reach is a set of schemas that grows by all that a schema refers to.
type reach map[*model.Schema]bool

func (r reach) add(s *model.Schema) {
	for stack := []*model.Schema{s}; len(stack) > 0; {
		s, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if s != nil && !r[s] {
			r[s], stack = true, slices.AppendSeq(stack, s.Children())
		}
	}
}

// inUse returns the schemas that a contract's planned, or else its served, operations reach.
func inUse(c *model.Contract, planned bool) reach {
	used := reach{}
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

// partners ties each old named schema to the new one of its name.
func (c *comparison) partners() map[*model.Schema]*model.Schema {
	partners := map[*model.Schema]*model.Schema{}
	for _, s := range c.old.Schemas {
		if partner := c.names[1].Counterpart(s); partner != nil && c.names[0].Counterpart(partner) == s {
			partners[s] = partner
		}
	}
	// Two files are compared whatever they are called.
	if old, now := sourceSchemas(c.old), sourceSchemas(c.now); len(old) == 1 && len(now) == 1 {
		partners[old[0]] = now[0]
		c.names[0].Rename(old[0], now[0])
	}
	return partners
}

// namedSchemas lists those that came or went, and makes a root of each one that
// no other root reaches.
func (c *comparison) namedSchemas() {
	served, planned := inUse(c.old, false), inUse(c.old, true)
	partners := c.partners()
	compared := [2]reach{{}, {}}
	for _, r := range slices.Concat(c.roots[Request], c.roots[Response]) {
		compared[0].add(r.Old)
		compared[1].add(r.New)
	}
	free := func(s *model.Schema) bool { return s.Planned || planned[s] && !served[s] }
	files := slices.DeleteFunc(sourceSchemas(c.old), func(s *model.Schema) bool { return compared[0][s] })
	for i, s := range slices.Concat(files, outermostFirst(c.old.Schemas)) {
		if partner := partners[s]; partner != nil && !free(s) && (i < len(files) || !compared[0][s]) {
			c.roots[Request] = append(c.roots[Request], root{Root: compat.Root{Old: s, New: partner, Subject: "the schema", Pos: partner.Pos}})
			compared[0].add(s)
			compared[1].add(partner)
		}
	}

	for _, s := range c.old.Schemas {
		if partners[s] == nil && !free(s) {
			c.removedSchema(s, compared)
		}
	}
	c.addedSchemas(partners, compared[1])
}

// addedSchemas lists the new schemas that are no part of something else.
func (c *comparison) addedSchemas(partners map[*model.Schema]*model.Schema, compared reach) {
	known := reach{}
	for _, partner := range partners {
		known[partner] = true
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
	referred := reach{}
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

// removedSchema is a break, unless the schema lives on inline or under another name.
func (c *comparison) removedSchema(s *model.Schema, compared [2]reach) {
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
				Message: "the name " + s.Name + " is gone but its schema lives on: no message changes, though generated code does",
			})
			return
		}
	}
	c.add(Change{
		Rule: rule.SchemaRemoved, Kind: Narrowing, Breaking: true, Pos: s.Pos, Removed: true,
		Message: "the schema was removed", schemas: []*model.Schema{s},
	}, s.Name)
}
