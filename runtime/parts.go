package runtime

import (
	"context"
	"net/http"
	"slices"
)

// partHead is the declared headers of one part of a multipart body.
type partHead struct {
	property string
	header   http.Header
}

// PartHeaders returns, for each of a property's parts in a multipart request,
// the headers that its encoding declares. They have been validated.
func PartHeaders(ctx context.Context, property string) (headers []http.Header) {
	for _, head := range scopeOf(ctx).parts {
		if head.property == property {
			headers = append(headers, head.header)
		}
	}
	return headers
}

// PartHeader adds a header to each of a property's parts in a multipart request.
func PartHeader(property, name, value string) CallOption {
	return CallOption{func(c *Call) {
		c.partHeaders = append(c.partHeaders, partHead{property, http.Header{http.CanonicalHeaderKey(name): {value}}})
	}}
}

// noteHead keeps those of a part's headers that its encoding declares, and returns their size.
func (a *attachments) noteHead(m *mediaPlan, property string, header http.Header) (size int64) {
	plan := m.partHeaders[property]
	if plan == nil {
		return 0
	}
	declared := http.Header{}
	for i := range plan.list {
		name := plan.list[i].header
		for _, line := range header[name] {
			declared[name], size = append(declared[name], line), size+int64(len(line))
		}
	}
	a.heads = append(a.heads, partHead{property, declared})
	return size
}

// checkHeads holds the headers of parts against their encodings.
func (in *intake) checkHeads(m *mediaPlan, heads []partHead) {
	for _, head := range heads {
		part := intake{limits: in.limits, options: in.options}
		part.options.Limits.PatternSteps = max(in.limits.PatternSteps/len(heads), 1) // all share one budget
		part.readParams(m.partHeaders[head.property], &paramSource{header: head.header}, nil)
		for _, v := range part.violations {
			v = Violation{In: InBody, Pointer: pointerTo(head.property), Code: v.Code, Message: "has a part whose header " + v.Name + v.Pointer + " " + v.Message}
			if !slices.Contains(in.violations, v) {
				in.add(v)
			}
		}
	}
}

// headsOf writes the values of parts' headers, which are JSON objects by property.
func (m *mediaPlan) headsOf(values map[string][]byte) (heads []partHead, violations []Violation) {
	for property, object := range values {
		if plan := m.partHeaders[property]; plan != nil {
			out := paramTexts{header: http.Header{}}
			violations = append(violations, plan.write(&out, object)...)
			heads = append(heads, partHead{property, out.header})
		}
	}
	return heads, violations
}
