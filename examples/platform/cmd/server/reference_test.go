package main

import (
	"testing"

	"github.com/charter/charter/examples/platform/internal/database/databasetest"
	"github.com/charter/charter/schemas/viewer/browsertest"
)

func TestTheReferenceShowsALiveWatch(t *testing.T) {
	n := newNode(t, secret, "--demo", "--database", databasetest.SQLite(t))
	page := browsertest.Start(t)
	start(n)
	page.Open(*n.url.Load() + "/docs/operation-watch-items.html")
	page.Shows("main", "string that holds Message")
	page.Until(`document.querySelector(".panel").textContent`, "client.WatchItems(ctx")
	page.Click(".try summary")
	page.Fill("[data-credential]", token("u1"))
	page.Click(".send")
	page.Shows("#answer", `"subscribed"`)

	page.Eval(`fetch("/api/v1/metadata/items/view/later", {method: "PUT", body: '{"content": {}}',
		headers: {"Content-Type": "application/json", Authorization: "Bearer ` + token("u1") + `"}}).then(() => "")`)
	page.Shows("#answer", `"name":"later"`)
	page.Click("#stop")
	page.Shows("#answer", "Stopped")
}
