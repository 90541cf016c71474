package wire

// check reads the value at pos and validates it against n. If collect is set, it adds the members
// or items that n evaluates to d.evaluated.
func (d *Decoder) check(n *node, collect bool) {
	switch kind := typeOf[d.peek()]; {
	case kind&n.onePass == String:
		d.checkString(n)
	case kind&n.onePass == Integer:
		d.readNumber(n)
	case kind&n.literals != 0:
		d.literal()
	case d.memo.outcomes != nil && kind&(Array|Object) != 0 && !collect:
		d.checkMemoized(n)
	case kind&n.onePass != 0:
		d.checkOwn(n, collect)
	default:
		d.evaluate(n, collect)
	}
}

// checkValue is check as a [reader], which stores nothing.
func checkValue(d *Decoder, _ *codec, n *node, _ pointer, i int) int {
	if n.anyString && d.hasAt(i, '"') {
		if d.pos = plainEnd(d.data, i); d.pos > 0 {
			return d.pos
		}
	}
	d.pos = i
	d.check(n, false)
	return d.pos
}

// evaluate is check without its shortcuts.
func (d *Decoder) evaluate(n *node, collect bool) {
	switch {
	case n.orNull != nil && d.peek() == 'n':
		d.literal()
	case n.orNull != nil:
		d.check(n.orNull, collect)
	case typeOf[d.peek()]&n.planned != 0 && !collect && d.canPlan() && d.checkPlanned(n):
	case n.union != nil && n.union.onlyKeyword && typeOf[d.peek()]&n.types != 0:
		d.checkUnion(n.union, collect)
	default:
		d.checkAll(n, collect)
	}
}

// checkOwn applies the keywords that need only one pass.
func (d *Decoder) checkOwn(n *node, collect bool) {
	start := d.pos
	switch c := d.peek(); typeOf[c] & n.types {
	case String:
		d.checkString(n)
	case Integer:
		d.readNumber(n)
	case Boolean, Null:
		if d.literal() && n.enum != nil {
			d.checkEnum(n.enum, start)
		}
	case Object:
		if collect {
			d.collectMembers(n)
		} else {
			d.pos = readStruct(d, n.checker, n, pointer{}, start)
		}
	case Array:
		i, more := d.openArray(start)
		d.pos = d.checkItems(n, start, 0, i, more, collect)
	default:
		if typeOf[c] == 0 {
			d.malformed(start, "a value")
		} else {
			d.wrongType(n)
		}
	}
}

// collectMembers validates the object at pos, and adds the members that n evaluates to d.evaluated.
func (d *Decoder) collectMembers(n *node) {
	if !d.openObject(n) {
		return
	}
	o := objectReader{n: n, start: d.pos, order: n.id}
	for value := o.next(d); value != nil; value = o.next(d) {
		if o.evaluates(value) {
			d.evaluated = append(d.evaluated, o.count-1)
		}
		d.check(value, false)
	}
}

var literals = [256]string{'n': "null", 't': "true", 'f': "false"}

// literal reads true, false or null, whose first letter is at pos.
func (d *Decoder) literal() bool {
	switch w := d.word(d.pos); {
	case uint32(w) == trueWord, uint32(w) == nullWord:
		d.pos += len("true")
	case w&(1<<40-1) == falseWord:
		d.pos += len("false")
	default:
		d.malformed(d.pos, literals[byte(w)])
		return false
	}
	return true
}

// try reports whether n accepts the value at pos. This is called a trial: it records no violation
// and does not move pos. If ok, end is where the value ends.
func (d *Decoder) try(n *node, t tolerance, collect bool) (end int, ok bool) {
	if d.stopped {
		return 0, false
	}
	start, before := d.pos, d.checkpoint()
	failFast, tolerance, skipTrials := d.failFast, d.tolerance, d.skipTrials
	d.failFast, d.tolerance, d.skipTrials = true, t, false
	d.check(n, collect)
	d.failFast, d.tolerance, d.skipTrials = failFast, tolerance, skipTrials
	end, ok = d.pos, d.violationCount == before.violationCount
	if !ok && !d.fatal {
		d.restore(before)
	}
	d.rewind(start)
	return end, ok
}

// checkpoint is the state that a failed trial leaves changed.
type checkpoint struct{ violationCount, step, depth, keys, seen, evaluated int }

func (d *Decoder) checkpoint() checkpoint {
	return checkpoint{d.violationCount, d.step, len(d.path), len(d.keys), len(d.seen), len(d.evaluated)}
}

func (d *Decoder) restore(c checkpoint) {
	d.violationCount, d.stopped, d.step = c.violationCount, false, c.step
	d.path, d.keys, d.seen, d.evaluated = d.path[:c.depth], d.keys[:c.keys], d.seen[:c.seen], d.evaluated[:c.evaluated]
}

// conditionHolds is try for the schema under if or not. It is always strict, because there a
// looser match could cause a valid value to be refused.
func (d *Decoder) conditionHolds(n *node, collect bool) bool {
	partial := d.options.Partial
	d.options.Partial = false
	_, ok := d.try(n, strictCondition, collect)
	d.options.Partial = partial
	return ok
}
