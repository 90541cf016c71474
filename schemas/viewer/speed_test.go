package viewer_test

import (
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/report/site"
	"github.com/charter/charter/schemas/viewer"
	"github.com/charter/charter/schemas/viewer/browsertest"
)

// BenchmarkStripeInABrowser times the first page, the first search and the page of each operation. Run it with -benchtime 1x.
func BenchmarkStripeInABrowser(b *testing.B) {
	contract, findings := load.Sources([]string{"spec3.yaml"}, load.Options{Root: schematest.Folder(b, "corpus/stripe")})
	if findings.Failed() {
		b.Fatal(findings)
	}
	page := browsertest.Start(b)
	page.Call("Page.enable", nil)
	page.Call("Page.addScriptToEvaluateOnNewDocument", browsertest.Object{"source": `window.longest = 0;
		new PerformanceObserver((tasks) => tasks.getEntries().forEach((t) => longest = Math.max(longest, t.duration))).observe({type: 'longtask'})`})
	worst := map[string]float64{}
	// measure records how long a step takes, up to the next frame. A task under 50 ms is not reported by the browser.
	measure := func(name string, step func()) {
		start := time.Now()
		step()
		page.Eval("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
		worst[name] = max(worst[name], float64(time.Since(start).Milliseconds()))
		task, err := strconv.ParseFloat(page.Eval("longest"), 64)
		if err != nil {
			b.Fatal(err)
		}
		worst["longest-task"] = max(worst["longest-task"], task)
	}
	for b.Loop() {
		server := httptest.NewServer(viewer.Live(contract, site.Options{}, func() string { return "" }))
		measure("first-page", func() { page.Open(server.URL + "/index.html") })
		measure("search", func() {
			page.Press("/")
			page.Type("refund")
			page.Shows("#search p", "found")
		})
		page.Open(server.URL + "/all-paths.html")
		links := strings.Fields(page.Eval(`[...new Set([...document.querySelectorAll('main a[href^=operation-]')].map((a) => a.href))].join(' ')`))
		if len(links) != len(contract.Operations) {
			b.Fatalf("%d links for %d operations", len(links), len(contract.Operations))
		}
		for _, link := range links {
			measure("slowest-operation", func() { page.Open(link) })
		}
		page.Open("about:blank")
		server.Close()
	}
	for name, milliseconds := range worst {
		b.ReportMetric(milliseconds, name+"-ms")
	}
}
