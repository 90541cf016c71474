package view

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/model"
)

func TestPagination(t *testing.T) {
	for want, p := range map[string]*model.Pagination{
		"send `meta.next` back as `after`, until there is none.":                {Cursor: "after", Next: "/meta/next"},
		"send the last item's `id` as `page.from`, until `has_more` is false.":  {Cursor: "/page/from", LastItem: "/id", More: "/has_more"},
		"to `skip`, until you have as many items as the header `X-Total` says.": {Offset: "skip", Total: "X-Total"},
		"add 1 to `page`, until a page is empty.":                               {Page: "page"},
		"follow the link `next` of the header `Link`, until there is none.":     {Link: "link"},
		"follow the URL in `links.next`, until there is none.":                  {Link: "/links/next"},
	} {
		if got := Pagination(&model.Operation{Pagination: p}); !strings.HasSuffix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
