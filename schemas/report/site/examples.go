package site

import (
	"cmp"

	"github.com/charter/charter/runtime/wire"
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
	media := p.View.RequestMedia(op)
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
		examples.add("Go", p.Options.GoCall(p.View.Call(r, request)))
	}
	return examples
}

// namedExample is one of several examples of a request's body.
type namedExample struct {
	Title, Description string
	Panel              *panel
}

// BodyExamples returns the contract's examples of the request's body, if it has several.
func (p *page) BodyExamples() (all []namedExample) {
	media := p.View.RequestMedia(p.Operation)
	if len(media.Examples) < 2 {
		return nil
	}
	d, _ := p.directions()
	for _, e := range p.View.WrittenExamples(media, d) {
		all = append(all, namedExample{cmp.Or(e.Summary, e.Name), e.Description, &panel{Title: "Body", Examples: []example{{media.Type, e.Text}}}})
	}
	return all
}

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
		for _, e := range p.View.WrittenExamples(m, d) {
			if e.Text != first {
				examples.add(r.Status+" "+cmp.Or(e.Name, e.Summary), e.Text)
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
