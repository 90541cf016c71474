package diff

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
)

// Traffic sums up a replay of recorded calls. It holds counts only, and nothing that was recorded.
type Traffic struct {
	// Calls counts all entries. Unmatched ones have no route or webhook in the old revision, Refused ones had
	// failed anyway, and Hit ones are hit by at least one break.
	Calls     int `json:"calls"`
	Unmatched int `json:"unmatched"`
	Refused   int `json:"refused"`
	Hit       int `json:"hit"`
	// WithoutBody counts the calls whose request had a body that the file lacks.
	WithoutBody int      `json:"withoutBody"`
	Deprecated  []*Usage `json:"deprecated"`

	// outcomes has one byte for each entry, so that a call to several projects counts once.
	outcomes []outcome
}

// outcome is what became of an entry. Among several projects, the largest counts.
type outcome byte

const (
	unmatched outcome = iota
	refused
	unharmed
	harmed
)

// record sets the outcome of the entry with this index, unless it has a larger one.
func (t *Traffic) record(entry int, o outcome) {
	if entry == len(t.outcomes) {
		t.outcomes = append(t.outcomes, o)
	}
	t.outcomes[entry] = max(t.outcomes[entry], o)
}

// sum sets the counts from the outcomes.
func (t *Traffic) sum() {
	var counts [harmed + 1]int
	for _, o := range t.outcomes {
		counts[o]++
	}
	t.Calls, t.Unmatched, t.Refused, t.Hit = len(t.outcomes), counts[unmatched], counts[refused], counts[harmed]
}

// join adds the replay of the same file for the project in a folder.
func (t *Traffic) join(other *Traffic, folder string) {
	for entry, o := range other.outcomes {
		t.record(entry, o)
	}
	t.sum()
	t.WithoutBody += other.WithoutBody
	for _, u := range other.Deprecated {
		own := *u
		own.Project, t.Deprecated = folder, append(t.Deprecated, &own)
	}
}

func (t *Traffic) summary() string {
	return fmt.Sprintf("%s, of which %d would be hit by a break, %d match no route and %d had failed anyway",
		finding.Count(t.Calls, "recorded call"), t.Hit, t.Unmatched, t.Refused)
}

// hit selects the calls to an old operation, or to any if it is nil, that pass a test, which may be nil.
type hit struct {
	operation *model.Operation
	test      func(*call) bool
}

// trace has the changes inside the schemas of one role.
type trace struct {
	*compat.Comparison
	roots []root
	// listed has the index in the result of each of Changes.
	listed []int
}

// counter counts each call once.
type counter struct{ count, lastCall int }

func (c *counter) add(call int) {
	if c.lastCall != call {
		c.count, c.lastCall = c.count+1, call
	}
}

// replay counts the calls that each break hits.
type replay struct {
	Traffic
	comparison *comparison
	changes    []Change
	catalogs   [2]*runtime.Catalog
	operations map[*runtime.Route]*model.Operation
	// probes look at each call to an old operation. Those under nil look at every call that is no webhook.
	probes   map[*model.Operation][]func(*call)
	byChange map[int]*counter
	byCause  map[string]*counter
}

// replayFile reads a HAR file, and adds the counts to the result. It must come before finish.
func (c *comparison) replayFile(name string) error {
	file, err := os.Open(name)
	if err == nil {
		defer file.Close()
		err = c.replay(file)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return fmt.Errorf("cannot read the traffic in %s: %w", name, err)
	}
	return nil
}

func (c *comparison) replay(har io.Reader) error {
	r := &replay{
		comparison: c, changes: c.Changes, operations: map[*runtime.Route]*model.Operation{},
		probes: map[*model.Operation][]func(*call){}, byChange: map[int]*counter{}, byCause: map[string]*counter{},
	}
	for i, contract := range []*model.Contract{c.old, c.now} {
		r.catalogs[i] = c.compiler.Catalog(contract)
		routes := slices.Concat(r.catalogs[i].Routes, r.catalogs[i].Webhooks)
		for j, op := range model.Served(slices.Concat(contract.Operations, contract.Webhooks)) {
			r.operations[routes[j]] = op
		}
	}
	r.addProbes(c.traces)
	deprecations := c.findDeprecations()
	err := readHAR(har, func(e *harEntry) {
		r.record(r.Calls, unmatched)
		r.Calls++
		for _, recorded := range r.readings(r.newCall(e)) {
			r.count(recorded)
			deprecations.count(recorded)
		}
	})
	if err != nil {
		return err
	}
	for i, counted := range r.byChange {
		change := &c.Changes[i]
		if !change.Breaking && counted.count > 0 {
			change.Breaking, change.Kind = true, Narrowing
			change.Message += ", and recorded calls already send it in a way that is now refused"
		}
		if change.Breaking {
			change.Calls, change.CauseCalls = &counted.count, &r.byCause[change.Cause].count
		}
	}
	r.sum()
	r.Deprecated = deprecations.usages()
	c.Traffic = new(r.Traffic)
	c.Report.Checked = append(c.Report.Checked, "traffic: "+r.summary())
	if r.WithoutBody > 0 {
		c.Report.NotChecked = append(c.Report.NotChecked, "traffic: the bodies of "+finding.Count(r.WithoutBody, "request")+", which the file lacks")
	}
	return nil
}

// readings returns what an entry counts as: a call to an operation, the webhooks that it may be, or nothing.
func (r *replay) readings(c *call) []*call {
	switch {
	case c == nil:
		return nil
	case c.old.Route == nil:
		return c.asWebhooks()
	case c.wasRefused():
		r.record(r.Calls-1, refused)
		return nil
	}
	return []*call{c}
}

func (r *replay) count(c *call) {
	r.record(r.Calls-1, unharmed)
	if c.unrecorded {
		r.WithoutBody++
	}
	for _, probe := range r.probes[r.operations[c.old.Route]] {
		probe(c)
	}
	if !c.old.Route.Webhook {
		for _, probe := range r.probes[nil] {
			probe(c)
		}
	}
}

// measure gives a change a counter, if it is a break or calls can show that it is one.
func (r *replay) measure(change int) bool {
	if !r.changes[change].Breaking && !r.changes[change].assumed {
		return false
	}
	if r.byChange[change] == nil {
		r.byChange[change], r.byCause[r.changes[change].Cause] = new(counter), new(counter)
	}
	return true
}

// hit counts a call for a change. For one that is assumed to be compatible, the new revision must refuse the call.
func (r *replay) hit(c *call, change int) {
	if counted := r.byChange[change]; counted != nil && (r.changes[change].Breaking || refusedNow(c)) {
		counted.add(r.Calls)
		r.byCause[r.changes[change].Cause].add(r.Calls)
		r.record(r.Calls-1, harmed)
	}
}

func (r *replay) addProbes(traces []trace) {
	for i, change := range r.changes {
		for _, h := range change.hits {
			if r.measure(i) {
				r.probes[h.operation] = append(r.probes[h.operation], func(c *call) {
					if h.test == nil || h.test(c) {
						r.hit(c, i)
					}
				})
			}
		}
	}
	for _, t := range traces {
		breaks := make([][]int, len(t.roots))
		for i, change := range t.Changes {
			for _, j := range change.Roots {
				if (change.Breaking || change.Assumed) && t.roots[j].oldOperation != nil && r.measure(t.listed[i]) {
					breaks[j] = append(breaks[j], t.listed[i])
				}
			}
		}
		for j, root := range t.roots {
			if breaks[j] != nil {
				r.probes[root.oldOperation] = append(r.probes[root.oldOperation], func(c *call) { r.traceRoot(c, t, j, breaks[j]) })
			}
		}
	}
}

// traceRoot counts a call for those of a root's breaks that concern its value, or for all if that is unknown.
func (r *replay) traceRoot(c *call, t trace, index int, breaks []int) {
	root := &t.roots[index]
	if root.test != nil && !root.test(c) {
		return
	}
	var value []byte
	known := false
	if root.value != nil {
		value, known = root.value(c)
	}
	hit := func(change int) { r.hit(c, t.listed[change]) }
	switch {
	case !known:
		for _, change := range breaks {
			if r.changes[change].Breaking { // only a recorded value makes an assumed change a break
				r.hit(c, change)
			}
		}
	case root.ofItems && wire.TypeOf(value) == wire.Array:
		for item := range wire.Elements(value) {
			t.Trace(index, item, hit)
		}
	case value != nil:
		t.Trace(index, value, hit)
	}
}
