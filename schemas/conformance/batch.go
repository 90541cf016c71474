package conformance

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// batch is edits of one kind at different places in a body, such as an empty string in each field. One request
// can try them all.
type batch []edit

const (
	// maxBatch limits the edits that are sent again, one by one, if a batch fails.
	maxBatch = 16
	// maxPendingBytes limits the values that wait for their batches to fill.
	maxPendingBytes = 4 << 20
	// shortEnum is the most values of an enum that are taken to choose a behaviour. A longer one lists data, such as countries.
	shortEnum = 8
)

// batches groups the variations of the inputs. Each is in exactly one batch.
func (t *operation) batches(base draft, inputs []int) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		type enumAt struct {
			source.Position
			place
		}
		var pending []batch
		size, open, enumValues := 0, map[string]int{}, map[enumAt]int{}
		flush := func() bool {
			all := pending
			pending, size = nil, 0
			clear(open)
			return !slices.ContainsFunc(all, func(b batch) bool { return !yield(b) })
		}
		for e := range t.variations(base, inputs) {
			kind, alone := e.What, t.mayHideOthers(e)
			if e.isEnumValue() {
				at := enumAt{e.Pos, e.place()}
				enumValues[at]++
				kind, alone = strconv.Itoa(enumValues[at]), alone || enumValues[at] <= shortEnum
			}
			if alone {
				if !yield(batch{e}) {
					return
				}
				continue
			}
			if e.InBranch {
				kind += e.surroundings()
			}
			i, found := open[kind]
			if !found || !pending[i].hasRoomFor(e) {
				i, pending = len(pending), append(pending, nil)
			}
			open[kind], pending[i], size = i, append(pending[i], e), size+len(e.Value)
			if size > maxPendingBytes && !flush() {
				return
			}
		}
		flush()
	}
}

// mayHideOthers reports whether a server could skip other values because of an edit. A filter may leave nothing to
// sort, a flag may turn a feature off, and a field may fail only without another.
func (t *operation) mayHideOthers(e edit) bool {
	return e.input != inBody || e.Pointer == "" || slices.Contains([]string{sample.Ordinary, "true", "false"}, e.What) || t.mayRehearse(e.place())
}

func (e edit) isEnumValue() bool { return e.Declared && strings.HasPrefix(e.What, "the enum") }

// surroundings returns the value without the edited member. Edits with equal surroundings are in one branch of a union.
func (e edit) surroundings() string {
	root, tokens := resource.Parse(e.Value), source.Tokens(e.Pointer)
	if parent := root.At(e.Pointer[:strings.LastIndex(e.Pointer, "/")]); parent.Is(source.Object) {
		resource.Set(parent, tokens[len(tokens)-1], nil)
	}
	return string(root.JSON())
}

func (b batch) hasRoomFor(e edit) bool {
	return len(b) < maxBatch && !slices.ContainsFunc(b, func(other edit) bool {
		return other.place().contains(e.place()) || e.place().contains(other.place())
	})
}

// apply returns base with all the edits, and false if no valid request has them all.
func (b batch) apply(base draft) (draft, bool) {
	d := b[0].apply(base)
	root := resource.Parse(d.body)
	parts := make([]*source.Node, len(b))
	for i, e := range b {
		donor := resource.Parse(e.Value)
		root, parts[i] = graftNode(root, donor, source.Tokens(e.Pointer)), donor.At(e.Pointer)
		d = d.testing(e.place())
	}
	for i, e := range b {
		if !sameValue(root.At(e.Pointer), parts[i]) {
			return d, false
		}
	}
	d.body, d.isMixed, d.batchOf = root.JSON(), true, b[0].What
	if b[0].isEnumValue() {
		d.batchOf = "an enum value"
	}
	d.what = "a valid request with " + d.batchOf + " at several places in the body"
	return d, d.op.Schema(d.schema(inBody)).Accepts(d.body, &wire.Options{Direction: wire.Request})
}

// sendBatch yields each edit with the reply that it got. Unless the server accepts them together, it sends each alone.
func (s *session) sendBatch(base draft, b batch) iter.Seq2[edit, *reply] {
	return func(yield func(edit, *reply) bool) {
		var together *reply
		t := s.subject
		hopeful := slices.DeleteFunc(slices.Clone(b), func(e edit) bool { return t.refusesAt[e.place()] })
		if len(hopeful) > 1 && t.working != nil {
			if d, ok := hopeful.apply(base); ok {
				together = s.sendCase(d)
			}
		}
		explained := false
		for _, e := range b {
			got := together
			isInBatch := !t.refusesAt[e.place()]
			if !together.accepted() || !isInBatch {
				got = s.sendCase(e.apply(base))
			}
			if e.What == sample.Ordinary && !got.accepted() {
				t.refusesAt[e.place()] = true
			}
			explained = explained || isInBatch && got.crashed()
			if !yield(e, got) {
				break
			}
		}
		if together.crashed() && !explained {
			s.reportCrash(together)
		}
	}
}
