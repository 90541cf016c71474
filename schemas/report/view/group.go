package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// The sections of the navigation, besides those that x-tagGroups names.
const (
	OperationsSection = "Operations"
	IndexSection      = "Index"
)

// maxGroup is the most pages that one group lists. A longer list is split.
const maxGroup = 1000

func (v *View) addGroups(usedTags map[string]bool) {
	ofKind := map[Kind][]*Page{}
	for _, p := range v.Pages {
		ofKind[p.Kind] = append(ofKind[p.Kind], p)
	}
	v.addTags(slices.Concat(ofKind[OperationPage], ofKind[WebhookPage]), usedTags)
	slices.SortStableFunc(ofKind[OperationPage], func(a, b *Page) int { return cmp.Compare(a.Route(), b.Route()) })
	slices.SortStableFunc(ofKind[SchemaPage], func(a, b *Page) int { return cmp.Compare(a.Slug, b.Slug) })
	v.addIndex("all-paths", "All paths", "", ofKind[OperationPage])
	v.addIndex("all-webhooks", "Webhooks", "The requests that the API sends to you.", ofKind[WebhookPage])
	v.addIndex("all-schemas", "Schemas", "", ofKind[SchemaPage])
	v.Codes = v.addIndex("all-errors", "Error codes", "A failure has one of these codes. Any operation may answer with a common one.", ofKind[CodePage])
}

// addGroup returns the group's first page.
func (v *View) addGroup(name string, like Page, members []*Page) (first *Page) {
	parts := slices.Collect(slices.Chunk(members, maxGroup))
	if parts == nil {
		parts = [][]*Page{nil}
	}
	for i, part := range parts {
		group := like
		group.Kind, group.Members = GroupPage, part
		group.Title += when(len(parts) > 1, fmt.Sprintf(" (%d of %d)", i+1, len(parts)))
		v.Groups, first = append(v.Groups, v.add(name+when(i > 0, fmt.Sprint("-", i+1)), &group)), cmp.Or(first, &group)
		for _, member := range part {
			member.Group = cmp.Or(member.Group, &group)
		}
	}
	return first
}

// addIndex lists all pages of a kind, if there are any.
func (v *View) addIndex(name, title, description string, members []*Page) *Page {
	if members == nil {
		return nil
	}
	return v.addGroup(name, Page{Title: title, Section: IndexSection, Description: description}, members)
}

// addTags groups by tag, in the order in which tags are declared. An operation with no tag goes by its path.
// used has the tags of all operations, hidden ones too. Any other tag is a page of text, if it has a description.
func (v *View) addTags(pages []*Page, used map[string]bool) {
	members := map[string][]*Page{}
	for _, p := range pages {
		names := p.Operation.Tags
		if len(names) == 0 && p.Kind == OperationPage {
			names = []string{resourceOf(p.Operation)}
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			members[name] = append(members[name], p)
		}
	}
	var names []string
	declared := map[string]*source.Node{}
	for _, tag := range v.listed("tags") {
		if name := tag.Get("name").Str(); declared[name] == nil {
			declared[name], names = tag, append(names, name)
		}
	}
	add := func(name, section string) {
		tag := declared[name]
		isText := !used[name] && tag.Get("description").Str() != ""
		if v.pageOf[tagName(name)] != nil || members[name] == nil && !isText {
			return
		}
		v.pageOf[tagName(name)] = v.addGroup(name, Page{
			Title: cmp.Or(tag.Get("x-displayName").Str(), tag.Get("summary").Str(), name), Section: section,
			Description: tag.Get("description").Str(), ExternalDocs: tag.Get("externalDocs"),
		}, members[name])
	}
	for _, group := range v.listed("x-tagGroups") {
		for _, name := range items(group.Get("tags")) {
			add(name.Str(), cmp.Or(group.Get("name").Str(), OperationsSection))
		}
	}
	for _, name := range slices.Concat(names, slices.Sorted(maps.Keys(members))) {
		add(name, OperationsSection)
	}
}

// tagName is the key of a tag's page in View.pageOf.
type tagName string

func usedTags(c *model.Contract) map[string]bool {
	used := map[string]bool{}
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		for _, name := range op.Tags {
			used[name] = true
		}
	}
	return used
}

// listed joins the lists that the OpenAPI sources have under a key.
func (v *View) listed(key string) (all []*source.Node) {
	for _, d := range v.Documents {
		if d.Source && d.OpenAPI != "" {
			all = append(all, items(d.Root.Get(key))...)
		}
	}
	return all
}

func items(n *source.Node) []*source.Node { return cmp.Or(n, &source.Node{}).Items }

var notAResource = lazyregexp.New(`^(|api|apis|v\d[\w.]*|.*\{.*)$`)

// resourceOf returns the first segment of a path that names something, such as "orders" in /api/v1/orders/{id}.
func resourceOf(op *model.Operation) string {
	for segment := range strings.SplitSeq(op.Path, "/") {
		if !notAResource.MatchString(segment) {
			return segment
		}
	}
	return "Other"
}
