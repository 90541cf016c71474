// Package view arranges a contract for readers: its pages, the fields of its schemas, its error codes and its
// examples. The reference site and the Markdown reference only choose how to print it.
package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/candidate"
)

// Options say who reads the reference. The zero value is for the callers of a server.
type Options struct {
	// Internal also shows planned and server-only operations, and what only they use.
	Internal bool
	// Gateway adds the codes with which a gateway answers.
	Gateway bool
}

// View is a contract as it is shown. It works out fields and examples on demand, and is not for concurrent use.
type View struct {
	*model.Contract
	// Pages are all pages, the overview first. Groups are those that list others, in the order of the navigation.
	Pages, Groups []*Page
	// Codes lists every error code.
	Codes *Page

	merger   *model.Merger
	bySlug   map[string]*Page
	repeats  map[string]int // by slug
	pageOf   map[any]*Page  // by operation, schema, tagName, or a code's name
	shapes   map[*model.Schema]*Shape
	codesOf  map[*model.Operation][]*Page
	examples *candidate.Source
}

// Kind says what a page is about. It starts the slug of every page but the lists of the index.
type Kind string

// The kinds of page.
const (
	OverviewPage  Kind = "index"
	GroupPage     Kind = "group"
	OperationPage Kind = "operation"
	WebhookPage   Kind = "webhook"
	SchemaPage    Kind = "schema"
	CodePage      Kind = "error"
)

// Page is one subject of the reference.
type Page struct {
	Kind Kind
	// Slug names the page in links. It has only lower-case ASCII letters, digits and hyphens.
	Slug, Title string
	// Description is Markdown.
	Description string
	// ExternalDocs is as written, or nil.
	ExternalDocs *source.Node
	// Group is the first group that lists the page, or the parent of a tag. It may be nil.
	Group *Page
	// Subgroups are the tags that have this one as their parent.
	Subgroups []*Page
	// Members are the pages that a group lists, or those that use a schema or list a code.
	Members []*Page
	// Section is the heading under which the navigation lists a group.
	Section string

	// At most one of these is set.
	Operation *model.Operation
	Schema    *model.Schema
	Code      *Code
}

// New arranges a contract.
func New(c *model.Contract, o Options) *View {
	var hiddenTags map[string]bool
	if !o.Internal {
		hiddenTags = bundle.HiddenTags(c)
		c = bundle.ForCallers(c)
	}
	v := &View{
		Contract: c, merger: new(model.Merger), bySlug: map[string]*Page{}, repeats: map[string]int{}, pageOf: map[any]*Page{},
		shapes: map[*model.Schema]*Shape{}, codesOf: map[*model.Operation][]*Page{},
	}
	v.add(string(OverviewPage), &Page{Kind: OverviewPage, Title: cmp.Or(c.Title, "Reference"), Description: c.Description, ExternalDocs: v.Root().Get("externalDocs")})
	for _, s := range c.Schemas {
		v.pageOf[s] = v.add(slugOf(SchemaPage, s.Name), &Page{Kind: SchemaPage, Title: s.Name, ExternalDocs: s.Node.Get("externalDocs"), Schema: s})
	}
	v.addOperations(OperationPage, c.Operations)
	v.addOperations(WebhookPage, c.Webhooks)
	v.addCodes(o.Gateway)
	v.addGroups(hiddenTags)
	v.linkUsers()
	return v
}

func (v *View) addOperations(kind Kind, operations []*model.Operation) {
	for _, op := range operations {
		title := cmp.Or(strings.TrimSuffix(strings.TrimSpace(op.Summary), "."), firstSentence(op.Description), op.ID)
		v.pageOf[op] = v.add(slugOf(kind, op.ID), &Page{Kind: kind, Title: title, Description: op.Description, ExternalDocs: op.Node.Get("externalDocs"), Operation: op})
	}
}

var shortSentence = lazyregexp.New(`^(?:<p>)?([\pL\d ,'’-]{8,60})(?:\.(?:\s|</p>|$)|$)`)

// firstSentence returns the start of a description if that can be a title, or else "".
func firstSentence(description string) string {
	if match := shortSentence.FindStringSubmatch(description); match != nil {
		return match[1]
	}
	return ""
}

// add lists a page under a slug. Only a name that is repeated exactly, as in two files, finds its slug taken.
func (v *View) add(slug string, p *Page) *Page {
	for p.Slug = slug; v.bySlug[p.Slug] != nil; {
		v.repeats[slug]++
		p.Slug = withHash(slug, fmt.Sprint(v.repeats[slug]))
	}
	v.bySlug[p.Slug], v.Pages = p, append(v.Pages, p)
	return p
}

// Page returns the page with a slug, or nil.
func (v *View) Page(slug string) *Page { return v.bySlug[slug] }

// PageOf returns the page of an operation, of a named schema or of a code's name, or nil.
func (v *View) PageOf(subject any) *Page { return v.pageOf[subject] }

// Root returns the first OpenAPI source as written, or nil.
func (v *View) Root() *source.Node {
	if i := slices.IndexFunc(v.Documents, func(d *model.Document) bool { return d.Source && d.OpenAPI != "" }); i >= 0 {
		return v.Documents[i].Root
	}
	return nil
}

// Route returns the path of an operation's page as callers send it, or a webhook's name.
func (p *Page) Route() string {
	if p.Kind == WebhookPage {
		return p.Operation.Path
	}
	return p.Operation.BasePath + p.Operation.Path
}

// Ancestors returns the groups above a page, the outermost first.
func (p *Page) Ancestors() (groups []*Page) {
	for group := p.Group; group != nil; group = group.Group {
		groups = append(groups, group)
	}
	slices.Reverse(groups)
	return groups
}

// Marks returns the words that qualify the page's subject, such as "Deprecated".
func (p *Page) Marks() []string {
	switch {
	case p.Operation != nil:
		return words(DeprecationMark(p.Operation.Deprecated, p.Operation.Deprecation), when(p.Operation.Planned, "Planned"), when(p.Operation.ServerOnly, "Server-only"))
	case p.Schema != nil:
		return words(DeprecationMark(p.Schema.Deprecated, p.Schema.Deprecation), when(p.Schema.Planned, "Planned"))
	}
	return nil
}

// walk visits the schemas that are written on a page, and calls refer for each other page that they name.
func (v *View) walk(p *Page, visit func(*model.Schema), refer func(*Page)) {
	var queue []*model.Schema
	switch {
	case p.Operation != nil:
		queue = slices.Collect(p.Operation.Schemas())
	case p.Schema != nil:
		queue = append(queue, p.Schema)
	case p.Code != nil:
		queue = append(queue, p.Code.Details)
	}
	for seen := map[*model.Schema]bool{nil: true}; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if seen[s] {
			continue
		}
		seen[s] = true
		if other := v.pageOf[s]; other != nil && other != p {
			refer(other)
		} else {
			visit(s)
			queue = slices.AppendSeq(queue, s.Children())
		}
	}
}

// linkUsers lists, for each schema, the pages that name it. Operations come first.
func (v *View) linkUsers() {
	schemas := 1 + len(v.Schemas)
	for _, p := range slices.Concat(v.Pages[schemas:], v.Pages[:schemas]) {
		v.walk(p, func(*model.Schema) {}, func(used *Page) { used.Members = append(used.Members, p) })
	}
}

// FieldNames returns the names of the parameters and properties that are written on a page, each once.
func (v *View) FieldNames(p *Page) (names []string) {
	if p.Operation != nil {
		for _, parameter := range p.Operation.Parameters {
			names = append(names, parameter.Name)
		}
	}
	v.walk(p, func(s *model.Schema) {
		for _, property := range s.Properties {
			names = append(names, property.Name)
		}
	}, func(*Page) {})
	slices.Sort(names)
	return slices.Compact(names)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func words(all ...string) []string {
	return slices.DeleteFunc(all, func(word string) bool { return word == "" })
}
