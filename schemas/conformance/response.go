package conformance

import (
	"bytes"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// maxListedViolations is how many of one response's violations are reported.
const maxListedViolations = 10

// checkResponse validates a response against the contract. Few contracts declare the status for a bad
// request, so an undeclared status is only a warning unless strict is set.
func (s *session) checkResponse(got *reply, strict bool) {
	t := got.draft.op
	if got.repeats(t.lastValid) {
		return
	}
	pos, declared := t.Pos, model.ResponseFor(t.Responses, strconv.Itoa(got.StatusCode))
	if declared != nil {
		pos = declared.Pos
	}
	if got.failure != nil && t.Catalog.ErrorFormat != nil {
		if reason := got.failure.Unlisted(t.Catalog, t.Route, got.StatusCode); reason != "" {
			t.report(finding.Error, rule.ErrorUnlisted, t.Pos, got, "the server answered %s, a code %s", got, reason)
		}
	} else if t.isUnlistedError(got, declared) {
		t.report(finding.Error, rule.ErrorUnlisted, t.Pos, got, "the server answered %s, a code that the operation does not list in x-charter-errors", got)
		return
	}
	violations := got.violations(t.Catalog, t.Route)
	if violations == nil && got.succeeded() {
		t.lastValid = got
	}
	sequence := []*reply{got}
	for _, v := range violations[:min(len(violations), maxListedViolations)] {
		if strings.EqualFold(v.Name, "Content-Length") && (got.StatusCode == http.StatusNoContent || got.StatusCode == http.StatusNotModified) {
			continue // HTTP leaves it out, whatever the contract says
		}
		severity := finding.Error
		if v.In == runtime.InStatus && !strict || v.Code == "limit" {
			severity = finding.Warning
		}
		v.Pointer = withoutIndexes(v.Pointer)
		f := t.finding(severity, rule.ResponseInvalid, pos, "the response %d breaks the contract: %s", got.StatusCode, v)
		if t.has(f.Message, severity) {
			continue
		}
		fails := func(again *reply) bool {
			return again.hasStatus(got.StatusCode) && slices.ContainsFunc(again.violations(t.Catalog, t.Route), func(other runtime.Violation) bool {
				return other.Code == v.Code && other.Name == v.Name && withoutIndexes(other.Pointer) == v.Pointer
			})
		}
		// Before an operation has worked, its smaller requests were refused. One sequence often shows all the violations of a response.
		mayShrink := got.succeeded() && t.working != nil && (got.draft.isMixed || len(s.history) > 0)
		if last := sequence[len(sequence)-1]; mayShrink && (last == got || !fails(last)) {
			// A field of a response most likely comes from the request's field of that name.
			sequence = s.shrink(got, fails, func(_ *operation, p place) bool {
				return p.pointer != "" && slices.Contains(source.Tokens(v.Pointer), source.Tokens(p.pointer)[0])
			})
		}
		t.add("", f.WithFix("%s", script(sequence...)))
	}
}

// repeats reports whether a response equals an earlier one, which may be nil, apart from its date.
func (r *reply) repeats(earlier *reply) bool {
	if earlier == nil || r.StatusCode != earlier.StatusCode || len(r.Header) != len(earlier.Header) || !bytes.Equal(r.body, earlier.body) {
		return false
	}
	for name, values := range r.Header {
		if name != "Date" && !slices.Equal(values, earlier.Header[name]) {
			return false
		}
	}
	return true
}

// isUnlistedError reports whether a response has an error code that the operation may not send.
func (t *operation) isUnlistedError(got *reply, declared *model.Response) bool {
	builtin := slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes())
	switch {
	case got.code == "" || slices.Contains(t.Route.Errors, got.code):
		return false
	case slices.ContainsFunc(builtin, func(c runtime.Code) bool { return c.Name() == got.code }):
		return false
	case t.ledger[got.code]:
		return true
	case !got.isProblem():
		return false
	}
	// A code outside the ledger is allowed only if the response declares its own problem schema. If there
	// is a ledger, that schema must list its codes in an enum.
	return declared == nil || !slices.ContainsFunc(declared.Content, func(m *model.Media) bool {
		code := t.Merger.Member(t.Merger.Flat(m.Schema), "code")
		return len(t.ledger) == 0 || code != nil && t.Merger.Flat(code).Enum != nil
	})
}

var listIndex = lazyregexp.New(`/[0-9]+\b`)

// withoutIndexes makes the pointers to all items of a list equal, since they show one fault.
func withoutIndexes(pointer string) string { return listIndex.ReplaceAllString(pointer, "/*") }
