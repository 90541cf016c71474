package conformance

import (
	"fmt"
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
	// manyEdits is the number after which an operation counts as huge. Edits come shallowest first, so the later ones
	// are deep within a body. They share a request with any that are in other objects.
	manyEdits = 200
)

// batches groups the variations of the inputs. Each is in exactly one batch.
func (t *operation) batches(base draft, inputs []int) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		type enumAt struct {
			source.Position
			place
		}
		var pending []batch
		size, count, open, enumValues := 0, 0, map[string][]int{}, map[enumAt]int{}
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
			count++
			reach := edit.place
			switch isDeep := count > manyEdits && e.input == inBody && e.parent().pointer != "" && !t.mayRehearse(e.place()); {
			case isDeep && (alone || e.InBranch):
				kind, reach = fmt.Sprint("deep ", kind, e.InBranch), edit.parent
			case alone:
				if !yield(batch{e}) {
					return
				}
				continue
			case e.InBranch:
				kind += e.surroundings()
			}
			at := slices.IndexFunc(open[kind], func(i int) bool { return pending[i].hasRoomFor(e, reach) })
			if at < 0 {
				at, open[kind], pending = len(open[kind]), append(open[kind], len(pending)), append(pending, nil)
			}
			i := open[kind][at]
			pending[i], size = append(pending[i], e), size+len(e.Value)
			if size > maxPendingBytes && !flush() {
				return
			}
		}
		flush()
	}
}

// parent returns the object or the list that has the edited value.
func (e edit) parent() place {
	return place{e.input, e.Pointer[:max(strings.LastIndex(e.Pointer, "/"), 0)]}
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
	if parent := root.At(e.parent().pointer); parent.Is(source.Object) {
		resource.Set(parent, tokens[len(tokens)-1], nil)
	}
	return string(root.JSON())
}

// hasRoomFor reports whether e reaches no place that an edit of the batch does.
func (b batch) hasRoomFor(e edit, reach func(edit) place) bool {
	return len(b) < maxBatch && !slices.ContainsFunc(b, func(other edit) bool {
		return reach(other).contains(reach(e)) || reach(e).contains(reach(other))
	})
}

// apply returns base with all the edits, and false if no valid request has them all.
func (b batch) apply(base draft) (draft, bool) {
	d := b[0].apply(base)
	root := resource.Parse(d.body)
	donors := make([]*source.Node, len(b))
	for i, e := range b {
		root, donors[i] = graftNode(root, resource.Parse(e.Value), source.Tokens(e.Pointer)), resource.Parse(e.Value)
		if e.What != sample.Ordinary {
			d = d.testing(e.place())
		}
	}
	for i, e := range b {
		if !sameValue(root.At(e.Pointer), donors[i].At(e.Pointer)) || e.InBranch && !b.keepsBranch(root, donors[i], e) {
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

// keepsBranch reports whether root has what the edit's own value has on the way to its place, such as a union's tag.
func (b batch) keepsBranch(root, own *source.Node, e edit) bool {
	at := place{input: inBody}
	for _, token := range source.Tokens(e.Pointer) {
		for _, m := range own.Members {
			isEdited := slices.ContainsFunc(b, func(other edit) bool { return at.child(m.Key).contains(other.place()) })
			if !isEdited && !sameValue(m.Value, root.Get(m.Key)) {
				return false
			}
		}
		root, own, at = root.Child(token), own.Child(token), at.child(token)
	}
	return true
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
				got = s.sendEdit(base, e)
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

// sendEdit sends one edit. A flag's ordinary value is true or false too, and one request serves for both.
func (s *session) sendEdit(base draft, e edit) *reply {
	d := e.apply(base)
	if s.ordinary != nil && (e.What == "true" || e.What == "false") && d.untesting(e.place()).hash() == s.ordinary.draft.hash() {
		s.tried[d.hash()] = true
		return s.ordinary
	}
	got := s.sendCase(d)
	if e.What == sample.Ordinary {
		s.ordinary = got
	}
	return got
}
