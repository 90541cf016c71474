// Package unknown validates values of which a page shows only a part.
//
// Such a value is an ordinary tree, with a stand-in at each place that is not known. It fails only if
// nothing that could be written in those places would make it valid.
package unknown

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
)

// Ellipsis stands for text that is not known, such as the value of a shell variable.
const Ellipsis = "…"

// Kind says what is not known about a node.
type Kind uint8

const (
	// Value is any value. Its stand-in is null.
	Value Kind = iota + 1
	// Text is any string.
	Text
	// Entries are more members of an object, or more items of a list.
	Entries
)

// Part is what is not known about one node.
type Part struct {
	Kind Kind
	// From is the number of items before the first that is left out. Later ones have no known index.
	From int
}

// Parts holds the nodes that are not fully known.
type Parts map[*source.Node]Part

// SetValue makes n stand for any value.
func (p Parts) SetValue(n *source.Node) {
	*n = source.Node{Pos: n.Pos}
	p[n] = Part{Kind: Value}
}

// Open records that entries of a container are left out, after that many items.
func (p Parts) Open(n *source.Node, items int) {
	if p.IsOpen(n) {
		items = min(items, p[n].From)
	}
	p[n] = Part{Entries, items}
}

// IsOpen reports whether n may have more entries than it shows.
func (p Parts) IsOpen(n *source.Node) bool { return p[n].Kind == Entries }

// Hides reports whether the page does not show what an object has at key, or whether it has the key.
func (p Parts) Hides(object *source.Node, key string) bool {
	if value := object.Get(key); value != nil {
		return p[value].Kind != 0
	}
	return p.IsOpen(object) || p[object].Kind == Value
}

// HasEllipsis reports whether text has three dots, as one character or as three.
func HasEllipsis(text string) bool {
	return strings.Contains(text, "...") || strings.Contains(text, Ellipsis)
}

func isEllipsis(text string) bool {
	return HasEllipsis(text) && strings.Trim(text, ". "+Ellipsis) == ""
}

// MarkStrings finds what is left out inside the strings and keys under n. A string that is only an
// ellipsis stands for any value, and one that contains an ellipsis for any string.
func (p Parts) MarkStrings(n *source.Node) {
	if isEllipsis(n.Str()) {
		p.SetValue(n)
	} else if HasEllipsis(n.Str()) {
		p[n] = Part{Kind: Text}
	}
	leftOut := func(item *source.Node) bool { return isEllipsis(item.Str()) }
	if i := slices.IndexFunc(n.Items, leftOut); i >= 0 {
		p.Open(n, i)
		n.Items = slices.DeleteFunc(n.Items, leftOut)
	}
	unnamed := func(m source.Member) bool { return HasEllipsis(m.Key) }
	if slices.ContainsFunc(n.Members, unnamed) {
		p.Open(n, 0)
		n.Members = slices.DeleteFunc(n.Members, unnamed)
	}
	for _, item := range n.Items {
		p.MarkStrings(item)
	}
	for _, m := range n.Members {
		p.MarkStrings(m.Value)
	}
}
