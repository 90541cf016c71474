package wire

// tree is a valid JSON text that was parsed once, so that several texts can be walked together in linear time.
type tree struct {
	text []byte
	// start is the offset of text in the whole.
	start int
	// name is a member's key.
	name string
	// entries are an object's members, or an array's items.
	entries []*tree
	// byName is nil unless the value is an object.
	byName map[string]*tree
}

func parseTree(data []byte) *tree { return parseTreeAt(data, skipSpace(data, 0)) }

func parseTreeAt(data []byte, start int) *tree {
	t := &tree{start: start}
	if data[start]|0x20 != '{' {
		t.text = data[start:valueEnd(data, start)]
		return t
	}
	if data[start] == '{' {
		t.byName = map[string]*tree{}
	}
	var c cursor
	var scratch []byte
	end := start + 1
	for more := c.first(data, start); more; more = c.next(end) {
		entry := parseTreeAt(data, c.value)
		if c.object {
			entry.name = string(c.name(&scratch))
			t.byName[entry.name] = entry
		}
		t.entries, end = append(t.entries, entry), entry.start+len(entry.text)
	}
	t.text = data[start : skipSpace(data, end)+1]
	return t
}

// The next three allow a nil tree, which is a value that is absent.

func (t *tree) isObject() bool { return t != nil && t.byName != nil }

func (t *tree) isNull() bool { return t != nil && t.text[0] == 'n' }

func (t *tree) member(name string) *tree {
	if t == nil {
		return nil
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
	if t.entries == nil {
		return append(b, t.text...)
	}
	start, brackets := len(b), "[]"
	if t.isObject() {
		brackets = "{}"
	}
	for _, entry := range t.entries {
		if !t.isObject() {
			b = entry.appendWithout(append(b, ','), offsets)
		} else if !offsets[entry.start] {
			b = entry.appendWithout(AppendKey(b, entry.name), offsets)
		}
	}
	return CloseContainer(b, start, brackets)
}
