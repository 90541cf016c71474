package impl

import (
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// Parameters and forms are first read in place, which works if each text is a valid scalar, or an
// item of a list of them. Any other message becomes JSON, so only that path words a violation.

// placement says where the texts of parameters are.
type placement struct {
	table          *wire.FieldTable
	path, headers  []*paramPlan
	query, cookies style.Keys
}

// newPlacement returns nil for parameters that must always become JSON.
func newPlacement(p *paramsPlan) *placement {
	places := &placement{table: wire.NewFieldTable(p.schema)}
	if places.table == nil {
		return nil
	}
	for i := range p.list {
		q := &p.list[i]
		q.slot = style.NewSlot(&q.Field, places.table, i)
		switch {
		case q.in == runtime.InQueryString || q.header == "Host" || q.header == "Set-Cookie":
			return nil
		case q.in == runtime.InPath:
			places.path = append(places.path, q)
		case q.in == runtime.InHeader:
			places.headers = append(places.headers, q)
		case q.in == runtime.InQuery:
			places.query.Add(q.slot)
		case q.in == runtime.InCookie:
			places.cookies.Add(q.slot)
		}
		if q.fallback != "" {
			places.table.SetDefault(i, []byte(q.fallback))
		}
	}
	return places
}

// readParams validates the parameters and passes them to decode, which may be nil. See [wire.Confirmed] for encode.
func (in *messageReader) readParams(p *paramsPlan, source *paramSource, decode func(*wire.Fields), encode func(*wire.Encoder, string)) {
	switch {
	case len(p.list) == 0:
	case in.placer != nil && in.readParamsInPlace(p.placement(), source, decode):
	case decode == nil:
		in.readParamsAsJSON(p, source, nil)
	default:
		fields := in.fields()
		in.readParamsAsJSON(p, source, wire.Confirmed(func(d *wire.Decoder) { fields.ReadJSON(d, decode) }, encode))
	}
}

func (in *messageReader) fields() *wire.Fields {
	if in.placer == nil {
		return new(wire.Fields)
	}
	return &in.placer.Fields
}

// placement is prepared on first use, since a client has no use for that of a request.
func (p *paramsPlan) placement() *placement {
	p.placed.Do(func() { p.places = newPlacement(p) })
	return p.places
}

func (in *messageReader) readParamsInPlace(places *placement, source *paramSource, decode func(*wire.Fields)) bool {
	if places == nil {
		return false
	}
	f := in.placer
	f.Begin(places.table, &in.options, len(source.query))
	for _, q := range places.path {
		switch {
		case q.variable < 0:
		case source.plainPath && q.slot.IsScalar():
			f.Set(q.slot.Index, source.variables[q.variable])
		case !f.PlaceText(&q.slot, source.variables[q.variable]):
			return false
		}
	}
	for _, q := range places.headers {
		if lines := source.header[q.header]; len(lines) > 1 || len(lines) == 1 && !f.PlaceText(&q.slot, lines[0]) {
			return false
		}
	}
	if source.query != "" && !places.query.IsEmpty() && !f.PlaceQuery(&places.query, source.query) {
		return false
	}
	if !places.cookies.IsEmpty() {
		for _, line := range source.header["Cookie"] {
			if !f.PlaceCookies(&places.cookies, line) {
				return false
			}
		}
	}
	if source.defaults {
		f.AddDefaults()
	}
	return f.ReadTexts(decode)
}

// formPlacement says which key of a form is which property. Its table is nil for a form that must always become JSON.
type formPlacement struct {
	table *wire.FieldTable
	keys  *style.Keys
}

func newFormPlacement(m *mediaPlan) (places formPlacement) {
	places.table = wire.NewFieldTable(m.Schema)
	if places.table != nil {
		places.keys = m.form().Keys(places.table)
	}
	return places
}

// Form reports whether it has validated a form in place, while decode built its value. If not, the caller must use Body.
//
//go:noinline
func (x *Exchange) Form(decode func(*wire.Fields)) bool {
	x.readBody = x.in.readFormInPlace(decode)
	return x.readBody
}

func (in *messageReader) readFormInPlace(decode func(*wire.Fields)) bool {
	if !in.formPending {
		return false
	}
	places, f := in.media.formPlacement(), in.placer
	if places.table == nil {
		return false
	}
	f.Begin(places.table, &in.options, len(in.raw))
	return f.PlaceQuery(places.keys, string(in.raw)) && f.ReadTexts(decode)
}

// transcodePendingForm turns a form into JSON after all. What is malformed in a body is listed before the parameters' violations.
func (in *messageReader) transcodePendingForm() {
	later := in.violations
	in.formPending, in.violations = false, nil
	in.transcodeForm()
	for _, v := range later {
		in.add(v)
	}
}
