package site

import (
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/report/view"
)

// This file writes the parts that a large site has by the hundred thousand, for which templates are too slow.
// Every text from the contract passes through escape.

var escape = template.HTMLEscapeString

type writer struct {
	strings.Builder
	site *Site
}

func (w *writer) html() template.HTML { return template.HTML(w.String()) }

func (w *writer) write(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

func (w *writer) text(text view.Text) {
	for _, span := range text {
		switch {
		case span.Link != nil:
			w.write(`<a href="`, href(span.Link), `">`, escape(span.Text), "</a>")
		case span.Code:
			w.write("<code>", escape(span.Text), "</code>")
		default:
			w.write(escape(span.Text))
		}
	}
}

func (w *writer) marks(marks []string) {
	for _, mark := range marks {
		w.write(` <span class="mark">`, escape(mark), "</span>")
	}
}

func (w *writer) fields(fields []*view.Field, choice string) {
	w.write(`<ul class="fields">`)
	for i, f := range fields {
		w.write(`<li id="`, escape(f.Anchor), `">`)
		if f.IsBranch && (i == 0 || !fields[i-1].IsBranch) {
			w.write(`<p class="choice">`, choice, "</p>")
		}
		w.write(`<div class="head">`)
		if f.Label == nil {
			w.write(`<b class="key">`, escape(f.Key), "</b>")
		} else {
			w.write("<b>")
			w.text(f.Label)
			w.write("</b>")
		}
		w.write(` <span class="type">`)
		w.text(f.Type)
		w.write("</span>")
		if f.Required {
			w.write(` <span class="required">required</span>`)
		}
		w.marks(f.Marks)
		w.write("</div>")
		w.shape(f.Shape)
		w.inside(f, false)
		if f.Headers != nil {
			w.write(`<details class="nested" open><summary>`, counted(len(f.Headers), "header"), " of this part</summary>")
			w.fields(f.Headers, "")
			w.write("</details>")
		}
		w.write("</li>")
	}
	w.write("</ul>")
}

// inside writes a field's children, or a link to them.
func (w *writer) inside(f *view.Field, open bool) {
	switch {
	case f.Closed && f.Page != nil && len(f.Type) == 1 && f.Type[0].Link == f.Page: // its type is the link
	case f.Closed && f.Page != nil:
		w.write(`<p class="more"><a href="`, href(f.Page), `">See `, escape(f.Page.Title), "</a></p>")
	case f.Closed:
		w.write(`<p class="more"><a href="#`, escape(url.PathEscape(f.Same.Anchor)), `">See the same fields on this page</a></p>`)
	case f.Children == nil:
	case open:
		w.fields(f.Children, f.Choice)
	default:
		noun := "field"
		if f.Children[0].IsBranch {
			noun = "choice"
		} else if f.Children[0].Label != nil {
			noun = "detail"
		}
		w.write(`<details class="nested"><summary>`, counted(len(f.Children), noun), "</summary>")
		w.fields(f.Children, f.Choice)
		w.write("</details>")
	}
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// maxOpenValues is the most values of an enum that are shown before a reader asks.
const maxOpenValues = 12

func (w *writer) shape(s *view.Shape) {
	if s.Description != "" {
		w.write(`<div class="prose">`, string(w.site.describe(s.Description)), "</div>")
	}
	facts := slices.Clip(s.Limits)
	if s.Default != "" {
		facts = append(facts, view.Text{{Text: "Default: "}, {Text: s.Default, Code: true}})
	}
	for _, example := range s.Examples {
		facts = append(facts, view.Text{{Text: "Example: "}, {Text: example, Code: true}})
	}
	if facts != nil {
		w.write(`<ul class="facts">`)
		for _, fact := range facts {
			w.write("<li>")
			w.text(fact)
			w.write("</li>")
		}
		w.write("</ul>")
	}
	switch n := len(s.Values); {
	case n > maxOpenValues:
		w.write(`<details class="nested"><summary>`, counted(n, "value"), "</summary>")
		w.values("", s.Values)
		w.write("</details>")
	case n > 1:
		w.values("One of ", s.Values)
	case n == 1:
		w.values("Always ", s.Values)
	}
}

func (w *writer) values(label string, values []view.Value) {
	w.write(`<div class="values">`, label)
	for _, value := range values {
		if value.Description == "" {
			w.write("<code>", escape(value.JSON), "</code> ")
		} else {
			w.write(`<div class="value"><code>`, escape(value.JSON), `</code><div class="prose">`, string(w.site.describe(value.Description)), "</div></div>")
		}
	}
	w.write("</div>")
}

// navigation lists the groups, and the pages of the current one that are near the current page.
func (s *Site) navigation(current *view.Page) template.HTML {
	const reach = 40
	w := writer{site: s}
	open, section := current.Group, ""
	if current.Kind == view.GroupPage {
		open = current
	}
	w.write("<ul><li>")
	w.navigationLink(s.view.Pages[0], current)
	w.write("</li>")
	at := slices.Index(s.view.Groups, open)
	for i, group := range s.view.Groups {
		if group.Section != view.IndexSection && max(i-at, at-i) > 4*reach {
			continue // the overview lists every group
		}
		if group.Section != section {
			section = group.Section
			w.write(`<li class="section">`, escape(section), "</li>")
		}
		if group.Group == nil {
			w.write("<li>")
		} else {
			w.write(`<li aria-level="`, fmt.Sprint(len(group.Ancestors())+1), `">`)
		}
		w.navigationLink(group, current)
		if group == open && group.Members != nil && (group != current || section != view.IndexSection) {
			from := max(slices.Index(group.Members, current)-reach, 0)
			near := group.Members[from:min(from+2*reach, len(group.Members))]
			w.write("<ul>")
			for _, member := range near {
				w.write("<li>")
				w.navigationLink(member, current)
				w.write("</li>")
			}
			if len(near) < len(group.Members) {
				w.write(`<li><a href="`, href(group), `">All `, fmt.Sprint(len(group.Members)), "…</a></li>")
			}
			w.write("</ul>")
		}
		w.write("</li>")
	}
	w.write("</ul>")
	return w.html()
}

func (w *writer) navigationLink(p, current *view.Page) {
	rest, known := w.site.links[p]
	if !known {
		label := "<span>" + escape(p.Title) + "</span>"
		if p.Kind == view.OverviewPage {
			label = "Overview"
		} else if p.Operation != nil {
			label += " " + string(methodBadge(p.Operation.Method))
		}
		rest = ` href="` + href(p) + `">` + label + "</a>"
		w.site.links[p] = rest
	}
	w.write("<a")
	if p == current {
		w.write(` aria-current="page"`)
	}
	w.write(rest)
}

func methodBadge(method string) template.HTML {
	return template.HTML(`<span class="method" data-method="` + escape(method) + `">` + escape(method) + "</span>")
}

// breakable lets a long path wrap at its slashes.
func breakable(path string) template.HTML {
	return template.HTML(strings.ReplaceAll(escape(path), "/", "<wbr>/"))
}

// token matches the keys, strings, comments and literals of JSON, Go and the shell.
var token = lazyregexp.New(`("(?:[^"\\\n]|\\.)*"):|("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|(?m:(?:^|\s)(// .*))|[ (](-?\d[\d.]*|true|false|null|nil)\b`)

func highlight(code string) template.HTML {
	var w writer
	done := 0
	for _, match := range token.FindAllStringSubmatchIndex(code, -1) {
		for group, class := range []string{"k", "s", "c", "n"} {
			if from, to := match[2*group+2], match[2*group+3]; from >= 0 {
				w.write(escape(code[done:from]), `<span class="`, class, `">`, escape(code[from:to]), "</span>")
				done = to
			}
		}
	}
	w.write(escape(code[done:]))
	return w.html()
}
