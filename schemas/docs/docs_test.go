package docs_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/charter/charter/schemas/docs"
	"github.com/charter/charter/schemas/project"
)

// TestHarbour holds every fence of a small site against its model-labelled outcome.
func TestHarbour(t *testing.T) {
	type place struct {
		File string
		Line int
	}
	var rows []struct {
		place
		Want, Why string
	}
	data, err := os.ReadFile("testdata/harbour/expect.json")
	check(t, err)
	check(t, json.Unmarshal(data, &rows))
	p, err := project.Open("testdata/harbour")
	check(t, err)
	c, err := p.Contract()
	check(t, err)
	pages, findings, err := docs.Read(p, c)
	check(t, err)

	got := map[place]string{}
	for _, page := range pages {
		for _, f := range page.Fences {
			got[place{page.File, f.Line}] = map[docs.Outcome]string{docs.Checked: "ok", docs.Skipped: "skipped", docs.Unchecked: "unchecked"}[f.Outcome]
		}
	}
	for _, f := range findings.Errors() {
		got[place{f.Pos.File, f.Fence}] = "fail"
	}
	for _, row := range rows {
		if got[row.place] != row.Want {
			t.Errorf("%v: got %q, want %q: %s", row.place, got[row.place], row.Want, row.Why)
		}
		delete(got, row.place)
	}
	if len(got) > 0 {
		t.Errorf("no fence opens at %v", got)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
