package diff

import (
	"slices"

	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
	"github.com/charter/charter/schemas/report/rule"
)

// removedSchemas lists a break for each schema. Those that contained each other are a family, with one cause.
// If exactly one other break took a member out of use, as the removal of an operation does, that is their cause.
func (c *comparison) removedSchemas(removed []*model.Schema) {
	if len(removed) == 0 {
		return
	}
	index := indexSchemas(c.spaces[Request], removed)
	related, users := map[*model.Schema][]*model.Schema{}, map[*model.Schema][]string{}
	for _, s := range removed {
		for _, inner := range index.within(s) {
			related[s], related[inner] = append(related[s], inner), append(related[inner], s)
		}
	}
	for _, change := range c.Changes {
		for _, lost := range change.lost {
			for _, s := range index.within(lost) {
				users[s] = append(users[s], change.Cause)
			}
		}
	}
	causes := map[*model.Schema]string{}
	for _, s := range removed {
		if causes[s] == "" {
			family := compat.Reachable(s, func(s *model.Schema) []*model.Schema { return related[s] })
			cause := familyCause(family, users)
			for _, member := range family {
				causes[member] = cause
			}
		}
		c.add(Change{
			Rule: rule.SchemaRemoved, Kind: Narrowing, Breaking: true, Pos: s.Pos, Removed: true,
			Message: "the schema was removed", schemas: []*model.Schema{s}, Cause: causes[s], edit: editID(rule.SchemaRemoved, s.Name),
		}, s.Name)
	}
}

func familyCause(family []*model.Schema, users map[*model.Schema][]string) string {
	var names, causes []string
	for _, s := range family {
		names, causes = append(names, s.Name), append(causes, users[s]...)
	}
	slices.Sort(causes)
	if distinct := slices.Compact(causes); len(distinct) == 1 {
		return distinct[0]
	}
	slices.Sort(names)
	return editID(rule.SchemaRemoved, names...)
}

// schemaIndex recognizes some named schemas, and inlined copies of them.
type schemaIndex struct {
	space    *solve.Space
	listed   schemaSet
	byDigest map[string]*model.Schema
}

func indexSchemas(space *solve.Space, schemas []*model.Schema) schemaIndex {
	index := schemaIndex{space, schemaSet{}, map[string]*model.Schema{}}
	for _, s := range schemas {
		index.listed[s] = true
		// Anything simpler may be equal by chance.
		if view := space.View(s); len(view.Properties) > 1 || len(view.Enum) > 1 {
			index.byDigest[space.Digest(s)] = s
		}
	}
	return index
}

// within returns those that s is, has or refers to. It does not look into other named schemas.
func (index schemaIndex) within(s *model.Schema) (found []*model.Schema) {
	for _, inner := range compat.Reachable(s, func(inner *model.Schema) []*model.Schema {
		if inner == nil || inner != s && inner.Name != "" {
			return nil
		}
		return slices.Collect(inner.Children())
	}) {
		if index.listed[inner] {
			found = append(found, inner)
		}
		if original := index.byDigest[index.space.Digest(inner)]; original != nil {
			found = append(found, original)
		}
	}
	return found
}
