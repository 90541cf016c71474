package model

import "github.com/charter/charter/schemas/contract/source"

// Pagination is x-charter-pagination: how the pages of an operation's list follow each other.
// Exactly one of Cursor, Offset, Page and Link is set. A field that starts with a slash is a JSON Pointer into a body.
type Pagination struct {
	Pos source.Position
	// Node is the extension as written.
	Node *source.Node
	// Items points to the list. It is empty if the body is the list.
	Items string
	// Each of these is a parameter's name, or a pointer into the request.
	Cursor, Offset, Page string
	// Each of these is a header's name, or a pointer into the response.
	Link, Next, More, Total string
	// LastItem points to the cursor within the last item.
	LastItem string
}
