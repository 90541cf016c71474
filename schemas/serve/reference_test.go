package serve_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/serve"
	"github.com/charter/charter/schemas/viewer/browsertest"
)

func TestEditingInABrowser(t *testing.T) {
	s := start(t, serve.Options{})
	page := browsertest.Start(t)
	page.Open("http://" + s.Addr + "/docs/operation-get-order.html")
	page.Click(".try summary")
	page.Shows(".try", "Try it on the mock")
	page.Fill("[name='path id']", "typed")

	save(t, strings.Replace(s.shop, "schemas/Order", "schemas/Ordre", 1))
	page.Shows("#findings", "Ordre")
	page.Shows("main", "getOrder")

	save(t, strings.Replace(s.shop, "title: ", "title: Renamed ", 1))
	page.Shows(".brand", "Renamed")
	page.Until(`[document.querySelector("[name='path id']").value, document.getElementById("findings") === null].join()`, "typed,true")

	page.Eval(`document.querySelectorAll("[data-credential]").forEach((input) => input.value = "secret")`)
	page.Fill("[name=prefer]", "dynamic=true")
	page.Click(".send")
	page.Shows("#answer", "200 OK")
}

func TestAReloadKeepsChosenFiles(t *testing.T) {
	const upload = "\npaths:\n  /logo:\n    put: {operationId: putLogo, requestBody: {content: {image/png: {}}}, responses: {'204': {description: Done}}}\n"
	s := start(t, serve.Options{}, "\npaths:\n", upload)
	page := browsertest.Start(t)
	page.Open("http://" + s.Addr + "/docs/operation-put-logo.html")
	page.Choose("[data-body]", "logo.png", "PIXELS")
	for _, title := range []string{"First", "Second"} {
		save(t, strings.Replace(s.shop, "title: ", "title: "+title+" ", 1))
		page.Shows(".brand", title)
		page.Until(`(async ([file]) => file?.name + await file?.text())(document.querySelector("[data-body]").files)`, "logo.pngPIXELS")
	}
	page.Until("withStore((store) => store.count()).then((n) => n + ' files are stored')", "0 files are stored")
}

func TestAGatewayShowsItsCodesAndNoFindings(t *testing.T) {
	service := httptest.NewServer(http.NotFoundHandler())
	defer service.Close()
	s := start(t, serve.Options{Proxy: service.URL})
	await(t, at(s.Addr, "/docs/all-errors.html"), "UPSTREAM_TIMEOUT")
	save(t, strings.Replace(s.shop, "schemas/Order", "schemas/Ordre", 1))
	await(t, at(s.Addr, "/docs/status.json"), `"findings":"The gateway's log has the findings."`)
}

func TestOnlyInternalPagesShowWhatIsPlanned(t *testing.T) {
	const planned = "\npaths:\n  /gifts:\n    get: {operationId: listGifts, summary: Soon, x-charter-planned: true, responses: {'204': {description: Done}}}\n"
	t.Run("public", func(t *testing.T) {
		s := start(t, serve.Options{}, "\npaths:\n", planned)
		await(t, at(s.Addr, "/docs/operation-list-gifts.html"), "No such page")
	})
	t.Run("internal", func(t *testing.T) {
		s := start(t, serve.Options{Internal: true}, "\npaths:\n", planned)
		await(t, at(s.Addr, "/docs/operation-list-gifts.html"), ">Planned<", "Soon")
		save(t, strings.Replace(s.shop, "Soon", "Next year", 1))
		await(t, at(s.Addr, "/docs/operation-list-gifts.html"), "Next year")
	})
}
