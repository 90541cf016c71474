package wire

import (
	"bytes"
	"slices"
	"strconv"
)

// revision is what one branch of an anyOf holds at some place, and what it held when it was
// decoded. Each is JSON that may have placeholders, or nil for nothing.
type revision struct{ now, before []byte }

func unedited(text []byte) revision { return revision{text, text} }

// mergeRevisions merges two branches. The error names the value at start if they cannot both be written.
func (e *Encoder) mergeRevisions(start int, first, second revision) (merged revision) {
	m := merger{placeholders: &e.merging.placeholders}
	merged.now = m.appendMerged(nil, first, second)
	if m.conflict {
		problem := "has branches that disagree"
		if m.pointer != "" {
			problem += " at " + m.pointer
		}
		e.failAt(start, problem+": give them the same value, or set only one branch")
	}
	merged.before = merged.now
	if !bytes.Equal(first.now, first.before) || !bytes.Equal(second.now, second.before) {
		merged.before = m.appendMerged(nil, unedited(first.before), unedited(second.before))
	}
	return merged
}

// merger merges the texts of two branches.
type merger struct {
	*placeholders
	// conflict is set if the branches hold different edits, and pointer says where.
	conflict bool
	pointer  string
}

// appendMerged appends the merged value, or nothing if it was removed.
func (m *merger) appendMerged(b []byte, first, second revision) []byte {
	switch {
	case bytes.Equal(first.now, second.now) || second.now == nil && second.before == nil:
		return append(b, first.now...)
	case first.now == nil && first.before == nil:
		return append(b, second.now...)
	case !isToken(first.now) && !isToken(second.now):
		return m.appendMergedValues(b, first, second)
	}
	start, key := len(b), [4]string{string(first.now), string(first.before), string(second.now), string(second.before)}
	if known, ok := m.merged[key]; ok {
		return append(b, known...)
	}
	b = m.appendMergedValues(b, first, second)
	if byteAt(b, start)|0x20 == '{' {
		b = m.replaceLast(b, start)
	}
	m.merged[key] = string(b[start:])
	return b
}

func (m *merger) appendMergedValues(b []byte, first, second revision) []byte {
	x, y := m.resolveBoth(first), m.resolveBoth(second)
	kind := TypeOf(x.now)
	switch {
	case kind != TypeOf(y.now):
	case kind == Object:
		return m.appendMergedObjects(b, x, y)
	case kind == Array:
		xs, xCount := itemRevisions(x)
		ys, yCount := itemRevisions(y)
		if xCount == yCount && m.keepPlaces(xs) && m.keepPlaces(ys) {
			return m.appendMergedItems(b, xs[:xCount], ys[:yCount])
		}
	}
	winner, loser := first, second
	if m.same(first.now, first.before) && !m.same(second.now, second.before) {
		winner, loser = second, first
	}
	switch {
	case m.same(loser.now, loser.before):
		// The items of the two lists no longer pair up, so what only the loser holds has no place.
		if kind == Array && TypeOf(y.now) == Array && !m.same(winner.before, m.appendMerged(nil, unedited(winner.before), unedited(loser.now))) {
			m.conflict = true
		}
	case !m.same(winner.now, loser.now):
		m.conflict = true
	}
	return append(b, winner.now...)
}

func (m *merger) resolveBoth(r revision) revision {
	now := m.resolve(r.now)
	if bytes.Equal(r.now, r.before) {
		return unedited(now)
	}
	return revision{now, m.resolve(r.before)}
}

// same reports whether two texts are the same JSON value, or both nothing.
func (m *merger) same(a, b []byte) bool {
	if bytes.Equal(a, b) || a == nil || b == nil {
		return bytes.Equal(a, b)
	}
	return FingerprintOf(m.appendExpanded(nil, a)) == FingerprintOf(m.appendExpanded(nil, b))
}

func (m *merger) appendMergedItems(b []byte, first, second []revision) []byte {
	start := len(b)
	for i := range first {
		b = m.appendMerged(append(b, ','), first[i], second[i])
		if m.conflict {
			m.pointer = "/" + strconv.Itoa(i) + m.pointer
			break
		}
	}
	return CloseContainer(b, start, "[]")
}

func (m *merger) appendMergedObjects(b []byte, first, second revision) []byte {
	var few [fewMembers]mergedMember
	members := pairMembers(few[:0], first, second)
	start := len(b)
	for _, one := range members {
		key := AppendKey(b, string(one.name))
		if merged := m.appendMerged(key, one.sides[0], one.sides[1]); len(merged) > len(key) {
			b = merged
		}
		if m.conflict {
			m.pointer = "/" + EscapeToken(string(one.name)) + m.pointer
			break
		}
	}
	return CloseContainer(b, start, "{}")
}

// mergedMember is one key of two objects.
type mergedMember struct {
	name  []byte
	sides [2]revision
}

// fewMembers is the count up to which a search is faster than a map.
const fewMembers = 8

// pairMembers appends each key that either object has or had, in order.
func pairMembers(members []mergedMember, first, second revision) []mergedMember {
	var indexes map[string]int
	for i, object := range [...][]byte{first.now, second.now, first.before, second.before} {
		for name, value := range Members(object) {
			at := slices.IndexFunc(members[:min(len(members), fewMembers)], func(m mergedMember) bool { return bytes.Equal(m.name, name) })
			if later, ok := indexes[string(name)]; ok {
				at = later
			}
			if at < 0 {
				at, members = len(members), append(members, mergedMember{name: name})
				if at == fewMembers {
					indexes = map[string]int{}
				}
				if at >= fewMembers {
					indexes[string(name)] = at
				}
			}
			if side := &members[at].sides[i%2]; i < 2 {
				side.now = value
			} else {
				side.before = value
			}
		}
	}
	return members
}
