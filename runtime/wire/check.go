package wire

// check reads the value at pos and holds it against n. With collect, it adds
// to marks the members or items that n evaluates.
func (d *Decoder) check(n *node, collect bool) {
	switch kind := typeOf[d.peek()]; {
	case kind&n.plain == String:
		d.text(n)
	case kind&n.plain == Integer:
		d.numeric(n)
	case d.memo.outcomes != nil && kind&(Array|Object) != 0 && !collect:
		d.checkOnce(n)
	case kind&n.plain != 0:
		d.checkOwn(n, collect)
	default:
		d.evaluate(n, collect)
	}
}

// evaluate is check without its shortcuts.
func (d *Decoder) evaluate(n *node, collect bool) {
	switch {
	case n.orNull != nil && d.peek() == 'n':
		d.literal("null")
	case n.orNull != nil:
		d.check(n.orNull, collect)
	case n.union != nil && n.union.alone && typeOf[d.peek()]&n.types != 0:
		d.checkUnion(n.union, collect)
	default:
		d.checkAll(n, collect)
	}
}

// checkOwn applies the keywords that take a single pass.
func (d *Decoder) checkOwn(n *node, collect bool) {
	start := d.pos
	switch c := d.peek(); typeOf[c] & n.types {
	case String:
		d.text(n)
	case Integer:
		d.numeric(n)
	case Boolean, Null:
		if d.literal(literals[c]) && n.enum != nil {
			d.checkListed(n.enum, start)
		}
	case Object:
		var o ObjectReader
		for o.open(d, n); o.Next(); {
			if collect && o.evaluates() {
				d.marks = append(d.marks, o.count-1)
			}
			d.check(d.at, false)
		}
	case Array:
		var a ArrayReader
		for a.open(d, n); a.Next(); {
			if collect && (n.items != nil || a.Index < len(n.prefix)) {
				d.marks = append(d.marks, a.Index)
			}
			d.check(d.at, false)
		}
	default:
		if typeOf[c] == 0 {
			d.malformed(start, "a value")
		} else {
			d.wrongType(n)
		}
	}
}

var literals = [256]string{'n': "null", 't': "true", 'f': "false"}

func (d *Decoder) literal(word string) bool {
	if rest := d.data[d.pos:]; len(rest) < len(word) || string(rest[:len(word)]) != word {
		d.malformed(d.pos, word)
		return false
	}
	d.pos += len(word)
	return true
}

// try reports whether n accepts the value at pos, and leaves pos there. If it
// does, end is where the value ends.
func (d *Decoder) try(n *node, t tolerance, collect bool) (end int, ok bool) {
	if d.stopped {
		return 0, false
	}
	start, faults, quiet, tolerance := d.pos, d.faults, d.quiet, d.tolerance
	step, trusting := d.step, d.trusting
	depth, keys, seen, marks := len(d.path), len(d.keys), len(d.seen), len(d.marks)
	d.quiet, d.tolerance, d.trusting = true, t, false
	d.check(n, collect)
	d.quiet, d.tolerance, d.trusting = quiet, tolerance, trusting
	end, ok = d.pos, d.faults == faults
	if !ok && !d.fatal {
		d.faults, d.stopped, d.step = faults, false, step
		d.path, d.keys, d.seen, d.marks = d.path[:depth], d.keys[:keys], d.seen[:seen], d.marks[:marks]
	}
	d.rewind(start)
	return end, ok
}

// holds is try for a condition. Lifting required or tolerating additions would
// turn a negated one against the value, so neither applies.
func (d *Decoder) holds(n *node, collect bool) bool {
	partial := d.options.Partial
	d.options.Partial = false
	_, ok := d.try(n, exacting, collect)
	d.options.Partial = partial
	return ok
}
