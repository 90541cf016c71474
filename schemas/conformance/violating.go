package conformance

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// violator sends the violating cases of one media type.
type violator struct {
	*session
	base draft
	// usual is the reply to base. If that was refused as invalid too, a refusal shows nothing.
	usual *reply
}

// sendViolations sends a case for each constraint of the inputs.
func (s *session) sendViolations(base draft, inputs []int, usual *reply) {
	v := violator{s, base, usual}
	for _, input := range inputs {
		if input == inBody {
			v.violateBody(base.media == s.subject.minimal()[0].media)
		} else if s.subject.fixed[input] == nil {
			v.violateParam(input)
		}
	}
}

func (v violator) violateParam(input int) {
	t, at := v.subject, place{input: input}
	p := t.Parameters[input]
	if d := v.base.with(input, nil); p.Required && p.In != "path" {
		if t.violationsOf(d, input) != nil {
			v.sendViolating(d, at, p.Pos, "lacks "+t.inputName(input), nil)
		} else {
			v.reportNoCase(p.Pos, "required", input)
		}
	}
	v.violateSchema(input, v.base.schema(input), p.Pos, t.Route.Params.List[input].Style != "json")
}

// violateBody sends a case for each constraint of the media type. For the first one it also sends no body, and an undeclared type.
func (v violator) violateBody(isFirst bool) {
	t, at, pos := v.subject, place{input: inBody}, v.base.media.Pos
	schema, kind := v.base.payload.Schema, v.base.payload.Kind
	if d := v.base.with(inBody, []byte(`{"`)); kind == runtime.MediaJSON && t.violationsOf(d, inBody) != nil {
		v.sendViolating(d, place{inBody, "/~syntax"}, pos, "has a body that is not JSON", nil)
	}
	if kind == runtime.MediaBinary {
		schema = &model.Schema{Types: wire.String, Length: t.Merger.Flat(schema).Length}
	}
	if schema != nil {
		v.violateSchema(inBody, schema, pos, kind != runtime.MediaJSON && kind != runtime.MediaLines)
	}
	if !isFirst {
		return
	}
	noBody, undeclaredType := v.base, v.base
	noBody.media, noBody.body, undeclaredType.contentType = nil, nil, "application/x-undeclared"
	if t.violationsOf(noBody, inBody) != nil {
		v.sendViolating(noBody, at, t.Operation.Body.Pos, "lacks the body", nil)
	}
	if rejection, _ := t.validateDraft(undeclaredType); rejection != nil && errors.Is(rejection, runtime.ErrUnsupportedMediaType) {
		v.sendViolating(undeclaredType, place{inBody, "/~type"}, t.Operation.Body.Pos, "has a media type that is not declared", nil)
	}
}

// violationsOf returns the violations in one input of a draft.
func (t *operation) violationsOf(d draft, input int) (violations []runtime.Violation) {
	var p *model.Parameter
	if input != inBody {
		p = t.Parameters[input]
	}
	if rejection, _ := t.validateDraft(d); rejection != nil { // a draft that cannot be encoded is skipped
		for _, v := range rejection.Violations() {
			if violationIn(p)(v) {
				violations = append(violations, v)
			}
		}
	}
	return violations
}

// violateSchema breaks each constraint of an input. isText is true if values are sent as text, which does not show their types.
func (v violator) violateSchema(input int, schema *model.Schema, pos source.Position, isText bool) {
	t := v.subject
	for c := range t.Samples.Violations(schema, wire.Request) {
		if t.stopped() || t.unresponsive {
			return
		}
		c.Pos = cmp.Or(c.Pos, pos)
		typed := isText && (c.Keyword == "type" || c.Keyword == "x-charter-version") && c.Value != nil
		if typed {
			c.Value = withWrongType(c)
		}
		var violations []runtime.Violation
		if c.Value != nil && isText {
			violations = t.violationsOf(v.base.with(input, c.Value), input)
		}
		switch {
		case typed && c.Keyword == "type" && !slices.ContainsFunc(violations, isTypeError):
			// Any text is a string, so no request breaks this.
		case violations != nil || c.Value != nil && !isText:
			v.sendBroken(input, schema, c)
		case c.Value != nil && t.isForOtherType(schema, c):
			// The keyword is for a type that the schema does not allow, like uniqueItems on a string.
		default:
			v.reportNoCase(c.Pos, c.Keyword, input)
		}
	}
	if isText {
		return
	}
	for c := range t.Samples.WrongTypes(schema, wire.Request) {
		if t.stopped() || t.unresponsive {
			return
		}
		c.Pos = cmp.Or(c.Pos, pos)
		v.sendBroken(input, schema, c)
	}
}

// sendBroken sends the usual request with the wrong part of c, or all of c if the part alone is wrong in another way.
func (v violator) sendBroken(input int, schema *model.Schema, c sample.Violation) {
	t, at, value := v.subject, place{input, c.Pointer}, c.Value
	if !c.InBranch {
		table, options := t.Schema(schema), &wire.Options{Direction: wire.Request}
		grafted := graft(v.base.value(input), value, c.Pointer)
		if bytes.Equal(grafted, value) || fmt.Sprint(table.Validate(grafted, options)) == fmt.Sprint(table.Validate(value, options)) {
			value = grafted
		}
	}
	what := "breaks " + c.Keyword + " " + t.describe(at)
	if c.Keyword == "type" && resource.Parse(value).At(c.Pointer).Is(source.Null) {
		what = hasNull + t.describe(at)
	}
	v.sendViolating(v.base.with(input, value), at, c.Pos, what, schema)
}

const hasNull = "has null "

// sendViolating sends one case. Unless schema is nil, jsonschema/v5 must confirm that the value breaks it before the server is blamed.
func (v violator) sendViolating(d draft, at place, pos source.Position, what string, schema *model.Schema) {
	t := v.subject
	d = d.testing(at)
	d.violates, d.what = true, "a request that "+what
	t.outcome.Coverage.Constraints++
	got := v.sendCase(d)
	switch {
	case got == nil:
		t.outcome.Requests.Withheld++
		return
	case got.crashed():
	case got.accepted():
		if schema != nil && !t.oracleAgrees(schema, d.value(at.input), false) {
			return
		}
		v.reportAccepted(got, at, pos, what)
	case got.hasStatus(http.StatusNotImplemented):
		t.report(finding.Error, rule.ViolationAccepted, pos, got, "the server did not reject a request that %s: it failed with %s", what, got)
	case !isValidationStatus(got.StatusCode) && (!got.isNotFound() || d.target() == nil || d.target().In != "path"),
		v.usual.err == nil && isValidationStatus(v.usual.StatusCode):
		t.outcome.Requests.Inconclusive++
		return
	}
	t.outcome.Coverage.Tested++
}

// reportAccepted makes one finding of all the nulls that an operation accepts, since a decoder reads them all as absent.
func (v violator) reportAccepted(got *reply, at place, pos source.Position, what string) {
	t, key := v.subject, ""
	if strings.HasPrefix(what, hasNull) {
		key = hasNull
	}
	if i, known := t.reported[key]; known {
		t.outcome.Findings[i].Fix += "\n# It also accepted null " + finding.Printable(t.describe(at)) + "."
		return
	}
	f := t.finding(finding.Error, rule.ViolationAccepted, pos, "the server accepted a request that %s: it answered %s", what, got)
	t.add(key, f.WithFix("%s", script(got)))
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

func (v violator) reportNoCase(pos source.Position, keyword string, input int) {
	t := v.subject
	t.outcome.Coverage.Constraints++
	message := "found no request that breaks " + keyword + " in " + t.inputName(input)
	t.add(pos.String()+message, finding.Finding{Rule: rule.CaseNotFound, Severity: finding.Note, Pos: pos, Message: message})
}
