package impl

import (
	"net/http"
	"reflect"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// Parameters and forms are first read in place, which can only find them valid. Any other
// message becomes one JSON object, so only that path words a violation.

// placement says where the texts of parameters are.
type placement struct {
	table   *wire.FieldTable
	path    []pathSlot
	headers []headerSlot
	// These are nil if there is no such parameter.
	query, cookies *style.Keys
}

type pathSlot struct {
	style.Slot
	variable int
}

type headerSlot struct {
	style.Slot
	name string
}

// newPlacement returns nil for parameters that must always become JSON.
func newPlacement(p *paramsPlan) *placement {
	table := wire.NewFieldTable(p.schema)
	if table == nil {
		return nil
	}
	places, pairs, onlySpans := &placement{table: table}, map[runtime.Location][]style.Slot{}, true
	for i, place := range table.Places() {
		q := &p.list[i]
		slot := style.NewSlot(&q.Field, place)
		onlySpans = onlySpans && q.variable >= 0 && slot.IsScalar() && table.SetSpan(place, q.variable)
		switch {
		case q.in == runtime.InQueryString || q.header == "Host" || q.header == "Set-Cookie":
			return nil
		case q.variable >= 0:
			places.path = append(places.path, pathSlot{slot, q.variable})
		case q.in == runtime.InHeader:
			places.headers = append(places.headers, headerSlot{slot, q.header})
		default:
			pairs[q.in] = append(pairs[q.in], slot)
		}
		if q.fallback != "" {
			table.SetDefault(place, []byte(q.fallback))
		}
	}
	for in, keys := range map[runtime.Location]**style.Keys{runtime.InQuery: &places.query, runtime.InCookie: &places.cookies} {
		if pairs[in] != nil {
			*keys = style.NewKeys(table, pairs[in])
			if *keys == nil {
				return nil
			}
		}
	}
	if onlySpans {
		p.pathTable = table
	}
	return places
}

// Params validates the parameters, and returns a pointer to their struct. v points to a zero struct of that type, which
// is the result if it can stay on the caller's stack. If v is nil, the parameters are only validated.
//
//go:noinline
func (x *Exchange) Params(v any) any {
	x.readParams = true
	if m, table := &x.match, x.plan.params.pathTable; table != nil && !m.Escaped && x.readsSpans && table.ReadSpans(m.Path, m.Spans(), v) {
		return v
	}
	return x.placeParams(v)
}

func (x *Exchange) placeParams(v any) any {
	places := x.plan.params.places
	placed := places != nil && x.in.placer != nil && x.place(places)
	if placed && x.in.placer.ReadTexts(v) {
		return v
	}
	return paramsOnHeap(x, reflect.TypeOf(v), placed)
}

// paramsOnHeap is Params for those that need a decoder. t is the type of a pointer, or nil.
// As a method, it would add the functions of reflect.Type to every generated package.
func paramsOnHeap(x *Exchange, t reflect.Type, placed bool) (v any) {
	if t != nil {
		v = reflect.New(t.Elem()).Interface()
	}
	if !placed || !x.in.placer.Read(v) {
		x.in.readParamsAsJSON(&x.plan.params, &paramSource{x.r.Header, x.r.Host, x.r.URL.RawQuery, x.PathValues(), true}, v)
	}
	return v
}

func (x *Exchange) place(places *placement) bool {
	f := x.in.placer
	f.Begin(places.table, &x.in.options, len(x.r.URL.RawQuery))
	for i := range places.path {
		if s := &places.path[i]; s.IsScalar() && !x.match.Escaped {
			f.Set(&s.Place, x.match.Text(s.variable))
		} else if !f.PlaceText(&s.Slot, x.match.Value(s.variable)) {
			return false
		}
	}
	if places.headers != nil && !places.placeHeaders(f, x.r.Header) || places.query != nil && !f.PlaceQuery(places.query, x.r.URL.RawQuery) ||
		places.cookies != nil && !f.PlaceCookies(places.cookies, x.r.Header["Cookie"]) {
		return false
	}
	f.AddDefaults()
	return true
}

func (places *placement) placeHeaders(f *style.Placer, header http.Header) bool {
	for i := range places.headers {
		s := &places.headers[i]
		if lines := header[s.name]; len(lines) > 1 || len(lines) == 1 && !f.PlaceText(&s.Slot, lines[0]) {
			return false
		}
	}
	return true
}

// readHeaders validates the headers of a response or of a part, while it fills the struct that v points to, unless v is nil.
func (in *messageReader) readHeaders(p *paramsPlan, header http.Header, v any) {
	if places, f := p.places, in.placer; places != nil && f != nil {
		f.Begin(places.table, &in.options, 0)
		if places.placeHeaders(f, header) && f.Read(v) {
			return
		}
	}
	in.readParamsAsJSON(p, &paramSource{header: header}, v)
}

// formPlacement says which key of a form is which property. Its keys are nil for a form that must always become JSON.
type formPlacement struct {
	table *wire.FieldTable
	keys  *style.Keys
}

func newFormPlacement(m *mediaPlan) formPlacement {
	if table := wire.NewFieldTable(m.Schema); table != nil {
		return formPlacement{table, m.form().Keys(table)}
	}
	return formPlacement{}
}

func (in *messageReader) readFormInPlace(v any) bool {
	places, f := in.media.formPlacement(), in.placer
	if places.keys == nil {
		return false
	}
	f.Begin(places.table, &in.options, len(in.raw))
	return f.PlaceQuery(places.keys, f.Keep(in.raw)) && f.Read(v)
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
