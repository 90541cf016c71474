package view

import (
	"net/url"
	"slices"
	"strings"
)

// Target returns the page that a link in a description means, or nil. fragment is what follows "#": a pointer to
// a schema, or the address of an operation or a tag as Redoc, Swagger UI or Stoplight writes it.
func (v *View) Target(fragment string) *Page {
	steps := strings.Split(strings.Trim(fragment, "/"), "/")
	if len(steps) == 1 && !strings.HasPrefix(fragment, "/") {
		return v.Page(fragment) // the anchors of the Markdown reference
	}
	name, err := url.PathUnescape(steps[len(steps)-1])
	if err != nil {
		return nil
	}
	name = pointerEscapes.Replace(name)
	kind := "tag"
	if len(steps) > 1 {
		kind = steps[len(steps)-2]
	}
	matches := func(p *Page) bool { return p.Operation != nil && p.Operation.ID == name }
	switch kind {
	case "tag":
		if p := v.pageOf[tagName(name)]; p != nil {
			return p
		}
		return v.pageOf[tagName(strings.ReplaceAll(name, "-", " "))]
	case "schemas", "schema", "definitions", "$defs":
		matches = func(p *Page) bool { return p.Schema != nil && p.Schema.Name == name }
	}
	if i := slices.IndexFunc(v.Pages, matches); i >= 0 {
		return v.Pages[i]
	}
	return nil
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")
