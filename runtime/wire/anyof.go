package wire

import "bytes"

// The branches of an anyOf are written as one value. Objects are merged at every depth. Where branches
// disagree, the one that was edited wins. If several were, encoding fails.

// merging is the state of an Encoder for that.
type merging struct {
	// used is set if any of this is.
	used bool
	// unedited is set while a value is written that has just been decoded.
	unedited bool
	// unions counts the anyOf values that are open, and opened all that have been.
	unions, opened int
	written        map[branchKey][]byte
	originals      map[originalKey][]branchText
	placeholders   placeholders
}

// branchKey identifies a branch that several enclosing branches share.
type branchKey struct {
	codec   *codec
	address pointer // which keeps the branch from being freed and reused
	length  int
}

// branchWriter writes one anyOf.
type branchWriter struct {
	e *Encoder
	// The branches so far have been merged into the text from start to end.
	start, end, count int
	// mergedBefore is what they were, before any edit.
	mergedBefore []byte

	original  *Original
	originals []branchText
}

func writeAnyOf(e *Encoder, c *codec, n *node, p pointer, start int) int {
	count, last := 0, 0
	for i := range c.parts {
		if branch := &c.parts[i]; branch.codec != nil && branch.codec.isSet(p.at(branch.offset)) {
			count, last = count+1, i
		}
	}
	switch {
	case count == 0:
		return e.writeUnknown(c, n, p, start)
	case count == 1 && e.merging.unions == 0:
		return e.writePart(&c.parts[last], e.branchNode(c, n, last, p.at(c.parts[last].offset)), p, start)
	case n != nil:
		return writeAndReread(e, c, n, p, start)
	case !e.descend():
		return start
	}
	end := e.mergeBranches(c, p, start)
	e.depth--
	return end
}

func (e *Encoder) mergeBranches(c *codec, p pointer, start int) int {
	m, b := &e.merging, branchWriter{e: e, start: start, end: start}
	m.used, m.unions, m.opened = true, m.unions+1, m.opened+1
	key := b.findOriginal(c, p)
	for i := range c.parts {
		if branch := &c.parts[i]; branch.codec != nil && branch.codec.isSet(p.at(branch.offset)) && e.err == nil {
			b.add(i, branch.codec, p.at(branch.offset))
		}
	}
	if m.unedited && b.original != nil {
		m.originals[key] = b.originals
	}
	m.unions--
	if m.unions > 0 {
		return b.end
	}
	m.written, m.originals = nil, nil
	if m.placeholders.texts == nil || e.err != nil {
		return b.end
	}
	return put(e, start, m.placeholders.appendExpanded(nil, e.buf[start:b.end]))
}

// add writes the branch with an index, and merges it into those before it.
func (b *branchWriter) add(index int, c *codec, p pointer) {
	e, m := b.e, &b.e.merging
	b.count++
	if b.count == 2 && m.written == nil {
		m.written = map[branchKey][]byte{}
	}
	// A decoder shares what the branches of a recursive anyOf have in common.
	// Writing it once keeps the time from doubling at every level.
	mark, opened, key := b.end, m.opened, keyOfBranch(c, p)
	known, isKnown := m.written[key]
	end := put(e, mark, known)
	if !isKnown {
		end = c.write(e, c, nil, p, mark)
	}
	remember := !isKnown && m.written != nil && key.codec != nil && (m.opened > opened || end-mark >= largeContainer)
	if e.err != nil || b.count == 1 && !remember && b.original == nil {
		b.end = end
		return
	}
	text := b.withPlaceholders(e.buf[mark:end])
	if remember {
		m.written[key] = bytes.Clone(text)
	}
	if m.unedited && b.original != nil {
		text = bytes.Clone(text)
		b.originals = append(b.originals, branchText{index, text})
	}
	current := revision{text, b.before(index, text)}
	if b.count > 1 {
		merged := revision{b.withPlaceholders(e.buf[b.start:mark]), b.mergedBefore}
		if m.unedited {
			merged.before = merged.now
		}
		current = e.mergeRevisions(b.start, merged, current)
	}
	b.mergedBefore, b.end = current.before, put(e, b.start, current.now)
}

// keyOfBranch returns the zero key for a branch that cannot be recursive.
func keyOfBranch(c *codec, p pointer) branchKey {
	switch {
	case c.kind == pointerKind || c.moveEntries != nil:
		return branchKey{c, *as[pointer](p), 0}
	case c.isList():
		return branchKey{c, as[sliceHeader](p).items, as[sliceHeader](p).length}
	}
	return branchKey{}
}

// withPlaceholders replaces the large containers of a branch. It skips the usual branch, which is
// small, is not inside another anyOf, and is compared with no original.
func (b *branchWriter) withPlaceholders(branch []byte) []byte {
	branch = bytes.TrimSpace(branch)
	if len(branch) < largeContainer || b.e.merging.unions == 1 && b.original == nil && len(branch) < 32*largeContainer {
		return branch
	}
	return b.e.merging.placeholders.replaceAll(branch)
}
