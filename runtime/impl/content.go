package impl

import (
	"bytes"
	"errors"
	"mime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/sse"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
)

// contentPlan is the media types of one body.
type contentPlan []*mediaPlan

type mediaPlan struct {
	*runtime.Media
	essence    string
	parameters map[string]string // except the charset
	wildcard   bool
	// inUTF8 are the usual Content-Types with a charset that select this media type.
	inUTF8 []string
	// header is the Content-Type that is sent. It is shared, so it has no spare capacity.
	header []string
	// equivalents are the media types, this one first, that have the same Go value.
	equivalents     contentPlan
	equivalentTypes []string

	// partHeaders holds the properties whose encodings declare headers.
	partHeaders map[string]*paramsPlan

	shape           func() *style.Shape
	form, multipart func() *style.Object
	formPlacement   func() formPlacement
}

func newContentPlan(content []runtime.Media) contentPlan {
	plan := make(contentPlan, len(content))
	for i := range content {
		plan[i] = newMediaPlan(&content[i])
	}
	for _, m := range plan {
		for _, charset := range [...]string{"; charset=utf-8", "; charset=UTF-8", ";charset=utf-8", ";charset=UTF-8"} {
			if selected, _ := plan.match(m.essence + charset); selected == m && !m.wildcard {
				m.inUTF8 = append(m.inUTF8, m.essence+charset)
			}
		}
		m.equivalents, m.equivalentTypes = contentPlan{m}, []string{m.Type}
		for _, other := range plan {
			if other != m && other.Kind == runtime.MediaJSON && m.Kind == runtime.MediaJSON && other.Schema == m.Schema && other.parameters == nil {
				m.equivalents, m.equivalentTypes = append(m.equivalents, other), append(m.equivalentTypes, other.Type)
			}
		}
	}
	return plan
}

func newMediaPlan(media *runtime.Media) *mediaPlan {
	m := &mediaPlan{Media: media, essence: mediatype.Essence(media.Type)}
	m.wildcard = strings.Contains(m.essence, "*")
	_, parameters, _ := mime.ParseMediaType(media.Type) // malformed parameters are ignored
	delete(parameters, "charset")
	if len(parameters) > 0 {
		m.parameters = parameters
	}
	sent := media.Type
	if m.wildcard {
		switch {
		case m.Kind == runtime.MediaJSON:
			sent = "application/json"
		case m.Kind == runtime.MediaText && mediatype.Covers(m.essence, "text/plain") > 0:
			sent = "text/plain"
		default:
			sent = "application/octet-stream"
		}
	}
	if (m.Kind == runtime.MediaText || m.LongText) && strings.HasPrefix(sent, "text/") && !strings.Contains(sent, "charset") {
		sent += "; charset=utf-8"
	}
	m.header, m.partHeaders = []string{sent}, map[string]*paramsPlan{}
	for _, e := range m.Encodings {
		if e.Headers.List != nil {
			m.partHeaders[e.Property] = new(paramsPlan)
			m.partHeaders[e.Property].prepare(e.Headers, nil)
		}
	}
	m.shape = sync.OnceValue(func() *style.Shape { return style.NewShape(m.Schema) })
	m.form = sync.OnceValue(func() *style.Object { return style.NewObject(m.Schema, style.Query, styled(m.Encodings, true)) })
	m.formPlacement = sync.OnceValue(func() formPlacement { return newFormPlacement(m) })
	m.multipart = sync.OnceValue(func() *style.Object { return style.NewObject(m.Schema, style.Verbatim, styled(m.Encodings, false)) })
	return m
}

// styled returns the properties whose encodings change how they are written. A multipart body labels its JSON instead.
func styled(encodings []runtime.Encoding, form bool) (fields []style.Field) {
	for _, e := range encodings {
		if e.Style != "" {
			fields = append(fields, style.Field{Name: e.Property, Style: style.Named[e.Style], Explode: e.Explode, AllowReserved: e.AllowReserved})
		} else if form && mediatype.IsJSON(e.ContentType) {
			fields = append(fields, style.Field{Name: e.Property, Style: style.JSON, Explode: true})
		}
	}
	return fields
}

// named returns the media type that is written as declared, or nil.
func (c contentPlan) named(declared string) *mediaPlan {
	for _, m := range c {
		if m.Type == declared {
			return m
		}
	}
	return nil
}

// match returns the most exact media type that covers a Content-Type, or nil,
// and the kind of such a body.
func (c contentPlan) match(contentType string) (*mediaPlan, runtime.MediaKind) {
	if m := c.named(contentType); m != nil && !m.wildcard {
		return m, m.Kind
	}
	for _, m := range c {
		if slices.Contains(m.inUTF8, contentType) {
			return m, m.Kind
		}
	}
	essence := mediatype.Essence(contentType)
	if strings.ContainsAny(essence, ", \t") {
		return nil, 0 // not even under a wildcard, since another server may read one type out of it
	}
	var best *mediaPlan
	bestRank := 0
	for _, m := range c {
		if exactness := mediatype.Covers(m.essence, essence); exactness > 0 {
			if rank := 3*exactness + m.parameterRank(contentType); rank > bestRank {
				best, bestRank = m, rank
			}
		}
	}
	switch {
	case best == nil:
		return nil, 0
	case !best.wildcard || best.Kind == runtime.MediaBinary || best.Kind == runtime.MediaText:
		return best, best.Kind
	}
	// Under a wildcard, the request's Content-Type decides how the schema can be checked.
	if kind, known := mediatype.Syntax(essence); known && !kind.Streamed() && best.Kind != runtime.MediaUnchecked {
		return best, kind
	}
	return best, runtime.MediaUnchecked
}

// parameterRank ranks the declared parameters: 2 if a Content-Type has them all, 1 if there are none.
func (m *mediaPlan) parameterRank(contentType string) int {
	if m.parameters == nil {
		return 1
	}
	_, given, _ := mime.ParseMediaType(contentType)
	for name, value := range m.parameters {
		if !strings.EqualFold(given[name], value) {
			return 0
		}
	}
	return 2
}

func (c contentPlan) types() string {
	var names []string
	for _, m := range c {
		if m.Kind != runtime.MediaUnchecked {
			names = append(names, m.Type)
		}
	}
	return strings.Join(names, ", ")
}

// negotiate returns the index of the offer that Accept prefers. If it allows
// none, that is the first, as RFC 9110 allows.
func negotiate(accept, offers []string) int {
	if clearlyPrefersFirst(accept, offers) {
		return 0
	}
	best, bestQuality, bestExactness := 0, 0.0, 0
	for i, offer := range offers {
		quality, exactness := qualityOf(accept, offer)
		if quality > bestQuality || quality > 0 && quality == bestQuality && exactness > bestExactness {
			best, bestQuality, bestExactness = i, quality, exactness
		}
	}
	return best
}

// clearlyPrefersFirst reports whether Accept is one of the usual ones that choose the first offer: absent, */*, or a list that starts with it.
func clearlyPrefersFirst(accept, offers []string) bool {
	if len(accept) != 1 {
		return len(accept) == 0
	}
	// Only an offer with parameters can be named more exactly, and then by a range that has them too.
	if rest, ok := strings.CutPrefix(accept[0], offers[0]); ok {
		return rest == "" || rest[0] == ',' && strings.IndexByte(rest, ';') < 0 && strings.IndexByte(offers[0], '*') < 0
	}
	return accept[0] == "*/*" && !slices.Contains(offers, "*/*")
}

var withoutSpace = strings.NewReplacer(" ", "", "\t", "")

// qualityOf returns the weight of the most exact range that covers an offer.
func qualityOf(accept []string, offer string) (quality float64, exactness int) {
	essence := mediatype.Essence(offer)
	for _, line := range accept {
		for mediaRange := range strings.SplitSeq(line, ",") {
			mediaRange, weight, weighted := strings.Cut(strings.ToLower(withoutSpace.Replace(strings.TrimLeft(mediaRange, " "))), ";q=")
			rank := max(mediatype.Covers(mediatype.Essence(mediaRange), essence), min(mediatype.Covers(essence, mediatype.Essence(mediaRange)), 1))
			if strings.EqualFold(mediaRange, withoutSpace.Replace(offer)) {
				rank++
			}
			if rank > exactness {
				quality, exactness = 1, rank
				if weighted {
					quality, _ = strconv.ParseFloat(weight, 64) // a malformed weight counts as 0
				}
			}
		}
	}
	return quality, exactness
}

// appendBody appends a JSON value as a body of a kind that is neither multipart nor streamed.
func (m *mediaPlan) appendBody(b, value []byte) ([]byte, error) {
	switch {
	case m.Kind == runtime.MediaForm && value[0] == '{':
		return m.form().Write(b, value)
	case m.Kind == runtime.MediaLines && value[0] == '[':
		for item := range wire.Elements(value) {
			b = m.appendLine(b, item)
		}
		return b, nil
	case m.Kind == runtime.MediaForm || m.Kind == runtime.MediaLines || m.Kind == runtime.MediaMultipart:
		return b, errors.New("has a type that " + m.essence + " cannot carry")
	case m.Kind == runtime.MediaJSON:
		return append(b, value...), nil
	}
	text, err := m.shape().Text(value)
	return append(b, text...), err
}

func (m *mediaPlan) sequence() bool { return strings.HasSuffix(m.essence, "json-seq") }

func (m *mediaPlan) appendLine(b, item []byte) []byte {
	if m.sequence() {
		b = append(b, sse.RecordSeparator)
	}
	start := len(b)
	b = append(b, item...)
	// In JSON a line break is always white space.
	for rest := b[start:]; bytes.IndexByte(rest, '\n') >= 0; {
		rest = rest[bytes.IndexByte(rest, '\n'):]
		rest[0] = ' '
	}
	return append(b, '\n')
}
