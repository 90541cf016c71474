package conformance_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/serve/mock"
)

// shop returns the shop contract, edited by pairs of old and new text.
func shop(t *testing.T, edits ...string) *model.Contract {
	t.Helper()
	text, _ := os.ReadFile("../testdata/shop.yaml")
	edited := strings.NewReplacer(edits...).Replace(string(text))
	contract, findings := load.Bytes("shop.yaml", []byte(edited))
	if findings.Failed() || edits != nil && edited == string(text) {
		t.Fatal(edits, findings.Err())
	}
	return contract
}

func mockHandler(t *testing.T, edits ...string) http.Handler {
	return mock.New(shop(t, edits...), 1).Handler()
}

// withOverride serves a fixed response for one pattern, and passes other requests to h.
func withOverride(h http.Handler, pattern string, status int, mediaType, body string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", h)
	mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		expected := httptest.NewRecorder()
		h.ServeHTTP(expected, r)
		if expected.Code >= 400 && expected.Code != 405 && status != 404 || r.URL.Path == "/v1/orders/latest" {
			maps.Copy(w.Header(), expected.Header())
			w.WriteHeader(expected.Code)
			_, _ = expected.Body.WriteTo(w)
			return
		}
		w.Header().Set("Content-Type", mediaType)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
	return mux
}

func run(t *testing.T, h http.Handler, o conformance.Options) finding.Report {
	t.Helper()
	server := httptest.NewServer(h)
	defer server.Close()
	result, err := conformance.Run(t.Context(), shop(t), server.URL, o)
	if err != nil {
		t.Fatal(err)
	}
	return result.Report()
}

func TestTheMockPasses(t *testing.T) {
	passesAsMock(t, shop(t))
	passesAsStatefulMock(t, shop(t))
	passesAsStatefulMock(t, library(t))
	document, _ := os.ReadFile("../testdata/shop.yaml")
	conformance.Test(t, mockHandler(t), document, conformance.Options{Write: true})
}

func TestEachWrongServerIsCaught(t *testing.T) {
	const json, problem = "application/json", "application/problem+json"
	right := mockHandler(t)
	for _, c := range []struct {
		server        http.Handler
		rule, message string
	}{
		{mockHandler(t, "maximum: 100", "maximum: 101"), "violation-accepted", "breaks maximum in the query parameter limit"},
		{mockHandler(t, "type: integer, minimum: 1, maximum: 100", "minimum: 1, maximum: 100"), "violation-accepted", "breaks type in the query parameter limit"},
		{mockHandler(t, "minLength: 3", "minLength: 0"), "violation-accepted", "header parameter X-Shop"},
		{mockHandler(t, ", enum: [north, south]", ""), "violation-accepted", "cookie parameter region"},
		{mockHandler(t, ", maxLength: 40", ""), "violation-accepted", "path parameter id"},
		{mockHandler(t, ", pattern: '^[a-z]+$'", ""), "violation-accepted", "breaks pattern at /product in the body"},
		{mockHandler(t, "[id, product, quantity]", "[id, product]"), "violation-accepted", "breaks required at /quantity"},
		{mockHandler(t, ", minimum: 72", ""), "violation-accepted", "breaks minimum at /dpi"},
		{mockHandler(t, "requestBody:\n        required: true", "requestBody:"), "violation-accepted", "lacks the body"},
		{mockHandler(t, "application/x-www-form-urlencoded:", "'*/*': {}\n          application/x-www-form-urlencoded:"), "violation-accepted", "media type"},
		{mockHandler(t, "security: [{key: []}]", ""), "anonymous-accepted", "getLatest"},
		{mockHandler(t, "/events:", "/other:"), "route-missing", "GET /v1/events"},
		{mockHandler(t, "    put:", "    patch:"), "route-missing", "PUT /v1/orders/{id}/label"},
		{undeclaredType(withOverride(right, "GET /v1/orders/{id}", 404, "text/plain; charset=utf-8", "404 page not found\n")), "route-missing", "GET /v1/orders/{id}"},
		{withOverride(right, "PATCH /v1/orders", 200, json, "{}"), "method-accepted", "no PATCH /v1/orders"},
		{withOverride(right, "GET /v1/orders/{id}", 200, json, `{"id":"a","product":"tea","quantity":0}`), "response-invalid", "body /quantity"},
		{withOverride(right, "GET /v1/orders/{id}", 202, json, `{}`), "response-invalid", "202 is not declared"},
		{withOverride(right, "GET /v1/orders", 200, json, `[]`), "response-invalid", "X-Total"},
		{withOverride(right, "GET /v1/events", 200, "application/jsonl", "{\"quantity\":1}\n{}\n"), "response-invalid", "/*/quantity"},
		{withOverride(right, "POST /v1/orders", 409, problem, `{"code":"ORDER_LOCKED"}`), "error-unlisted", "409 ORDER_LOCKED"},
		{withOverride(right, "POST /v1/orders", 409, problem, `{"code":"MADE_UP"}`), "error-unlisted", "409 MADE_UP"},
		{http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v1/events" {
				panic(http.ErrAbortHandler)
			}
			right.ServeHTTP(w, r)
		}), "response-missing", "watchOrders"},
	} {
		failures := run(t, c.server, conformance.Options{Write: true}).Findings.Errors()
		if !slices.ContainsFunc(failures, func(f finding.Finding) bool {
			return string(f.Rule) == c.rule && strings.Contains(f.Message, c.message) && f.Pos.Line > 0 && strings.Contains(f.Fix, "curl ")
		}) {
			t.Errorf("no %s of %q among %v", c.rule, c.message, failures)
		}
	}
}

// undeclaredType answers unknown paths as net/http does.
func undeclaredType(h http.Handler) http.Handler {
	mux := http.NewServeMux()
	for _, pattern := range []string{"/v1/orders", "/v1/orders/", "/v1/events", "/v1/socket"} {
		mux.Handle(pattern, h)
	}
	return mux
}

func TestUntestedOperationsAreReported(t *testing.T) {
	const problem = "application/problem+json"
	right := mockHandler(t)
	for notChecked, server := range map[string]http.Handler{
		"1 operation skipped as a stub":             withOverride(right, "POST /v1/orders", 501, problem, `{"code":"NOT_IMPLEMENTED"}`),
		"1 operation for which the server requires": withOverride(right, "POST /v1/orders", 401, problem, `{"code":"UNAUTHENTICATED"}`),
		"1 operation whose success was never seen":  withOverride(right, "POST /v1/orders", 422, problem, `{"code":"OUT_OF_STOCK"}`),
		"exist on the server (getOrder)":            undeclaredType(withOverride(right, "GET /v1/orders/{id}", 404, "application/json", `{"message":"no"}`)),
	} {
		if report := run(t, server, conformance.Options{Write: !strings.Contains(notChecked, "getOrder")}); report.Findings.Failed() || !strings.Contains(fmt.Sprint(report.NotChecked), notChecked) {
			t.Errorf("want %q: got %v", notChecked, report)
		}
	}
}

// logged returns the mock, and a function that returns the requests it has received.
func logged(t *testing.T) (http.Handler, func() []string) {
	var mu sync.Mutex
	var lines []string
	h := mockHandler(t)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		lines = append(lines, r.Method+" "+r.RequestURI)
		h.ServeHTTP(w, r)
	}), func() []string { return lines }
}

func TestOnlySafeMethodsAreSentByDefault(t *testing.T) {
	h, sent := logged(t)
	report := run(t, h, conformance.Options{})
	for _, line := range sent() {
		if method, _, _ := strings.Cut(line, " "); !slices.Contains([]string{"GET", "HEAD", "OPTIONS", "TRACE"}, method) {
			t.Errorf("sent %s", line)
		}
	}
	if !strings.HasPrefix(report.NotChecked[0], "4 operations with an unsafe method") || !strings.HasPrefix(report.Checked[0], "6 of 10 operations") {
		t.Errorf("got %v", report)
	}
}

func TestSeedAndFilter(t *testing.T) {
	requests := func(o conformance.Options) string {
		h, sent := logged(t)
		run(t, h, o)
		return strings.Join(sent(), "\n")
	}
	if first, again, other := requests(conformance.Options{Seed: 1}), requests(conformance.Options{Seed: 1}), requests(conformance.Options{Seed: 2}); first != again || first == other {
		t.Errorf("seeds 1, 1 and 2 send:\n%s\n\n%s\n\n%s", first, again, other)
	}
	if got := requests(conformance.Options{Operations: []string{"*Latest"}, Tags: []string{"events"}}); strings.Contains(got, "limit=") ||
		!strings.Contains(got, "GET /v1/events") || !strings.Contains(got, "GET /v1/orders/latest?key=") {
		t.Errorf("the filter sends:\n%s", got)
	}
}

func TestSecretsAreSentAndNeverShown(t *testing.T) {
	var seen sync.Map
	careless := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen.Store(r.Header.Get("Authorization")+r.URL.Query().Get("key"), true)
		fmt.Fprint(w, r.Header, r.URL)
	})
	report := run(t, careless, conformance.Options{
		Write: true, Credentials: map[string]string{"key": "SECRET-key"},
		Header: http.Header{"authorization": {"Bearer SECRET"}, "X-Other": {"SECRET"}, "Cookie": {"s=SECRET"}},
	})
	var text strings.Builder
	_ = report.Write(&text, finding.JSON, "")
	if _, sent := seen.Load("Bearer SECRETSECRET-key"); !sent || strings.Contains(text.String(), "SECRET") || !strings.Contains(text.String(), "key=REDACTED") {
		t.Errorf("sent: %v, report: %.2000s", sent, &text)
	}
}

func TestCurlLinesRepeatTheirRequests(t *testing.T) {
	for _, program := range []string{"bash", "curl"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	var seen sync.Map
	var recording sync.Mutex
	repeating := false
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		recording.Lock()
		defer recording.Unlock()
		body, _ := io.ReadAll(r.Body)
		request := fmt.Sprintf("%s %s %q %q %q", r.Method, r.RequestURI, r.Header["X-Shop"], r.Header["Content-Type"], body)
		if _, known := seen.LoadOrStore(request, true); repeating && !known {
			t.Errorf("curl sent another request: %s", request)
		}
	}))
	defer server.Close()
	contract := shop(t, "example: o-17", `example: "it's $(a) [b]"`, "dpi: {type: integer, minimum: 72}", `note: {enum: ["it's \\ \"so\""]}`, "[scan]", "[scan, note]")
	result, err := conformance.Run(t.Context(), contract, server.URL, conformance.Options{Write: true, Operations: []string{"getOrder", "listOrders", "scanLabel"}})
	if err != nil {
		t.Fatal(err)
	}
	script := "set -e\ncurl() { command curl -sS --noproxy '*' \"$@\"; }\n"
	for _, f := range result.Report().Findings.Errors() {
		script += f.Fix + "\n"
	}
	recording.Lock()
	repeating = true
	recording.Unlock()
	if output, err := exec.Command("bash", "-c", script).CombinedOutput(); err != nil || strings.Count(string(output), "200 OK") < 10 {
		t.Errorf("%v: %s", err, output)
	}
}

func TestEndlessStreamIsCutShort(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/jsonl")
		fmt.Fprint(w, "{\"quantity\":1}\n{\"quan")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	if report := run(t, mux, conformance.Options{Operations: []string{"watchOrders"}, Timeout: time.Minute}); len(report.Findings) > 0 {
		t.Error(report.Findings)
	}
}

func TestTheURLsPathReplacesTheBasePath(t *testing.T) {
	for path, served := range map[string]string{"/v3/": "/v3", "/shop/v1": "/shop/v1", "/v2": "/v2"} {
		server := httptest.NewServer(mockHandler(t, "example/v1", "example"+served))
		result, err := conformance.Run(t.Context(), shop(t), server.URL+path, conformance.Options{Write: true})
		server.Close()
		if err != nil || result.Report().Findings.Failed() || !strings.HasPrefix(result.Report().Checked[0], "10 of 10") {
			t.Errorf("%s: %v %v", path, err, result)
		}
	}
}

func TestRunErrors(t *testing.T) {
	dead := httptest.NewServer(nil)
	dead.Close()
	for message, c := range map[string]struct {
		url string
		conformance.Options
	}{
		"no answer from":     {url: dead.URL},
		"must start with":    {url: "localhost"},
		"cannot have":        {url: dead.URL + "?key=SECRET"},
		"getOrder":           {dead.URL, conformance.Options{Operations: []string{"getOrdr"}}},
		"has the tag":        {dead.URL, conformance.Options{Tags: []string{"none"}}},
		"no security scheme": {dead.URL, conformance.Options{Credentials: map[string]string{"SECRET": "x"}}},
	} {
		if _, err := conformance.Run(t.Context(), shop(t), c.url, c.Options); !strings.Contains(fmt.Sprint(err), message) || strings.Contains(fmt.Sprint(err), "SECRET") {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}

// A test that fails cannot be observed from within, so this one runs itself in a project.
func TestAGoTestFollowsTheRulesOfItsProject(t *testing.T) {
	const document = `{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {/a: {get: {responses: {200: {description: d}}}}}}`
	if dir := os.Getenv("CHARTER_TEST_PROJECT"); dir != "" {
		t.Chdir(dir)
		conformance.Test(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) }), []byte(document), conformance.Options{})
		return
	}
	for rules, failure := range map[string]string{"{}": "[server-error]", "{server-error: warning}": "", "{server-eror: warning}": `"server-eror" is not a rule`} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "charter.yaml"), []byte("sources: [api.yaml]\nrules: "+rules), 0o644); err != nil {
			t.Fatal(err)
		}
		command := exec.Command(os.Args[0], "-test.run", t.Name())
		command.Env = append(os.Environ(), "CHARTER_TEST_PROJECT="+dir)
		if output, err := command.CombinedOutput(); (err == nil) != (failure == "") || !strings.Contains(string(output), failure) {
			t.Errorf("%s: %v\n%s", rules, err, output)
		}
	}
}
