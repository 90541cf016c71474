package lint

import (
	"slices"
	"strconv"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

var asResponse = wire.Options{Direction: wire.Response}

// misfit is the declared responses that refuse the body of one code.
type misfit struct {
	code      runtime.Code
	responses []*model.Response
	// reason is why the first of them does.
	reason string
}

// checkRefusals warns where a declared response does not allow what a server or a gateway sends with its status.
func (l *linter) checkRefusals() {
	catalog := l.compiler.Catalog(&model.Contract{Errors: l.contract.Errors, ErrorBody: l.contract.ErrorBody})
	bodies := l.failureBodies(catalog)
	var misfits []*misfit
	byCode := map[runtime.Code]*misfit{}
	for _, op := range l.contract.Operations {
		for _, code := range l.codesToCheck(catalog, op) {
			r := model.ResponseFor(op.Responses, strconv.Itoa(code.Status()))
			if r == nil || r.Status == "default" && !slices.ContainsFunc(op.Responses, func(r *model.Response) bool { return r.Status < "4" }) {
				continue
			}
			reason := l.whyRefused(r, bodies(code))
			if reason == "" {
				continue
			}
			if byCode[code] == nil {
				byCode[code] = &misfit{code: code, reason: reason}
				misfits = append(misfits, byCode[code])
			}
			byCode[code].responses = append(byCode[code].responses, r)
		}
	}
	for _, m := range misfits {
		first, fix := m.responses[0], "Correct x-charter-error-body, or let the response allow "+string(bodies(m.code))+"."
		if l.contract.ErrorBody == nil {
			fix = l.proposeErrorBody(m.responses)
		} else if spelling := l.betterSpelling(m.code); spelling != "" {
			fix = "Under codes in x-charter-error-body, write " + spelling + "."
		}
		if others := len(m.responses) - 1; others > 0 {
			fix = "This holds for " + finding.Count(others, "more operation") + ". " + fix
		}
		l.Findings = append(l.Findings, finding.Warnf(rule.RefusalUndeclared, first.Pos, "the response %s does not allow the body with which charter sends %s: %s",
			first.Status, m.code.Name(), m.reason).WithFix("%s", fix))
	}
	if l.contract.ErrorBody != nil {
		l.checkErrorBody(catalog, bodies)
	}
}

// codesToCheck returns the codes with which op must be able to fail. Without an error body of
// the API's own, one warning about invalid requests says all that there is to do.
func (l *linter) codesToCheck(catalog *runtime.Catalog, op *model.Operation) (codes []runtime.Code) {
	if op.Planned {
		return nil
	}
	if op.Body != nil || len(op.Parameters) > 0 {
		codes = append(codes, runtime.ErrValidationFailed)
	}
	if l.contract.ErrorBody == nil {
		return codes
	}
	if len(op.Security) > 0 {
		codes = append(codes, runtime.ErrUnauthenticated)
	}
	if slices.ContainsFunc(slices.Concat(op.Security...), func(use model.SchemeUse) bool { return len(use.Scopes) > 0 }) {
		codes = append(codes, runtime.ErrPermissionDenied)
	}
	if op.Body != nil {
		codes = append(codes, runtime.ErrPayloadTooLarge, runtime.ErrUnsupportedMediaType)
	}
	for _, listed := range op.Errors {
		if code, _ := catalog.Code(listed.Name); code.Status() != 0 && !slices.Contains(codes, code) {
			codes = append(codes, code)
		}
	}
	return append(codes, runtime.ErrInternalError)
}

// failureBodies returns a function that gives a typical body for each code.
func (l *linter) failureBodies(catalog *runtime.Catalog) func(runtime.Code) []byte {
	samples, bodies := sample.New(l.compiler, 0), map[runtime.Code][]byte{}
	return func(code runtime.Code) []byte {
		if bodies[code] != nil {
			return bodies[code]
		}
		failure := code.WithDetail("")
		if code == runtime.ErrValidationFailed {
			failure = code.WithViolations(runtime.Violation{Pointer: "/name", Code: "required", Message: "is required"})
		}
		problem := failure.Problem()
		if row := l.contract.ErrorRow(code.Name()); row != nil && row.Details != nil {
			object := l.merger.And(row.Details, &model.Schema{Types: wire.Object})
			problem.Details, _ = samples.Valid(object, sample.Options{Direction: wire.Response, Full: true}) // a schema with no value has a warning of its own
		}
		bodies[code] = impl.FailureBody(catalog, problem)
		return bodies[code]
	}
}

// whyRefused says why a declared response does not allow a failure's body, or returns "".
func (l *linter) whyRefused(r *model.Response, body []byte) string {
	mediaType := "application/problem+json"
	if l.contract.ErrorBody != nil {
		mediaType = l.contract.ErrorBody.MediaType
	}
	if len(r.Content) == 0 {
		return ""
	}
	fit := func(m *model.Media) int {
		return mediatype.Covers(mediatype.Essence(m.Type), mediatype.Essence(mediaType))
	}
	media := slices.MaxFunc(r.Content, func(a, b *model.Media) int { return fit(a) - fit(b) })
	if fit(media) == 0 {
		return "it does not declare " + mediaType
	}
	if err := l.compiler.Schema(media.Schema).Validate(body, &asResponse); err != nil {
		return err.Error()
	}
	return ""
}
