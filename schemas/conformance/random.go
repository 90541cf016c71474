package conformance

import (
	"hash/maphash"
	"net/http"
	"slices"
	"strconv"

	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// sendRandom sends random mixes of the edits that the server accepted, and calls nearby operations between them.
func (s *session) sendRandom() {
	const maxCases = 16
	t := s.subject
	base, ok := t.usual()
	if !ok || t.outcome.Skipped != "" || t.edits == nil && (t.working == nil || isSafe(t.Method)) {
		return
	}
	var neighbours []*operation
	for _, op := range s.graph.Nearby(t.Operation) {
		if len(t.Uses) > 0 && len(op.Uses) == len(t.Uses) && !isSafe(op.Method) && op.Method != http.MethodDelete && !isSafe(t.Method) {
			neighbours = append(neighbours, s.operations[op])
		}
	}
	places := map[place]bool{}
	for _, e := range t.edits {
		places[e.place()] = true
	}
	cases := min(3*max(len(places), 1), maxCases) // few places have few mixes
	if t.worksOnce || t.working == nil {
		cases = 3
	}
	// A read is sent once. A write may fail only the second time, unless it deletes its item and so gets a new one.
	// A change may also fail only after a certain other, so it is new whenever the one before it differs.
	mayRepeat := !isSafe(t.Method) && (t.Method != http.MethodDelete || t.Item == nil)
	isChange, previous := mayRepeat && (t.Creates == nil || t.Item != nil), base.hash()
	s.tried[previous] = true
	if mayRepeat {
		clear(s.tried)
	}
	for i := range cases {
		if s.stopped() {
			return
		}
		var between *reply
		if neighbours != nil && i%3 == 2 {
			if other := neighbours[t.random.IntN(len(neighbours))]; other.working != nil {
				between = s.send(other.randomDraft(*other.working, true))
			}
		}
		d := t.randomDraft(base, i%2 == 0)
		key := d.hash()
		if isChange {
			key = maphash.Comparable(hashSeed, [2]uint64{previous, key})
		}
		if between != nil || !s.tried[key] {
			s.tried[key], previous = true, d.hash()
			s.send(d)
		}
	}
}

// randomDraft applies one edit at each of several places. With declaredOnly it combines enum values, flags and
// bounds at all places, and otherwise it also invents values.
func (t *operation) randomDraft(base draft, declaredOnly bool) draft {
	const maxPlaces = 32
	var places []place
	byPlace := map[place][]edit{}
	for _, e := range t.edits {
		if declaredOnly && !e.Declared && e.What != sample.Ordinary || e.input == inBody && base.media == nil {
			continue
		}
		if byPlace[e.place()] == nil {
			places = append(places, e.place())
		}
		byPlace[e.place()] = append(byPlace[e.place()], e)
	}
	share := min(1, maxPlaces/float64(len(places)+1))
	if !declaredOnly {
		share *= t.random.Float64()
	}
	d := base
	var chosen []choice
	var inBranch, others []edit
	for _, p := range places {
		edits := byPlace[p]
		if t.random.Float64() >= share {
			continue
		}
		e := edits[t.random.IntN(len(edits))]
		if declaredOnly {
			e = t.leastPaired(edits, chosen)
			for _, other := range chosen {
				t.paired[[2]choice{other, e.choice()}] = true
			}
			chosen = append(chosen, e.choice())
		}
		if !declaredOnly && t.random.IntN(2) == 0 && !t.crashesAt[p] {
			e = t.mutate(e, base)
		}
		if e.InBranch {
			inBranch = append(inBranch, e)
		} else {
			others = append(others, e)
		}
	}
	// An edit in a branch replaces its whole input, so it must not come after the others.
	t.random.Shuffle(len(inBranch), func(i, j int) { inBranch[i], inBranch[j] = inBranch[j], inBranch[i] })
	for _, e := range slices.Concat(inBranch, others) {
		d = e.apply(d)
	}
	d.isMixed = d.isVaried
	return d
}

// choice identifies an edit.
type choice struct {
	place
	what string
}

func (e edit) choice() choice { return choice{e.place(), e.What} }

// leastPaired returns the edit that has been sent with the fewest of the chosen ones, so that few mixes cover most pairs.
func (t *operation) leastPaired(edits []edit, chosen []choice) edit {
	if slices.ContainsFunc(edits, func(e edit) bool { return e.Declared }) {
		edits = slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return !e.Declared })
	}
	paired := func(e edit) (n int) {
		for _, other := range chosen {
			if t.paired[[2]choice{other, e.choice()}] {
				n++
			}
		}
		return n
	}
	start := t.random.IntN(len(edits))
	return slices.MinFunc(slices.Concat(edits[start:], edits[:start]), func(a, b edit) int { return paired(a) - paired(b) })
}

var textPieces = []string{"a", "Z", "0", "7", " ", "-", "_", ".", ",", ":", "=", "%", "*", "+", "#", "'", `"`, "<", "{", "}", "[", "(", "\t", "\n", "é", "ß", "İ", "日", "😀", "\u202e", "null"}

// mutate returns an edit with a random string or number, or e itself if that is not valid.
func (t *operation) mutate(e edit, base draft) edit {
	root := resource.Parse(e.Value)
	node := root.At(e.Pointer)
	switch {
	case node.Is(source.String):
		node.Text = ""
		for range 1 + t.random.IntN(1<<t.random.IntN(6)) {
			node.Text += textPieces[t.random.IntN(len(textPieces))]
		}
	case node.Is(source.Number):
		bits := t.random.IntN(1 + []int{4, 8, 62}[t.random.IntN(3)])
		n := []int64{t.random.Int64N(1<<bits) + 1, 1 << bits, -t.random.Int64N(1<<bits) - 1}[t.random.IntN(3)]
		node.Text = strconv.FormatInt(n, 10)
	}
	if t.graph.Accepts(base.schema(e.input), root) && (node.Is(source.String) || node.Is(source.Number)) {
		e.Value, e.What = root.JSON(), "a random value"
	}
	return e
}
