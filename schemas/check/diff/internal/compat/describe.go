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

// describe returns the change for a difference, with its message and position.
func (g *graph) describe(p *pair, d *difference) Change {
	part := d.part
	switch part.Keyword {
	case whole:
		part = solve.Part{}
	case overlap:
		part.Keyword = "oneOf"
	}
	c := Change{Rule: rule.SchemaChanged, Facts: []string{d.part.Keyword, d.part.Name}}
	c.Subject, c.Pos = g.locate(p, p.written, part)
	owners, _ := g.owners(p, p.written, part)
	for s, owner := range owners {
		if owner != nil {
			c.Schemas = append(c.Schemas, owner)
		} else if p.written[s] != nil {
			c.Schemas = append(c.Schemas, solve.Definition(p.written[s]))
		}
	}
	switch {
	case d.rule != "":
		c.Rule, c.Key = d.rule, part.Name
		c.Message = g.describeProperty(&c, p, d)
		if d.rule == rule.PropertyRemoved || d.rule == rule.PropertyRetired {
			c.Lost = d.properties[before]
		}
	case p.whole:
		g.describeWhole(&c, p)
		g.addToEdit(&c, p.views[after])
	case d.part.Keyword == overlap:
		c.Message = "the values that match more than one branch of oneOf have changed"
		g.addToEdit(&c, p.views[:]...)
	case p.union != nil && part.Branches() != nil:
		g.describeUnion(&c, p.union)
	default:
		g.describeKeyword(&c, p, part)
	}
	if c.abridged != nil {
		c.Unabridged = strings.NewReplacer(c.abridged...).Replace(c.Message)
	}
	c.Edit = append(c.Edit, c.Facts...)
	if c.Rule != rule.PropertyRemoved { // whose wording depends on the role
		c.Edit = append(c.Edit, cmp.Or(c.Unabridged, c.Message))
	}
	// Branches share their union's subject, and only the pointer tells them apart.
	if owner := cmp.Or(owners[after], owners[before]); owner != nil {
		c.Facts[0] = owner.Pointer + "/" + c.Facts[0]
	}
	if old, now := g.enclosingName(p, before), g.enclosingName(p, after); old != now && old != "" && now != "" {
		c.Unabridged = cmp.Or(c.Unabridged, c.Message)
		c.Message += g.describeReplacement(p)
		c.Facts = append(c.Facts, old, now)
	}
	return c
}

// addToEdit tells apart the edits that have the same facts but involve different schemas.
func (g *graph) addToEdit(c *Change, schemas ...*model.Schema) {
	for _, s := range schemas {
		if s != nil {
			c.Edit = append(c.Edit, g.Digest(s))
		}
	}
}

func (g *graph) enclosingName(p *pair, s side) string {
	if p.written[s] == nil || len(p.roots) > 0 && p.written[s].Name != "" {
		return ""
	}
	if named, _ := g.names[s].Enclosing(solve.Definition(p.written[s])); named != nil {
		return named.Name
	}
	return ""
}

// describeReplacement names the two schemas, without the end that their paths share.
func (g *graph) describeReplacement(p *pair) string {
	old, oldPointer := g.names[before].Enclosing(solve.Definition(p.written[before]))
	now, nowPointer := g.names[after].Enclosing(solve.Definition(p.written[after]))
	oldPath, nowPath := valuePath(oldPointer), valuePath(nowPointer)
	for {
		last := oldPath[max(0, strings.LastIndexAny(oldPath, ".[")):]
		if last == "" || !strings.HasSuffix(nowPath, last) {
			return fmt.Sprintf(" (%s replaces %s)", now.Name+nowPath, old.Name+oldPath)
		}
		oldPath, nowPath = strings.TrimSuffix(oldPath, last), strings.TrimSuffix(nowPath, last)
	}
}

func (g *graph) describeProperty(c *Change, p *pair, d *difference) string {
	name, old, now := d.part.Name, g.View(d.properties[before]), g.View(d.properties[after])
	switch d.rule {
	case rule.PropertyAdded:
		g.addToEdit(c, now)
		if now.Never && g.Direction() == wire.Request && now.ReadOnly {
			return fmt.Sprintf("the readOnly property %q was added", name)
		}
		if slices.Contains(p.views[after].Required, name) {
			return fmt.Sprintf("the required property %q was added", name)
		}
		if g.View(g.Member(p.views[before], name)).Never {
			return fmt.Sprintf("the optional property %q was added to a closed object", name)
		}
		if !d.skipValues && g.Direction() == wire.Request && !g.unconstrained(now) {
			return fmt.Sprintf("the optional property %q was added, where that key could have any value", name)
		}
		return fmt.Sprintf("the optional property %q was added", name)
	case rule.PropertyRemoved:
		keepsOtherKeys := p.written[after] != nil && g.Flat(p.written[after]).AdditionalProperties != nil
		if g.Direction() == wire.Request && !keepsOtherKeys && g.unconstrained(g.Member(p.views[after], name)) {
			return fmt.Sprintf("the property %q was removed without a tombstone, so what callers send in it is dropped silently", name)
		}
		return fmt.Sprintf("the property %q was removed", name)
	case rule.PropertyRetired:
		return fmt.Sprintf("the property %q was retired", name) + c.shorten(Advice(now), ")")
	case rule.PropertyRefused:
		return fmt.Sprintf("the property %q is now %s", name, forbiddenAs(now))
	}
	return fmt.Sprintf("the property %q is no longer %s", name, forbiddenAs(old))
}

// Advice returns what a tombstone tells callers, as the end of a message.
func Advice(tombstone *model.Schema) string {
	if tombstone.Advice == "" {
		return ""
	}
	return " (" + strings.TrimSuffix(strings.Join(strings.Fields(tombstone.Advice), " "), ".") + ")"
}

func forbiddenAs(view *model.Schema) string {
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
	typeNames := both(p.views, func(view *model.Schema) string {
		switch g.Kinds(view) {
		case 0:
			return "nothing"
		case model.AllTypes:
			return "anything"
		}
		return solve.TypeNames(g.Kinds(view))
	})
	c.Facts = append(c.Facts, typeNames[:]...)
	c.Message = fmt.Sprintf("type went from %s to %s", typeNames[before], typeNames[after])
	if len(p.parents) == 0 || p.parents[0].keyword != "additionalProperties" || kinds[before] != 0 && kinds[after] != 0 {
		return
	}
	c.Subject, c.Message = strings.TrimSuffix(c.Subject, ".*"), "undeclared keys are now allowed"
	if kinds[after] == 0 {
		c.Message = "undeclared keys are now refused"
	}
	for _, schema := range p.parents[0].parent.written {
		if schema != nil {
			c.Schemas = append(c.Schemas, solve.Definition(schema))
		}
	}
}

func (g *graph) describeUnion(c *Change, u *union) {
	var unmatched [2][]string
	for s, counterparts := range u.counterpart {
		for i, counterpart := range counterparts {
			if branch := u.parts[s].Branches()[i]; counterpart < 0 {
				unmatched[s] = append(unmatched[s], g.branchName(branch))
				g.addToEdit(c, branch)
			}
		}
	}
	if len(unmatched[before])+len(unmatched[after]) > 0 {
		describeLists(c, "the union", unmatched)
		return
	}
	var tags [2][]string
	for s, part := range u.parts {
		if d := part.Discriminator(); d != nil {
			for _, entry := range d.Cases {
				tags[s] = append(tags[s], fmt.Sprintf("%s=%s for %s", d.Property, entry.Value, g.branchName(part.Branches()[entry.Branch])))
			}
			if d.HasDefault {
				tags[s] = append(tags[s], "the default "+g.branchName(part.Branches()[d.Default]))
			}
		}
	}
	describeLists(c, "the discriminator", exclusiveEntries(tags))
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
	return "a branch for " + cmp.Or(solve.TypeNames(g.Kinds(branch)), "nothing")
}

// exclusiveEntries returns the entries of each list that the other does not have.
func exclusiveEntries(lists [2][]string) (unmatched [2][]string) {
	for s, list := range lists {
		others := slices.Sorted(slices.Values(lists[side(s).other()]))
		for _, entry := range list {
			if _, found := slices.BinarySearch(others, entry); !found {
				unmatched[s] = append(unmatched[s], entry)
			}
		}
	}
	return unmatched
}

func describeLists(c *Change, what string, unmatched [2][]string) {
	const shown = 5
	var clauses []string
	for s, verb := range []string{"lost", "gained"} {
		entries := unmatched[s]
		c.Facts = append(append(c.Facts, entries...), "")
		if len(entries) > shown {
			entries = append(entries[:shown:shown], fmt.Sprintf("%d more", len(entries)-shown))
			c.abridged = append(c.abridged, verb+" "+strings.Join(entries, ", "), verb+" "+strings.Join(unmatched[s], ", "))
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
	c.Facts = append(c.Facts, fmt.Sprint(had), old.Value, fmt.Sprint(has), now.Value)
	g.addToEdit(c, slices.Concat([]*model.Schema{old.Child, now.Child}, old.Branches(), now.Branches())...)
	switch tense := map[bool]string{true: "now", false: "no longer"}[has]; {
	case part.Keyword == "required":
		c.Key, c.Message = part.Name, fmt.Sprintf("%q is %s required", part.Name, tense)
	case part.Keyword == "dependentRequired":
		c.Key, c.Message = part.Name, fmt.Sprintf("%q %s requires %q", part.Name, tense, part.Value)
	case part.Keyword == "enum" && had && has:
		c.Facts = c.Facts[:2]
		describeLists(c, "enum", exclusiveEntries(both(p.views, solve.EnumValues)))
	case had && has && old.Value != now.Value && part.Branches() == nil:
		c.Message = fmt.Sprintf("%s went from %s to %s", what, c.shorten(old.Value, ""), c.shorten(now.Value, ""))
	case had && has:
		c.Message = what + " has changed, or what it depends on"
		if inner := g.changedValues(old.Child, now.Child); inner != nil {
			c.Message = "in " + what + ", " + strings.Join(inner, ", and ")
		}
	default:
		if part.Child == nil && part.Branches() == nil && part.Value != "true" {
			what += " " + c.shorten(part.Value, "")
		}
		c.Message = what + map[bool]string{true: " was added", false: " was removed"}[has]
	}
}

// changedValues describes the keywords without a subschema that differ between two schemas.
func (g *graph) changedValues(old, now *model.Schema) (clauses []string) {
	for _, part := range g.Parts(now) {
		if other, had := g.find(old, part); part.Child == nil && part.Branches() == nil && other.Value != part.Value {
			if had {
				clauses = append(clauses, fmt.Sprintf("%s went from %s to %s", part.Keyword, truncate(other.Value), truncate(part.Value)))
			} else {
				clauses = append(clauses, fmt.Sprintf("%s %s was added", part.Keyword, truncate(part.Value)))
			}
		}
	}
	return clauses
}

// shorten truncates a text for the message, and remembers it for Unabridged. A shortened text gets the closing text.
func (c *Change) shorten(text, closing string) string {
	short := truncate(text)
	if short != text {
		short += closing
		c.abridged = append(c.abridged, short, text)
	}
	return short
}

func truncate(value string) string {
	const limit = 100
	if runes := []rune(value); len(runes) > limit {
		return string(runes[:limit]) + "..."
	}
	return value
}
