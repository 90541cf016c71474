package conformance

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// maxReplays limits the attempts to shrink one failure.
const maxReplays = 100

// shrinker looks for the smallest sequence of drafts whose last one fails in the same way.
type shrinker struct {
	*session
	fails   func(*reply) bool
	steps   []draft
	replies []*reply
	replays int
	// replay has the items for attempts. Each serves until an attempt changes it.
	replay *session
}

// shrink returns the replies of the smallest sequence that it finds. That is got alone if the failure does not happen again.
// isSuspect marks the places whose value is the likeliest cause.
func (s *session) shrink(got *reply, fails func(*reply) bool, isSuspect func(*operation, place) bool) []*reply {
	last := got.draft
	last.scope = nil
	m := &shrinker{session: s, fails: fails, replies: []*reply{got}}
	if last.what == forDeletedItem || last.isPlain() && s.history == nil {
		return m.replies
	}
	defer m.endReplay()
	before := slices.Clone(s.history)
	var creations []draft
	for _, it := range got.needs {
		if d := it.creation.draft; !d.isPlain() {
			d.scope = nil
			creations = append(creations, d)
		}
	}
	switch {
	case m.trySuspects(before, last, isSuspect):
		return m.replies
	case before == nil:
		m.steps = []draft{last}
	case m.try(last), creations != nil && m.try(append(creations, last)...), m.tryAfterLatest(before, last):
	default:
		return m.replies
	}
	last = m.steps[len(m.steps)-1]
	minimize(m.steps[:len(m.steps)-1], func(kept []draft) bool { return m.try(append(slices.Clip(kept), last)...) })
	for i := range m.steps {
		m.shrinkStep(i)
	}
	return m.replies
}

// trySuspects replays one suspect value alone: one of last, or else one that the latest step before it has. A
// right guess saves the search, in which each attempt needs new items.
func (m *shrinker) trySuspects(before []draft, last draft, isSuspect func(*operation, place) bool) bool {
	suspectOf := func(d draft) (draft, bool) {
		if !d.isMixed || d.violates {
			return d, false
		}
		places := slices.DeleteFunc(d.differences(), func(p place) bool { return !isSuspect(d.op, p) })
		if len(places) == 0 {
			return d, false
		}
		d = d.only(places[0])
		return d, d.op.isValid(d)
	}
	if d, ok := suspectOf(last); ok {
		return m.try(d)
	}
	for _, step := range slices.Backward(before) {
		if d, ok := suspectOf(step); ok && last.isPlain() {
			return m.try(last) || m.try(d, last)
		}
	}
	return false
}

// only returns the operation's usual request with the value that d has at one place.
func (d draft) only(p place) draft {
	usual := d.reference()
	narrow := usual.with(p.input, graft(usual.value(p.input), d.value(p.input), p.pointer))
	if d.isTested(p) {
		narrow = narrow.testing(p)
	}
	narrow.isVaried, narrow.what = true, "a valid request with "+cmp.Or(d.batchOf, "a value")+" "+d.op.describe(place{p.input, withoutIndexes(p.pointer)})
	return narrow
}

// tryAfterLatest replays last after ever more of the steps before it. The cause is usually among the latest.
func (m *shrinker) tryAfterLatest(before []draft, last draft) bool {
	for n := 1; ; n *= 4 {
		if m.try(append(slices.Clip(before[max(len(before)-n, 0):]), last)...) {
			return true
		}
		if n >= len(before) {
			return false
		}
	}
}

const forDeletedItem = "a request for a deleted item"

// try replays steps with new items, and keeps them if the last one fails.
func (m *shrinker) try(steps ...draft) bool {
	if m.replays >= maxReplays || m.stopped() {
		return false
	}
	m.replays++
	if m.replay != nil && m.replay.history != nil {
		m.replay.keepFor(m.subject)
	}
	if m.replay == nil {
		m.replay = m.newSession(m.subject)
		m.replay.isReplay = true
		if m.history == nil && isSafe(steps[0].method) {
			m.replay.own = maps.Clone(m.own) // nothing has changed them, and nothing will
		}
	}
	var replies []*reply
	for _, d := range steps {
		got := m.replay.send(d)
		if got == nil {
			return false
		}
		replies = append(replies, got)
	}
	if !m.fails(replies[len(replies)-1]) {
		return false
	}
	m.steps, m.replies = steps, replies
	return true
}

func (m *shrinker) endReplay() {
	if m.replay != nil {
		m.replay.cleanUp()
	}
}

func (m *shrinker) tryStep(i int, d draft) bool {
	steps := slices.Clone(m.steps)
	steps[i] = d
	return (d.violates || d.op.isValid(d)) && m.try(steps...)
}

// shrinkStep takes a step as close to its operation's usual request as the failure allows.
func (m *shrinker) shrinkStep(i int) {
	d := m.steps[i]
	usual := d.reference()
	// One failure says little. After a few, it is worth asking whether even the usual request fails now.
	inDoubt := d.op.working == nil || d.isMixed || len(m.steps) > 1 || len(d.op.crashesAt)%4 == 3
	if d.isPlain() || inDoubt && m.tryStep(i, usual) || d.violates || !d.isVaried {
		return
	}
	for _, input := range d.inputs() {
		own, plain := m.steps[i].value(input), usual.value(input)
		if bytes.Equal(own, plain) || d.isMixed && m.tryStep(i, m.steps[i].with(input, plain).untesting(place{input: input})) {
			continue
		}
		if root := resource.Parse(own); root != nil && (d.isMixed || len(d.differences()) > 1) {
			m.shrinkValue(root, resource.Parse(plain), d.isMixed, func() bool { return m.tryStep(i, m.steps[i].with(input, root.JSON())) })
		}
	}
	if d.isMixed && m.steps[i].differences() != nil {
		var places []string
		for _, p := range m.steps[i].differences() {
			places = append(places, d.op.describe(place{p.input, withoutIndexes(p.pointer)}))
		}
		m.replies[i].draft.what = "a valid request with " + cmp.Or(d.batchOf, "a value") + " " + strings.Join(slices.Compact(places[:min(len(places), 5)]), ", and one ")
	}
}

// shrinkValue changes node in place, towards plain, as long as fails reports true.
func (m *shrinker) shrinkValue(node, plain *source.Node, shortenText bool, fails func() bool) {
	switch node.Kind {
	case source.Object:
		all := node.Members
		changed := slices.DeleteFunc(slices.Clone(all), func(m source.Member) bool { return sameValue(m.Value, plain.Get(m.Key)) })
		keep := func(kept []source.Member) {
			values := &source.Node{Kind: source.Object, Members: kept}
			node.Members = nil
			for _, member := range all {
				member.Value = cmp.Or(values.Get(member.Key), plain.Get(member.Key))
				if member.Value != nil {
					node.Members = append(node.Members, member)
				}
			}
		}
		changed = minimize(changed, func(kept []source.Member) bool {
			keep(kept)
			return fails()
		})
		keep(changed)
		for _, member := range changed {
			m.shrinkValue(member.Value, plain.Get(member.Key), shortenText, fails)
		}
	case source.Array:
		node.Items = minimize(node.Items, func(kept []*source.Node) bool {
			node.Items = kept
			return fails()
		})
		for i, element := range node.Items {
			m.shrinkValue(element, plain.Child(strconv.Itoa(i)), shortenText, fails)
		}
	case source.String:
		if runes := []rune(node.Text); shortenText && len(runes) <= 64 {
			node.Text = string(minimize(runes, func(kept []rune) bool {
				node.Text = string(kept)
				return len(kept) > 0 && fails()
			}))
		}
	}
}

// minimize removes ever smaller runs of items for as long as what is kept still fails.
func minimize[T any](items []T, fails func(kept []T) bool) []T {
	for size := len(items); size > 0; size /= 2 {
		for start := 0; start < len(items); {
			kept := slices.Concat(items[:start], items[min(start+size, len(items)):])
			if fails(kept) {
				items = kept
			} else {
				start += size
			}
		}
	}
	return items
}

func (d draft) untesting(p place) draft {
	d.tested = slices.DeleteFunc(slices.Clone(d.tested), p.contains)
	return d
}

// reference returns the operation's usual request in the media type of d.
func (d draft) reference() draft {
	usual, _ := d.op.usual() // there is one, since d was made from it
	for _, minimal := range d.op.minimal() {
		if minimal.media == d.media && usual.media != d.media {
			return minimal
		}
	}
	return usual
}

// differences returns the places at which d differs from its reference.
func (d draft) differences() (places []place) {
	usual := d.reference()
	var compare func(at place, own, plain *source.Node)
	compare = func(at place, own, plain *source.Node) {
		switch {
		case sameValue(own, plain) || own == nil && plain == nil:
		case own == nil || len(own.Members)+len(own.Items) == 0:
			places = append(places, at)
		default:
			found := len(places)
			for _, m := range own.Members {
				compare(at.child(m.Key), m.Value, plain.Get(m.Key))
			}
			for i, element := range own.Items {
				compare(at.child(strconv.Itoa(i)), element, plain.Child(strconv.Itoa(i)))
			}
			if len(places) == found {
				places = append(places, at)
			}
		}
	}
	for _, input := range usual.inputs() {
		compare(place{input: input}, resource.Parse(d.value(input)), resource.Parse(usual.value(input)))
	}
	return places
}

// cause identifies what is special about a draft. Two failures with the same cause are taken for one.
func (d draft) cause() string {
	places := d.differences()
	if d.violates {
		places = d.tested[len(d.tested)-1:]
	}
	// However a key is varied, it names an item that does not exist.
	if !d.violates && len(d.tested) == 1 && d.op.isKey(d.tested[0].input) {
		places, d.from = nil, preferUnused
	}
	words := []string{d.op.ID, d.method, strconv.FormatBool(d.violates), strconv.FormatBool(d.anonymous), strconv.FormatBool(d.what == forDeletedItem || d.from == preferUnused)}
	for _, p := range places {
		words = append(words, d.op.describe(place{p.input, withoutIndexes(p.pointer)}))
	}
	return strings.Join(slices.Compact(words), " ")
}
