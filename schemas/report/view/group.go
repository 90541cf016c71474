package view

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// The sections of the navigation.
const (
	OperationsSection = "Operations"
	IndexSection      = "Index"
)

// maxGroup is the most pages that one group lists. A longer list is split.
const maxGroup = 1000

func (v *View) addGroups() {
	ofKind := map[Kind][]*Page{}
	for _, p := range v.Pages {
		ofKind[p.Kind] = append(ofKind[p.Kind], p)
	}
	v.groupOperations(ofKind[OperationPage])
	slices.SortStableFunc(ofKind[OperationPage], func(a, b *Page) int { return cmp.Compare(a.Route(), b.Route()) })
	slices.SortStableFunc(ofKind[SchemaPage], func(a, b *Page) int { return cmp.Compare(a.Slug, b.Slug) })
	v.addGroup("all-paths", Page{Title: "All paths", Section: IndexSection}, ofKind[OperationPage])
	v.addGroup("all-webhooks", Page{Title: "Webhooks", Section: IndexSection, Description: "The requests that the API sends to you."}, ofKind[WebhookPage])
	v.addGroup("all-schemas", Page{Title: "Schemas", Section: IndexSection}, ofKind[SchemaPage])
	v.addGroup("all-errors", Page{Title: "Error codes", Section: IndexSection, Description: "A failure has one of these codes. Any operation may answer with a common one."}, ofKind[CodePage])
	if codes := ofKind[CodePage]; codes != nil {
		v.Codes = codes[0].Group
	}
}

func (v *View) addGroup(name string, like Page, members []*Page) {
	parts := slices.Collect(slices.Chunk(members, maxGroup))
	for i, part := range parts {
		group := like
		group.Kind, group.Members = GroupPage, part
		group.Title += when(len(parts) > 1, fmt.Sprintf(" (%d of %d)", i+1, len(parts)))
		v.Groups = append(v.Groups, v.add(name+when(i > 0, fmt.Sprint("-", i+1)), &group))
		for _, member := range part {
			member.Group = cmp.Or(member.Group, &group)
		}
	}
}

// groupOperations groups by tag, in the order in which tags are declared. An operation with no tag goes by its path.
func (v *View) groupOperations(pages []*Page) {
	members := map[string][]*Page{}
	for _, p := range pages {
		names := p.Operation.Tags
		if len(names) == 0 {
			names = []string{resourceOf(p.Operation)}
		}
		for _, name := range slices.Compact(slices.Clone(names)) {
			members[name] = append(members[name], p)
		}
	}
	for _, d := range v.Documents {
		for _, tag := range cmp.Or(d.Root.Get("tags"), &source.Node{}).Items {
			name := tag.Get("name").Str()
			title := cmp.Or(tag.Get("x-displayName").Str(), tag.Get("summary").Str(), name)
			v.addGroup(name, Page{Title: title, Section: OperationsSection, Description: tag.Get("description").Str()}, members[name])
			delete(members, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		v.addGroup(name, Page{Title: name, Section: OperationsSection}, members[name])
	}
}

var notAResource = regexp.MustCompile(`^(|api|apis|v\d[\w.]*|.*\{.*)$`)

// resourceOf returns the first segment of a path that names something, such as "orders" in /api/v1/orders/{id}.
func resourceOf(op *model.Operation) string {
	for segment := range strings.SplitSeq(op.Path, "/") {
		if !notAResource.MatchString(segment) {
			return segment
		}
	}
	return "Other"
}
