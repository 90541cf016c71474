package conformance

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// maxListedViolations is how many of one response's violations are reported.
const maxListedViolations = 10

// checkResponse validates a response against the contract. Few contracts declare the status for a bad
// request, so an undeclared status is only a warning unless strict is set.
func (t *operationTest) checkResponse(got *reply, strict bool) {
	pos, declared := t.op.Pos, model.ResponseFor(t.op.Responses, strconv.Itoa(got.StatusCode))
	if declared != nil {
		pos = declared.Pos
	}
	if got.failure != nil && t.Catalog.ErrorFormat != nil {
		if reason := got.failure.Unlisted(t.Catalog, t.route, got.StatusCode); reason != "" {
			t.report(finding.Error, rule.ErrorUnlisted, t.op.Pos, got, "the server answered %s, a code %s", got, reason)
		}
	} else if t.isUnlistedError(got, declared) {
		t.report(finding.Error, rule.ErrorUnlisted, t.op.Pos, got, "the server answered %s, a code that the operation does not list in x-charter-errors", got)
		return
	}
	violations := got.violations(t.Catalog, t.route)
	for _, v := range violations[:min(len(violations), maxListedViolations)] {
		if strings.EqualFold(v.Name, "Content-Length") && (got.StatusCode == http.StatusNoContent || got.StatusCode == http.StatusNotModified) {
			continue // HTTP leaves it out, whatever the contract says
		}
		severity := finding.Error
		if v.In == runtime.InStatus && !strict || v.Code == "limit" {
			severity = finding.Warning
		}
		t.report(severity, rule.ResponseInvalid, pos, got, "the response %d breaks the contract: %s", got.StatusCode, v)
	}
}

// isUnlistedError reports whether a response has an error code that the operation may not send.
func (t *operationTest) isUnlistedError(got *reply, declared *model.Response) bool {
	builtin := slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes())
	switch {
	case got.code == "" || slices.Contains(t.route.Errors, got.code):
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
