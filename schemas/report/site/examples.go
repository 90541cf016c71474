package site

import (
	"cmp"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/view"
)

// panel is a box of examples, of which a reader sees one at a time.
type panel struct {
	Title string
	// Origin is the server that the examples name, which a served page replaces by its own.
	Origin   string
	Examples []example
}

type example struct{ Title, Code string }

func (p *panel) add(title, code string) {
	if code != "" {
		p.Examples = append(p.Examples, example{title, code})
	}
}

// Request returns the examples of the operation's request.
func (p *page) Request() *panel {
	op, examples := p.Operation, &panel{Title: "Request"}
	media := p.mainRequestMedia()
	if p.Kind == view.WebhookPage {
		if media != nil {
			examples.add(media.Type, p.View.Response(media, wire.Response))
		}
		return examples
	}
	r, request := p.View.Request(op, media)
	if request == nil {
		return examples
	}
	examples.Origin = view.Origin(op)
	examples.add("curl", p.View.Curl(r, request))
	if p.Options.GoCall != nil {
		values := p.View.Values(r)
		examples.add("Go", p.Options.GoCall(op, values.Params, values.MediaType, values.Body))
	}
	return examples
}

// mainRequestMedia returns nil if there is no body, or one that can only be empty and may be left out.
func (p *page) mainRequestMedia() *model.Media {
	body := p.Operation.Body
	if body == nil {
		return nil
	}
	media := view.MainMedia(body.Content)
	if media != nil && !body.Required && p.View.IsEmptyObject(media.Schema) {
		return nil
	}
	return media
}

// HasBody reports whether the request's body can hold anything.
func (p *page) HasBody() bool { return p.mainRequestMedia() != nil }

// Responses returns an example of each response. The codes have the examples of failures that they describe.
func (p *page) Responses() *panel {
	_, d := p.directions()
	examples := &panel{Title: "Response"}
	for _, r := range p.Operation.Responses {
		m := view.MainMedia(r.Content)
		if m == nil || !p.Succeeds(r) && m.Examples == nil && (m.Type == "application/problem+json" || p.View.ErrorBody != nil) {
			continue
		}
		first := p.View.Response(m, d)
		examples.add(r.Status, first)
		for i, e := range m.Examples {
			one := *m
			one.Examples = m.Examples[i : i+1]
			if i > 0 && p.View.IsValid(&one, d) && p.View.Response(&one, d) != first {
				examples.add(r.Status+" "+cmp.Or(e.Name, e.Summary), p.View.Response(&one, d))
			}
		}
	}
	return examples
}

// Failure returns the response with a code.
func (p *page) Failure(code *view.Page) *panel {
	mediaType, body := p.View.Failure(code.Code)
	examples := &panel{Title: "Response"}
	examples.add(mediaType, view.Indent(body))
	return examples
}

// Sample returns a value of the page's schema.
func (p *page) Sample() *panel {
	examples := &panel{Title: "Example"}
	examples.add("JSON", view.Indent(p.View.Example(p.Schema, wire.Neutral)))
	return examples
}
