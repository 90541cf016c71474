package diff

import (
	"fmt"
	"slices"

	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Page is a page of the docs that shows or mentions something that changed.
type Page struct {
	File    string   `json:"file"`
	Reasons []Reason `json:"reasons"`
}

// Reason is one fence or mention, with the changes that concern it.
type Reason struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Changes are their IDs.
	Changes []string `json:"changes"`
}

// concerns finds changes by what they are about.
type concerns struct {
	bySchema    map[*model.Schema][]*Change
	byOperation map[*model.Operation][]*Change
	merger      model.Merger
	*vocabulary
}

// adviseOnDocs lists the pages to look at. It is advice, and never fails a run.
func adviseOnDocs(p *project.Project, old, now *model.Contract, r *Result) {
	notSeen := func(format string, args ...any) {
		r.Report.NotChecked = append(r.Report.NotChecked, "docs: "+fmt.Sprintf(format, args...))
	}
	if len(r.Changes) == 0 {
		return
	}
	if len(p.Config.Docs) == 0 {
		notSeen("no pages are listed in %s", project.ConfigFile)
		return
	}
	pages, _, err := docs.Read(p, now)
	oldPages := pages
	// A fence that is bound to something removed means nothing in the new revision.
	if err == nil && slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Removed }) {
		oldPages, _, err = docs.Read(p, old)
	}
	if err != nil || len(oldPages) != len(pages) {
		notSeen("the pages cannot be read: %v", err)
		return
	}
	index, unbound := newConcerns(r.Changes, old, now), 0
	for i, page := range pages {
		var reasons []Reason
		shown := map[*model.Schema]bool{}
		for j, fence := range page.Fences {
			if len(fence.Examples) == 0 && j < len(oldPages[i].Fences) {
				fence.Examples = oldPages[i].Fences[j].Examples
			}
			if len(fence.Examples) == 0 {
				unbound++
			}
			reasons = appendReason(reasons, fence.Line, "the fence", index.ofFence(fence, shown))
		}
		reasons = append(reasons, index.mentions(string(page.Text), shown)...)
		if reasons != nil {
			slices.SortStableFunc(reasons, func(a, b Reason) int { return a.Line - b.Line })
			// A fence's own info string is no further mention.
			reasons = slices.CompactFunc(reasons, func(a, b Reason) bool { return a.Line == b.Line && slices.Equal(a.Changes, b.Changes) })
			r.Pages = append(r.Pages, Page{page.File, reasons})
		}
	}
	r.Report.Checked = append(r.Report.Checked, fmt.Sprintf("docs: %s, of which %d may be concerned", finding.Count(len(pages), "page"), len(r.Pages)))
	notSeen("the values in %s, prose that names no route, operation, code or schema, and images", finding.Count(unbound, "unbound fence"))
}

func newConcerns(changes []Change, old, now *model.Contract) *concerns {
	index := &concerns{bySchema: map[*model.Schema][]*Change{}, byOperation: map[*model.Operation][]*Change{}}
	for i := range changes {
		c := &changes[i]
		for _, s := range c.schemas {
			index.bySchema[s] = append(index.bySchema[s], c)
		}
		for _, op := range c.reached {
			index.byOperation[op] = append(index.byOperation[op], c)
		}
	}
	index.vocabulary = newVocabulary(changes, index.byOperation, old, now)
	return index
}

// appendReason adds a reason about something, if any change concerns it.
func appendReason(reasons []Reason, line int, what string, changes []*Change) []Reason {
	if len(changes) == 0 {
		return reasons
	}
	reason, first, seen := Reason{Line: line}, changes[0], map[*Change]bool{}
	for _, c := range changes {
		if !seen[c] {
			seen[c], reason.Changes = true, append(reason.Changes, c.ID)
		}
		if c.Breaking && !first.Breaking {
			first = c
		}
	}
	reason.Message = what + " concerns a change: " + first.Message
	if more := len(reason.Changes) - 1; more > 0 {
		reason.Message += fmt.Sprintf(", and %d more", more)
	}
	return append(reasons, reason)
}

// ofFence returns the changes to what a fence shows, and adds its schemas to shown.
func (index *concerns) ofFence(fence docs.Fence, shown map[*model.Schema]bool) (changes []*Change) {
	for _, example := range fence.Examples {
		for _, c := range index.byOperation[example.Operation] {
			// A change within a body counts only if the value has that place.
			if c.schemas == nil && (c.Role == "" || (c.Role == Request) == (example.Status == "")) {
				changes = append(changes, c)
			}
		}
		index.applying(example.Schema, example.Value, map[application]bool{}, func(s *model.Schema, value *source.Node) {
			shown[s] = true
			for _, c := range index.bySchema[s] {
				if c.key == "" || value.Get(c.key) != nil || c.Rule == rule.PropertyAdded || slices.Contains(s.Required, c.key) {
					changes = append(changes, c)
				}
			}
		})
	}
	return changes
}

type application struct {
	schema *model.Schema
	value  *source.Node
}

// applying visits each schema that may apply to a value, or to something in it.
// It does not validate, since the value may be one that has just become invalid.
func (index *concerns) applying(s *model.Schema, value *source.Node, seen map[application]bool, visit func(*model.Schema, *source.Node)) {
	if s == nil || value == nil || seen[application{s, value}] {
		return
	}
	seen[application{s, value}] = true
	visit(s, value)
	beside := slices.Concat(s.Parts(), []*model.Schema{s.Then, s.Else})
	for _, d := range s.Dependencies {
		beside = append(beside, d.Schema)
	}
	for i, branch := range s.Branches() {
		if !index.otherTag(branch, value) && selects(s.Discriminator, i, value) {
			beside = append(beside, branch)
		}
	}
	for _, other := range beside {
		index.applying(other, value, seen, visit)
	}
	for i, item := range value.Items {
		index.applying(s.Item(i), item, seen, visit)
	}
	for _, m := range value.Members {
		index.applying(index.merger.Member(s, m.Key), m.Value, seen, visit)
	}
}

func selects(d *model.Discriminator, branch int, value *source.Node) bool {
	if d == nil || value.Get(d.Property) == nil {
		return true
	}
	return slices.Contains(d.Cases, model.Case{Value: string(value.Get(d.Property).JSON()), Branch: branch})
}

// otherTag reports whether a branch fixes a key at another value than the object has.
func (index *concerns) otherTag(branch *model.Schema, value *source.Node) bool {
	return slices.ContainsFunc(index.merger.Flat(branch).Properties, func(p model.Property) bool {
		tag, values := value.Get(p.Name), index.merger.Flat(p.Schema).Enum
		return tag != nil && len(values) == 1 && values[0].Text != tag.Text
	})
}
