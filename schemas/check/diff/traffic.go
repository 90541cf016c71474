package diff

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
)

// Traffic sums up a replay of recorded calls. It holds counts only, and nothing that was recorded.
type Traffic struct {
	// Calls counts all entries. Unmatched ones have no route in the old revision, Refused ones had
	// failed anyway, and Hit ones are hit by at least one break.
	Calls     int `json:"calls"`
	Unmatched int `json:"unmatched"`
	Refused   int `json:"refused"`
	Hit       int `json:"hit"`
	// WithoutBody counts the calls whose request had a body that the file lacks.
	WithoutBody int      `json:"withoutBody"`
	Deprecated  []*Usage `json:"deprecated"`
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
	changes    []Change
	catalogs   [2]*runtime.Catalog
	operations map[*runtime.Route]*model.Operation
	// probes look at each call to an old operation. Those under nil look at every call.
	probes   map[*model.Operation][]func(*call)
	byChange map[int]*counter
	byCause  map[string]*counter
	anyBreak counter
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
		changes: c.Changes, operations: map[*runtime.Route]*model.Operation{},
		probes: map[*model.Operation][]func(*call){}, byChange: map[int]*counter{}, byCause: map[string]*counter{},
	}
	for i, contract := range []*model.Contract{c.old, c.now} {
		r.catalogs[i] = c.compiler.Catalog(contract)
		for j, op := range served(contract.Operations) {
			r.operations[r.catalogs[i].Routes[j]] = op
		}
	}
	r.addProbes(c.traces)
	deprecations := c.findDeprecations()
	err := readHAR(har, func(e *harEntry) {
		r.Calls++
		switch recorded := r.newCall(e); {
		case recorded == nil || recorded.old.Route == nil:
			r.Unmatched++
		case recorded.wasRefused():
			r.Refused++
		default:
			r.count(recorded)
			deprecations.count(recorded)
		}
	})
	if err != nil {
		return err
	}
	for i, counted := range r.byChange {
		c.Changes[i].Calls, c.Changes[i].CauseCalls = &counted.count, &r.byCause[c.Changes[i].Cause].count
	}
	r.Hit, r.Deprecated = r.anyBreak.count, deprecations.usages()
	c.Traffic = new(r.Traffic)
	c.Report.Checked = append(c.Report.Checked, "traffic: "+r.summary())
	if r.WithoutBody > 0 {
		c.Report.NotChecked = append(c.Report.NotChecked, "traffic: the bodies of "+finding.Count(r.WithoutBody, "request")+", which the file lacks")
	}
	return nil
}

func (r *replay) count(c *call) {
	if c.unrecorded {
		r.WithoutBody++
	}
	for _, op := range []*model.Operation{r.operations[c.old.Route], nil} {
		for _, probe := range r.probes[op] {
			probe(c)
		}
	}
}

// measure gives a change a counter, if it is a break that calls to op can show. Webhooks are not replayed.
func (r *replay) measure(change int, op *model.Operation) bool {
	if _, replayed := r.probes[op]; !replayed || !r.changes[change].Breaking {
		return false
	}
	if r.byChange[change] == nil {
		r.byChange[change], r.byCause[r.changes[change].Cause] = new(counter), new(counter)
	}
	return true
}

func (r *replay) hit(change int) {
	if counted := r.byChange[change]; counted != nil {
		counted.add(r.Calls)
		r.byCause[r.changes[change].Cause].add(r.Calls)
		r.anyBreak.add(r.Calls)
	}
}

func (r *replay) addProbes(traces []trace) {
	r.probes[nil] = nil
	for _, op := range r.operations {
		r.probes[op] = nil
	}
	for i, change := range r.changes {
		for _, h := range change.hits {
			if r.measure(i, h.operation) {
				r.probes[h.operation] = append(r.probes[h.operation], func(c *call) {
					if h.test == nil || h.test(c) {
						r.hit(i)
					}
				})
			}
		}
	}
	for _, t := range traces {
		breaks := make([][]int, len(t.roots))
		for i, change := range t.Changes {
			for _, j := range change.Roots {
				if op := t.roots[j].oldOperation; change.Breaking && op != nil && r.measure(t.listed[i], op) {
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
	hit := func(change int) { r.hit(t.listed[change]) }
	switch {
	case !known:
		for _, change := range breaks {
			r.hit(change)
		}
	case root.ofItems && wire.TypeOf(value) == wire.Array:
		for item := range wire.Elements(value) {
			t.Trace(index, item, hit)
		}
	case value != nil:
		t.Trace(index, value, hit)
	}
}
