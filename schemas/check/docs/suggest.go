package docs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/fence"
)

// maxDrift is in how many ways a fence may differ from the schema that is suggested for it.
const maxDrift = 2

// candidate is a marker that could be suggested.
type candidate struct {
	marker string
	target *target
}

// fit is how well a fence's values match a candidate.
type fit struct {
	candidate
	// declared counts the values' keys that the schema names, at any depth, and unused the top-level keys
	// that it names and the values lack.
	declared, unused int
	// shown counts the top-level keys of the values.
	shown int
	// wrong counts the causes of findings other than a missing key, and missing those.
	wrong, missing int
}

func (f fit) drift() int { return f.wrong + f.missing }

// score is higher for a better fit.
func (f fit) score() int { return f.declared - 2*f.wrong - min(f.missing, maxDrift+1) }

// suggestMarker returns the marker that the fence's unbound values clearly fit, or "".
func (fc *fenceCheck) suggestMarker() string {
	if len(fc.unbound) == 0 || fc.fence.Key != "" || fc.fence.Language[0] == 'y' && len(fc.unbound) > 1 {
		return ""
	}
	best, found := fc.bestFit(fc.schemaCandidates(fc.unbound[0]), false)
	// A response is preferred to a schema, unless the fence is plainly something else.
	if response, fits := fc.bestFit(fc.exchangeCandidates(), true); fits && (!found || best.score() <= response.score()+maxDrift) {
		best, found = response, true
	}
	switch {
	case !found, !fc.parsesWhenBound(best.target):
		return ""
	case best.drift() > maxDrift, fc.isArgument && best.missing > 0: // the function may add the keys
		return best.marker + " partial"
	}
	return best.marker
}

// parsesWhenBound reports whether the fence would still parse with a marker. Without one, a json fence
// may have several values, or HTTP messages.
func (fc *fenceCheck) parsesWhenBound(target *target) bool {
	if fc.fence.Language != "json" {
		return true
	}
	_, err := boundJSONReader(target)(fc.fence.Body, unknown.Parts{})
	return err == nil
}

// exchangeCandidates returns the bodies that may follow the last request on the page: its responses, and
// its own body if it showed none.
func (fc *fenceCheck) exchangeCandidates() []candidate {
	request := fc.page.lastRequest
	if request.Operation == nil || fc.inProgram {
		return nil
	}
	candidates := fc.bodyCandidates(request.Operation)
	if request.Value != nil {
		return slices.DeleteFunc(candidates, func(c candidate) bool { return c.target.status == "" })
	}
	return candidates
}

func (k *checker) bodyCandidates(op *model.Operation) (candidates []candidate) {
	statuses := []string{""}
	for _, r := range op.Responses {
		statuses = append(statuses, r.Status)
	}
	for _, status := range statuses {
		if target, problem := k.bodyTarget(op, status, ""); problem == nil && target.schemas != nil {
			marker := fence.Word("operation", op.ID)
			if status != "" {
				marker += " " + fence.Word("status", status)
			}
			candidates = append(candidates, candidate{marker, target})
		}
	}
	return candidates
}

// schemaCandidates returns the named schemas, and the bodies that have no name, that declare at least half
// of the keys of a value or of its first item.
func (k *checker) schemaCandidates(value *source.Node) (candidates []candidate) {
	if k.byKey == nil {
		k.indexCandidates()
	}
	object := value
	if len(value.Items) > 0 {
		object = value.Items[0]
	}
	shared := map[*candidate]int{}
	for _, key := range object.Keys() {
		for _, c := range k.byKey[key] {
			shared[c]++
			if shared[c] != (len(object.Members)+1)/2 {
				continue
			}
			if object != value && c.target.operation == nil {
				candidates = append(candidates, candidate{c.marker + "[]", &target{schemas: []*model.Schema{k.listOf(c.target.schemas[0])}}})
			} else {
				candidates = append(candidates, *c)
			}
		}
	}
	return candidates
}

func (k *checker) indexCandidates() {
	k.byKey = map[string][]*candidate{}
	add := func(c candidate, s *model.Schema) {
		for _, key := range k.merger.Keys(k.merger.Flat(s)) {
			k.byKey[key] = append(k.byKey[key], &c)
		}
	}
	seen := map[*model.Schema]bool{}
	for _, s := range k.contract.Schemas {
		// Of a schema and its aliases, the one that is written out is suggested.
		if resolved := k.merger.Resolve(s); !seen[resolved] && (resolved == s || resolved.Name == "") {
			seen[resolved] = true
			add(candidate{fence.Word("schema", k.names.shortest(s)), &target{schemas: []*model.Schema{s}}}, s)
		}
	}
	for _, op := range slices.Concat(k.contract.Operations, k.contract.Webhooks) {
		for _, c := range k.bodyCandidates(op) {
			if k.nameOf(c.target.schemas[0]) == "" {
				add(c, c.target.schemas[0])
			}
		}
	}
}

// bestFit returns the candidate that fits well and clearly better than all others. If the page leads one
// to expect the candidates, less evidence is enough.
func (fc *fenceCheck) bestFit(candidates []candidate, expected bool) (best fit, found bool) {
	var fits []fit
	for _, c := range candidates {
		fits = append(fits, fc.fit(c))
	}
	fits = fc.withoutBeatenUnions(fits)
	if len(fits) == 0 {
		return fit{}, false
	}
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Or(b.score()-a.score(), a.drift()-b.drift(), a.unused-b.unused) })
	best = fits[0]
	for _, rival := range fits[1:] {
		switch {
		case !expected && best.drift() == 0 && best.unused > 2 && best.shown == 1 && rival.wrong == 0 && rival.declared == best.declared:
			return fit{}, false // one key of a large object may be an excerpt of either
		case rival.score() < best.score() && (best.drift() == 0 || rival.score() < best.score()-1):
		case expected && isSuccess(best.target.status) && !isSuccess(rival.target.status) && rival.target.status != "":
		case best.drift() == 0 && best.unused == 0 && (rival.unused > 1 || rival.drift() > 0): // it shows all of one, and a part of the other
		default:
			return fit{}, false
		}
	}
	if expected {
		return best, best.declared > 2*best.wrong || best.declared > best.wrong && best.drift() <= maxDrift
	}
	// Each difference calls for more evidence, and so does a program, whose literals are often of other kinds.
	needed := 2 + min(best.drift(), maxDrift)
	if fc.inProgram {
		needed += 1 + best.drift()
	}
	isSmallPart := best.declared == 2 && best.unused > 2
	return best, best.declared >= needed && !isSmallPart && (best.drift() <= maxDrift || best.wrong == 0)
}

func isSuccess(status string) bool { return strings.HasPrefix(status, "2") }

// withoutBeatenUnions drops each union of which a branch is a candidate itself, and fits as well.
func (k *checker) withoutBeatenUnions(fits []fit) []fit {
	bySchema := map[*model.Schema][]fit{}
	for _, f := range fits {
		if s := k.merger.Resolve(f.target.schemas[0]); f.target.operation == nil {
			bySchema[s] = append(bySchema[s], f)
		}
	}
	return slices.DeleteFunc(fits, func(union fit) bool {
		return slices.ContainsFunc(k.merger.Flat(union.target.schemas[0]).Branches(), func(branch *model.Schema) bool {
			return slices.ContainsFunc(bySchema[k.merger.Resolve(branch)], func(f fit) bool { return f.score() >= union.score() })
		})
	})
}

// fit measures a union that the values do not match by its best branch. They would otherwise get credit for the keys of all.
func (fc *fenceCheck) fit(c candidate) fit {
	whole, flat := fc.measure(c), fc.merger.Flat(c.target.schemas[0])
	if whole.drift() == 0 || len(c.target.schemas) > 1 || len(flat.Branches()) == 0 {
		return whole
	}
	var fits []fit
	for _, branch := range flat.Branches() {
		target := *c.target
		target.schemas = []*model.Schema{fc.merger.And(branch, fc.withoutBranches(flat))}
		fits = append(fits, fc.measure(candidate{c.marker, &target}))
	}
	best := slices.MaxFunc(fits, func(a, b fit) int { return a.score() - b.score() })
	best.candidate = c
	return best
}

func (k *checker) withoutBranches(flat *model.Schema) *model.Schema {
	rest := flat.Clone()
	rest.OneOf, rest.AnyOf, rest.Discriminator = nil, nil, nil
	return k.merger.Derive("docs without branches", flat, rest)
}

func (fc *fenceCheck) measure(c candidate) fit {
	f := fit{candidate: c}
	var all results
	target := *c.target
	target.input = fc.inProgram
	for _, value := range fc.unbound {
		found, example := fc.bestResults(value, &target)
		all.add(found)
		f.declared = max(f.declared, found.declared)
		if flat := fc.merger.Flat(example.Schema); value.Kind == source.Object {
			f.shown = max(f.shown, len(value.Members))
			f.unused = len(slices.DeleteFunc(slices.Clone(fc.merger.Keys(flat)), func(key string) bool { return value.Get(key) != nil }))
		}
	}
	for _, group := range fc.byCause(slices.Concat(all.fatal, all.violations, all.undeclared)) {
		switch first := group[0]; {
		case first.Fix == fixMissingKey:
			f.missing++
		case first.Pointer == "": // it is another kind of value, or matches no branch
			f.wrong += f.declared + 1
		default:
			f.wrong++
		}
	}
	return f
}
