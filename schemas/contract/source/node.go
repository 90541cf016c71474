// Package source reads JSON and YAML into one ordered tree, in which every
// value knows where it was written and numbers stay exact.
package source

import (
	"cmp"
	"fmt"
	"unique"

	"github.com/charter/charter/runtime/wire"
)

// Position is a place in a file. File is relative to the project, with forward
// slashes. Line and Column count from 1, Column in code points; 0 means unknown.
type Position struct {
	File   string
	Line   int
	Column int
	// document is the file into which an overlay put the value. It is unset for other values.
	document unique.Handle[string]
}

// In returns the position of a value that is written at p, and that an overlay puts into a document.
func (p Position) In(document string) Position {
	if document != p.File {
		p.document = unique.Make(document)
	}
	return p
}

// Document returns the file that has the value once overlays are applied. JSON Pointers are
// relative to it. It is File unless an overlay wrote the value.
func (p Position) Document() string {
	if p.document == (unique.Handle[string]{}) {
		return p.File
	}
	return p.document.Value()
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Compare orders positions by file, line and column.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Kind is a JSON type.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
	// Unparsed is a list or an object that [Outline] has left as JSON text.
	Unparsed
)

// Node is one value of a document.
type Node struct {
	Kind Kind
	Pos  Position
	// Text is a string's content, or the JSON text of any other scalar.
	Text    string
	Items   []*Node
	Members []Member
}

// Member is one key of an object, with its value.
type Member struct {
	Key   string
	Pos   Position // of the key
	Value *Node
}

// Get returns the value of key. It is nil if n is nil, is not an object or does not have the key.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for i := range n.Members {
		if n.Members[i].Key == key {
			return n.Members[i].Value
		}
	}
	return nil
}

// JSON returns the value as compact JSON, with its keys in order.
func (n *Node) JSON() []byte { return n.appendJSON(nil) }

// appendJSON appends the value to b as compact JSON.
func (n *Node) appendJSON(b []byte) []byte {
	switch n.Kind {
	case Null:
		return append(b, "null"...)
	case String:
		return wire.AppendString(b, n.Text)
	case Array:
		b = append(b, '[')
		for i, item := range n.Items {
			if i > 0 {
				b = append(b, ',')
			}
			b = item.appendJSON(b)
		}
		return append(b, ']')
	case Object:
		b = append(b, '{')
		for i, m := range n.Members {
			if i > 0 {
				b = append(b, ',')
			}
			b = m.Value.appendJSON(append(wire.AppendString(b, m.Key), ':'))
		}
		return append(b, '}')
	}
	return append(b, n.Text...)
}
