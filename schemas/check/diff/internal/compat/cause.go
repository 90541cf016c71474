package compat

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/charter/charter/schemas/report/rule"
)

// joinCauses gives one cause to those changes of a pair that are one edit of the source. Accepting a cause
// accepts them all, so it joins only where the schemas themselves show the link:
//   - a new type, and the constraints on the value that come or go with it;
//   - the names that one required list gains, or those that it loses;
//   - the properties that an object declares where it took any key;
//   - a tombstone, and the new property that its advice names.
func (g *graph) joinCauses(changes []Change, differences []*difference) {
	type key struct {
		edit, name string
		breaking   bool
	}
	renamed := g.renamedTo(differences)
	retyped := slices.ContainsFunc(differences, func(d *difference) bool { return d.part.Keyword == "type" })
	groups := map[key][]*Change{}
	for i, d := range differences {
		c := &changes[i]
		k := key{breaking: c.Breaking}
		switch {
		case renamed[d] != "":
			k.edit, k.name = "rename", renamed[d]
		case d.rule == rule.PropertyAdded && !d.skipValues && c.Narrows && !c.Widens:
			k.edit = "declared"
		case d.rule != "":
			continue
		case d.part.Keyword == "required" && c.Narrows:
			k.edit = "required"
		case d.part.Keyword == "required":
			k.edit = "optional"
		case retyped && d.part.Name == "" && d.part.Child == nil && d.part.Branches() == nil && d.part.Keyword != overlap:
			k.edit = "type"
		default:
			continue
		}
		groups[k] = append(groups[k], c)
	}
	for _, group := range groups {
		if len(group) == 1 {
			continue
		}
		slices.SortFunc(group, func(a, b *Change) int { return slices.Compare(a.Edit, b.Edit) })
		var edits []string
		for _, c := range group {
			edits = append(edits, c.Edit...)
		}
		cause := Hash(edits)
		for _, c := range group {
			c.Cause = cause
		}
	}
}

// renamedTo gives the new name to each tombstone whose advice names exactly one new property, and to that property.
func (g *graph) renamedTo(differences []*difference) map[*difference]string {
	added, renamed := map[string]*difference{}, map[*difference]string{}
	for _, d := range differences {
		if d.rule == rule.PropertyAdded {
			added[d.part.Name] = d
		}
	}
	for _, d := range differences {
		if d.rule != rule.PropertyRetired {
			continue
		}
		words := strings.FieldsFunc(g.View(d.properties[after]).Advice, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
		})
		words = slices.DeleteFunc(words, func(word string) bool { return added[word] == nil })
		slices.Sort(words)
		if named := slices.Compact(words); len(named) == 1 {
			renamed[d], renamed[added[named[0]]] = named[0], named[0]
		}
	}
	return renamed
}

// Hash returns a short text that is equal only for equal lists. Users store its results, so it must never change.
func Hash(fields []string) string {
	hash := sha256.New()
	for _, field := range fields {
		fmt.Fprintf(hash, "%d:%s", len(field), field)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}
