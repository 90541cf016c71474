package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/report/rule"
)

// entry is the changes that a report shows as one: those with one cause and the same outcome.
type entry []*Change

// entries groups the changes that have the same key, in the order of each group's first change.
func entries[K comparable](changes []Change, key func(*Change) K) (all []entry) {
	index := map[K]int{}
	for i := range changes {
		c := &changes[i]
		if at, ok := index[key(c)]; ok {
			all[at] = append(all[at], c)
		} else {
			index[key(c)], all = len(all), append(all, entry{c})
		}
	}
	return all
}

// entries groups the changes for a reviewer. Each entry starts with its shallowest place, since the others are often copies of that.
func (r *Result) entries() []entry {
	type verdict struct {
		cause, accepted     string
		breaking, undecided bool
	}
	all := entries(r.Changes, func(c *Change) verdict { return verdict{c.Cause, c.Accepted, c.Breaking, c.Kind == Undecided} })
	for _, e := range all {
		slices.SortStableFunc(e, func(a, b *Change) int {
			return cmp.Or(followsFrom[a.Rule]-followsFrom[b.Rule], strings.Count(a.subject, ".")-strings.Count(b.subject, "."), strings.Compare(a.subject, b.subject))
		})
	}
	return all
}

// followsFrom ranks the rules whose changes are the consequence of another with their cause.
var followsFrom = map[rule.ID]int{rule.PropertyAdded: 1, rule.SchemaRemoved: 2}

// companions returns the messages of the cause's edits, apart from the first.
func (e entry) companions() (messages []string) {
	seen := map[string]bool{e[0].edit: true}
	for _, c := range e {
		if !seen[c.edit] {
			seen[c.edit], messages = true, append(messages, strings.TrimPrefix(c.Message, e[0].subject+": "))
		}
	}
	return messages
}

// distinct returns the texts that text gives for the entry's changes, each once, without empty ones.
func (e entry) distinct(text func(*Change) []string) (texts []string) {
	seen := map[string]bool{"": true}
	for _, c := range e {
		for _, t := range text(c) {
			if !seen[t] {
				seen[t], texts = true, append(texts, t)
			}
		}
	}
	return texts
}

// id returns what --accept takes for the entry.
func (e entry) id() string {
	if len(e) == 1 {
		return e[0].ID
	}
	return e[0].Cause
}

// effect describes the kinds of the changes and their roles.
func (e entry) effect() string {
	kinds := e.distinct(func(c *Change) []string { return []string{string(c.Kind)} })
	roles := e.distinct(func(c *Change) []string { return []string{string(c.Role)} })
	if len(kinds) > 1 {
		kinds = []string{string(Both)}
	}
	if roles == nil {
		return kinds[0]
	}
	slices.Sort(roles)
	return kinds[0] + ", as a " + strings.Join(roles, " and a ")
}

// places returns where the first edit was made. Those that end in a name of their own come first, since
// a report shows only a few, and the others are likely to be copies.
func (e entry) places() []string {
	var own, copies entry
	seen := map[string]bool{}
	for _, c := range e {
		switch last := c.subject[strings.LastIndex(c.subject, ".")+1:]; {
		case c.edit != e[0].edit:
		case seen[strings.ToLower(last)]:
			copies = append(copies, c)
		default:
			seen[strings.ToLower(last)], own = true, append(own, c)
		}
	}
	return append(own, copies...).distinct(func(c *Change) []string {
		return []string{fmt.Sprintf("%s (%s:%d)", c.subject, c.Pos.File, c.Pos.Line)}
	})
}

// operations returns the IDs of the affected operations, unless the change is to the list of them.
func (e entry) operations() []string {
	if e[0].Role == "" {
		return nil
	}
	return slices.Sorted(slices.Values(e.distinct(func(c *Change) []string { return c.Operations })))
}

// witness returns the change with the shortest witness, or nil if none has one.
func (e entry) witness() (best *Change) {
	for _, c := range e {
		if c.Witness != nil && (best == nil || len(c.Witness) < len(best.Witness)) {
			best = c
		}
	}
	return best
}

// calls returns how many recorded calls the entry hits, or nil if that was not measured.
func (e entry) calls() *int {
	if len(e) == 1 {
		return e[0].Calls
	}
	if i := slices.IndexFunc(e, func(c *Change) bool { return c.CauseCalls != nil }); i >= 0 {
		return e[i].CauseCalls
	}
	return nil
}

// shortList joins the first few texts, and counts the rest.
func shortList(texts []string, shown int) string {
	if len(texts) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(texts[:shown], ", "), len(texts)-shown)
	}
	return strings.Join(texts, ", ")
}
