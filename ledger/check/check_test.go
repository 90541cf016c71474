package check_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/charter/charter/ledger/check"
)

// The cases in testdata/gates are model-labelled. Each edits base.txtar, and
// names a gate and a rule that it reports, or nothing.
func TestGateCases(t *testing.T) {
	shop := newShop(t)
	names, _ := filepath.Glob("testdata/gates/*.txtar")
	for _, name := range names {
		head, edits := readArchive(t, name)
		if head["gate"] == "" {
			continue
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			generatedFrom := edits
			if head["gate"] == "generated" {
				generatedFrom = nil
			}
			s := shop.start(t, generatedFrom)
			s.write(edits)
			found := s.check(check.Options{Gates: []string{head["gate"]}}).Findings.Errors()
			if got := rulesOf(found); head["want"] == "nothing" && got != "" || head["want"] != "nothing" && !strings.Contains(got, head["want"]) {
				t.Errorf("found %v, want %s", found, head["want"])
			}
			for _, f := range found {
				if f.Pos.File == "" || f.Pos.Line < 1 || f.Fix == "" {
					t.Errorf("%v lacks a position or a fix", f)
				}
			}
		})
	}
}

// handlers returns the package whose handler of placeOrder has the body.
func handlers(body string) string {
	return `package handlers

import (
	"context"

	"example.test/app/api"
	"example.test/app/orders"
)

type Service struct{ lock interface{ Lock() error } }

var _, _ = orders.Lock, context.Background

func (s *Service) PlaceOrder(ctx context.Context, body *api.Order) error {
	` + body + `
}

func (s *Service) help() error { return orders.Lock() }

func save(any) {}
`
}

const (
	item   = "        item: {type: string, maxLength: 40}\n"
	listed = "      x-charter-errors: [ORDER_LOCKED]\n"
	reads  = "_ = body.Item\n"
)

func TestRules(t *testing.T) {
	shop := newShop(t)
	const handlersGo = "handlers/handlers.go"
	done := handlers(reads + "return s.help()")
	twins := "paths:\n  /a/{x}: {get: {operationId: first, responses: {'204': {description: OK}}}}\n  /a/{y}: {get: {operationId: second, responses: {'204': {description: OK}}}}\n"
	for name, c := range map[string]struct {
		edits, after files
		gates, want  string
		says         []string
	}{
		"all is well": {edits: files{handlersGo: done}, says: []string{"1 handler can return", "1 request field", "docs: charter.yaml lists no pages"}},
		"a stub":      {gates: "routes liveness", want: "operation-stub"},
		"a code that the route does not list": {
			edits: files{handlersGo: done, "openapi.yaml": shop.contract(listed, "")}, gates: "errors", want: "error-undeclared-on-route",
			says: []string{"handlers.(*Service).PlaceOrder", "handlers.(*Service).help", "orders/orders.go:5:21: orders.Lock"},
		},
		"a code behind an interface": {
			edits: files{handlersGo: handlers("return s.lock.Lock()"), "openapi.yaml": shop.contract(listed, "")}, gates: "errors", want: "error-unresolved",
			says: []string{"not checked: errors: 1 place"},
		},
		"another type's method with a handler's signature": {
			edits: files{
				handlersGo:     handlers("return nil") + "\nvar _ api.Handler = &Service{}\n\ntype store struct{}\n\nfunc (store) PlaceOrder(context.Context, *api.Order) error { return orders.Lock() }\n",
				"openapi.yaml": shop.contract(listed, "", "paths:\n", twins),
			}, gates: "errors",
		},
		"an owner that does not emit": {
			edits: files{"openapi.yaml": shop.contract("[orders]", "[./orders/, bililng]")}, gates: "errors", want: "error-unused", says: []string{"no folder bililng"},
		},
		"an owner in another module": {
			edits: files{"openapi.yaml": shop.contract("[orders]", "[orders, tools/x]"), "tools/go.mod": "module tools\n"}, gates: "errors",
			says: []string{"whether tools/x emits", "nested modules tools"},
		},
		"a code that was not generated": {
			after: files{"openapi.yaml": shop.contract("paths:", "  ORDER_LATE: {status: 409, title: Late, owners: [orders]}\npaths:")}, gates: "errors", want: "generated-stale",
		},
		"two equal routes": {edits: files{"openapi.yaml": shop.contract("paths:\n", twins)}, gates: "routes", want: "operation-stub operation-stub operation-stub route-unreachable"},
		"server-only with a reason": {
			edits: files{handlersGo: done, "openapi.yaml": shop.contract(listed, listed+"      x-charter-audience: server-only\n      x-charter-reason: The bank calls it.\n")}, gates: "routes",
		},
		"no client method": {
			edits: files{handlersGo: done, "openapi.yaml": shop.contract(listed, listed+"      x-charter-audience: server-only\n")},
			after: files{"openapi.yaml": shop.contract()}, gates: "routes", want: "client-missing",
		},
		"a planned operation with a planned schema": {
			edits: files{"openapi.yaml": shop.contract(listed, listed+"      x-charter-planned: true\n", item, item+"      x-charter-planned: true\n")}, gates: "liveness routes",
		},
		"a schema in a comment": {
			edits: files{"openapi.yaml": shop.contract(item, item+"    Coupon: {type: object}\n"), "feed/feed.go": "// Package feed sends api.Coupon.\npackage feed\n\ntype Coupon struct{}\n"},
			gates: "liveness", want: "schema-unused", says: []string{"openapi.yaml:23:5"},
		},
		"schemas used by a test, a constant and a planned one": {
			edits: files{
				"openapi.yaml": shop.contract(item, item+"    Coupon: {properties: {a: {$ref: '#/components/schemas/Part'}}}\n    Part: {type: string}\n    Size: {enum: [big]}\n"+
					"    Soon: {x-charter-planned: true, items: {$ref: '#/components/schemas/Later'}}\n    Later: {type: string}\n"),
				"feed/feed.go":      "package feed\n\nimport . \"example.test/app/api\"\n\nvar size = SizeBig\n",
				"feed/feed_test.go": "package feed_test\n\nimport wire \"example.test/app/api\"\n\nvar _ wire.Coupon\n",
			}, gates: "liveness",
		},
		"a property that is not read": {
			edits: files{handlersGo: handlers(reads + "var other struct{ Gift bool }\n_ = other.Gift\ncopied := *body\n_ = copied.GetSize()\nreturn nil"),
				"openapi.yaml": shop.contract(item, item+"        gift: {type: boolean}\n        size: {type: integer, default: 1}\n        id: {type: string, readOnly: true}\n")},
			gates: "liveness", want: "property-unread", says: []string{"openapi.yaml:23:9: warning: no code reads the request property gift of Order"},
		},
		"parameters that middleware reads": {
			edits: files{handlersGo: strings.Replace(handlers(reads+"return nil"), "ctx context.Context, body", "ctx context.Context, _ api.PlaceOrderParams, body", 1),
				"openapi.yaml": strings.Replace(shop.contract("      requestBody:", middlewareParameters+"      requestBody:"),
					"components:\n", "components:\n  securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}\n", 1),
				"edge/edge.go": middlewareGo},
			gates: "liveness", want: "property-unread property-unread property-unread property-unread property-unread",
			says: []string{"0 errors, 4 warnings, 1 note", "property X-Echoed of", "property X-Declared of", "property X-Answered of", "property query:X-Tenant of", "or read the header in middleware"},
		},
		"preconditions read their headers, and no other parameter": {
			edits: files{handlersGo: strings.Replace(handlers(reads+"return params.Preconditions().Check(1)"), "ctx context.Context, body", "ctx context.Context, params api.PlaceOrderParams, body", 1),
				"openapi.yaml": shop.contract("      requestBody:",
					"      parameters: [{name: If-Match, in: header, schema: {type: string}}, {name: dry, in: query, schema: {type: boolean}}]\n      requestBody:")},
			gates: "liveness", want: "property-unread", says: []string{"0 errors, 1 warning", "property dry of", "read the parameter in middleware"},
		},
		"a property of a copy, under the copy's name": {
			edits: files{handlersGo: handlers(reads + "_ = body.To.Near[0].Lines\n_ = api.OrderToKindHome\nreturn nil"),
				"openapi.yaml": shop.contract(item, item+"        to: &place {type: object, properties: {kind: {enum: [home, work]}, near: {type: array, items: {type: object, properties: {lines: {}, zip: {}}}}}}\n"+
					"    Place: *place\n")},
			gates: "liveness", want: "property-unread property-unread schema-unused", says: []string{"property kind of OrderTo", "property zip of OrderToNearItem"},
		},
		"schemas alone": {
			edits: files{"openapi.yaml": "type: object", "orders/orders.go": "package orders\n"}, gates: "liveness", says: []string{"neither an operation nor hand-written Go"},
		},
		"schemas alone, beside code that does not use them": {
			edits: files{"openapi.yaml": "type: object", "orders/orders.go": "package orders\n\nfunc Lock() {}\n"}, gates: "liveness", want: "schema-unused",
		},
		"a value passed on whole": {edits: files{handlersGo: handlers("save(body)\nreturn nil")}, gates: "liveness", want: "property-unread", says: []string{"0 errors, 0 warnings, 1 note"}},
		"no Go module":            {edits: files{"go.mod": ""}, says: []string{"generated: there is no Go module", "who emits them, because there is no Go module"}},
		"a broken contract":       {after: files{"openapi.yaml": shop.contract("schemas/Order", "schemas/Ordr")}, want: "ref-unresolved", says: []string{"not checked: every gate"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := shop.start(t, c.edits)
			s.write(c.after)
			report := s.check(check.Options{Gates: strings.Fields(c.gates), Verbose: true})
			if got := rulesOf(report.Findings); got != c.want {
				t.Errorf("found %v, want %q", report.Findings, c.want)
			}
			s.says(report, c.says...)
		})
	}
}

func TestNamesOfCodes(t *testing.T) {
	shop := newShop(t)
	const reason = ", reason: Clients match on it.}"
	for row, want := range map[string]string{
		"OUT_OF_STOCK: {status: 409}":          "",
		"ORDER_NOT_FOUND: {status: 404}":       "",
		"GONE: {status: 410}":                  "",
		"HTTP2_ONLY: {status: 400}":            "",
		"NOT_FOUND: {status: 404}":             "error-synonym",
		"FOUND_RESOURCE: {status: 400}":        "error-synonym",
		"FORBIDDEN: {status: 403}":             "error-synonym",
		"TOO_MANY_REQUESTS: {status: 429}":     "error-synonym",
		"INTERNAL_SERVER_ERROR: {status: 500}": "error-synonym",
		"CONTENT_TOO_LARGE: {status: 413}":     "error-synonym",
		"RATE_LIMITED: {status: 429}":          "error-repeats-standard",
		"ORDER__LATE: {status: 409}":           "error-casing",
		"ORDER-LATE: {status: 409}":            "error-casing",
		"notFound: {status: 404}":              "error-casing error-synonym",

		"FORBIDDEN: {status: 403, waiver: {shadows: PERMISSION_DENIED" + reason + "}": "",
		"FORBIDDEN: {status: 403, waiver: {shadows: PERMISSION_DENIED, reason: ' '}}": "error-synonym",
		"FORBIDDEN: {status: 403, waiver: {shadows: RATE_LIMITED" + reason + "}":      "error-synonym waiver-stale",
	} {
		s := shop.start(t, files{"go.mod": "", "openapi.yaml": shop.contract("paths:", "  "+row+"\npaths:", "[ORDER_LOCKED]", "[ORDER_LOCKED, RATE_LIMITED]")})
		if got := rulesOf(s.check(check.Options{Gates: []string{"errors"}}).Findings); got != want {
			t.Errorf("%s: found %q, want %q", row, got, want)
		}
	}
}

func TestCannotRun(t *testing.T) {
	shop := newShop(t)
	for says, c := range map[string]struct {
		gate  string
		edits files
	}{
		`Did you mean "errors"?`:                                   {"erors", nil},
		"orders/orders.go:3:9: undefined: missing":                 {"liveness", files{"orders/orders.go": "package orders\n\nvar _ = missing\n"}},
		"example.test/nowhere":                                     {"routes", files{"orders/orders.go": "package orders\n\nimport _ \"example.test/nowhere\"\n"}},
		"the docs gate could not run":                              {"docs", files{"charter.yaml": "sources: [openapi.yaml]\ndocs: [{pages: 'dosc/*.md'}]\n"}},
		"ledger/baseline.json:1:13: error: the file has version 2": {"contract", files{check.BaselineFile: `{"version": 2, "findings": []}`}},
	} {
		s := shop.start(t, c.edits)
		if _, err := check.Run(t.Context(), s.open(), check.Options{Gates: []string{c.gate}}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestExplain(t *testing.T) {
	s := newShop(t).start(t, nil)
	for name, words := range map[string][]string{
		"ORDER_LOCKED":    {"409", "owners       orders", "orders/orders.go:5:28 (Lock)", "POST /orders (placeOrder)"},
		"NOT_IMPLEMENTED": {"501", "any package", "handlers/handlers.go:", "(PlaceOrder)"},
		"error-synonym":   {"the errors gate", "Fix: Use the standard code"},
	} {
		explanation, err := check.Explain(t.Context(), s.root, name)
		must(t, err)
		for _, want := range words {
			if !strings.Contains(explanation.String(), want) {
				t.Errorf("want %q in:\n%s", want, explanation)
			}
		}
	}
	if _, err := check.Explain(t.Context(), s.root, "order_locked"); err == nil || !strings.Contains(err.Error(), `"ORDER_LOCKED"?`) {
		t.Errorf("a mistyped code gives %v", err)
	}
}

func TestAFirstCheckIsShortAndOffersTheBaseline(t *testing.T) {
	shop := newShop(t)
	paths, schemas := "paths:\n", item
	for _, name := range strings.Fields("a b c d e") {
		paths += "  /" + name + ": {get: {operationId: " + name + ", responses: {'204': {description: OK}}}}\n"
		schemas += "    Spare" + name + ": {type: string}\n"
	}
	s := shop.start(t, files{"openapi.yaml": shop.contract("paths:\n", paths, item, schemas)})
	s.says(s.check(check.Options{}), "3 more warnings of operation-stub", "Sparee", "5 errors, 6 warnings\nTo adopt the gates gradually")
	if report := s.check(check.Options{Verbose: true, UpdateBaseline: true}); report.Brief || report.Advice != "" {
		t.Errorf("brief is %v, and the advice %q", report.Brief, report.Advice)
	}
}

const middlewareParameters = `      parameters:
        - {name: X-Tenant, in: header, schema: {type: string}}
        - {name: x-region, in: header, schema: {type: string}}
        - {name: User-Agent, in: header, schema: {type: string}}
        - {name: X-Key, in: header, schema: {type: string}}
        - {name: session, in: cookie, schema: {type: string}}
        - {name: locale, in: query, schema: {type: string}}
        - {name: X-Helped, in: header, schema: {type: string}}
        - {name: X-Echoed, in: header, schema: {type: string}}
        - {name: X-Declared, in: header, schema: {type: string}}
        - {name: X-Answered, in: header, schema: {type: string}}
        - {name: X-Tenant, in: query, schema: {type: string}}
`

const middlewareGo = `package edge

import "net/http"

const tenant, declared = "X-" + "tenant", "X-Declared"

func header(r *http.Request, name string) string { return r.Header.Get(name) }

func Serve(w http.ResponseWriter, r *http.Request, other *http.Response) {
	_, _ = r.Cookie("session")
	println(r.Header.Get(tenant), r.Header["X-Region"], r.UserAgent(), r.URL.Query().Get("locale"), header(r, "X-Helped"))
	w.Header().Set("X-Echoed", other.Header.Get("X-Answered"))
}
`
