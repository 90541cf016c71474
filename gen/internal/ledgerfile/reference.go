package ledgerfile

import (
	"cmp"
	"strings"

	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/markdown"
	"github.com/charter/charter/schemas/report/reference"
)

// page returns the page that tells callers what each code means. It leaves out the owners, which are internal.
func page(c *model.Contract, rows []codeRow, ownBody bool) []byte {
	var own, standard [][]string
	var details []string
	for _, row := range rows {
		cells := []string{markdown.Code(cmp.Or(row.Spelling, row.Code)), model.StatusText(row.Status), markdown.Text(row.Title)}
		if row.Standard {
			standard = append(standard, cells)
			continue
		}
		if row.details != nil {
			details = append(details, "### "+markdown.Code(row.Code), cmp.Or(reference.Properties(row.details), "Any members."))
		}
		routes := codeList(row.routes)
		if row.EveryRoute {
			routes = "any"
		}
		own = append(own, append(cells, markdown.Text(row.Description), routes))
	}
	blocks, sender := []string{"# Error codes"}, "Any route can answer with these."
	holder := "the problem"
	switch body := c.ErrorBody; {
	case body != nil:
		blocks, holder = append(blocks, errorBodyText(body)), "the body"
		if body.Details != "" {
			holder = markdown.Code(body.Details)
		}
	case ownBody:
		sender = "The service, or a gateway or middleware in front of it, may also answer with these."
	default:
		blocks = append(blocks, "A failure is an RFC 9457 `application/problem+json` body. Its `code` is one of these.")
	}
	if own != nil {
		blocks = append(blocks, "## Codes of this API", markdown.Table([]string{"Code", "Status", "Title", "Description", "Routes"}, own))
	}
	if details != nil {
		blocks = append(append(blocks, "## Details", "With these codes, "+holder+" has further members."), details...)
	}
	blocks = append(blocks, "## Standard codes", sender, markdown.Table([]string{"Code", "Status", "Title"}, standard))
	for i, block := range blocks {
		blocks[i] = strings.TrimSpace(block)
	}
	return disk.MarkPage(Reference, []byte(strings.Join(blocks, "\n\n")+"\n"))
}

// errorBodyText tells callers where a failure has its code.
func errorBodyText(body *model.ErrorBody) string {
	text := "A failure has a body of the type " + markdown.Code(body.MediaType) + ", as in " + markdown.Code(body.Templates[0].JSON) + ". "
	if body.Code == "" {
		return text + "It has no code, so only its status and its message tell these apart."
	}
	return text + "The code at " + markdown.Code(body.Code) + " is one of these."
}

func codeList(texts []string) string {
	coded := make([]string, len(texts))
	for i, text := range texts {
		coded[i] = markdown.Code(text)
	}
	return strings.Join(coded, ", ")
}
