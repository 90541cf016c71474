package impl

import (
	"net/http"
	"slices"

	"github.com/charter/charter/runtime"
)

// partHead is the declared headers of one part of a multipart body.
type partHead struct {
	property string
	header   http.Header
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

// checkHeads validates the headers of parts against their encodings.
func (in *messageReader) checkHeads(m *mediaPlan, heads []partHead) {
	for _, head := range heads {
		part := messageReader{limits: in.limits, options: in.options}
		part.options.Limits.PatternSteps = max(in.limits.PatternSteps/len(heads), 1) // all share one budget
		part.readHeaders(m.partHeaders[head.property], head.header, nil)
		for _, v := range part.violations {
			v = runtime.Violation{In: runtime.InBody, Pointer: pointerTo(head.property), Code: v.Code, Message: "has a part whose header " + v.Name + v.Pointer + " " + v.Message}
			if !slices.Contains(in.violations, v) {
				in.add(v)
			}
		}
	}
}

// headsOf writes the values of parts' headers, which are JSON objects by property.
func (m *mediaPlan) headsOf(values map[string][]byte) (heads []partHead, violations []runtime.Violation) {
	for property, object := range values {
		if plan := m.partHeaders[property]; plan != nil {
			out := paramTexts{header: http.Header{}}
			plan.split(&out, object)
			violations = append(violations, plan.write(&out)...)
			heads = append(heads, partHead{property, out.header})
		}
	}
	return heads, violations
}
