package conformance

import (
	"bytes"
	"cmp"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// edit is a variation of one input.
type edit struct {
	sample.Variation
	input int
}

func (e edit) place() place { return place{e.input, e.Pointer} }

// apply returns d with the edit. It may be invalid.
func (e edit) apply(d draft) draft {
	value := e.Value
	if !e.InBranch {
		grafted := graft(d.value(e.input), e.Value, e.Pointer)
		if d.op.Schema(d.schema(e.input)).Accepts(grafted, &wire.Options{Direction: wire.Request}) {
			value = grafted
		}
	}
	d = d.with(e.input, value)
	d.isVaried, d.what = true, "a valid request with "+e.What+" "+d.op.describe(e.place())
	if e.What != sample.Ordinary {
		d = d.testing(e.place())
	}
	return d
}

// transportHeaders are parameters whose sample value would only break the exchange.
var transportHeaders = []string{
	"host", "connection", "content-length", "content-encoding", "transfer-encoding", "accept-encoding", "expect", "upgrade", "te",
	"if-match", "if-none-match", "if-modified-since", "if-unmodified-since", "if-range", "range", "prefer",
	"x-http-method-override", "x-http-method", "x-method-override",
}

// canVary reports whether the run chooses an input's value.
func (t *operation) canVary(d draft, input int) bool {
	if input == inBody {
		return !d.payload.Kind.Raw() || d.payload.Kind == runtime.MediaText
	}
	p := t.Parameters[input]
	given := p.In == "header" && (slices.Contains(transportHeaders, strings.ToLower(p.Name)) || t.hasHeader(p.Name))
	return t.fixed[input] == nil && !given && p.Name != "_method" && !t.isAPIKey(runtime.Location(p.In), p.Name) && (!t.isKey(input) || isSafe(t.Method))
}

func (o *Options) hasHeader(name string) bool {
	for given := range o.Header {
		if strings.EqualFold(given, name) {
			return true
		}
	}
	return false
}

// variations yields the edits of the inputs that change the request.
func (t *operation) variations(base draft, inputs []int) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		for _, input := range inputs {
			if !t.canVary(base, input) {
				continue
			}
			isKey := input != inBody && t.isKey(input)
			for v := range t.Samples.Variations(base.schema(input), wire.Request) {
				if v.What == sample.Ordinary && v.Pointer == "" && input != inBody {
					v.Value = t.ordinaryParam(input)
				}
				e := edit{v, input}
				if v.Value == nil || v.What == sample.Ordinary && isKey || v.What != sample.Ordinary && isIdempotencyKey(t.describe(e.place())) {
					continue
				}
				isSame := v.What == sample.Ordinary && (v.Pointer == "" && !v.InBranch && base.value(input) != nil || bytes.Equal(e.apply(base).value(input), base.value(input)))
				if !isSame && !yield(e) {
					return
				}
			}
		}
	}
}

func (t *operation) ordinaryParam(input int) []byte {
	return t.Parameter(t.Parameters[input], t.params.Properties[input].Schema, wire.Request).Value
}

// full returns base with all optional properties and, if withParams is set, all optional parameters.
func (t *operation) full(base draft, withParams bool) draft {
	d := base
	for _, input := range base.inputs() {
		switch {
		case !t.canVary(base, input):
		case input == inBody:
			body, err := t.Samples.Valid(base.payload.Schema, sample.Options{Direction: wire.Request, Full: true, Examples: true})
			if err == nil && t.isValid(d.with(input, body)) {
				d = d.with(input, body)
			}
		case withParams && base.params[input] == nil && t.isValid(d.with(input, t.ordinaryParam(input))):
			d = d.with(input, t.ordinaryParam(input))
		}
	}
	d.isVaried, d.isMixed, d.what = true, true, "a valid request with all optional values"
	return d
}

// alternatives yields requests that a server may accept after it has refused the minimal one.
func (s *session) alternatives(refused *reply) iter.Seq[draft] {
	const maxSingle, maxPrepared = 24, 6
	return func(yield func(draft) bool) {
		base, t := refused.draft, refused.draft.op
		if t.working != nil && t.working.media == base.media && (t.working.prepare != nil || base.differences() != nil) && !yield(*t.working) {
			return
		}
		hasItem := slices.ContainsFunc(refused.bindings, func(b binding) bool { return b.item != nil || b.origin == fromNowhere })
		if hasItem && (isSafe(t.Method) || matchesAny(s.AllowChanges, t.ID)) {
			for _, from := range []itemSource{preferListed, preferExamples} {
				d := base
				d.from = from
				if !yield(d) {
					return
				}
			}
		}
		if refused.isNotFound() && slices.ContainsFunc(refused.bindings, func(b binding) bool { return b.origin == fromNowhere || b.origin == fromSample }) {
			return
		}
		richest := t.full(base, false)
		if richest.differences() != nil && !yield(richest) {
			return
		}
		if t.Item != nil && base.media != nil {
			unchanged := richest
			unchanged.keepsValues = true
			if !yield(unchanged) {
				return
			}
		}
		tried := 0
		for e := range t.variations(base, base.inputs()) {
			if e.What != sample.Ordinary && !e.isEnumValue() {
				continue
			}
			tried++
			if tried > maxSingle {
				break
			}
			d := e.apply(base)
			d.tested = nil
			if !yield(d) {
				return
			}
		}
		if refused.crashed() && len(t.Uses) == 0 || !slices.ContainsFunc(refused.bindings, func(b binding) bool { return b.origin == fromRun }) {
			return
		}
		tried = 0
		for _, op := range s.graph.Nearby(t.Operation) {
			other := s.operations[op]
			if op.Method != http.MethodPost && op.Method != http.MethodPut || len(op.Uses) == 0 || other.hopeless || s.busy[other] || tried >= maxPrepared {
				continue
			}
			tried++
			base.prepare, richest.prepare = other, other
			if !yield(base) || base.media != nil && !yield(richest) {
				return
			}
		}
	}
}

// maxEdits and maxEditSize limit what is kept for random cases.
const maxEdits, maxEditSize = 1000, 8 << 10

// sendVariations sends the valid variations of the inputs, and then the ordinary ones together.
func (s *session) sendVariations(base draft, inputs []int) {
	t := s.subject
	isUsual := t.working == nil || t.working.media == base.media
	together, count, ordinaryCrashed := base, 0, false
	for b := range t.batches(base, inputs) {
		if s.stopped() || t.unresponsive {
			return
		}
		for e, got := range s.sendBatch(base, b) {
			ordinaryCrashed = ordinaryCrashed || e.What == sample.Ordinary && got.crashed()
			if got.accepted() && e.What == sample.Ordinary && !e.InBranch && count < maxEdits {
				together, count = e.apply(together), count+1
			}
			if (got.accepted() || got != nil && !got.crashed() && t.working == nil) && isUsual && len(t.edits) < maxEdits && len(e.Value) < maxEditSize {
				t.edits = append(t.edits, e)
			}
			if got != nil && got.err == nil && isValidationStatus(got.StatusCode) && e.Declared && t.working != nil && t.oracleAgrees(base.schema(e.input), got.draft.value(e.input), true) {
				f := t.finding(finding.Warning, rule.ValidRefused, e.Pos, "%s was answered with %s", got.draft.what, got)
				t.add("refused "+t.describe(e.place()), f.WithFix("%s", script(got)))
			}
		}
	}
	// If one optional value makes the server fail, all of them would only show that again.
	if full := t.full(base, true); full.differences() != nil && !ordinaryCrashed && !s.tried[full.hash()] {
		s.sendCase(full)
	}
	if count > 1 && !s.tried[together.hash()] {
		together.isMixed = true
		s.sendCase(together)
	}
	if base.media != nil && !t.Operation.Body.Required {
		d := base
		d.media, d.body, d.isVaried, d.what = nil, nil, true, "a valid request with no body"
		s.sendCase(d)
	}
	if last := len(t.Uses) - 1; isUsual && last >= 0 && t.fixed[t.Uses[last].Params[0]] == nil {
		base.from, base.what, base.prepare = preferUnused, "a valid request for an item that does not exist", nil
		s.send(base)
	}
}

// maxItems is how many items a session has on the server before it deletes them.
const maxItems = 64

// sendCase sends one case of the operation under test. An action, such as cancel, may work only once for an
// item. So if a case fails on an item that the action has changed, it is sent again with a new one.
func (s *session) sendCase(d draft) *reply {
	if len(s.created) >= maxItems {
		s.readLists()
		s.cleanUp()
	}
	t := d.op
	s.tried[d.hash()] = true
	if len(t.Uses) == 0 || t.Method != http.MethodPost && t.Item != nil || t.Creates != nil || isSafe(t.Method) {
		return s.send(d)
	}
	target := t.Uses[len(t.Uses)-1].Resource
	wasChanged := s.own[target].exists() && s.own[target].changed
	if d.violates && t.isKey(d.tested[len(d.tested)-1].input) {
		wasChanged = false // the request does not reach the item
	}
	if wasChanged && t.worksOnce {
		delete(s.own, target)
		return s.send(d)
	}
	got := s.send(d)
	if wasChanged && got != nil && !got.accepted() && !d.anonymous && (!d.violates || got.err != nil || !isValidationStatus(got.StatusCode)) {
		delete(s.own, target)
		got = cmp.Or(s.send(d), got)
		t.worksOnce = got.accepted()
	}
	return got
}
