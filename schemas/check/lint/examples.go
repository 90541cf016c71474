package lint

import (
	"cmp"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/validate"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// exampleChecker validates each example once against each of its schemas.
type exampleChecker struct {
	*linter
	seen    map[example]bool
	skipped int
}

type example struct {
	value     *source.Node
	schema    *model.Schema
	direction wire.Direction
}

// checkExamples checks examples and defaults, and returns the number of examples.
func (l *linter) checkExamples() int {
	c := exampleChecker{linter: l, seen: map[example]bool{}}
	for _, s := range l.schemas {
		if s.Retired {
			continue
		}
		for _, value := range s.Examples {
			c.check(example{value, s, wire.Neutral})
		}
		if s.Default != nil {
			for _, f := range l.violations(example{s.Default, s, wire.Neutral}) {
				f.Rule, f.Severity, f.Message = rule.DefaultInvalid, finding.Warning, "the default breaks its schema: "+f.Message
				l.Findings = append(l.Findings, f.WithFix("Fix the default or remove it."))
			}
		}
	}
	for _, op := range l.contract.Operations {
		c.operation(op, wire.Request, wire.Response)
	}
	for _, op := range l.contract.Webhooks {
		c.operation(op, wire.Response, wire.Request)
	}
	if c.skipped > 0 {
		l.NotChecked = append(l.NotChecked, "contract: "+finding.Count(c.skipped, "example")+" written as the text of a media type other than JSON")
	}
	return len(c.seen)
}

func (c *exampleChecker) operation(op *model.Operation, request, response wire.Direction) {
	for _, p := range parameters(op) {
		for _, e := range p.Examples {
			c.check(example{e.Value, p.Schema, wire.Neutral})
		}
	}
	if op.Body != nil {
		c.content(op.Body.Content, request)
	}
	for _, r := range op.Responses {
		c.content(r.Content, response)
	}
}

func (c *exampleChecker) content(content []*model.Media, direction wire.Direction) {
	for _, media := range content {
		s := cmp.Or(media.Schema, media.ItemSchema)
		if s == nil || media.Examples == nil {
			continue
		}
		kind := mediatype.KindOf(media.Type, c.compiler.Schema(s))
		for _, e := range media.Examples {
			switch isSequence := e.Value.Kind == source.Array && kind.Streamed() && c.merger.Types(s)&wire.Array == 0; {
			case e.Value.Kind == source.String && kind != runtime.MediaJSON && kind != runtime.MediaText:
				c.skipped++
			case isSequence:
				for _, item := range e.Value.Items {
					c.check(example{item, s, direction})
				}
			default:
				c.check(example{e.Value, s, direction})
			}
		}
	}
}

func (c *exampleChecker) check(e example) {
	if c.seen[e] {
		return
	}
	c.seen[e] = true
	for _, f := range c.violations(e) {
		f.Rule, f.Message = rule.ExampleInvalid, "the example breaks its schema: "+f.Message
		c.Findings = append(c.Findings, f.WithFix("Fix the example, or the schema in %s.", cmp.Or(c.merger.Resolve(e.schema).Name, e.schema.Pos.File)))
	}
}

func (l *linter) violations(e example) finding.List {
	v := validate.Validator{Schema: l.compiler.Schema(e.schema), Options: wire.Options{Direction: e.direction}}
	return v.Node(l.merger.OnWire(e.value, e.schema))
}
