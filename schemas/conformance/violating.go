package conformance

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/candidate"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// input is the parameter or the body whose value a test case replaces.
type input struct {
	// param is nil for the body.
	param  *model.Parameter
	schema *model.Schema
	pos    source.Position
	// isText is true if values are sent as text, which does not show their types.
	isText bool
	with   func(value []byte) draft
}

func (s input) String() string {
	if s.param == nil {
		return "the body"
	}
	return "the " + s.param.In + " parameter " + s.param.Name
}

// violateParams sends a case for each constraint of the parameters.
func (t *operationTest) violateParams(base draft) {
	for i, p := range t.op.Parameters {
		s := input{
			param: p, schema: t.params.Properties[i].Schema, pos: p.Pos, isText: t.route.Params.List[i].Style != "json",
			with: func(value []byte) draft { return base.withParam(i, p, value) },
		}
		if d := s.with(nil); p.Required && p.In != "path" {
			if t.violationsOf(d, p) != nil && t.oracleAgrees(t.params, candidate.Object(t.params, d.params), false) {
				t.sendViolating(d, p.Pos, "lacks "+s.String())
			} else {
				t.reportNoCase(p.Pos, "required", s)
			}
		}
		t.violateSchema(s)
	}
}

// violateBody sends a case for each constraint of the media type that base has.
func (t *operationTest) violateBody(base draft) {
	s := input{schema: base.payload.Schema, pos: base.media.Pos, with: func(value []byte) draft {
		d := base
		d.body = value
		return d
	}}
	switch base.payload.Kind {
	case runtime.MediaJSON:
		if d := s.with([]byte(`{"`)); t.violationsOf(d, nil) != nil {
			t.sendViolating(d, s.pos, "has a body that is not JSON")
		}
	case runtime.MediaBinary:
		s.schema, s.isText = &model.Schema{Types: wire.String, Length: t.Merger.Flat(s.schema).Length}, true
	default:
		s.isText = base.payload.Kind != runtime.MediaLines
	}
	if s.schema != nil {
		t.violateSchema(s)
	}
}

// violateContentType sends no body, and one of a media type that is not declared.
func (t *operationTest) violateContentType(base draft) {
	noBody, undeclaredType := base, base
	noBody.media, undeclaredType.contentType = nil, "application/x-undeclared"
	if t.violationsOf(noBody, nil) != nil {
		t.sendViolating(noBody, t.op.Body.Pos, "lacks the body")
	}
	if rejection, _ := t.validateDraft(undeclaredType); rejection != nil && errors.Is(rejection, runtime.ErrUnsupportedMediaType) {
		t.sendViolating(undeclaredType, t.op.Body.Pos, "has a media type that is not declared")
	}
}

// violationsOf returns the violations in parameter p of a draft, or in its body if p is nil.
func (t *operationTest) violationsOf(d draft, p *model.Parameter) (violations []runtime.Violation) {
	if rejection, _ := t.validateDraft(d); rejection != nil { // a draft that cannot be encoded is skipped
		for _, v := range rejection.Violations() {
			if violationIn(p)(v) {
				violations = append(violations, v)
			}
		}
	}
	return violations
}

func (t *operationTest) violateSchema(s input) {
	key := t.resolved(s.schema)
	if t.violations[key] == nil {
		t.violations[key] = slices.Collect(t.Samples.Violations(s.schema, wire.Request))
	}
	for _, v := range t.violations[key] {
		if t.ctx.Err() != nil || t.unresponsive {
			return
		}
		pos := cmp.Or(v.Pos, s.pos)
		typed := s.isText && (v.Keyword == "type" || v.Keyword == "x-charter-version") && v.Value != nil
		if typed {
			v.Value = withWrongType(v)
		}
		var violations []runtime.Violation
		if v.Value != nil {
			violations = t.violationsOf(s.with(v.Value), s.param)
		}
		switch {
		case typed && v.Keyword == "type" && !slices.ContainsFunc(violations, isTypeError):
			// Any text is a string, so no request breaks this.
		case violations != nil && t.oracleAgrees(s.schema, v.Value, false):
			t.sendViolating(s.with(v.Value), pos, "breaks "+v.Keyword+" "+strings.TrimPrefix("at "+v.Pointer+" ", "at  ")+"in "+s.String())
		case s.isText && v.Value != nil && t.isForOtherType(s.schema, v):
			// The keyword is for a type that the schema does not allow, like uniqueItems on a string.
		default:
			t.reportNoCase(pos, v.Keyword, s)
		}
	}
}

// isForOtherType reports whether the invalid value is an array or an object where the schema allows neither.
func (r *run) isForOtherType(s *model.Schema, v sample.Violation) bool {
	invalid, ok := errors.AsType[*wire.Invalid](r.Schema(s).Validate(v.Value, &wire.Options{Direction: wire.Request}))
	return ok && slices.Contains([]string{"uniqueItems", "minItems", "maxItems", "minProperties", "maxProperties"}, v.Keyword) &&
		slices.ContainsFunc(invalid.Violations, func(w wire.Violation) bool { return w.Code == "type" && w.Pointer == v.Pointer })
}

func isTypeError(v runtime.Violation) bool { return v.Code == "type" || v.Code == "syntax" }

// withWrongType replaces the invalid value by a word. In text, that is the only value whose type is clearly wrong.
func withWrongType(v sample.Violation) []byte {
	root, err := source.ParseJSON("", v.Value)
	if err != nil || root.At(v.Pointer) == nil {
		return v.Value
	}
	*root.At(v.Pointer) = source.Node{Kind: source.String, Text: "wrong"}
	return root.JSON()
}

func (t *operationTest) reportNoCase(pos source.Position, keyword string, s input) {
	t.add(finding.Finding{Rule: rule.CaseNotFound, Severity: finding.Note, Pos: pos, Message: "found no request that breaks " + keyword + " in " + s.String()})
}
