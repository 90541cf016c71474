package wire

// memo keeps time linear. Unions and conditions read a value more than once,
// and where they nest, that alone would be exponential. Once the text has been
// read several times over, each costly outcome is remembered.
type memo struct {
	// reread is how many bytes have been read beyond the first time, less those
	// that an outcome in the map now stands for.
	reread int
	// outcomes is nil until it is needed.
	outcomes map[memoKey]outcome
	// values holds the decoded anyOf values that several branches share.
	values map[sharedKey]sharedValue
	// text is the copy that raw values share.
	text []byte
}

type memoKey struct {
	node      *node // nil for what is true of the value alone
	offset    int
	tolerance tolerance
}

type outcome struct {
	// end is 0 for a value that fails.
	end   int
	print Fingerprint
}

const (
	// freeRereads is how often the text may be read before anything is remembered.
	freeRereads = 8
	// worthRemembering is the cost, in bytes read, of an outcome that is kept.
	worthRemembering = 256
)

// rewind goes back to read a value again.
func (d *Decoder) rewind(start int) {
	d.spend(d.pos - start + 1)
	d.pos = start
}

func (d *Decoder) spend(bytes int) {
	m := &d.memo
	m.reread += bytes
	if m.reread > freeRereads*len(d.data)+4096 && m.outcomes == nil {
		m.outcomes = map[memoKey]outcome{}
	}
}

// remember keeps an outcome if it was costly. The value was read up to reached,
// and reread stood at before when that began.
func (m *memo) remember(key memoKey, o outcome, reached, before int) {
	if size := reached - key.offset; size+m.reread-before >= worthRemembering {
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

// checkOnce is check for a container, once the memo is in use.
func (d *Decoder) checkOnce(n *node) {
	key := memoKey{n, d.pos, d.tolerance}
	switch o, known := d.memo.recall(key); {
	case o.end > 0:
		d.pos = o.end
		return
	case known && d.quiet:
		d.fault()
		return
	}
	faults, before := d.faults, d.memo.reread
	d.evaluate(n, false)
	var o outcome
	if d.faults == faults {
		o.end = d.pos
	}
	d.memo.remember(key, o, d.pos, before)
}

// lookPast returns the offset after the value at start, without judging it.
func (d *Decoder) lookPast(start int) int {
	var end int
	if d.memo.outcomes == nil {
		end = valueEnd(d.data, start)
	} else {
		end = d.endOnce(start, len(d.path))
	}
	d.spend(end - start)
	return end
}

// skipping is the key under which the ends of containers are remembered.
var skipping = new(node)

func (d *Decoder) endOnce(start, depth int) int {
	var c cursor
	if depth >= d.maxDepth || !c.first(d.data, start) {
		return valueEnd(d.data, start)
	}
	key := memoKey{node: skipping, offset: start}
	if o, known := d.memo.recall(key); known {
		return o.end
	}
	before := d.memo.reread
	end := d.endOnce(c.value, depth+1)
	for c.next(end) {
		end = d.endOnce(c.value, depth+1)
	}
	end = min(skipSpace(d.data, end)+1, len(d.data))
	d.memo.remember(key, outcome{end: end}, end, before)
	return end
}
