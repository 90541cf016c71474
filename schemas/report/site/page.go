package site

import (
	"cmp"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/view"
)

// page is what the templates see.
type page struct {
	*view.Page
	Options Options
	View    *view.View

	site *Site
	tree *view.Tree
	// inputs counts the parameters of the form so far.
	inputs int
}

// The fields of named schemas that a body and a parameter may add to a page. The rest are links.
const (
	extraInBody      = 120
	extraInParameter = 20
)

func (p *page) Policy() string                     { return Policy }
func (p *page) Navigation() template.HTML          { return p.site.navigation(p.Page) }
func (p *page) Markdown(text string) template.HTML { return p.site.describe(text) }

// directions returns those of the request and of the response. The API itself sends a webhook's request.
func (p *page) directions() (request, response wire.Direction) {
	if p.Kind == view.WebhookPage {
		return wire.Response, wire.Request
	}
	return wire.Request, wire.Response
}

// Value renders the schema of the page, or the details of its code.
func (p *page) Value(s *model.Schema) template.HTML { return p.value(s, wire.Neutral, extraInBody) }

func (p *page) value(s *model.Schema, d wire.Direction, extra int, encodings ...model.Encoding) template.HTML {
	f, w := p.tree.Field("", s, d, extra), writer{site: p.site}
	p.tree.AddEncodings(f, encodings, d)
	kind := f.Type
	if s == p.Schema {
		kind = p.View.Form(s)
	}
	w.write(`<div class="root" id="`, escape(f.Anchor), `"><div class="head"><span class="type">`)
	w.text(kind)
	w.write("</span>")
	w.marks(f.Marks)
	w.write("</div>")
	w.shape(f.Shape)
	w.write("</div>")
	w.inside(f, true)
	return w.html()
}

// section is a heading and its rendered content.
type section struct {
	Title string
	HTML  template.HTML
}

// Parameters renders the operation's parameters by location.
func (p *page) Parameters() (sections []section) {
	d, _ := p.directions()
	for _, place := range [][2]string{{"path", "Path parameters"}, {"query", "Query parameters"}, {"querystring", "Query string"}, {"header", "Headers"}, {"cookie", "Cookies"}} {
		here := slices.DeleteFunc(slices.Clone(p.Operation.Parameters), func(parameter *model.Parameter) bool { return parameter.In != place[0] })
		if len(here) > 0 {
			sections = append(sections, section{place[1], p.parameters(here, d)})
		}
	}
	return sections
}

func (p *page) parameters(parameters []*model.Parameter, d wire.Direction) template.HTML {
	var fields []*view.Field
	for _, parameter := range parameters {
		fields = append(fields, p.tree.Parameter(parameter, d, extraInParameter))
	}
	w := writer{site: p.site}
	w.fields(fields, "")
	return w.html()
}

// Headers renders those of a response.
func (p *page) Headers(r *model.Response) template.HTML {
	_, d := p.directions()
	return p.parameters(r.Headers, d)
}

// RequestBody renders each media type of the request.
func (p *page) RequestBody() []section {
	d, _ := p.directions()
	return p.content(p.Operation.Body.Content, d, extraInBody)
}

// ResponseBody renders each media type of a response.
func (p *page) ResponseBody(r *model.Response) []section {
	_, d := p.directions()
	if !p.Succeeds(r) {
		return p.content(r.Content, d, 0)
	}
	return p.content(r.Content, d, extraInBody)
}

// Succeeds reports whether a response is a success.
func (p *page) Succeeds(r *model.Response) bool {
	return r.Status < "4" || len(p.Operation.Responses) == 1
}

// content shows the media types that have one schema together.
func (p *page) content(content []*model.Media, d wire.Direction, extra int) (sections []section) {
	at := map[any]int{}
	for _, m := range content {
		schema, title := view.SchemaOf(m), m.Type
		if m.ItemSchema != nil {
			title += ", each item"
		}
		var key any = schema
		if named := p.View.Shape(schema).Named; named != nil && m.Encodings == nil {
			key = named
		}
		if i, seen := at[key]; seen {
			sections[i].Title += " · " + title
			continue
		}
		at[key], sections = len(sections), append(sections, section{Title: title})
		if schema != nil {
			sections[at[key]].HTML = p.value(schema, d, extra, m.Encodings...)
		}
	}
	return sections
}

// Callbacks returns the pages of the requests that the operation causes.
func (p *page) Callbacks() (pages []*view.Page) {
	for _, hook := range p.View.Webhooks {
		if hook.CallbackOf == p.Operation {
			pages = append(pages, p.View.PageOf(hook))
		}
	}
	return pages
}

// maxUsers is how many of the pages that use a schema it lists.
const maxUsers = 200

// Users returns the first of the pages that use the schema.
func (p *page) Users() []*view.Page { return p.Members[:min(len(p.Members), maxUsers)] }

// Sends says in words how a credential is sent.
func (p *page) Sends(name string) string {
	i := slices.IndexFunc(p.View.Schemes, func(s *model.SecurityScheme) bool { return s.Name == name })
	if i < 0 {
		return ""
	}
	switch s := p.View.Schemes[i]; s.Type {
	case "apiKey":
		return "A key in the " + strings.Replace(s.In, "query", "query parameter", 1) + " " + s.Parameter
	case "mutualTLS":
		return "A client certificate"
	case "http":
		return "HTTP " + s.Scheme + " authentication"
	case "oauth2":
		return "An OAuth 2.0 bearer token"
	}
	return "An OpenID Connect bearer token"
}

// fact is a named text, with a description in Markdown.
type fact struct{ Name, Text, Description string }

func members(n *source.Node) []source.Member { return cmp.Or(n, &source.Node{}).Members }

// SchemeFacts returns the addresses and the scopes of a scheme.
func (p *page) SchemeFacts(s *model.SecurityScheme) (facts []fact) {
	add := func(prefix string, n *source.Node) {
		for _, m := range members(n) {
			if strings.HasSuffix(m.Key, "Url") || m.Key == "bearerFormat" {
				facts = append(facts, fact{Name: prefix + m.Key, Text: m.Value.Str()})
			}
		}
		for _, m := range members(n.Get("scopes")) {
			if scope := (fact{"Scope", m.Key, m.Value.Str()}); !slices.Contains(facts, scope) {
				facts = append(facts, scope)
			}
		}
	}
	add("", s.Node)
	for _, flow := range members(s.Node.Get("flows")) {
		add(flow.Key+" ", flow.Value)
	}
	return facts
}

// Servers returns the servers that the contract names.
func (p *page) Servers() (servers []fact) {
	for _, server := range cmp.Or(p.View.Root().Get("servers"), &source.Node{}).Items {
		servers = append(servers, fact{Text: server.Get("url").Str(), Description: server.Get("description").Str()})
	}
	if servers == nil && p.View.Server != "" {
		servers = []fact{{Text: p.View.Server}}
	}
	return servers
}

// FirstLine returns a response's description if that is one short line of plain text, and else the name of its status.
func (p *page) FirstLine(r *model.Response) string {
	if r.Description != "" && len(r.Description) <= 120 && !strings.ContainsAny(r.Description, "\n`[*<") {
		return r.Description
	}
	status, _ := strconv.Atoi(r.Status) // a range has no name
	return http.StatusText(status)
}
