package check_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charter/charter/ledger/check"
)

func TestBaselineOnlyShrinks(t *testing.T) {
	s := newShop(t).start(t, files{"go.mod": ""})
	declare := func(rows string) { s.write(files{"openapi.yaml": s.contract("paths:", rows+"paths:")}) }
	expect := func(step string, o check.Options, want string) {
		t.Helper()
		if got := rulesOf(s.check(o).Findings); got != want {
			t.Fatalf("%s: found %q, want %q", step, got, want)
		}
	}
	const synonym, casing, other = "  NOT_FOUND: {status: 404}\n", "  late: {status: 409}\n", "  CONFLICT: {status: 409}\n"
	plain, update := check.Options{}, check.Options{UpdateBaseline: true}

	declare(synonym + casing)
	expect("with no baseline", plain, "error-casing error-synonym")
	expect("on adopting", update, "")
	declare("\n\n" + casing + "\n" + synonym)
	expect("after lines moved", plain, "")
	declare(synonym + casing + other)
	expect("with a new finding", plain, "error-synonym")
	expect("on updating with a new finding", update, "error-synonym")
	declare(synonym)
	expect("with a finding fixed", plain, "baseline-stale")
	expect("in another gate", check.Options{Gates: []string{"contract"}, UpdateBaseline: true}, "")
	expect("still", plain, "baseline-stale")
	expect("on shrinking", update, "")
	declare(synonym + casing)
	expect("with the finding back", plain, "error-casing")

	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("the rest needs git")
	}
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.test -c commit.gpgsign=false commit -qm start"} {
		must(t, exec.Command("git", append([]string{"-C", s.root}, strings.Fields(args)...)...).Run())
	}
	expect("against its own commit", check.Options{Against: "HEAD"}, "error-casing")
	must(t, os.Remove(filepath.Join(s.root, check.BaselineFile)))
	expect("when made again", check.Options{UpdateBaseline: true, Against: "HEAD"}, "baseline-grown")
}
