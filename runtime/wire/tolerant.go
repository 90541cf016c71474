package wire

import "slices"

// decodeTolerant first trusts that a value which can be only one known branch of
// a union is that branch, and so spares the trial. If that fails, decode runs
// again and overwrites what it built. So it does once the holders are known.
func decodeTolerant(data []byte, s *Schema, o *Options, decode func(*Decoder), known holders) error {
	d := open(data, s, o)
	d.tolerance, d.quiet, d.silent, d.trusting, d.overlap.known = tolerateButTags, true, true, true, known
	decode(d)
	found := d.overlap
	if !d.verdict() {
		d = open(data, s, o)
		d.overlap.known = known
		decode(d)
		found = d.overlap
		if err := d.finish(); err != nil {
			return err
		}
	}
	if known == nil && found.shared && found.kept {
		return decodeTolerant(data, s, o, decode, found.holders)
	}
	return nil
}

// overlap finds the objects that several branches of an anyOf hold. One branch
// must not keep as undeclared a key that another has a place for: the copy would
// be sent back, and undo an edit.
type overlap struct {
	// open is set within an anyOf that may match several branches.
	open bool
	// shared is whether some object has two holders, and kept whether one has kept a key.
	shared, kept bool
	holders      holders
	known        holders // from the run before
}

// holders are the nodes of the structs that hold the object at each offset. A map's is nil.
type holders map[int][]*node

func (o *overlap) note(object int, n *node) {
	if o.holders == nil {
		o.holders = holders{}
	}
	o.shared = o.shared || o.holders[object] != nil
	o.holders[object] = append(o.holders[object], n)
}

// placed reports whether some holder of the object has a place for the key at that offset.
func (d *Decoder) placed(object, key int) bool {
	return slices.ContainsFunc(d.overlap.known[object], func(n *node) bool {
		return n == nil || n.additional != nil && !n.additional.source.Never || n.names.find(Unquote(d.data[key:stringEnd(d.data, key)])) >= 0
	})
}
