package wire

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

func parseTree(data []byte) *tree { return parseTreeAt(data, skipSpace(data, 0)) }

func parseTreeAt(data []byte, start int) *tree {
	t := &tree{start: start}
	if data[start]|0x20 != '{' {
		t.text = data[start:valueEnd(data, start)]
		return t
	}
	var c cursor
	var scratch []byte
	end := start + 1
	for i, more := 0, c.first(data, start); more; i, more = i+1, c.next(end) {
		if !c.object && data[c.value]|0x20 != '{' {
			end = valueEnd(data, c.value)
			continue
		}
		entry := parseTreeAt(data, c.value)
		if c.object {
			entry.name = string(c.name(&scratch))
		}
		entry.index, t.entries, end = i, append(t.entries, entry), entry.end()
	}
	t.text = data[start : skipSpace(data, end)+1]
	return t
}

func (t *tree) end() int { return t.start + len(t.text) }

// The next three allow a nil tree, which is a value that is absent.

func (t *tree) isObject() bool { return t != nil && t.text[0] == '{' }

func (t *tree) isNull() bool { return t != nil && t.text[0] == 'n' }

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
	for pointer != "" {
		var name string
		name, pointer = cutToken(pointer)
		t = t.member(name)
	}
	return t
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
			b = entry.appendWithout(AppendKey(b, entry.name), offsets)
		}
	}
	return CloseContainer(b, start, "{}")
}
