package conformance

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// follow records what a successful request did to items, and checks that the server then shows it.
func (s *session) follow(got *reply) {
	d, t := got.draft, got.draft.op
	var target binding
	if t.Item != nil {
		target = got.bindings[len(t.Uses)-1]
	}
	if etag := got.Header.Get("ETag"); etag != "" && target.item != nil {
		target.item.etag = etag
	}
	if isSafe(d.method) || d.method != t.Method {
		return
	}
	// What only makes or removes the items of another operation's test is repeated without being asked for.
	isStep := t == s.subject || t.Creates == nil && t.Method != http.MethodDelete
	got.markChanged(isStep)
	if isStep {
		d.scope, d.prepare = nil, nil
		s.history = append(s.history[max(len(s.history)-maxHistory, 0):], d)
	}
	switch {
	case d.method == http.MethodDelete && target.origin == fromRun && target.HoldsItem():
		s.followDelete(got, target)
	case d.method == http.MethodDelete:
	case d.method == http.MethodPut && target.origin == fromNowhere && (target.Creator == t.Operation || got.hasStatus(http.StatusCreated)):
		delete(s.unused, target.Address)
		it := s.newItem(got, target.Resource, got.bindings[:len(got.bindings)-1])
		it.keys[target.Address] = target.keys
		s.checkStored(got, it, target.Address)
	case d.method == http.MethodPost && t.Item == nil:
		s.followPost(got)
	case target.origin == fromRun:
		s.checkStored(got, target.item, target.Address)
	}
}

// markChanged marks the items that a write names in its values and, if withPath is set, the one that its path is about.
func (r *reply) markChanged(withPath bool) {
	for _, it := range r.needs {
		it.changed = it.changed || !slices.ContainsFunc(r.bindings, func(b binding) bool { return b.item == it })
	}
	for _, b := range slices.Backward(r.bindings) {
		if b.item != nil && withPath {
			b.item.changed, withPath = true, !b.HoldsItem()
		}
	}
}

func (s *session) newItem(got *reply, r *resource.Resource, parents []binding) *item {
	it := &item{
		Resource: r, Evidence: resource.Evidence{Sent: resource.Parse(got.sent), Body: resource.Parse(got.body), Header: got.Header},
		creation: got, parents: scopeOf(parents), keys: map[*resource.Address][]resource.Key{}, etag: got.Header.Get("ETag"),
	}
	got.created, s.own[r], s.created = it, it, append(s.created, it)
	return it
}

func (s *session) followPost(got *reply) {
	t := got.draft.op
	if t.Creates == nil && got.hasStatus(http.StatusCreated) {
		if a := s.graph.Locate(got.Header.Get("Location")); a != nil && a.Creator == nil {
			a.Join(t.Operation, true)
		}
	}
	if t.Creates == nil {
		// The run cannot undo it, unless it deletes a parent.
		s.created = append(s.created, &item{Resource: new(resource.Resource), creation: got, parents: scopeOf(got.bindings)})
		return
	}
	a := t.Creates.Addresses[0]
	existing := s.existing[t.Creates]
	if got.hasStatus(http.StatusOK) && t.declares(http.StatusCreated) || len(existing) > 0 && existing[s.firstKey(a, resource.Evidence{Body: resource.Parse(got.body), Header: got.Header})] {
		return // the server has returned an item that it already had
	}
	it := s.newItem(got, t.Creates, got.bindings)
	if s.keysOf(it, a, t) != nil && it.lastRead != nil {
		s.compareWritten(got, it.lastRead, nil, a)
	}
}

// firstKey returns the likeliest last key of an item, or "".
func (s *session) firstKey(a *resource.Address, e resource.Evidence) string {
	choices := s.graph.Keys(a, e)
	if len(choices) == 0 {
		return ""
	}
	return choices[0][len(a.Keys)-1].Value.Text
}

// noteExisting lists a resource before the run first creates an item of it among others' items.
// Other workers wait for that list, so that it has none of their items, and they take none of its items for their own.
func (s *session) noteExisting(r *resource.Resource, parents []binding) {
	if r.Lists == nil || slices.ContainsFunc(parents, func(b binding) bool { return b.origin != fromUser && !s.isChoice(b) }) {
		return
	}
	if listed := s.listedOnce[r]; listed != nil {
		if s.openLists == 0 { // a list may itself need an item, and must not wait in a cycle
			s.mu.Unlock()
			<-listed
			s.mu.Lock()
		}
		return
	}
	s.existing[r], s.listedOnce[r] = map[string]bool{}, make(chan struct{})
	s.openLists++
	for _, it := range itemsIn(s.sendWorking(s.operations[r.Lists[0]], scopeOf(parents)), r) {
		if key := s.firstKey(r.Addresses[0], it.Evidence); key != "" {
			s.existing[r][key] = true
		}
	}
	s.openLists--
	close(s.listedOnce[r])
}

// settle reads again, for a moment, until a read is as expected. Some servers show a change only after a delay.
func (s *session) settle(first *reply, read func() *reply, expected func(*reply) bool) *reply {
	got := first
	for _, pause := range []time.Duration{50 * time.Millisecond, 250 * time.Millisecond} {
		if expected(got) {
			break
		}
		s.mu.Unlock()
		time.Sleep(pause)
		s.mu.Lock()
		got = cmp.Or(read(), got)
	}
	return got
}

var rehearsalWords = []string{"dry", "dryrun", "preview", "simulate", "validate", "test", "draft", "async", "store", "persist", "save"}

// promisesEffect reports whether a successful write says that its change is made.
func (r *reply) promisesEffect() bool {
	d := r.draft
	return !r.hasStatus(http.StatusAccepted) && !d.violates && !d.anonymous && !slices.ContainsFunc(d.differences(), d.op.mayRehearse)
}

// mayRehearse reports whether a value at a place may ask the server not to make the change.
func (t *operation) mayRehearse(p place) bool {
	return slices.ContainsFunc(resource.Words(t.describe(p)), func(word string) bool { return slices.Contains(rehearsalWords, word) })
}

// checkCreated reports an item that is not found under a key of which there is no doubt. It returns the last read.
func (s *session) checkCreated(it *item, a *resource.Address, keys []resource.Key, got *reply) *reply {
	if it.creation == nil || s.isReplay || !it.creation.promisesEffect() || s.operations[a.Read].isRouteMissing(got) && got.code != "" {
		return got
	}
	t := it.creation.draft.op
	f := t.finding(finding.Error, rule.CreatedMissing, t.Pos, "the item that %s created cannot be read: %s answered %s", it.creation.draft.what, a.Read.ID, got)
	if !t.has(string(f.Rule), f.Severity) {
		got = s.settle(got, func() *reply { return s.read(it, a, keys) }, func(got *reply) bool { return !got.isNotFound() })
		if got.isNotFound() {
			t.add(string(f.Rule), f.WithFix("%s", script(got)))
		}
	}
	return got
}

// checkStored reads an item after a write.
func (s *session) checkStored(write *reply, it *item, a *resource.Address) {
	got := s.read(it, a, it.keys[a])
	if got.isNotFound() && write == it.creation {
		got = s.checkCreated(it, a, it.keys[a], got)
	}
	if got.succeeded() {
		s.compareWritten(write, got, it.lastRead, a)
		it.lastRead = got
	}
}

// remembersAt reports whether an address tells existing items from others. A mock without state does not.
func (s *session) remembersAt(a *resource.Address, read *reply) bool {
	if _, known := s.remembers[a]; !known {
		items := scopeOf(read.bindings)
		items[a.Resource] = binding{Address: a, origin: fromNowhere, keys: s.unusedKeys(a)}
		if items[a.Resource].keys == nil {
			// Among few keys, the neighbour of a new one is the likeliest to be unused.
			n, err := strconv.Atoi(read.bindings[len(read.bindings)-1].last().Value.Text)
			s.remembers[a] = err == nil && s.isVacant(a, &source.Node{Kind: source.Number, Text: strconv.Itoa(n + 1)}, read.bindings)
		} else {
			s.remembers[a] = !s.readAt(a, items).succeeded()
		}
	}
	return s.remembers[a]
}

// followDelete checks that an item is gone, and that the operations on it then fail cleanly.
func (s *session) followDelete(deletion *reply, b binding) {
	t, it := deletion.draft.op, b.item
	it.deleted = true
	if s.isReplay || t != s.subject && t.checkedGone {
		return
	}
	t.checkedGone = true
	read := func() *reply { return s.read(it, b.Address, b.keys) }
	isGone := func(got *reply) bool {
		return !got.succeeded() || it.lastRead == nil || isMarked(it.lastRead, got, it.Noun)
	}
	got := read()
	switch {
	case !deletion.draft.isPlain():
		it.deleted = isGone(got) // a parameter may have asked for a rehearsal
	case deletion.hasStatus(http.StatusAccepted) || t.has(string(rule.DeletedPresent), finding.Error):
	case !isGone(got) && s.remembersAt(b.Address, got) && !isGone(s.settle(got, read, isGone)):
		it.deleted = false
		f := t.finding(finding.Error, rule.DeletedPresent, t.Pos, "the item is still there after it was deleted: %s answered %s", b.Read.ID, got)
		t.add(string(f.Rule), f.WithFix("%s", script(deletion, got)))
	case got.isNotFound() && t == s.subject && !t.checkedAfterDelete:
		t.checkedAfterDelete = true
		s.checkUnlisted(deletion, b)
		for _, op := range s.graph.SamePath(t.Operation) {
			if op.Method == http.MethodPatch || op.Method == http.MethodDelete {
				if d, ok := s.operations[op].usual(); ok {
					d.scope, d.what = it.at(b.Address, b.keys), forDeletedItem
					s.send(d)
				}
			}
		}
	}
}

// isMarked reports whether a read shows a change that may mark its item as deleted.
func isMarked(before, after *reply, noun string) bool {
	old, _ := resource.Unwrap(resource.Parse(before.body), noun)
	now, _ := resource.Unwrap(resource.Parse(after.body), noun)
	if !old.Is(source.Object) || !now.Is(source.Object) {
		return !bytes.Equal(before.body, after.body)
	}
	volatile := func(word string) bool {
		return slices.Contains([]string{"updated", "modified", "accessed", "views", "timestamp", "request", "etag"}, word)
	}
	return len(old.Members) != len(now.Members) || slices.ContainsFunc(now.Members, func(m source.Member) bool {
		return !sameValue(m.Value, old.Get(m.Key)) && !slices.ContainsFunc(resource.Words(m.Key), volatile)
	})
}

// checkUnlisted reports a deleted item that a list still has, just as it was.
func (s *session) checkUnlisted(deletion *reply, b binding) {
	t, it := deletion.draft.op, b.item
	for _, list := range it.Lists {
		read := func() *reply { return s.sendWorking(s.operations[list], it.parents) }
		isGone := func(got *reply) bool {
			return it.lastRead == nil || !slices.ContainsFunc(itemsIn(got, it.Resource), func(listed *item) bool {
				known, _ := resource.Unwrap(resource.Parse(it.lastRead.body), it.Noun)
				hasKey := slices.ContainsFunc(s.graph.Keys(b.Address, listed.Evidence), func(keys []resource.Key) bool { return keys[len(keys)-1].Value.Text == b.last().Value.Text })
				return hasKey && !slices.ContainsFunc(listed.Body.Members, func(m source.Member) bool {
					return !sameValue(m.Value, known.Get(m.Key))
				})
			})
		}
		if got := s.settle(read(), read, isGone); !isGone(got) {
			f := t.finding(finding.Error, rule.DeletedPresent, t.Pos, "%s still lists the item after it was deleted", list.ID)
			t.add("", f.WithFix("%s", script(deletion, got)))
		}
	}
}

// checkListed warns of a list that is empty although the run has created an item in it. A list
// may leave items out by design, such as drafts, so this is no error.
func (s *session) checkListed(list *reply) {
	t, it := s.subject, s.own[s.subject.Lists]
	isEmpty := func(got *reply) bool {
		items, _ := resource.FindList(resource.Parse(got.body), it.Noun)
		return got.succeeded() && items != nil && len(items.Items) == 0
	}
	isFiltered := slices.ContainsFunc(t.Parameters, func(p *model.Parameter) bool { return p.Required && p.In == "query" })
	if !it.exists() || it.lastRead == nil || isFiltered || !isEmpty(list) ||
		list.call.base.URL.Path != it.creation.call.base.URL.Path || !s.remembersAt(it.lastRead.draft.op.Item.Address, it.lastRead) {
		return
	}
	if got := s.settle(list, func() *reply { return s.send(list.draft) }, func(got *reply) bool { return !isEmpty(got) }); isEmpty(got) {
		f := t.finding(finding.Warning, rule.CreatedMissing, t.Pos, "the list is empty after %s created an item in it", it.creation.draft.op.ID)
		t.add("", f.WithFix("%s", script(it.creation, got)))
	}
}

// readLists reads the lists of what the operation under test writes, while they have its unusual items.
func (s *session) readLists() {
	t := s.subject
	if t.Creates == nil && (t.Item == nil || isSafe(t.Method)) || s.stopped() {
		return
	}
	if it := s.own[s.graph.Subject(t.Operation).Resource]; it.exists() {
		for _, list := range it.Lists {
			s.sendWorking(s.operations[list], it.parents)
		}
	}
}
