package source

import "github.com/charter/charter/runtime/wire"

// Outline parses valid JSON only to a depth of objects, and gives no positions. A deeper object, and any list, is a
// node of the kind [Unparsed]. That is much faster where only the outer keys matter. It returns nil for an empty text.
func Outline(text []byte, depth int) *Node {
	if len(text) == 0 {
		return nil
	}
	n := &Node{Kind: Unparsed}
	switch t := wire.TypeOf(text); {
	case t == wire.String:
		return &Node{Kind: String, Text: string(wire.Unquote(text))}
	case t == wire.Object && depth > 0:
		n.Kind = Object
		for key, value := range wire.Members(text) {
			n.Members = append(n.Members, Member{Key: string(key), Value: Outline(value, depth-1)})
		}
		return n
	case t == wire.Null:
		n.Kind = Null
	case t == wire.Boolean:
		n.Kind = Bool
	case t&(wire.Integer|wire.Number) != 0:
		n.Kind = Number
	}
	n.Text = string(text)
	return n
}
