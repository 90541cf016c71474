package wire

import "slices"

// decodeTolerant decodes up to four times. The first attempt assumes that a value with one candidate branch
// matches it, which saves a trial. If that fails, it decodes again with trials. If branches of an anyOf
// overlap, it repeats both steps with the targets that it found.
func (t target) decodeTolerant(d *Decoder, o *Options, known targets) error {
	data := d.data
	d.tolerance, d.failFast, d.noMessages, d.skipTrials, d.overlap.known = tolerateExceptConst, true, true, true, known
	t.read(d)
	found := d.overlap
	if !d.finishAsBool() {
		d = open(data, o)
		d.overlap.known = known
		t.codec.clear(t.value)
		t.read(d)
		found = d.overlap
		if err := d.finish(); err != nil {
			return err
		}
	}
	if known == nil && found.shared && found.kept {
		t.codec.clear(t.value)
		return t.decodeTolerant(open(data, o), o, found.targets)
	}
	return nil
}

// overlap finds the objects that are decoded into several branches of an anyOf. A branch must not
// keep a key as undeclared if another branch has a field for it: the kept copy would be sent back,
// and undo an edit of that field.
type overlap struct {
	// open is set within an anyOf that may match several branches.
	open bool
	// shared is set if some object has two targets, and kept if a target has kept a key.
	shared, kept bool
	targets      targets
	known        targets // from the previous run
}

// targets lists, for the offset of each object, the nodes of the structs that it is decoded into.
// A map is listed as nil.
type targets map[int][]*node

func (o *overlap) addTarget(object int, n *node) {
	if o.targets == nil {
		o.targets = targets{}
	}
	o.shared = o.shared || o.targets[object] != nil
	o.targets[object] = append(o.targets[object], n)
}

// anyTargetStores reports whether some target of the object has a field or a map for the key. Both are offsets.
func (d *Decoder) anyTargetStores(object, key int) bool {
	return slices.ContainsFunc(d.overlap.known[object], func(n *node) bool {
		return n == nil || n.additional != nil && !n.additional.source.Never || n.names.find(Unquote(d.data[key:stringEnd(d.data, key)])) >= 0
	})
}
