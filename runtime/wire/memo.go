package wire

// memo keeps validation time linear. Unions and conditions read a value more than once, which
// takes exponential time when they nest. So once the text has been read several times, each
// expensive outcome is remembered.
type memo struct {
	// reread counts the bytes that were read more than once, minus those that a remembered outcome covers.
	reread int
	// outcomes is nil until it is needed.
	outcomes map[memoKey]outcome
	// values holds the decoded anyOf values that several branches share.
	values map[sharedKey]sharedValue
}

type memoKey struct {
	node      *node // nil for a fingerprint, which depends on no schema
	offset    int
	tolerance tolerance
}

type outcome struct {
	// end is 0 for a value that fails.
	end         int
	fingerprint Fingerprint
}

const (
	// freeRereads is how often the text may be read before anything is remembered.
	freeRereads = 8
	// minRememberedCost is the cost, in bytes read, of an outcome that is kept.
	minRememberedCost = 256
)

// rewind goes back to read a value again.
func (d *Decoder) rewind(start int) {
	d.countReread(d.pos - start + 1)
	d.pos = start
}

func (d *Decoder) countReread(bytes int) {
	m := &d.memo
	m.reread += bytes
	if m.reread > freeRereads*len(d.data)+4096 && m.outcomes == nil {
		m.outcomes = map[memoKey]outcome{}
	}
}

// remember stores an outcome if it was expensive. reached is the offset where reading stopped, and
// before is the value of reread when it began.
func (m *memo) remember(key memoKey, o outcome, reached, before int) {
	if size := reached - key.offset; size+m.reread-before >= minRememberedCost {
		m.outcomes[key] = o
		m.reread = before - size
	}
}

func (m *memo) recall(key memoKey) (outcome, bool) {
	o, known := m.outcomes[key]
	if o.end > 0 {
		m.reread -= o.end - key.offset
	}
	return o, known
}

// checkMemoized is check for a container, once the memo is in use.
func (d *Decoder) checkMemoized(n *node) {
	key := memoKey{n, d.pos, d.tolerance}
	switch o, known := d.memo.recall(key); {
	case o.end > 0:
		d.pos = o.end
		return
	case known && d.failFast:
		d.countViolation()
		return
	}
	violationCount, before := d.violationCount, d.memo.reread
	d.evaluate(n, false)
	var o outcome
	if d.violationCount == violationCount {
		o.end = d.pos
	}
	d.memo.remember(key, o, d.pos, before)
}

// skipValue returns the offset after the value at start, without validating it.
func (d *Decoder) skipValue(start int) int {
	var end int
	if d.memo.outcomes == nil {
		end = valueEnd(d.data, start)
	} else {
		end = d.memoizedEnd(start, len(d.path))
	}
	d.countReread(end - start)
	return end
}

// valueEndKey is the node in the memoKey under which the end of a container is remembered.
var valueEndKey = new(node)

func (d *Decoder) memoizedEnd(start, depth int) int {
	var c cursor
	if depth >= d.maxDepth || !c.first(d.data, start) {
		return valueEnd(d.data, start)
	}
	key := memoKey{node: valueEndKey, offset: start}
	if o, known := d.memo.recall(key); known {
		return o.end
	}
	before := d.memo.reread
	end := d.memoizedEnd(c.value, depth+1)
	for c.next(end) {
		end = d.memoizedEnd(c.value, depth+1)
	}
	end = min(skipSpace(d.data, end)+1, len(d.data))
	d.memo.remember(key, outcome{end: end}, end, before)
	return end
}
