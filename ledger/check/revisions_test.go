package check_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/charter/charter/ledger/check"
)

func TestBaselineTakesInNewlyFoundErrorsOnce(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("this needs git")
	}
	const (
		known    = "```json schema=Count[]\n[\"a\", \"b\"]\n```\n```json\n[..., 1 2]\n```\n"
		elided   = "```json schema=Count[]\n[true, ...]\n```\n"
		ordinary = "```json schema=Count\nnull\n```\n"
	)
	s := newShop(t).start(t, files{"go.mod": ""})
	s.write(files{
		"charter.yaml": "sources: [Count.json]\ndocs: [{pages: '*.md'}]", "Count.json": `{"type": "integer"}`, "a.md": known,
		check.BaselineFile: `{"version": 1, "findings": [
			{"gate": "docs", "rule": "docs-schema", "file": "a.md", "message": "Count[]: /0 must be an integer"},
			{"gate": "docs", "rule": "docs-schema", "file": "a.md", "message": "Count[]: /1 must be an integer"},
			{"gate": "docs", "rule": "docs-syntax", "file": "a.md", "message": "not valid JSON: invalid character '.' at start of value"}]}`,
	})
	commit := func() {
		for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.test -c commit.gpgsign=false commit -qm next"} {
			must(t, exec.Command("git", append([]string{"-C", s.root}, strings.Fields(args)...)...).Run())
		}
	}
	expect := func(step string, update bool, want string) {
		t.Helper()
		if got := rulesOf(s.check(check.Options{Gates: []string{"docs"}, UpdateBaseline: update, Against: "HEAD"}).Findings.Errors()); got != want {
			t.Fatalf("%s: found %q, want %q", step, got, want)
		}
	}
	commit()
	expect("with what the old baseline lists", false, "")
	s.write(files{"b.md": elided, "c.md": ordinary})
	expect("before the upgrade", false, "docs-schema docs-schema")
	expect("an error that was always found stays", true, "docs-schema")
	s.write(files{"c.md": "Fixed."})
	expect("after the upgrade", false, "")
	commit()
	s.write(files{"d.md": elided})
	expect("the second time", true, "docs-schema")
	s.write(files{"d.md": "Fixed.", "a.md": "Fixed.", "b.md": "Fixed.", check.BaselineFile: `{"version": 1, "findings": []}`})
	expect("with the revision removed", false, "baseline-grown")
}
