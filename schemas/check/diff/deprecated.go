package diff

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// Usage counts the recorded calls that use something that either revision deprecates.
type Usage struct {
	// Kind is operation, parameter or property.
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
	// Project is the folder of the project, in a comparison of several.
	Project string `json:"project,omitempty"`
	// Calls counts the requests that use it. Responses counts the responses that have a property.
	Calls     int `json:"calls"`
	Responses int `json:"responses,omitempty"`

	// pos is in the new revision. It is zero for what only the old one deprecates.
	pos                 source.Position
	requests, responses counter
}

// deprecations finds what a call uses, under both revisions.
type deprecations struct {
	*comparison
	bySubject  map[string]*Usage
	operations map[*model.Operation]*Usage
	parameters map[*model.Parameter]*Usage
	properties map[declaredProperty]*Usage
}

type declaredProperty struct {
	owner *wire.Schema
	name  string
}

func (c *comparison) findDeprecations() *deprecations {
	d := &deprecations{c, map[string]*Usage{}, map[*model.Operation]*Usage{}, map[*model.Parameter]*Usage{}, map[declaredProperty]*Usage{}}
	for revision, contract := range []*model.Contract{c.old, c.now} {
		usage := func(kind, subject string, pos source.Position) *Usage {
			if d.bySubject[subject] == nil {
				d.bySubject[subject] = &Usage{Kind: kind, Subject: subject}
			}
			if contract == c.now {
				d.bySubject[subject].pos = pos
			}
			return d.bySubject[subject]
		}
		var visit func(s *model.Schema, subject string)
		seen := map[*model.Schema]bool{nil: true}
		visit = func(s *model.Schema, subject string) {
			if s == nil || seen[c.compiler.Merger.Resolve(s)] {
				return
			}
			seen[c.compiler.Merger.Resolve(s)] = true
			flat := c.compiler.Merger.Flat(s)
			for _, p := range flat.Properties {
				name := cmp.Or(c.names[revision].Subject(p.Schema), subject+"."+p.Name)
				if a := c.compiler.Merger.Flat(p.Schema); a.Deprecated && !a.Never {
					d.properties[declaredProperty{c.compiler.Schema(s), p.Name}] = usage("property", name, p.Pos)
				}
				visit(p.Schema, name)
			}
			for item := range flat.Subschemas(model.Item) {
				visit(item, subject+"[]")
			}
			for child := range flat.Subschemas(model.Part, model.Branch, model.Outcome, model.Dependent) {
				visit(child, subject)
			}
			for other := range flat.Subschemas(model.Member) {
				visit(other, subject+".*")
			}
		}
		for _, op := range model.Served(slices.Concat(contract.Operations, contract.Webhooks)) {
			if op.Deprecated {
				d.operations[op] = usage("operation", title(op), op.Pos)
			}
			for _, p := range op.Parameters {
				name, _ := parameterName(p)
				if c.isDeprecated(p) {
					d.parameters[p] = usage("parameter", title(op)+" "+name, p.Pos)
				}
				visit(p.Schema, title(op)+" "+name)
			}
			if op.Body != nil {
				for _, m := range op.Body.Content {
					visit(c.compiler.Payload(m, false).Schema, title(op)+" body")
				}
			}
			for _, r := range op.Responses {
				for _, m := range r.Content {
					visit(c.compiler.Payload(m, true).Schema, title(op)+" "+r.Status)
				}
			}
		}
	}
	return d
}

func (d *deprecations) count(c *call) {
	if len(d.bySubject) > 0 {
		d.countUnder(c, c.old)
		d.countUnder(c, c.now())
	}
}

// countUnder counts a call as one revision reads it.
func (d *deprecations) countUnder(c *call, read impl.Request) {
	op := c.operations[read.Route]
	if op == nil {
		return
	}
	used := func(u *Usage) {
		if u != nil {
			u.requests.add(c.Calls)
		}
	}
	sent, answered := wire.Request, wire.Response
	if read.Route.Webhook {
		sent, answered = answered, sent
	}
	used(d.operations[op])
	for i, p := range op.Parameters {
		if read.Given[i] != nil {
			used(d.parameters[p])
			d.visit(p.Schema, read.Given[i], sent, used)
		}
	}
	if len(d.properties) == 0 {
		return
	}
	if read.BodyType != "" {
		d.visit(d.bodySchema(op, read), validBody(read), sent, used)
	}
	if response := model.ResponseFor(op.Responses, strconv.Itoa(c.status)); response != nil {
		if m := mediaFor(response.Content, mediatype.Key(c.responseType)); m != nil {
			d.visit(d.compiler.Payload(m, true).Schema, c.response(), answered, func(u *Usage) { u.responses.add(c.Calls) })
		}
	}
}

// visit calls used for each deprecated property that a value has.
func (d *deprecations) visit(s *model.Schema, value []byte, direction wire.Direction, used func(*Usage)) {
	d.compiler.Schema(s).VisitProperties(value, &wire.Options{Direction: direction}, func(owner *wire.Schema, p *wire.Property) {
		if u := d.properties[declaredProperty{owner, p.Name}]; u != nil {
			used(u)
		}
	})
}

// usages returns the counts, the highest first.
func (d *deprecations) usages() []*Usage {
	for _, u := range d.bySubject {
		u.Calls, u.Responses = u.requests.count, u.responses.count
	}
	return orEmpty(slices.SortedFunc(maps.Values(d.bySubject), func(a, b *Usage) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Subject, b.Subject)) }))
}
