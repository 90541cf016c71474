package impl_test

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
)

var inPlaceSeeds = flag.Int("inplace", 150, "how many contracts TestInPlaceAgreesWithJSON tries")

// reading is one way to read a request: it returns the values, and whether no JSON was needed.
type reading func(x *impl.Exchange, params, form reflect.Type) (values []any, inPlace bool)

func readInPlace(x *impl.Exchange, params, form reflect.Type) ([]any, bool) {
	p, f := reflect.New(params), reflect.New(form)
	inPlace := !x.MakesJSON(func() {
		p = reflect.ValueOf(x.Params(p.Interface()))
		x.Body(f.Interface())
	})
	return slices.Concat(fieldsOf(p), fieldsOf(f)), inPlace
}

// fieldsOf returns the fields of the struct that p points to, each without its pointer.
func fieldsOf(p reflect.Value) (values []any) {
	for _, field := range p.Elem().Fields() {
		if field.Kind() == reflect.Pointer && !field.IsNil() {
			field = field.Elem()
		}
		values = append(values, field.Interface())
	}
	return values
}

func readAsJSON(x *impl.Exchange, params, form reflect.Type) ([]any, bool) {
	defer x.ReadAllAsJSON()()
	return readInPlace(x, params, form)
}

func checkInPlace(x *impl.Exchange, _, _ reflect.Type) ([]any, bool) {
	x.Params(nil)
	x.Body(nil)
	return nil, false
}

func checkAsJSON(x *impl.Exchange, _, _ reflect.Type) ([]any, bool) {
	defer x.ReadAllAsJSON()()
	return checkInPlace(x, nil, nil)
}

// comparison is a server that reads each request in every way.
type comparison struct {
	server   http.Handler
	contract string
	// read is the way of the next request, and the others are its results.
	read    reading
	values  []any
	inPlace bool
}

func newComparison(t testing.TB, paths string, params, form []member, limits runtime.Limits) *comparison {
	c := &comparison{contract: fmt.Sprintf("%s%+v", paths, limits)}
	catalog := catalogOf(t, paths)
	route := catalog.Routes[0]
	paramsType, formType := structFor(params, route.Params.Schema), structFor(form, route.Body.Content[0].Schema)
	c.server = impl.NewServer(catalog, func(x *impl.Exchange) {
		c.values, c.inPlace = c.read(x, paramsType, formType)
		if x.Valid() {
			x.Reply("204").Empty()
		}
	}, nil, []runtime.ServerOption{runtime.WithLimits(limits)})
	return c
}

func (c *comparison) outcome(read reading, r *http.Request) string {
	c.read, c.inPlace = read, false
	switch w := serve(c.server, r); {
	case w.Code == http.StatusNoContent:
		return fmt.Sprintf("valid %#v", c.values)
	case strings.Contains(w.Body.String(), "maxItems"):
		// Whether the items past maxItems are converted, and so can be out of range, depends on pooled memory.
		return "too many items"
	default:
		return fmt.Sprint(w.Code, w.Body)
	}
}

// compare fails unless all ways agree on the request that newRequest returns each time.
func (c *comparison) compare(t *testing.T, newRequest func() *http.Request) (valid, inPlace bool) {
	for _, pair := range [][2]reading{{checkAsJSON, checkInPlace}, {readAsJSON, readInPlace}} {
		want, got := c.outcome(pair[0], newRequest()), c.outcome(pair[1], newRequest())
		if got != want {
			r := newRequest()
			body, _ := io.ReadAll(r.Body)
			t.Fatalf("%s\n%s %q\n%s\nin place: %s\n as JSON: %s", c.contract, r.URL, r.Header, body, got, want)
		}
		valid = strings.HasPrefix(got, "valid")
	}
	return valid, c.inPlace
}

// Reading in place must change no value, verdict or message.
func TestInPlaceAgreesWithJSON(t *testing.T) {
	const requests = 60
	valid, inPlace := 0, 0
	for seed := range uint64(*inPlaceSeeds) {
		r := inventor{rand.New(rand.NewPCG(seed, 0))}
		paths, params, form := r.contract()
		limits := pick(r, runtime.Limits{}, runtime.Limits{}, runtime.Limits{}, runtime.Limits{Memory: 1 << 20}, runtime.Limits{Memory: 60},
			runtime.Limits{Depth: 1}, runtime.Limits{NumberLength: 2}, runtime.Limits{Violations: 1}, runtime.Limits{PatternSteps: 300})
		c := newComparison(t, paths, params, form, limits)
		for i := range uint64(requests) {
			isValid, isInPlace := c.compare(t, func() *http.Request {
				return inventor{rand.New(rand.NewPCG(seed, i+1))}.request(slices.Concat(params, form))
			})
			if isValid {
				valid++
			}
			if isInPlace {
				inPlace++
			}
		}
	}
	t.Logf("of %d requests, %d are valid and %d were read in place", requests**inPlaceSeeds, valid, inPlace)
	if inPlace < valid/5 || valid < requests**inPlaceSeeds/10 {
		t.Error("too few requests are read in place")
	}
}

func FuzzInPlace(f *testing.F) {
	var comparisons []*comparison
	for seed := range uint64(32) {
		paths, params, form := inventor{rand.New(rand.NewPCG(seed, 0))}.contract()
		comparisons = append(comparisons, newComparison(f, paths, params, form, runtime.Limits{}))
		r := inventor{rand.New(rand.NewPCG(seed, 1))}.request(slices.Concat(params, form))
		body, _ := io.ReadAll(r.Body)
		f.Add(uint8(seed), r.URL.Path, r.URL.RawQuery, r.Header.Get("Cookie"), r.Header.Get("A"), string(body))
	}
	f.Fuzz(func(t *testing.T, contract uint8, path, query, cookie, header, body string) {
		comparisons[int(contract)%len(comparisons)].compare(t, func() *http.Request {
			r := request("POST", "/", body, "Content-Type", formType, "Cookie", cookie, "A", header)
			r.URL.Path, r.URL.RawQuery = path, query
			return r
		})
	})
}

type unreadable struct{}

func (*unreadable) UnmarshalJSON([]byte) error { panic("it cannot be read") }

// An exchange is reused after a panic, which the UnmarshalJSON of an x-go-type may raise.
func TestAPanicWhileDecodingLeavesNothingBehind(t *testing.T) {
	catalog := catalogOf(t, withParameters("/x", "{name: a, in: query, schema: {type: string}}, {name: b, in: query, schema: {type: string}}"))
	type params struct {
		A *unreadable
		B runtime.Optional[string]
	}
	wire.Register([]wire.Type{{Go: (*params)(nil), Form: wire.Struct, Schema: catalog.Routes[0].Params.Schema, Fields: []wire.Field{{Name: "A", As: &wire.Foreign, Depth: 1}}}})
	var got params
	server := impl.NewServer(catalog, func(x *impl.Exchange) {
		got = *x.Params(new(params)).(*params)
		if x.Valid() {
			x.Reply("204").Empty()
		}
	}, nil, []runtime.ServerOption{quiet})
	for range 10 {
		expect(t, serve(server, request("GET", "/x?a=1&b=secret", "")), http.StatusInternalServerError, "")
		expect(t, serve(server, request("GET", "/x", "")), http.StatusNoContent, "")
		if got.B.Set {
			t.Fatalf("an absent parameter is %q", got.B.Value)
		}
	}
}

// The struct of the parameters stays on the stack of the generated function.
func TestScalarParametersAllocateNothing(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector makes pools drop their items")
	}
	const id = ", {name: id, in: path, required: true, schema: {type: integer}}"
	catalog := catalogOf(t, withParameters("/x/{id}/{name}", "{name: name, in: path, required: true, schema: {type: string}}"+id)+
		withParameters("/y/{id}", "{name: name, in: query, required: true, schema: {type: string}}"+id))
	type inPath struct {
		Name string
		ID   int32
	}
	type inQuery inPath
	wire.Register([]wire.Type{
		{Go: (*inPath)(nil), Form: wire.Struct, Schema: catalog.Routes[0].Params.Schema},
		{Go: (*inQuery)(nil), Form: wire.Struct, Schema: catalog.Routes[1].Params.Schema},
	})
	var got inPath
	server := impl.NewServer(catalog, func(x *impl.Exchange) {
		if x.Index() == 0 {
			got = *x.Params(new(inPath)).(*inPath)
		} else {
			got = inPath(*x.Params(new(inQuery)).(*inQuery))
		}
	}, nil, nil)
	for _, target := range []string{"/x/7/ann", "/y/7?name=ann"} {
		w, r := discard{http.Header{}}, request("GET", target, "")
		got = inPath{}
		if n := testing.AllocsPerRun(100, func() { server.ServeHTTP(w, r) }); n > 0 || got != (inPath{"ann", 7}) {
			t.Errorf("%s: %v allocations, for %v", target, n, got)
		}
	}
}
