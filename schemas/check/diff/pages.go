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

// Reason is one fence or mention, with the changes that affect it.
type Reason struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Changes holds the IDs of those changes.
	Changes []string `json:"changes"`
}

// changeIndex finds changes by what they are about.
type changeIndex struct {
	bySchema    map[*model.Schema][]*Change
	byOperation map[*model.Operation][]*Change
	merger      model.Merger
	*mentionIndex
}

// findAffectedPages lists the pages that may need an update. It never fails a run.
func findAffectedPages(p *project.Project, old, now *model.Contract, r *Result) {
	notChecked := func(format string, args ...any) {
		r.Report.NotChecked = append(r.Report.NotChecked, "docs: "+fmt.Sprintf(format, args...))
	}
	if len(r.Changes) == 0 {
		return
	}
	if len(p.Config.Docs) == 0 {
		notChecked("no pages are listed in %s", project.ConfigFile)
		return
	}
	pages, _, err := docs.Read(p, now)
	oldPages := pages
	// A fence that is bound to something removed means nothing in the new revision.
	if err == nil && slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Removed }) {
		oldPages, _, err = docs.Read(p, old)
	}
	if err != nil || len(oldPages) != len(pages) {
		notChecked("the pages cannot be read: %v", err)
		return
	}
	index, unbound := newChangeIndex(r.Changes, old, now), 0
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
			// A name in a fence's info string is not a second reason.
			reasons = slices.CompactFunc(reasons, func(a, b Reason) bool { return a.Line == b.Line && slices.Equal(a.Changes, b.Changes) })
			r.Pages = append(r.Pages, Page{page.File, reasons})
		}
	}
	r.Report.Checked = append(r.Report.Checked, fmt.Sprintf("docs: %s, of which %d may be affected", finding.Count(len(pages), "page"), len(r.Pages)))
	notChecked("the values in %s, prose that names no route, operation, code or schema, and images", finding.Count(unbound, "unbound fence"))
}

func newChangeIndex(changes []Change, old, now *model.Contract) *changeIndex {
	index := &changeIndex{bySchema: map[*model.Schema][]*Change{}, byOperation: map[*model.Operation][]*Change{}}
	for i := range changes {
		c := &changes[i]
		for _, s := range c.schemas {
			index.bySchema[s] = append(index.bySchema[s], c)
		}
		for _, op := range c.affected {
			index.byOperation[op] = append(index.byOperation[op], c)
		}
	}
	index.mentionIndex = newMentionIndex(changes, index.byOperation, old, now)
	return index
}

// appendReason adds a reason, unless changes is empty.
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
	reason.Message = what + " is affected by a change: " + first.Message
	if more := len(reason.Changes) - 1; more > 0 {
		reason.Message += fmt.Sprintf(", and %d more", more)
	}
	return append(reasons, reason)
}

// ofFence returns the changes to what a fence shows, and adds its schemas to shown.
func (index *changeIndex) ofFence(fence docs.Fence, shown map[*model.Schema]bool) (changes []*Change) {
	for _, example := range fence.Examples {
		for _, c := range index.byOperation[example.Operation] {
			// A change inside a body counts only if the value has the changed part. That is checked below.
			if c.schemas == nil && (c.Role == "" || (c.Role == Request) == (example.Status == "")) {
				changes = append(changes, c)
			}
		}
		index.visitApplicable(example.Schema, example.Value, map[schemaAndValue]bool{}, func(s *model.Schema, value *source.Node) {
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

type schemaAndValue struct {
	schema *model.Schema
	value  *source.Node
}

// visitApplicable visits each schema that may apply to a value, or to something in it.
// It does not validate, since the value may be one that has just become invalid.
func (index *changeIndex) visitApplicable(s *model.Schema, value *source.Node, seen map[schemaAndValue]bool, visit func(*model.Schema, *source.Node)) {
	if s == nil || value == nil || seen[schemaAndValue{s, value}] {
		return
	}
	seen[schemaAndValue{s, value}] = true
	visit(s, value)
	inPlace := slices.Collect(s.Subschemas(model.Part, model.Outcome, model.Dependent))
	for i, branch := range s.Branches() {
		if !index.hasOtherTag(branch, value) && !s.Discriminator.Excludes(i, value) {
			inPlace = append(inPlace, branch)
		}
	}
	for _, other := range inPlace {
		index.visitApplicable(other, value, seen, visit)
	}
	for i, item := range value.Items {
		index.visitApplicable(s.Item(i), item, seen, visit)
	}
	for _, m := range value.Members {
		index.visitApplicable(index.merger.Member(s, m.Key), m.Value, seen, visit)
	}
}

// hasOtherTag reports whether a branch requires a constant for a key, and the object has another value there.
func (index *changeIndex) hasOtherTag(branch *model.Schema, value *source.Node) bool {
	return slices.ContainsFunc(index.merger.Flat(branch).Properties, func(p model.Property) bool {
		tag, values := value.Get(p.Name), index.merger.Flat(p.Schema).Enum
		return tag != nil && len(values) == 1 && values[0].Text != tag.Text
	})
}
