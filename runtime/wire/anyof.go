package wire

import (
	"bytes"
	"encoding/json"
	"reflect"
)

// BranchWriter writes the branches of an anyOf as one value. Objects are merged at every depth.
// Where branches disagree, the one that was edited wins. If several were, encoding fails.
type BranchWriter struct {
	e     *Encoder
	key   string
	start int
	count int

	// These describe the current branch. mark is where it begins, and opened is Encoder.opened then.
	index, mark, opened int
	shared              branchKey

	original    *Original
	originalKey originalKey
	originals   []branchText
	// mergedBefore is what the branches written so far were, before any edit.
	mergedBefore []byte
}

// branchKey identifies a branch that several enclosing branches share.
type branchKey struct {
	goType  any // a reflect.Type
	address any // a pointer, which keeps the branch from moving or being reused
	length  int
}

// AnyOf starts an anyOf.
func (e *Encoder) AnyOf(key string) BranchWriter {
	start := e.open(key, oneValue)
	e.unions++
	e.opened++
	return BranchWriter{e: e, key: key, start: start, mark: start}
}

// Branch starts the branch with an index if set is true, and returns set. The caller then writes the branch with an empty key.
func (b *BranchWriter) Branch(index int, set bool) bool {
	if set {
		b.mergeBranch()
		b.count++
		b.e.branch, b.e.checking = index, b.e.checking && b.count == 1
		if b.count == 2 && b.e.merged == nil {
			b.e.merged = map[branchKey][]byte{}
		}
		b.index, b.mark, b.opened, b.shared = index, b.e.n, b.e.opened, branchKey{}
	}
	return set
}

// Shared is Branch for a branch that is set and may be recursive: a pointer, a map, or a pointer
// to a list. It returns false if it has written the branch itself, from an earlier copy.
func (b *BranchWriter) Shared(index int, branch any) bool {
	e := b.e
	b.Branch(index, true)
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
		b.shared = key
	}
	return !known
}

// mergeBranch merges the branch just written into those before it.
func (b *BranchWriter) mergeBranch() {
	e := b.e
	// A decoder shares what the branches of a recursive anyOf have in common.
	// Writing it once keeps the time from doubling at every level.
	remember := b.shared.goType != nil && (e.opened > b.opened || e.n-b.mark >= largeContainer)
	if e.err != nil || b.count == 0 || b.count == 1 && !remember && b.original == nil {
		return
	}
	text := b.withPlaceholders(e.buf[b.mark:e.n])
	if remember {
		e.merged[b.shared] = bytes.Clone(text)
	}
	if e.unedited && b.original != nil {
		text = bytes.Clone(text)
		b.originals = append(b.originals, branchText{b.index, text})
	}
	current := revision{text, b.before(text)}
	if b.count > 1 {
		merged := revision{b.withPlaceholders(e.buf[b.start:b.mark]), b.mergedBefore}
		if e.unedited {
			merged.before = merged.now
		}
		current = e.mergeRevisions(b.key, merged, current)
	}
	b.mergedBefore, e.n = current.before, b.start
	e.write("", string(current.now))
}

// withPlaceholders replaces the large containers of a branch. It skips the usual branch, which is
// small, is not inside another anyOf, and is compared with no original.
func (b *BranchWriter) withPlaceholders(branch []byte) []byte {
	branch = bytes.TrimSpace(branch)
	if len(branch) < largeContainer || b.e.unions == 1 && b.original == nil && len(branch) < 32*largeContainer {
		return branch
	}
	return b.e.placeholders.replaceAll(branch)
}

// Close ends the anyOf. With no branch set it writes unknown, and fails if that is empty too.
func (b *BranchWriter) Close(unknown json.RawMessage, union string) {
	e := b.e
	b.mergeBranch()
	if e.unedited && b.original != nil {
		e.originals[b.originalKey] = b.originals
	}
	e.unions--
	if e.unions == 0 {
		e.merged, e.originals = nil, nil
	}
	if e.unions == 0 && e.placeholders.texts != nil && e.err == nil {
		whole := e.placeholders.appendExpanded(nil, e.buf[b.start:e.n])
		e.n = b.start
		e.write("", string(whole))
	}
	if b.count == 0 {
		e.n, e.checking = e.n-len(b.key), false
		e.Unknown(b.key, unknown, union)
	}
	e.ascend(b.start, oneValue)
}
