package source

import (
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// Escape encodes a key as one token of a JSON Pointer.
func Escape(key string) string { return wire.EscapeToken(key) }

// Tokens returns the keys and indexes that a JSON Pointer is made of.
func Tokens(pointer string) []string {
	tokens := strings.Split(pointer, "/")[1:]
	for i, token := range tokens {
		if strings.Contains(token, "~") {
			tokens[i] = wire.UnescapeToken(token)
		}
	}
	return tokens
}

// Child returns the member or item that one token of a pointer names, or nil.
func (n *Node) Child(token string) *Node {
	if n == nil || n.Kind != Array {
		return n.Get(token)
	}
	i, err := strconv.Atoi(token)
	if err != nil || i < 0 || i >= len(n.Items) || strconv.Itoa(i) != token {
		return nil
	}
	return n.Items[i]
}

// At returns the value at a JSON Pointer, or nil.
func (n *Node) At(pointer string) *Node {
	for _, token := range Tokens(pointer) {
		n = n.Child(token)
	}
	return n
}

// Locate returns where to report a problem with the value at a JSON Pointer:
// at a scalar itself, at the key of an object or array, and for a missing value
// at the nearest one that exists.
func (n *Node) Locate(pointer string) Position {
	pos := n.Pos
	for _, token := range Tokens(pointer) {
		child := n.Child(token)
		if child == nil {
			break
		}
		pos = child.Pos
		if n.Kind == Object && child.Kind >= Array {
			pos = n.KeyPos(token)
		}
		n = child
	}
	return pos
}

// KeyPos returns the position of key, or of n if it does not have the key.
func (n *Node) KeyPos(key string) Position {
	for i := range n.Members {
		if n.Members[i].Key == key {
			return n.Members[i].Pos
		}
	}
	return n.Pos
}
