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

// site is a parameter or a body, whose value a case replaces.
type site struct {
	// param is nil for the body.
	param  *model.Parameter
	schema *model.Schema
	pos    source.Position
	// textual is whether values travel as text, in which types do not show.
	textual bool
	with    func(value []byte) draft
}

func (s site) String() string {
	if s.param == nil {
		return "the body"
	}
	return "the " + s.param.In + " parameter " + s.param.Name
}

// violateParams sends a case for each constraint of the parameters.
func (t *trial) violateParams(base draft) {
	for i, p := range t.op.Parameters {
		s := site{
			param: p, schema: t.params.Properties[i].Schema, pos: p.Pos, textual: t.route.Params.List[i].Style != "json",
			with: func(value []byte) draft { return base.withParam(i, p, value) },
		}
		if d := s.with(nil); p.Required && p.In != "path" {
			if t.refused(d, p) != nil && t.confirms(t.params, candidate.Object(t.params, d.params), false) {
				t.sendViolating(d, p.Pos, "lacks "+s.String())
			} else {
				t.noCase(p.Pos, "required", s)
			}
		}
		t.violate(s)
	}
}

// violateBody sends a case for each constraint of the media type that base has.
func (t *trial) violateBody(base draft) {
	s := site{schema: base.payload.Schema, pos: base.media.Pos, with: func(value []byte) draft {
		d := base
		d.body = value
		return d
	}}
	switch base.payload.Kind {
	case runtime.MediaJSON:
		if d := s.with([]byte(`{"`)); t.refused(d, nil) != nil {
			t.sendViolating(d, s.pos, "has a body that is not JSON")
		}
	case runtime.MediaBinary:
		s.schema, s.textual = &model.Schema{Types: wire.String, Length: t.Merger.Flat(s.schema).Length}, true
	default:
		s.textual = base.payload.Kind != runtime.MediaLines
	}
	if s.schema != nil {
		t.violate(s)
	}
}

// violateEnvelope sends no body, and one of a media type that is not declared.
func (t *trial) violateEnvelope(base draft) {
	bodiless, foreign := base, base
	bodiless.media, foreign.contentType = nil, "application/x-undeclared"
	if t.refused(bodiless, nil) != nil {
		t.sendViolating(bodiless, t.op.Body.Pos, "lacks the body")
	}
	if refusal, _ := t.verdict(foreign); refusal != nil && errors.Is(refusal, runtime.ErrUnsupportedMediaType) {
		t.sendViolating(foreign, t.op.Body.Pos, "has a media type that is not declared")
	}
}

// refused returns what a generated server finds wrong with one parameter of a draft or, for nil, with its body.
func (t *trial) refused(d draft, p *model.Parameter) (violations []runtime.Violation) {
	if refusal, _ := t.verdict(d); refusal != nil { // what cannot be sent is no case
		for _, v := range refusal.Violations() {
			if at(p)(v) {
				violations = append(violations, v)
			}
		}
	}
	return violations
}

func (t *trial) violate(s site) {
	key := t.resolved(s.schema)
	if t.violations[key] == nil {
		t.violations[key] = slices.Collect(t.Samples.Violations(s.schema, wire.Request))
	}
	for _, v := range t.violations[key] {
		if t.ctx.Err() != nil || t.silent {
			return
		}
		pos := cmp.Or(v.Pos, s.pos)
		typed := s.textual && (v.Keyword == "type" || v.Keyword == "x-charter-version") && v.Value != nil
		if typed {
			v.Value = mistyped(v)
		}
		var violations []runtime.Violation
		if v.Value != nil {
			violations = t.refused(s.with(v.Value), s.param)
		}
		switch {
		case typed && v.Keyword == "type" && !slices.ContainsFunc(violations, aboutType):
			// Any text is a string, so no request breaks this.
		case violations != nil && t.confirms(s.schema, v.Value, false):
			t.sendViolating(s.with(v.Value), pos, "breaks "+v.Keyword+" "+strings.TrimPrefix("at "+v.Pointer+" ", "at  ")+"in "+s.String())
		case s.textual && v.Value != nil && t.ofAnotherType(s.schema, v):
			// It speaks of a type that cannot be there, as uniqueItems on a string does.
		default:
			t.noCase(pos, v.Keyword, s)
		}
	}
}

// ofAnotherType reports whether the place that is wrong has a list or an object where its schema takes none.
func (r *run) ofAnotherType(s *model.Schema, v sample.Violation) bool {
	invalid, ok := errors.AsType[*wire.Invalid](r.Schema(s).Validate(v.Value, &wire.Options{Direction: wire.Request}))
	return ok && slices.Contains([]string{"uniqueItems", "minItems", "maxItems", "minProperties", "maxProperties"}, v.Keyword) &&
		slices.ContainsFunc(invalid.Violations, func(w wire.Violation) bool { return w.Code == "type" && w.Pointer == v.Pointer })
}

func aboutType(v runtime.Violation) bool { return v.Code == "type" || v.Code == "syntax" }

// mistyped returns the value with a word at the place that is wrong. As text, no other wrong type is plainly so.
func mistyped(v sample.Violation) []byte {
	root, err := source.ParseJSON("", v.Value)
	if err != nil || root.At(v.Pointer) == nil {
		return v.Value
	}
	*root.At(v.Pointer) = source.Node{Kind: source.String, Text: "wrong"}
	return root.JSON()
}

func (t *trial) noCase(pos source.Position, keyword string, s site) {
	t.add(finding.Finding{Rule: rule.CaseNotFound, Severity: finding.Note, Pos: pos, Message: "found no request that breaks " + keyword + " in " + s.String()})
}
