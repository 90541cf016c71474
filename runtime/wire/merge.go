package wire

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
)

// BranchWriter writes the branches of an anyOf as one value. Objects are
// merged at every depth. Where branches disagree, the first wins.
type BranchWriter struct {
	e     *Encoder
	key   string
	start int
	// mark is where the current branch begins.
	mark    int
	current branchKey
	count   int
}

// branchKey identifies a branch that several enclosing branches share.
type branchKey struct {
	goType  reflect.Type
	address any // a pointer, which keeps the branch from moving or being reused
	length  int
}

// AnyOf starts an anyOf.
func (e *Encoder) AnyOf(key string) BranchWriter {
	start := e.Open(key)
	e.unions++
	return BranchWriter{e: e, key: key, start: start, mark: start}
}

// Branch starts a branch if set is true, and returns set. The caller then writes the branch with an empty key.
func (b *BranchWriter) Branch(set bool) bool {
	if set {
		b.mergeBranch()
		b.count++
		if b.count == 2 && b.e.merged == nil {
			b.e.merged = map[branchKey][]byte{}
		}
		b.mark, b.current = b.e.n, branchKey{}
	}
	return set
}

// Shared is Branch for a branch that is set and may be recursive: a pointer, a map, or a pointer
// to a list. It returns false if it has written the branch itself, from an earlier copy.
func (b *BranchWriter) Shared(branch any) bool {
	e := b.e
	b.Branch(true)
	if e.merged == nil {
		return true
	}
	v := reflect.ValueOf(branch)
	key := branchKey{goType: v.Type(), address: v.UnsafePointer()}
	if list := reflect.Indirect(v); list.Kind() == reflect.Slice {
		key.address, key.length = list.UnsafePointer(), list.Len()
	}
	text, known := e.merged[key]
	if known {
		e.write("", string(text))
	} else {
		b.current = key
	}
	return !known
}

// mergeBranch merges the branch just written into those before it.
func (b *BranchWriter) mergeBranch() {
	e := b.e
	if e.err != nil {
		return
	}
	// A decoder shares what the branches of a recursive anyOf have in common.
	// Writing it once keeps the time from doubling at every level.
	if b.current.goType == nil && b.count < 2 {
		return
	}
	text := e.withPlaceholders(e.buf[b.mark:e.n])
	if b.current.goType != nil {
		e.merged[b.current] = bytes.Clone(text)
	}
	if b.count > 1 {
		text = e.placeholders.appendMerged(nil, e.withPlaceholders(e.buf[b.start:b.mark]), text)
	}
	e.n = b.start
	e.write("", string(text))
}

// withPlaceholders replaces the large containers of a branch. It skips the usual branch, which is
// small and not inside another anyOf.
func (e *Encoder) withPlaceholders(branch []byte) []byte {
	branch = bytes.TrimSpace(branch)
	if len(branch) < largeContainer || e.unions == 1 && len(branch) < 32*largeContainer {
		return branch
	}
	return e.placeholders.replaceAll(branch)
}

// Close ends the anyOf. With no branch set it writes unknown, and fails if that is empty too.
func (b *BranchWriter) Close(unknown json.RawMessage, union string) {
	b.mergeBranch()
	b.e.depth--
	b.e.unions--
	if b.e.unions == 0 && b.e.placeholders.texts != nil && b.e.err == nil {
		whole := b.e.placeholders.appendExpanded(nil, b.e.buf[b.start:b.e.n])
		b.e.n = b.start
		b.e.write("", string(whole))
	}
	if b.count == 0 {
		b.e.n -= len(b.key)
		b.e.Unknown(b.key, unknown, union)
	}
}

func (p *placeholders) appendMergedValues(b, first, second []byte) []byte {
	switch {
	case first[0] != second[0]:
	case first[0] == '{':
		return p.appendMergedObjects(b, first, second)
	case first[0] == '[':
		items, others := slices.Collect(Elements(first)), slices.Collect(Elements(second))
		if len(items) != len(others) {
			break
		}
		start := len(b)
		for i := range items {
			b = p.appendMerged(append(b, ','), items[i], others[i])
		}
		return CloseContainer(b, start, "[]")
	}
	return append(b, first...)
}

func (p *placeholders) appendMergedObjects(b, first, second []byte) []byte {
	start, others := len(b), map[string][]byte{}
	for name, value := range Members(second) {
		others[string(name)] = value
	}
	for name, value := range Members(first) {
		b = AppendKey(b, string(name))
		if other, ok := others[string(name)]; ok {
			b = p.appendMerged(b, value, other)
			delete(others, string(name))
		} else {
			b = append(b, value...)
		}
	}
	for name, value := range Members(second) {
		if _, ok := others[string(name)]; ok {
			b = append(AppendKey(b, string(name)), value...)
		}
	}
	return CloseContainer(b, start, "{}")
}
