package storage

import (
	"bytes"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// tree is a valid JSON text that was parsed once, so that several texts can be walked together in linear time.
type tree struct {
	text []byte
	// start is the offset of text in the whole.
	start int
	// name is a member's key, and index an item's position.
	name  string
	index int
	// entries are an object's members, or those of an array's items that are objects or arrays.
	entries []*tree
	// byName is built by the first search among many members.
	byName map[string]*tree
}

func parseTree(data []byte) *tree {
	return parseTreeAt(data, len(data)-len(bytes.TrimLeft(data, " \t\r\n")))
}

func parseTreeAt(data []byte, start int) *tree {
	t, count := &tree{start: start}, 0
	t.text = data[start:wire.Walk(data, start, func(key []byte, at int) int {
		count++
		if data[start] == '[' && data[at] != '[' && data[at] != '{' {
			return wire.Walk(data, at, nil)
		}
		entry := parseTreeAt(data, at)
		entry.name, entry.index, t.entries = string(key), count-1, append(t.entries, entry)
		return entry.end()
	})]
	return t
}

func (t *tree) end() int { return t.start + len(t.text) }

// The next three allow a nil tree, which is a value that is absent.

func (t *tree) isObject() bool { return t != nil && t.text[0] == '{' }

func (t *tree) isNull() bool { return t != nil && t.text[0] == 'n' }

// fewMembers is how many are searched without a map.
const fewMembers = 8

func (t *tree) member(name string) *tree {
	if !t.isObject() {
		return nil
	}
	if len(t.entries) <= fewMembers {
		for _, entry := range t.entries {
			if entry.name == name {
				return entry
			}
		}
		return nil
	}
	if t.byName == nil {
		t.byName = make(map[string]*tree, len(t.entries))
		for _, entry := range t.entries {
			t.byName[entry.name] = entry
		}
	}
	return t.byName[name]
}

// at returns the value at a JSON Pointer that leads only through objects, or nil.
func (t *tree) at(pointer string) *tree {
	for _, name := range keysOf(pointer) {
		t = t.member(name)
	}
	return t
}

func keysOf(pointer string) (keys []string) {
	for _, token := range strings.Split(pointer, "/")[1:] {
		keys = append(keys, wire.UnescapeToken(token))
	}
	return keys
}

// appendWithout appends the value without the members whose values start at those offsets.
func (t *tree) appendWithout(b []byte, offsets map[int]bool) []byte {
	if !t.isObject() {
		copied := 0
		for _, item := range t.entries {
			b = item.appendWithout(append(b, t.text[copied:item.start-t.start]...), offsets)
			copied = item.end() - t.start
		}
		return append(b, t.text[copied:]...)
	}
	start := len(b)
	for _, entry := range t.entries {
		if !offsets[entry.start] {
			b = entry.appendWithout(wire.AppendKey(b, entry.name), offsets)
		}
	}
	return wire.CloseContainer(b, start, "{}")
}
