package viewer_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/gateway"
	"github.com/charter/charter/schemas/report/site"
	"github.com/charter/charter/schemas/viewer"
	"github.com/charter/charter/schemas/viewer/browsertest"
)

func zoo(t *testing.T) *model.Contract {
	t.Helper()
	c, findings := load.Sources([]string{"zoo.yaml"}, load.Options{Root: "testdata"})
	if findings.Failed() {
		t.Fatal(findings)
	}
	return c
}

// serveZoo mounts the pages on a service that enforces the contract. It returns their URL, and what the service receives.
func serveZoo(t *testing.T) (url string, received <-chan string) {
	t.Helper()
	document, requests := bundle.Document(zoo(t)), make(chan string, 10)
	enforce, err := gateway.Middleware(document, gateway.Options{SkipResponses: true})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(viewer.Mount(enforce(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "data: {\"kind\":\"dog\"}\n\n")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		requests <- fmt.Sprintf("%s %s %s %s:%s %s", r.Method, r.RequestURI, r.Header.Get("Cookie"), user, password, body)
		if r.Method == http.MethodPut {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(body)
		}
	})), document))
	t.Cleanup(server.Close)
	return server.URL + "/docs/", requests
}

var eachKind = []string{"index", "group-park", "group-i-animals-i--28bbae", "all-errors", "operation-put-animal", "operation-add-photo", "webhook-born", "schema-dog", "schema-animal", "error-cage-full"}

const openAll = "document.querySelectorAll('details').forEach((d) => d.open = true);"

func TestReadingInABrowser(t *testing.T) {
	docs, _ := serveZoo(t)
	page := browsertest.Start(t)
	page.Resize(390)
	for _, slug := range eachKind {
		page.Open(docs + slug + ".html")
		if got := page.Eval(openAll + "[window.ran, ...document.querySelectorAll('body :is(i, img, script, iframe, [href^=java])')].join('')"); got != "" {
			t.Errorf("%s: the contract's markup became %s", slug, got)
		}
		if got := page.Eval("document.documentElement.scrollWidth <= innerWidth"); got != "true" {
			t.Errorf("%s is wider than a phone", slug)
		}
	}
	page.Click(".menu")
	page.Until("document.querySelector('nav').checkVisibility()", "true")
	page.Press("Escape")
	page.Until("document.querySelector('nav').checkVisibility()", "false")

	page.Call("Emulation.setScriptExecutionDisabled", browsertest.Object{"value": true})
	for slug, texts := range map[string][]string{
		"index":                {"Bold <img src=x", "<script>window.ran = 1</script>"},
		"all-paths":            {"QUERY", "PURGE"},
		"operation-put-animal": {"Length: at most 8", "Default: 20", "Deprecated", `kind is "cat"`, "9007199254740993", `"capacity": 12`},
		"operation-add-photo":  {"Sent as image/*", "X-Sizes", "X-Language"},
		"operation-watch":      {"string that holds Animal", `kind is "dog"`},
		"error-cage-full":      {"409", "capacity", "/v1/animals/{id}"},
	} {
		page.Open(docs + slug + ".html")
		page.Eval(openAll)
		for _, text := range texts {
			page.Shows("main", text)
		}
	}
}

func TestSearchInABrowser(t *testing.T) {
	dir := t.TempDir()
	if _, err := site.New(zoo(t), site.Options{}).Write(dir); err != nil {
		t.Fatal(err)
	}
	page := browsertest.Start(t)
	for query, want := range map[string]string{
		"put /v1/animals": "operation-put-animal.html", "purgePhotos": "operation-purge-photos.html", "store an": "operation-put-animal.html",
		"dog": "schema-dog.html", "cage_full": "error-cage-full.html", "engraving": "schema-dog.html#field-engraving",
	} {
		page.Open("file://" + filepath.ToSlash(dir) + "/index.html")
		page.Press("/")
		page.Type(query)
		page.Shows("#search p", "found")
		page.Press("Enter")
		page.Until("location.href + document.readyState", want+"complete")
		if strings.Contains(want, "#") {
			page.Shows(":target", "Matches")
		}
	}
	page.Press("/")
	page.Until("document.getElementById('search').open", "true")
	page.Press("Escape")
	page.Until("document.getElementById('search').open", "false")
}

func TestTryItInABrowser(t *testing.T) {
	docs, received := serveZoo(t)
	page := browsertest.Start(t)
	expect := func(parts ...string) {
		t.Helper()
		select {
		case got := <-received:
			for _, part := range parts {
				if !strings.Contains(got, part) {
					t.Errorf("the service did not get %q in:\n%s", part, got)
				}
			}
		case <-time.After(30 * time.Second):
			t.Fatalf("the service got nothing. The page shows:\n%s", page.Eval("document.querySelector('.try').innerText"))
		}
	}
	open := func(slug string) {
		page.Open(docs + "operation-" + slug + ".html")
		page.Eval("document.querySelector('.try').open = true")
	}

	open("put-animal")
	page.Click(".send")
	page.Shows("#answer", "401")
	for name, text := range map[string]string{
		"credential session": "s1", "credential key": "k&1", "credential login": "zoë:pw", "path id": "a b", "query filter": `{"age": 3}`, "query limit": "51",
	} {
		page.Fill("[name='"+name+"']", text)
	}
	page.Click(".send")
	page.Shows("label:has([name='query limit'][aria-invalid]) + .violation", "at most 50")
	page.Fill("[name='query limit']", "")
	page.Click(".send")
	expect("PUT /v1/animals/a%20b?filter", "=3&key=k%261 sid=s1 zoë:pw", "9007199254740993", "</textarea><i>")
	page.Shows("#answer", `"serial": 9007199254740993`)
	if got := page.Eval("document.cookie"); got != "" {
		t.Errorf("the cookie %s stays", got)
	}

	open("add-photo")
	page.Choose("[data-part]", "cat.png", "PIXELS")
	page.Fill("[name='header of caption X-Language']", "de")
	page.Click(".send")
	expect(`filename="cat.png"`, "X-Sizes: 4,3\r\n", `X-Note: a "b"; c`, "X-Language: de", "\r\n\r\nPIXELS\r\n--", "Asleep")

	open("find-photos")
	page.Click(".send")
	expect("QUERY /v1/photos", "words=a", "%26")

	open("watch")
	page.Click(".send")
	page.Shows("#answer", `data: {"kind":"dog"}`)
	page.Click("#stop")
	page.Shows("#answer", "Stopped")
	expect("GET /v1/feed")
}

func TestAccessibilityInABrowser(t *testing.T) {
	axe, err := os.ReadFile(os.Getenv("CHARTER_AXE"))
	if err != nil {
		t.Skip("CHARTER_AXE does not name axe.min.js, from the npm package axe-core")
	}
	docs, _ := serveZoo(t)
	page := browsertest.Start(t)
	check := func(what string) {
		const run = `axe.run({resultTypes: ["violations"], preload: false}).then((r) => r.violations.filter((v) => ["serious", "critical"].includes(v.impact))
			.map((v) => v.id + ": " + v.nodes[0].html + v.nodes[0].failureSummary).join("\n"))`
		if got := page.Eval(run); got != "" {
			t.Errorf("%s: %s", what, got)
		}
	}
	for _, slug := range eachKind {
		page.Open(docs + slug + ".html")
		page.Eval(string(axe) + ";" + openAll)
		for theme, width := range map[string]int{"light": 1400, "dark": 390} {
			page.Resize(width)
			page.Eval("document.documentElement.dataset.theme = '" + theme + "'")
			check(slug + ", " + theme)
		}
	}
	page.Press("/")
	page.Type("a")
	page.Shows("#search p", "found")
	check("search")
}
