package source

import (
	"bytes"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/charter/charter/schemas/report/rule"
)

// MaxDepth is how deeply a document may nest.
const MaxDepth = 1000

// MaxValues is about how many values a file may hold. Each takes 100 bytes of memory or more.
const MaxValues = 4_000_000

// maxProblems is how many problems of one file are listed.
const maxProblems = 10_000

// Problem is one reason why a text cannot be read as a document.
type Problem struct {
	Pos Position
	// Rule is "syntax", "duplicate-key" or "limit".
	Rule    rule.ID
	Message string
	Fix     string
	// Harmless marks a key that is repeated with the same value.
	Harmless bool
}

// Error is the error of every parser here. It has at least one problem.
type Error struct{ Problems []Problem }

func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		lines[i] = p.Pos.String() + ": " + p.Message
	}
	return strings.Join(lines, "\n")
}

// Parse reads one document from a file's bytes: JSON if the file's name ends in
// .json, and otherwise JSON or YAML. An empty YAML file is null.
//
// The error is an [*Error]. If the text could be read to its end, for example
// with a repeated key, Parse returns both the tree and the error.
func Parse(file string, data []byte) (*Node, error) {
	documents, err := ParseAll(file, data)
	switch {
	case len(documents) > 1:
		return nil, &Error{[]Problem{{Pos: documents[1].Pos, Rule: rule.Syntax,
			Message: "a second YAML document starts here", Fix: "Keep one document in each file."}}}
	case len(documents) == 1:
		return documents[0], err
	case err == nil:
		return &Node{Pos: Position{File: file, Line: 1, Column: 1}, Text: "null"}, nil
	}
	return nil, err
}

// ParseAll is [Parse] for a file that may hold any number of YAML documents.
func ParseAll(file string, data []byte) ([]*Node, error) {
	text := Text(data)
	isJSON := strings.EqualFold(path.Ext(file), ".json")
	// JSON goes first, because its parser is much faster and takes less memory.
	if start := bytes.TrimSpace(text); isJSON || len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		root, err := ParseJSON(file, text)
		if root != nil {
			return []*Node{root}, err
		}
		if isJSON {
			return nil, err
		}
	}
	return ParseYAML(file, text)
}

// builder holds what the JSON and YAML parsers share.
type builder struct {
	file     string
	problems []Problem
	slab     []Node
}

func (b *builder) node(kind Kind, pos Position, text string) *Node {
	if len(b.slab) == cap(b.slab) {
		b.slab = make([]Node, 0, min(2*cap(b.slab)+8, 512))
	}
	b.slab = append(b.slab, Node{Kind: kind, Pos: pos, Text: text})
	return &b.slab[len(b.slab)-1]
}

func (b *builder) report(id rule.ID, pos Position, fix, format string, args ...any) {
	if len(b.problems) == maxProblems {
		b.problems = append(b.problems, Problem{Pos: pos, Rule: rule.Limit, Message: fmt.Sprintf("the file has more than %d problems, and the rest are not listed", maxProblems)})
	}
	if len(b.problems) > maxProblems {
		return
	}
	b.problems = append(b.problems, Problem{Pos: pos, Rule: id, Message: fmt.Sprintf(format, args...), Fix: fix})
}

func (b *builder) reportDepth(pos Position) {
	b.report(rule.Limit, pos, "", "the document nests more than %d levels deep", MaxDepth)
}

func (b *builder) reportValues(pos Position) {
	b.report(rule.Limit, pos, "Split it.", "the file holds more than about %d values", MaxValues)
}

func (b *builder) err() error {
	if len(b.problems) == 0 {
		return nil
	}
	return &Error{b.problems}
}

// checkEncoding reports whether text is UTF-8. If not, it reports the first invalid byte.
func (b *builder) checkEncoding(text []byte) bool {
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return true
	}
	offset := 0
	for {
		r, size := utf8.DecodeRune(text[offset:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			break
		}
		offset += size
	}
	b.report(rule.Syntax, NewLocator(b.file, text).At(offset), "Save the file as UTF-8.",
		"the encoding is not UTF-8, nor UTF-16 with a byte order mark: found the byte 0x%02X", text[offset])
	return false
}

// dropDuplicates reports and removes each member that repeats an earlier key.
func (b *builder) dropDuplicates(members []Member) []Member {
	const maxLinearSearch = 16
	var index map[string]*Node
	if len(members) > maxLinearSearch {
		index = make(map[string]*Node, len(members))
	}
	kept := Node{Members: members[:0]}
	for _, m := range members {
		first := index[m.Key]
		if index == nil {
			first = kept.Get(m.Key)
		}
		if first != nil {
			b.report(rule.DuplicateKey, m.Pos, "Remove one of the two.", "the key %q is written twice", m.Key)
			last := &b.problems[len(b.problems)-1]
			last.Harmless = last.Rule == rule.DuplicateKey && first.equal(m.Value)
			continue
		}
		if index != nil {
			index[m.Key] = m.Value
		}
		kept.Members = append(kept.Members, m)
	}
	return kept.Members
}

// equal reports whether two values have the same text and key order.
func (n *Node) equal(other *Node) bool {
	if n.Kind != other.Kind || n.Text != other.Text || len(n.Items) != len(other.Items) || len(n.Members) != len(other.Members) {
		return false
	}
	for i, item := range n.Items {
		if !item.equal(other.Items[i]) {
			return false
		}
	}
	for i, m := range n.Members {
		if m.Key != other.Members[i].Key || !m.Value.equal(other.Members[i].Value) {
			return false
		}
	}
	return true
}
