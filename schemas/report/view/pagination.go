package view

import (
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/markdown"
)

// Pagination says in Markdown how to read all the pages of an operation. It is empty if the operation has none.
func Pagination(op *model.Operation) string {
	p := op.Pagination
	if p == nil {
		return ""
	}
	property := func(pointer string) string { return markdown.Code(strings.Join(source.Tokens(pointer), ".")) }
	place := func(text, otherwise string) string {
		if strings.HasPrefix(text, "/") {
			return property(text)
		}
		return otherwise + markdown.Code(text)
	}
	var step string
	end := "a page is empty"
	switch {
	case strings.EqualFold(p.Link, "Link"):
		step, end = "follow the link `next` of the header `Link`", "there is none"
	case p.Link != "":
		step, end = "follow the URL in "+place(p.Link, "the header "), "there is none"
	case p.Next != "":
		step, end = "send "+place(p.Next, "the header ")+" back as "+place(p.Cursor, ""), "there is none"
	case p.Cursor != "":
		step = "send the last item's " + property(p.LastItem) + " as " + place(p.Cursor, "")
	case p.Offset != "":
		step = "add the number of items to " + place(p.Offset, "")
	default:
		step = "add 1 to " + place(p.Page, "")
	}
	if p.More != "" {
		end = place(p.More, "the header ") + " is false"
	} else if p.Total != "" {
		end = "you have as many items as " + place(p.Total, "the header ") + " says"
	}
	return "The list comes in pages. For the next one, " + step + ", until " + end + "."
}

// Pagination is that of the page's operation.
func (p *Page) Pagination() string { return Pagination(p.Operation) }
