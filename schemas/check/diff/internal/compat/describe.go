package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
	"github.com/charter/charter/schemas/report/rule"
)

// describe says what a topic is about, and where.
func (g *graph) describe(p *pair, t *topic) Change {
	part := t.part
	switch part.Keyword {
	case whole:
		part = solve.Part{}
	case overlap:
		part.Keyword = "oneOf"
	}
	c := Change{Rule: rule.SchemaChanged, Fact: []string{t.part.Keyword, t.part.Name}}
	c.Subject, c.Pos = g.locate(p, p.written, part)
	owners, _ := g.owners(p, p.written, part)
	for s, owner := range owners {
		if owner != nil {
			c.Schemas = append(c.Schemas, owner)
		} else if p.written[s] != nil {
			c.Schemas = append(c.Schemas, solve.Definition(p.written[s]))
		}
	}
	// Branches share their union's subject, and only the pointer tells them apart.
	if owner := cmp.Or(owners[after], owners[before]); owner != nil {
		c.Fact[0] = owner.Pointer + "/" + c.Fact[0]
	}
	switch {
	case t.event != "":
		c.Rule, c.Key = t.event, part.Name
		c.Message = g.describeProperty(p, t)
	case p.whole:
		g.describeWhole(&c, p)
	case t.part.Keyword == overlap:
		c.Message = "the values that match more than one branch of oneOf have changed"
	case p.union != nil && part.Branches() != nil:
		g.describeUnion(&c, p.union)
	default:
		g.describeKeyword(&c, p, part)
	}
	if old, now := g.holderName(p, before), g.holderName(p, after); old != now && old != "" && now != "" {
		c.Message += fmt.Sprintf(" (%s has taken the place of %s)", now, old)
		c.Fact = append(c.Fact, old, now)
	}
	return c
}

func (g *graph) holderName(p *pair, s side) string {
	if p.written[s] == nil || len(p.roots) > 0 && p.written[s].Name != "" {
		return ""
	}
	if named, _ := g.names[s].Holder(solve.Definition(p.written[s])); named != nil {
		return named.Name
	}
	return ""
}

func (g *graph) describeProperty(p *pair, t *topic) string {
	name, old, now := t.part.Name, g.View(t.properties[before]), g.View(t.properties[after])
	switch t.event {
	case added:
		if slices.Contains(p.views[after].Required, name) {
			return fmt.Sprintf("the required property %q was added", name)
		}
		if !t.exempt {
			return fmt.Sprintf("the optional property %q was added to a closed object", name)
		}
		return fmt.Sprintf("the optional property %q was added", name)
	case removed:
		if g.Direction() == wire.Request && g.free(g.Member(p.views[after], name)) {
			return fmt.Sprintf("the property %q was removed without a tombstone, so what callers send in it is dropped silently", name)
		}
		return fmt.Sprintf("the property %q was removed", name)
	case retired:
		return fmt.Sprintf("the property %q was retired", name)
	case refused:
		return fmt.Sprintf("the property %q is now %s", name, refusal(now))
	}
	return fmt.Sprintf("the property %q is no longer %s", name, refusal(old))
}

func refusal(view *model.Schema) string {
	switch {
	case view.Retired:
		return "retired"
	case view.ReadOnly:
		return "readOnly"
	case view.WriteOnly:
		return "writeOnly"
	}
	return "refused"
}

func (g *graph) describeWhole(c *Change, p *pair) {
	kinds := both(p.views, g.Kinds)
	spelled := both(p.views, func(view *model.Schema) string {
		switch g.Kinds(view) {
		case 0:
			return "nothing"
		case model.AllTypes:
			return "anything"
		}
		return solve.SpellTypes(g.Kinds(view))
	})
	c.Fact = append(c.Fact, spelled[:]...)
	c.Message = fmt.Sprintf("type went from %s to %s", spelled[before], spelled[after])
	if len(p.parents) == 0 || p.parents[0].keyword != "additionalProperties" || kinds[before] != 0 && kinds[after] != 0 {
		return
	}
	c.Subject, c.Message = strings.TrimSuffix(c.Subject, ".*"), "undeclared keys are now allowed"
	if kinds[after] == 0 {
		c.Message = "undeclared keys are now refused"
	}
	for _, holder := range p.parents[0].parent.written {
		if holder != nil {
			c.Schemas = append(c.Schemas, solve.Definition(holder))
		}
	}
}

func (g *graph) describeUnion(c *Change, u *union) {
	var lone [2][]string
	for s, partners := range u.partner {
		for i, partner := range partners {
			if branch := u.parts[s].Branches()[i]; partner < 0 {
				lone[s] = append(lone[s], g.branchName(branch))
			}
		}
	}
	if len(lone[before])+len(lone[after]) > 0 {
		describeLists(c, "the union", lone)
		return
	}
	var tags [2][]string
	for s, part := range u.parts {
		if d := part.Discriminator(); d != nil {
			for _, entry := range d.Cases {
				tags[s] = append(tags[s], fmt.Sprintf("%s=%s for %s", d.Property, entry.Value, g.branchName(part.Branches()[entry.Branch])))
			}
		}
	}
	describeLists(c, "the discriminator", lacking(tags))
}

func (g *graph) branchName(branch *model.Schema) string {
	if name := cmp.Or(solve.Definition(branch).Name, g.Flat(branch).Title); name != "" {
		return name
	}
	for _, property := range g.View(branch).Properties {
		if values := solve.EnumValues(g.View(property.Schema)); len(values) == 1 {
			return fmt.Sprintf("the branch with %s %s", property.Name, values[0])
		}
	}
	if g.Kinds(branch) == model.AllTypes {
		return "a branch"
	}
	return "a branch for " + cmp.Or(solve.SpellTypes(g.Kinds(branch)), "nothing")
}

// lacking returns the entries of each list that the other does not have.
func lacking(lists [2][]string) (lone [2][]string) {
	for s, list := range lists {
		others := slices.Sorted(slices.Values(lists[side(s).other()]))
		for _, entry := range list {
			if _, found := slices.BinarySearch(others, entry); !found {
				lone[s] = append(lone[s], entry)
			}
		}
	}
	return lone
}

func describeLists(c *Change, what string, lone [2][]string) {
	const shown = 5
	var clauses []string
	for s, verb := range []string{"lost", "gained"} {
		entries := lone[s]
		c.Fact = append(append(c.Fact, entries...), "")
		if len(entries) > shown {
			entries = append(entries[:shown:shown], fmt.Sprintf("%d more", len(entries)-shown))
		}
		if len(entries) > 0 {
			clauses = append(clauses, verb+" "+strings.Join(entries, ", "))
		}
	}
	c.Message = what + " " + cmp.Or(strings.Join(clauses, " and "), "has changed")
}

func (g *graph) describeKeyword(c *Change, p *pair, part solve.Part) {
	old, had := g.find(p.views[before], part)
	now, has := g.find(p.views[after], part)
	what := part.Keyword
	if part.Name != "" {
		what += fmt.Sprintf(" %q", part.Name)
	}
	c.Fact = append(c.Fact, fmt.Sprint(had), old.Value, fmt.Sprint(has), now.Value)
	switch tense := map[bool]string{true: "now", false: "no longer"}[has]; {
	case part.Keyword == "required":
		c.Key, c.Message = part.Name, fmt.Sprintf("%q is %s required", part.Name, tense)
	case part.Keyword == "dependentRequired":
		c.Key, c.Message = part.Name, fmt.Sprintf("%q %s requires %q", part.Name, tense, part.Value)
	case part.Keyword == "enum" && had && has:
		c.Fact = c.Fact[:2]
		describeLists(c, "enum", lacking(both(p.views, solve.EnumValues)))
	case had && has && old.Value != now.Value && part.Branches() == nil:
		c.Message = fmt.Sprintf("%s went from %s to %s", what, clip(old.Value), clip(now.Value))
	case had && has:
		c.Message = what + " has changed, or what it depends on"
	default:
		if part.Child == nil && part.Branches() == nil && part.Value != "true" {
			what += " " + clip(part.Value)
		}
		c.Message = what + map[bool]string{true: " was added", false: " was removed"}[has]
	}
}

func clip(value string) string {
	const limit = 100
	if runes := []rune(value); len(runes) > limit {
		return string(runes[:limit]) + "..."
	}
	return value
}
