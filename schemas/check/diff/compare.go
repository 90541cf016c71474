// Package diff classifies the changes between two revisions of a contract, and
// proves each break in a schema with a value.
package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/solve"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Result is the outcome of a comparison.
type Result struct {
	// Changes has the breaks first, then the rest, each by position.
	Changes []Change
	Bump    Bump
	// Pages are the docs that the changes may concern.
	Pages []Page
	// Traffic is nil unless recorded calls were replayed.
	Traffic *Traffic
	// Report holds the findings that are not changes, such as a stale record, and what was checked.
	Report finding.Report

	// title and versions head the changelog.
	title    string
	versions [2]string
	adjust   func(finding.List) finding.List
}

// Adjust gives the findings other severities. It does not change which changes are breaks.
func (r *Result) Adjust(adjust func(finding.List) finding.List) {
	r.adjust, r.Report.Findings = adjust, adjust(r.Report.Findings)
}

// Failed reports whether there is a break that no record accepts, or another error.
func (r *Result) Failed() bool {
	return r.FullReport().Findings.Failed()
}

// Compare returns the changes from old to now, which must have loaded without error.
func Compare(old, now *model.Contract) *Result { return compare(old, now, nil).finish() }

// compare finds the changes. roles has the roles that were chosen for the standalone schemas of new files.
func compare(old, now *model.Contract, roles map[string][]Role) *comparison {
	compiler := compile.New()
	c := &comparison{
		old: old, now: now, compiler: compiler,
		names:      [2]*compat.Names{compat.NewNames(old), compat.NewNames(now)},
		spaces:     map[Role]*solve.Space{Request: solve.NewSpace(compiler, wire.Request), Response: solve.NewSpace(compiler, wire.Response)},
		roots:      map[Role][]root{},
		listed:     map[changeKey]int{},
		successors: map[*model.Operation]*model.Operation{},
	}
	c.operations(old.Operations, now.Operations, Request)
	c.operations(old.Webhooks, now.Webhooks, Response)
	c.ledger()
	c.errorBody()
	c.schemes()
	removed := c.namedSchemas(roles)
	c.schemas(Request)
	c.schemas(Response)
	c.removedSchemas(removed)
	c.annotations()
	return c
}

type comparison struct {
	old, now *model.Contract
	compiler *compile.Compiler
	names    [2]*compat.Names
	spaces   map[Role]*solve.Space
	roots    map[Role][]root
	listed   map[changeKey]int // indexes into Changes
	// successors maps each old operation to the new one with its route.
	successors map[*model.Operation]*model.Operation
	// traces find the recorded calls that the changes inside schemas hit.
	traces []trace
	Result
}

// root is a pair of schemas to compare, and the operation that has them, if any.
type root struct {
	compat.Root
	oldOperation, operation *model.Operation
	selector
}

// changeKey is equal for changes that are listed as one.
type changeKey struct {
	role Role
	rule rule.ID
	fact string
	pos  source.Position
}

// add lists a change to a subject, and returns its index. A change that several operations share is listed once.
func (c *comparison) add(change Change, subject string, facts ...string) int {
	key := changeKey{change.Role, change.Rule, strings.Join(facts, "\x00"), change.Pos}
	if change.schemas != nil {
		key.fact += "\x00" + subject
	}
	if change.edit == "" {
		change.edit = editID(change.Rule, facts...)
	}
	change.Cause, change.unabridged = cmp.Or(change.Cause, change.edit), cmp.Or(change.unabridged, change.Message)
	change.otherID = changeID(change.Role.opposite(), change.Rule, subject, facts)
	change.ID, change.Message = changeID(change.Role, change.Rule, subject, facts), subject+": "+change.Message
	change.subject = subject
	i, ok := c.listed[key]
	if !ok {
		c.listed[key], c.Changes = len(c.Changes), append(c.Changes, change)
		return c.listed[key]
	}
	// The enclosing schemas may hide a break in one use of a schema but not in another.
	first := &c.Changes[i]
	if change.Breaking && (!first.Breaking || first.Kind == Undecided) {
		*first, change = change, *first
	}
	if first.Kind != change.Kind && first.Kind != Undecided && change.Kind != Undecided {
		first.Kind = Both
	}
	first.affected, first.schemas = append(first.affected, change.affected...), append(first.schemas, change.schemas...)
	first.assumed = first.assumed || change.assumed
	first.hits = append(first.hits, change.hits...)
	return i
}

// schemas compares all the roots of one role at once.
func (c *comparison) schemas(role Role) {
	roots := c.roots[role]
	t := trace{Comparison: compat.Compare(c.spaces[role], c.names, schemaRoots(roots)), roots: roots}
	for _, found := range t.Changes {
		kind := kindOf(found.Narrows, found.Widens)
		if found.Undecided {
			kind = Undecided
		}
		t.listed = append(t.listed, c.addSchemaChange(found, roots, role, kind))
	}
	c.traces = append(c.traces, t)
}

// annotations lists what changed in the schemas of both roles, apart from the values that they accept.
func (c *comparison) annotations() {
	roots := slices.Concat(c.roots[Request], c.roots[Response])
	for _, found := range compat.CompareAnnotations(c.spaces[Request], c.names, schemaRoots(roots)) {
		c.addSchemaChange(found, roots, "", Neutral)
	}
}

func schemaRoots(roots []root) []compat.Root {
	plain := make([]compat.Root, len(roots))
	for i, r := range roots {
		plain[i] = r.Root
	}
	return plain
}

func (c *comparison) addSchemaChange(found compat.Change, roots []root, role Role, kind Kind) int {
	change := Change{
		Rule: found.Rule, Kind: kind, Breaking: found.Breaking, Role: role, Pos: found.Pos, Message: found.Message,
		Witness: found.Witness, schemas: append([]*model.Schema{}, found.Schemas...), key: found.Key,
		Cause: found.Cause, edit: editID(found.Rule, found.Edit...), unabridged: found.Unabridged, assumed: found.Assumed,
	}
	if found.Lost != nil {
		change.lost = []*model.Schema{found.Lost}
	}
	for _, i := range found.Roots {
		if operation := roots[i].operation; operation != nil {
			change.affected = append(change.affected, operation)
		}
	}
	return c.add(change, found.Subject, found.Facts...)
}

func (c *comparison) finish() *Result {
	r := new(c.Result) // a copy, so that the search can be freed
	r.Bump, r.title, r.versions = None, c.now.Title, [2]string{c.old.Version, c.now.Version}
	if len(r.Changes) > 0 {
		r.Bump = Minor
	} else if !slices.EqualFunc(c.old.Documents, c.now.Documents, func(a, b *model.Document) bool { return bytes.Equal(a.Root.JSON(), b.Root.JSON()) }) {
		r.Bump = Patch
	}
	for i := range r.Changes {
		change := &r.Changes[i]
		if change.Breaking {
			r.Bump = Major
		}
		slices.SortFunc(change.affected, func(a, b *model.Operation) int { return strings.Compare(a.ID, b.ID) })
		change.affected, change.hits = slices.Compact(change.affected), nil
		for _, operation := range change.affected {
			change.Operations = append(change.Operations, operation.ID)
		}
	}
	rank := map[bool]int{false: 1}
	slices.SortStableFunc(r.Changes, func(a, b Change) int { return cmp.Or(rank[a.Breaking]-rank[b.Breaking], a.Pos.Compare(b.Pos)) })
	r.Report.Checked = append(r.Report.Checked, fmt.Sprintf("%s, %s, %s and %s",
		finding.Count(len(c.now.Operations), "operation"), finding.Count(len(c.now.Webhooks), "webhook"),
		finding.Count(len(c.now.Schemas), "named schema"), finding.Count(len(c.now.Errors), "error code")))
	return r
}

// pairUp matches two lists by key, in order among equal keys, and calls visit for each pair. An item
// with no counterpart is paired with nil.
func pairUp[T any](old, now []*T, oldKey, newKey func(*T) string, visit func(old, now *T)) {
	waiting := map[string][]*T{}
	for _, item := range now {
		waiting[newKey(item)] = append(waiting[newKey(item)], item)
	}
	matched := map[*T]bool{}
	for _, item := range old {
		var counterpart *T
		if key := oldKey(item); len(waiting[key]) > 0 {
			counterpart, waiting[key] = waiting[key][0], waiting[key][1:]
			matched[counterpart] = true
		}
		visit(item, counterpart)
	}
	for _, item := range now {
		if !matched[item] {
			visit(nil, item)
		}
	}
}
