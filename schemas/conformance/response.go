package conformance

import (
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// listedViolations is how many of one response's violations are reported.
const listedViolations = 10

// checkResponse holds a response against the contract. Few contracts declare
// how a bad request is refused, so a refusal's status need not be, unless strict.
func (t *trial) checkResponse(got *reply, strict bool) {
	pos, declared := t.op.Pos, t.declared(got.StatusCode)
	if declared != nil {
		pos = declared.Pos
	}
	if t.unlisted(got, declared) {
		t.report(finding.Error, rule.ErrorUnlisted, t.op.Pos, got, "the server answered %s, a code that the operation does not list in x-charter-errors", got)
		return
	}
	violations := got.violations(t.Catalog, t.route)
	for _, v := range violations[:min(len(violations), listedViolations)] {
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

func (t *trial) declared(status int) *model.Response {
	if response := t.route.Response(status); response != nil {
		if i := slices.IndexFunc(t.op.Responses, func(r *model.Response) bool { return r.Status == response.Status }); i >= 0 {
			return t.op.Responses[i]
		}
	}
	return nil
}

// unlisted reports whether an error has a code that is not the operation's to send.
func (t *trial) unlisted(got *reply, declared *model.Response) bool {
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
	// A code outside the ledger needs a problem of the contract's own, which
	// beside a ledger must name its codes.
	return declared == nil || !slices.ContainsFunc(declared.Content, func(m *model.Media) bool {
		code := t.Merger.Member(t.Merger.Flat(m.Schema), "code")
		return len(t.ledger) == 0 || code != nil && t.Merger.Flat(code).Enum != nil
	})
}
