package impl

import (
	"net/http"
	"slices"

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
	// plainPath is path for variables with no escape. It is nil unless all are scalars.
	plainPath []pathSlot
	// onlyPath is set if there is no other parameter.
	onlyPath bool
}

type pathSlot struct {
	field    wire.Place
	variable int
}

// newPlacement returns nil for parameters that must always become JSON.
func newPlacement(p *paramsPlan) *placement {
	places := &placement{table: wire.NewFieldTable(p.schema), plainPath: []pathSlot{}}
	if places.table == nil || len(p.list) == 0 {
		return nil
	}
	for i := range p.list {
		q := &p.list[i]
		q.slot = style.NewSlot(&q.Field, places.table, i)
		switch {
		case q.in == runtime.InQueryString || q.header == "Host" || q.header == "Set-Cookie":
			return nil
		case q.variable >= 0:
			places.path, places.plainPath = append(places.path, q), append(places.plainPath, pathSlot{q.slot.Place, q.variable})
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
	if slices.ContainsFunc(places.path, func(q *paramPlan) bool { return !q.slot.IsScalar() }) {
		places.plainPath = nil
	}
	places.onlyPath = len(places.path) == len(p.list)
	return places
}

// Params validates the parameters while it fills the struct that v points to, unless v is nil.
//
//go:noinline
func (x *Exchange) Params(v any) {
	x.readParams = true
	if places, f := x.plan.params.places, x.in.placer; places != nil && f != nil {
		f.Begin(places.table, &x.in.options, len(x.r.URL.RawQuery))
		placed := !x.match.Escaped && places.plainPath != nil
		if placed {
			for _, slot := range places.plainPath {
				f.Set(slot.field, x.match.Text(slot.variable))
			}
		}
		if (placed || x.placePath(places)) && (places.onlyPath || x.placeBeyondPath(places)) && f.ReadTexts(v) {
			return
		}
	}
	x.paramsAsJSON(v)
}

func (x *Exchange) paramsAsJSON(v any) {
	x.in.readParamsAsJSON(&x.plan.params, &paramSource{x.r.Header, x.r.Host, x.r.URL.RawQuery, x.PathValues(), true}, v)
}

func (x *Exchange) placePath(places *placement) bool {
	values := x.PathValues()
	for _, q := range places.path {
		if !x.in.placer.PlaceText(&q.slot, values[q.variable]) {
			return false
		}
	}
	return true
}

func (x *Exchange) placeBeyondPath(places *placement) bool {
	f := x.in.placer
	if !places.placeHeaders(f, x.r.Header) || !places.query.IsEmpty() && !f.PlaceQuery(&places.query, x.r.URL.RawQuery) {
		return false
	}
	if !places.cookies.IsEmpty() {
		for _, line := range x.r.Header["Cookie"] {
			if !f.PlaceCookies(&places.cookies, line) {
				return false
			}
		}
	}
	f.AddDefaults()
	return true
}

func (places *placement) placeHeaders(f *style.Placer, header http.Header) bool {
	for _, q := range places.headers {
		if lines := header[q.header]; len(lines) > 1 || len(lines) == 1 && !f.PlaceText(&q.slot, lines[0]) {
			return false
		}
	}
	return true
}

// readHeaders is [Exchange.Params] for the headers of a response or of a part.
func (in *messageReader) readHeaders(p *paramsPlan, header http.Header, v any) {
	if places, f := p.places, in.placer; places != nil && f != nil {
		f.Begin(places.table, &in.options, 0)
		if places.placeHeaders(f, header) && f.ReadTexts(v) {
			return
		}
	}
	in.readParamsAsJSON(p, &paramSource{header: header}, v)
}

// formPlacement says which key of a form is which property. Its table is nil for a form that must always become JSON.
type formPlacement struct {
	table *wire.FieldTable
	keys  *style.Keys
}

func newFormPlacement(m *mediaPlan) formPlacement {
	if table := wire.NewFieldTable(m.Schema); table != nil && len(table.Properties()) > 0 {
		return formPlacement{table, m.form().Keys(table)}
	}
	return formPlacement{}
}

func (in *messageReader) readFormInPlace(v any) bool {
	if !in.formPending {
		return false
	}
	places, f := in.media.formPlacement(), in.placer
	if places.table == nil {
		return false
	}
	f.Begin(places.table, &in.options, len(in.raw))
	return f.PlaceQuery(places.keys, string(in.raw)) && f.ReadTexts(v)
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
