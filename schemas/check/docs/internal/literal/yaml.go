package literal

import (
	"bytes"
	"sort"

	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
)

// ParseYAML reads the documents of a text, and adds their unknown parts to parts. A line with only an
// ellipsis, or with a comment that says so, stands for entries at its indentation.
func ParseYAML(text []byte, parts unknown.Parts) ([]*source.Node, error) {
	var elisions []source.Position
	lines := bytes.Split(text, []byte("\n"))
	for i, line := range lines {
		content := bytes.TrimLeft(line, " ")
		bare := bareEllipsis.Match(content)
		if bare || bytes.HasPrefix(content, []byte("#")) && elisionWords.Match(content) {
			elisions = append(elisions, source.Position{Line: i + 1, Column: 1 + len(line) - len(content)})
		}
		if bare {
			lines[i] = nil
		}
	}
	documents, err := source.ParseYAML("", bytes.Join(lines, []byte("\n")))
	for _, pos := range elisions {
		if len(documents) > 0 {
			i := countBefore(len(documents), pos, func(i int) source.Position { return documents[i].Pos })
			elide(documents[max(0, i-1)], pos, parts)
		}
	}
	return documents, err
}

var bareEllipsis = lazyregexp.New(`^(?:\.\.\.|…)\s*(?:#.*)?$`)

// countBefore counts the entries that start above pos.
func countBefore(entries int, pos source.Position, start func(int) source.Position) int {
	return sort.Search(entries, func(i int) bool { return start(i).Line > pos.Line })
}

// elide finds what an elision at pos belongs to, in n or under it.
func elide(n *source.Node, pos source.Position, parts unknown.Parts) {
	switch n.Kind {
	case source.Object:
		i := countBefore(len(n.Members), pos, func(i int) source.Position { return n.Members[i].Pos })
		if i > 0 && (pos.Column > n.Members[i-1].Pos.Column) {
			elide(n.Members[i-1].Value, pos, parts)
			return
		}
		parts.Open(n, 0)
		if i > 0 && n.Members[i-1].Value.Kind == source.Array && n.Members[i-1].Value.Pos.Column == pos.Column { // a list that is not indented
			elide(n.Members[i-1].Value, pos, parts)
		}
	case source.Array:
		i := countBefore(len(n.Items), pos, func(i int) source.Position { return n.Items[i].Pos })
		if i > 0 && pos.Column > n.Pos.Column {
			elide(n.Items[i-1], pos, parts)
			return
		}
		parts.Open(n, i)
	case source.String:
		parts[n] = unknown.Part{Kind: unknown.Text}
	case source.Null:
		parts.SetValue(n)
	}
}
