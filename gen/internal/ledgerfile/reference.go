package ledgerfile

import (
	"strings"

	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/markdown"
)

// reference returns the page that tells callers what each code means. It leaves out the owners, which are internal.
func reference(rows []codeRow, ownBody bool) []byte {
	var own, standard [][]string
	for _, row := range rows {
		cells := []string{markdown.Code(row.Code), model.StatusText(row.Status), markdown.Text(row.Title)}
		if row.Standard {
			standard = append(standard, cells)
			continue
		}
		routes := codeList(row.routes)
		if row.EveryRoute {
			routes = "any"
		}
		own = append(own, append(cells, markdown.Text(row.Description), routes))
	}
	blocks, sender := []string{"# Error codes"}, "Any route can answer with these."
	if ownBody {
		sender = "The service, or a gateway or middleware in front of it, may also answer with these."
	} else {
		blocks = append(blocks, "A failure is an RFC 9457 `application/problem+json` body. Its `code` is one of these.")
	}
	if own != nil {
		blocks = append(blocks, "## Codes of this API", markdown.Table([]string{"Code", "Status", "Title", "Description", "Routes"}, own))
	}
	blocks = append(blocks, "## Standard codes", sender, markdown.Table([]string{"Code", "Status", "Title"}, standard))
	for i, block := range blocks {
		blocks[i] = strings.TrimSpace(block)
	}
	return disk.MarkPage(Reference, []byte(strings.Join(blocks, "\n\n")+"\n"))
}

func codeList(texts []string) string {
	coded := make([]string, len(texts))
	for i, text := range texts {
		coded[i] = markdown.Code(text)
	}
	return strings.Join(coded, ", ")
}
