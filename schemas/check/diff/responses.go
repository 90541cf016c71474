package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// isStandardFailure reports whether r only documents what any operation may send: a standard code's
// status, with no body of its own.
func isStandardFailure(r *model.Response) bool {
	return len(r.Content) == 0 && slices.ContainsFunc(runtime.StandardCodes(), func(c runtime.Code) bool { return strconv.Itoa(c.Status()) == r.Status })
}

func isSuccess(r *model.Response) bool { return r.Status < "4" }

// isLastSuccess reports whether no success is left in place of a removed one. A redirect that was
// there before does not replace a 2XX.
func isLastSuccess(removed *model.Response, old, now []*model.Response) bool {
	if !isSuccess(removed) && (removed.Status != "default" || slices.ContainsFunc(old, isSuccess)) {
		return false
	}
	return !slices.ContainsFunc(now, func(r *model.Response) bool {
		isNew := !slices.ContainsFunc(old, func(had *model.Response) bool { return had.Status == r.Status })
		return isSuccess(r) && (r.Status[0] == '2' || removed.Status[0] != '2' || isNew)
	})
}

// inPlaceOf names the successes that are gone, if an added response is a success, as the end of a message.
func inPlaceOf(added *model.Response, old, now []*model.Response) string {
	var gone []string
	for _, r := range old {
		if isSuccess(r) && !slices.ContainsFunc(now, func(kept *model.Response) bool { return kept.Status == r.Status }) {
			gone = append(gone, r.Status)
		}
	}
	if gone == nil || !isSuccess(added) {
		return ""
	}
	return " in place of " + strings.Join(gone, " and ")
}

func (p operationPart) responses(old, now []*model.Response) {
	status := func(r *model.Response) string { return strings.ToUpper(r.Status) }
	pairUp(old, now, status, status, func(a, b *model.Response) {
		written := cmp.Or(a, b).Status
		// A default response is for errors, so it does not cover a success status.
		applicable := func(responses []*model.Response) *model.Response {
			found := model.ResponseFor(responses, written)
			if found != nil && found.Status == "default" && written != "default" && written < "4" && len(responses) > 1 {
				return nil
			}
			return found
		}
		a, b = applicable(old), applicable(now)
		switch {
		case a == nil:
			at := p
			at.pos = b.Pos
			if p.role == Response && isStandardFailure(b) {
				at.report(rule.StatusAdded, Widening, false, "the response %s was added, which a standard code could already give", written)
			} else {
				at.reportMessage(rule.StatusAdded, Widening, p.role.brokenBy(Widening), "the response "+written+" was added"+inPlaceOf(b, old, now), written)
			}
		case b == nil && isLastSuccess(a, old, now):
			p.when(answeredWith(old, a)).report(rule.StatusRemoved, Narrowing, true, "the response %s was removed, and no other is a success", written)
		case b == nil:
			p.when(answeredWith(old, a)).reportByKind(rule.StatusRemoved, Narrowing, "the response %s was removed", written)
		default:
			at := p.within(written, b.Pos).when(answeredWith(old, a))
			at.goName(a.GoName, b.GoName)
			at.codeExtension("x-charter-middleware", flagText(a.Middleware), flagText(b.Middleware))
			at.parameters(a.Headers, b.Headers, parameterKey(""), parameterKey(""))
			at.content(a.Content, b.Content, true)
		}
	})
}
