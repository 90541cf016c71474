package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// pagination reads x-charter-pagination. Package compile compares it with the operation's schemas.
func (l *loader) pagination(v locatedNode, isRoute bool) *model.Pagination {
	block := l.expect(v, source.Object)
	if block.Node == nil {
		return nil
	}
	before := len(l.findings)
	l.rejectUnknownKeys(block, "items", "cursor", "offset", "page", "link", "next", "lastItem", "more", "total")
	place := func(key string, onlyPointer bool) string {
		at := block.get(key)
		text := l.readString(at)
		if text != "" && (onlyPointer || text[0] == '/') && !memberPointer.MatchString(text) {
			l.fail(rule.ExtensionInvalid, at, "Write /"+cmp.Or(meantPointer(text), "data")+".", "%q is not a JSON Pointer to a property", text)
		}
		return text
	}
	p := &model.Pagination{
		Pos: v.key, Node: block.Node, Items: place("items", true), LastItem: place("lastItem", true),
		Cursor: place("cursor", false), Offset: place("offset", false), Page: place("page", false), Link: place("link", false),
		Next: place("next", false), More: place("more", false), Total: place("total", false),
	}
	schemes := slices.DeleteFunc([]string{p.Cursor, p.Offset, p.Page, p.Link}, func(s string) bool { return s == "" })
	switch {
	case len(l.findings) > before:
	case !isRoute:
		l.fail(rule.ExtensionInvalid, v, "Remove it.", "a webhook or a callback has no pages")
	case len(schemes) != 1:
		l.fail(rule.ExtensionInvalid, v, "Write a block such as {items: /data, cursor: after, next: /next}.",
			"x-charter-pagination needs exactly one of cursor, offset, page and link")
	case p.Cursor != "" && (p.Next == "") == (p.LastItem == ""):
		l.fail(rule.ExtensionInvalid, block.get("cursor"), "Write next: /next if the response has the cursor, or lastItem: /id if its last item does.",
			"cursor needs exactly one of next and lastItem")
	case p.Cursor == "" && p.Next+p.LastItem != "":
		l.fail(rule.ExtensionInvalid, v, "Remove it, or use cursor.", "next and lastItem have no effect without cursor")
	case p.Offset+p.Page == "" && p.Total != "":
		l.fail(rule.ExtensionInvalid, block.get("total"), "Remove it.", "total has no effect without offset or page")
	}
	return p
}

// meantPointer returns a path such as $.a.b as a JSON Pointer, without its first slash.
func meantPointer(path string) string {
	return strings.NewReplacer(".", "/", "[", "/", "]", "").Replace(strings.Trim(path, "#$./"))
}
