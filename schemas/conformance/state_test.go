package conformance_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/baseline"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/serve/mock"
)

func TestARightServerPassesAndKeepsItsData(t *testing.T) {
	for _, workers := range []int{1, 4} {
		l := newLibrary()
		before := l.data()
		result := l.test(t, conformance.Options{Write: true, Workers: workers})
		if findings := result.Report().Findings.Errors(); len(findings) > 0 {
			t.Error(findings)
		}
		for _, o := range result.Operations {
			if unowned := o.ID == "putSettings" || o.ID == "deleteShelves"; o.Succeeded == unowned || (o.Skipped == conformance.SkipNotOwned) != unowned {
				t.Errorf("%s: succeeded %v, skipped %q", o.ID, o.Succeeded, o.Skipped)
			}
		}
		if l.data() != before {
			t.Errorf("the data is now %s", l.data())
		}
		if log := strings.Join(l.log, "\n"); strings.Contains(log, "bookseller") || !strings.Contains(log, "https://example.com/new") {
			t.Error("the host of an example was not replaced")
		}
	}
}

// An item that one worker created while another's list was under way would count as somebody else's, and stay.
func TestNoItemIsCreatedWhileTheExistingOnesAreListed(t *testing.T) {
	l := newLibrary()
	before, delayed := l.data(), false
	l.crashes = func(l *libraryServer, v visit) bool {
		if v.operation == "listShelves" && !delayed {
			delayed = true
			l.mu.Unlock()
			time.Sleep(100 * time.Millisecond)
			l.mu.Lock()
			if l.serial != others {
				t.Errorf("%d items were created before the list", l.serial-others)
			}
		}
		return false
	}
	l.test(t, conformance.Options{Write: true, Workers: 2, Operations: []string{"addShelf", "addBook"}})
	if !delayed || l.data() != before {
		t.Errorf("listed: %v; the data is now %s", delayed, l.data())
	}
}

// The library tempts a run: its examples and small numbers exist, a book's id is another book's key, and some operations change everything.
func TestOthersDataIsNeverChanged(t *testing.T) {
	untouched := func(l *libraryServer) bool {
		fresh := newLibrary()
		for i := 1; i <= others; i++ {
			if fmt.Sprint(l.shelves[i], l.books[i], l.lent[i]) != fmt.Sprint(fresh.shelves[i], fresh.books[i], false) {
				return false
			}
		}
		return l.settings == ""
	}
	for seed, fault := range []string{"validates nothing", "hides new shelves", "cannot create"} {
		l := newLibrary()
		l.fault = fault
		l.crashes = func(_ *libraryServer, v visit) bool {
			return fault == "cannot create" && strings.HasPrefix(v.operation, "add")
		}
		l.test(t, conformance.Options{Write: true, Seed: uint64(seed)})
		if !untouched(l) {
			t.Errorf("a server that %s now has %s", fault, l.data())
		}
	}
	l := newLibrary()
	l.test(t, conformance.Options{Write: true, AllowChanges: []string{"putSettings"}, Operations: []string{"putSettings"}})
	if untouched(l) {
		t.Error("AllowChanges has no effect, or this test cannot fail")
	}
}

func TestWhatAParameterNamesIsChangedAndNeverDeleted(t *testing.T) {
	l := newLibrary()
	l.test(t, conformance.Options{Write: true, Params: map[string]string{"shelfId": "7"}, AllowChanges: []string{"deleteShelf"}})
	if l.shelves[7] == nil || l.shelves[7]["name"] == "shelf 7" || l.shelves[1]["name"] != "shelf 1" || len(l.books) != others {
		t.Errorf("the data is now %s", l.data())
	}
	for _, line := range l.log {
		if strings.Contains(line, " /shelves/") && !strings.Contains(line, " /shelves/7") && !strings.Contains(line, "purge") {
			t.Errorf("sent %s", line)
		}
	}
}

func TestWithoutWriteKeysComeFromLists(t *testing.T) {
	l := newLibrary()
	for i := 1; i < others-10; i++ { // the example, and the first shelves that are left, lead nowhere
		delete(l.shelves, i-2)
	}
	delete(l.books, 1)
	for _, o := range l.test(t, conformance.Options{}).Operations {
		if o.Skipped == "" && !o.Succeeded || o.Findings.Failed() {
			t.Errorf("%s: %+v", o.ID, o)
		}
	}
}

func sends(operation, text string) func(*libraryServer, visit) bool {
	return func(_ *libraryServer, v visit) bool {
		return v.operation == operation && strings.Contains(v.text+v.URL.RawQuery, text)
	}
}

func TestEachPlantedBugIsReportedOnce(t *testing.T) {
	for _, c := range []struct {
		operation, fault string
		crashes          func(*libraryServer, visit) bool
		message          string
		commands         int
	}{
		{"addBook", "", sends("addBook", `"spiral"`), `500 on a valid request with the enum value "spiral" at /binding`, 2},
		{"addBook", "", sends("addBook", `"pages":5000`), "the maximum at /pages", 2},
		{"addBook", "", sends("addBook", `"note":""`), "an empty string at /note", 2},
		{"addBook", "", sends("addBook", `"tags":["`), "at /tags", 2},
		{"addBook", "", sends("addBook", `"editor":null`), "has null at /editor", 2},
		{"addBook", "", sends("addBook", `"tags":[null`), "has null at /tags/0", 2},
		{"addBook", "drops", sends("addBook", `"note":"ñ`), "no complete response arrived for a valid request with non-ASCII text at /note", 2},
		{"listShelves", "", sends("listShelves", "order=size"), `"size" in the query parameter order`, 1},
		{"addBook", "", func(_ *libraryServer, v visit) bool {
			origin, _ := v.sent["origin"].(record)
			return len(origin) == 1 && origin["donor"] == "donor"
		}, "at /origin", 2},
		{"addBook", "", func(_ *libraryServer, v visit) bool {
			return v.operation == "addBook" && v.sent["binding"] == "cloth" && v.sent["signed"] == true
		}, "a value at /binding in the body, and one at /signed in the body", 2},
		{"getBook", "", func(_ *libraryServer, v visit) bool {
			return v.operation == "getBook" && v.item == nil && len(v.URL.Path) > 12
		}, "getBook: the server failed with 500", 1},
		{"lendBook", "", func(l *libraryServer, v visit) bool {
			number, _ := v.item["number"].(int)
			return v.operation == "lendBook" && l.lent[number]
		}, "500 on a valid request, after lendBook got a valid request", 4},
		{"addBook", "", func(l *libraryServer, v visit) bool {
			return v.operation == "listBooks" && len(inOrder(l.books, func(book record) bool { return book["note"] == "" && book["shelf"] == v.item["id"] })) > 0
		}, "listBooks: the server failed with 500 on a valid request, after addBook got a valid request with an empty string at /note", 3},
		{"addBook", "", func(_ *libraryServer, v visit) bool {
			return v.operation == "deleteBook" && v.item["binding"] == "cloth"
		}, `deleteBook: the server failed with 500 on a valid request, after addBook got`, 3},
		{"addShelf", "hides new shelves", nil, "cannot be read: getShelf answered 404", 2},
		{"deleteBook", "keeps deleted books", nil, "still there after it was deleted", 4},
		{"deleteBook", "lists deleted books", nil, "listBooks still lists the item", 4},
		{"deleteBook", "marks deleted books", nil, "", 0},
		{"addBook", "forgets a field", nil, "the value that was sent for note, and getBook then shows another", 3},
		{"addBook", "drops a field", nil, "the value that was sent for note", 3},
		{"addBook", "empties a list", nil, "the value that was sent for tags", 3},
		{"addBook", "", func(_ *libraryServer, v visit) bool {
			return v.operation == "addBook" && v.sent["note"] == "ñé日本😀" && strings.Contains(v.text, `"tags":["ñ`)
		}, "the server failed with 500", 2},
		{"editBook", "loses updates", nil, "the value that was sent for title", 4},
	} {
		t.Run(c.operation+" "+c.fault+c.message, func(t *testing.T) {
			t.Parallel()
			l := newLibrary()
			l.fault, l.crashes = c.fault, c.crashes
			found := l.test(t, conformance.Options{Write: true, Seed: 1, Operations: []string{c.operation}}).Report().Findings.Errors()
			if len(found) != min(c.commands, 1) || len(found) > 0 && (!strings.Contains(found[0].Message, c.message) || strings.Count(found[0].Fix, "curl ") != c.commands) {
				for _, f := range found {
					t.Log(f, "\n", f.Fix)
				}
				t.Errorf("got %d errors", len(found))
			}
		})
	}
}

func TestTheCommandsOfASequenceRepeatItsFailure(t *testing.T) {
	for _, program := range []string{"bash", "curl", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	l := newLibrary()
	l.crashes = func(l *libraryServer, v visit) bool {
		number, _ := v.item["number"].(int)
		return v.operation == "returnBook" && l.lent[number]
	}
	found := l.test(t, conformance.Options{Write: true, Operations: []string{"returnBook"}}).Report().Findings.Errors()
	if len(found) != 1 {
		t.Fatal(found)
	}
	l.mu.Lock()
	clear(l.keys)
	l.mu.Unlock()
	output, err := exec.Command("bash", "-c", "curl() { command curl --noproxy '*' \"$@\"; }\n"+found[0].Fix).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "500 Internal") {
		t.Errorf("%v: %s\n%s", err, found[0].Fix, output)
	}
}

func TestAListOfIDsNamesNoItemTwice(t *testing.T) {
	const id = `{type: string, pattern: '^[0-9]+$'}`
	contract, _ := load.Bytes("api.yaml", []byte(`{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {
  /notes: {post: {responses: {201: {description: d, content: {application/json: {schema: {properties: {id: `+id+`}}}}}}}},
  '/notes/{id}': {parameters: [{name: id, in: path, required: true, schema: `+id+`}], delete: {responses: {204: {description: d}}}},
  /notes/purge: {post: {responses: {204: {description: d}}, requestBody: {required: true, content: {application/json: {schema:
    {type: object, required: [ids], properties: {ids: {type: array, minItems: 2, uniqueItems: true, items: `+id+`}}}}}}}}}}`))
	passesAsMock(t, contract)
}

func TestAListThatStaysEmptyIsAWarning(t *testing.T) {
	for fault, want := range map[string]bool{"": false, "lists no books": true} {
		l := newLibrary()
		l.fault = fault
		findings := l.test(t, conformance.Options{Write: true, Operations: []string{"listBooks"}}).Report().Findings
		if findings.Failed() || slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == "created-missing" }) != want {
			t.Errorf("%q: %v", fault, findings)
		}
	}
}

func TestWhatCannotBeDeletedIsListed(t *testing.T) {
	l := newLibrary()
	l.crashes = sends("deleteShelf", "")
	findings := l.test(t, conformance.Options{Write: true, Operations: []string{"getShelf"}}).Report().Findings
	if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == "left-behind" && strings.Contains(f.Fix, "/shelves/31") }) {
		t.Error(findings)
	}
}

func TestAnInterruptedRunCleansUp(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	l := newLibrary()
	before := l.data()
	l.crashes = func(l *libraryServer, _ visit) bool {
		if len(l.shelves) > others+3 {
			interrupt()
		}
		return false
	}
	result, err := conformance.Run(ctx, library(t), l.start(t), conformance.Options{Write: true})
	if !errors.Is(err, context.Canceled) || l.data() != before || !strings.Contains(fmt.Sprint(result.Report().NotChecked), "did not reach") {
		t.Errorf("%v, and the data is %s", err, l.data())
	}
}

func TestMaxTimeAndRate(t *testing.T) {
	const limit, rate = 300 * time.Millisecond, 100
	l, start := newLibrary(), time.Now()
	l.test(t, conformance.Options{Operations: []string{"list*"}, MaxTime: limit, Rate: rate, Workers: 2})
	if elapsed := time.Since(start); elapsed < limit || float64(len(l.log)) > elapsed.Seconds()*rate+2 {
		t.Errorf("%d requests in %s", len(l.log), elapsed)
	}
}

func TestLinksAndLocationsShowWhereItemsAre(t *testing.T) {
	const document = `{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {
  /checkout: {post: {operationId: checkOut, responses: {201: {description: d, %s}}}},
  '/receipts/{ref}': {parameters: [{name: ref, in: path, required: true, schema: {type: string}}],
    get: {operationId: getReceipt, responses: {200: {description: d}, 404: {description: d}}}}}}`
	const link = `links: {l: {operationId: getReceipt, parameters: {ref: '$response.body#/paid/token'}}},
  content: {application/json: {schema: {properties: {paid: {properties: {token: {type: string}}}}}}}`
	for _, evidence := range []string{link, "headers: {Location: {schema: {type: string}}}"} {
		contract, _ := load.Bytes("api.yaml", fmt.Appendf(nil, document, evidence))
		mux := http.NewServeMux()
		mux.HandleFunc("GET /receipts/r-81", func(http.ResponseWriter, *http.Request) {})
		mux.HandleFunc("POST /checkout", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			if evidence != link {
				w.Header().Set("Location", "/receipts/r-81")
			}
			w.WriteHeader(http.StatusCreated)
			fmt.Fprint(w, `{"id": "other", "paid": {"token": "r-81"}}`)
		})
		handlers := []http.Handler{mux}
		if evidence == link {
			handlers = append(handlers, mock.NewStateful(contract, 1).Handler())
		}
		for _, h := range handlers {
			server := httptest.NewServer(h)
			result, err := conformance.Run(t.Context(), contract, server.URL, conformance.Options{Write: true})
			server.Close()
			if err != nil || !result.Operations[1].Succeeded || result.Report().Findings.Failed() {
				t.Errorf("%s: %v %+v", evidence, err, result)
			}
		}
	}
}

func TestResourcesThatNeedEachOtherEnd(t *testing.T) {
	const post = `{post: {requestBody: {content: {application/json: {schema: {required: [%[1]s], properties: {%[1]s: {type: integer}}}}}}, responses: {201: {description: d}}}}`
	const item = `{parameters: [{name: id, in: path, required: true, schema: {type: integer}}], delete: {responses: {204: {description: d}}}}`
	contract, _ := load.Bytes("api.yaml", fmt.Appendf(nil, `{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {/hens: %s, /eggs: %s, '/hens/{id}': %[3]s, '/eggs/{id}': %[3]s}}`,
		fmt.Sprintf(post, "eggId"), fmt.Sprintf(post, "henId"), item))
	passesAsStatefulMock(t, contract)
}

func TestAViolationThatACredentialRepairsIsNotSent(t *testing.T) {
	contract := shop(t, "{name: region, in: cookie,", "{name: region, in: cookie, required: true,")
	server := httptest.NewServer(mock.New(contract, 1).Handler())
	defer server.Close()
	result, err := conformance.Run(t.Context(), contract, server.URL, conformance.Options{Operations: []string{"listOrders"}, Header: http.Header{"Cookie": {"region=north"}}})
	if err != nil || result.Report().Findings.Failed() || result.Operations[0].Requests.Withheld == 0 {
		t.Errorf("%v %+v", err, result)
	}
}

func TestTheBaselineExcusesKnownErrorsOnly(t *testing.T) {
	p := &project.Project{Root: t.TempDir()}
	check := func(o baseline.Options, operation string, crashes ...string) string {
		l := newLibrary()
		l.crashes = func(l *libraryServer, v visit) bool {
			return slices.ContainsFunc(crashes, func(text string) bool { return sends("listShelves", text)(l, v) })
		}
		report, err := l.test(t, conformance.Options{Operations: []string{operation}}).ReportFor(p, rulebook.Severities{}, o)
		if err != nil {
			t.Fatal(err)
		}
		var rules []string
		for _, f := range report.Findings {
			if f.Rule != "response-invalid" { // the library does not declare 400
				rules = append(rules, string(f.Severity)+" "+string(f.Rule))
			}
		}
		return strings.Join(rules, ", ")
	}
	update := baseline.Options{Update: true}
	got := []string{
		check(update, "listShelves", "=age"), check(update, "listShelves", "=age", "limit=500"), check(update, "getShelf"),
		check(baseline.Options{}, "listShelves"), check(update, "listShelves"),
	}
	text, _ := os.ReadFile(filepath.Join(p.Root, conformance.BaselineFile))
	if !slices.Equal(got, []string{"", "error server-error", "", "warning baseline-stale", ""}) || !strings.Contains(string(text), `"findings": []`) {
		t.Errorf("%q\n%s", got, text)
	}
}
