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

func (v *View) addGroups(hiddenTags map[string]bool) {
	ofKind := map[Kind][]*Page{}
	for _, p := range v.Pages {
		ofKind[p.Kind] = append(ofKind[p.Kind], p)
	}
	v.addTags(slices.Concat(ofKind[OperationPage], ofKind[WebhookPage]), hiddenTags)
	slices.SortStableFunc(ofKind[OperationPage], func(a, b *Page) int { return cmp.Compare(a.Route(), b.Route()) })
	slices.SortStableFunc(ofKind[SchemaPage], func(a, b *Page) int { return cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)) })
	v.addIndex("all-paths", "All paths", "", ofKind[OperationPage])
	v.addIndex("all-webhooks", "Webhooks", "The requests that the API sends to you.", ofKind[WebhookPage])
	v.addIndex("all-schemas", "Schemas", "", ofKind[SchemaPage])
	v.Codes = v.addIndex("all-errors", "Error codes", "A failure has one of these codes. Any operation may answer with a common one.", ofKind[CodePage])
}

// addGroup returns the group's first page.
func (v *View) addGroup(slug string, like Page, members []*Page) (first *Page) {
	parts := slices.Collect(slices.Chunk(members, maxGroup))
	if parts == nil {
		parts = [][]*Page{nil}
	}
	for i, part := range parts {
		group := like
		group.Kind, group.Members = GroupPage, part
		group.Title += when(len(parts) > 1, fmt.Sprintf(" (%d of %d)", i+1, len(parts)))
		v.Groups, first = append(v.Groups, v.add(slug+when(i > 0, fmt.Sprint("--", i+1)), &group)), cmp.Or(first, &group)
		for _, member := range part {
			member.Group = cmp.Or(member.Group, &group)
		}
	}
	return first
}

// addIndex lists all pages of a kind, if there are any.
func (v *View) addIndex(slug, title, description string, members []*Page) *Page {
	if members == nil {
		return nil
	}
	return v.addGroup(slug, Page{Title: title, Section: IndexSection, Description: description}, members)
}

// addTags groups by tag, in the order in which tags are declared, each after its parent. An operation with no tag
// goes by its path. A tag with no operations has a page if it has a description or a child with a page.
func (v *View) addTags(pages []*Page, hidden map[string]bool) {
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
	tags := v.Tags()
	names := slices.Concat(tags.Names, slices.Sorted(maps.Keys(members)))
	shown, children := map[string]bool{}, map[string][]string{}
	for _, name := range names {
		if members[name] != nil || !hidden[name] && tags.Declared[name].Get("description").Str() != "" {
			for tag := range tags.Lineage(name) {
				shown[tag] = true
			}
		}
		if parent, ok := tags.Parents[name]; ok {
			children[parent] = append(children[parent], name)
		}
	}
	var add func(name, section string, parent *Page)
	add = func(name, section string, parent *Page) {
		if v.pageOf[tagName(name)] != nil || !shown[name] {
			return
		}
		tag := tags.Declared[name]
		group := v.addGroup(slugOf(GroupPage, name), Page{
			Title: cmp.Or(tag.Get("x-displayName").Str(), tag.Get("summary").Str(), name), Section: section, Group: parent,
			Description: tag.Get("description").Str(), ExternalDocs: tag.Get("externalDocs"),
		}, members[name])
		v.pageOf[tagName(name)] = group
		if parent != nil {
			parent.Subgroups = append(parent.Subgroups, group)
		}
		for _, child := range children[name] {
			add(child, section, group)
		}
	}
	addOutermost := func(name, section string) {
		if _, isChild := tags.Parents[name]; !isChild {
			add(name, section, nil)
		}
	}
	for _, group := range v.Listed("x-tagGroups") {
		for _, name := range items(group.Get("tags")) {
			addOutermost(name.Str(), cmp.Or(group.Get("name").Str(), OperationsSection))
		}
	}
	for _, name := range names {
		addOutermost(name, OperationsSection)
	}
}

// tagName is the key of a tag's page in View.pageOf.
type tagName string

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
