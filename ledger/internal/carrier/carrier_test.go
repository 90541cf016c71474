package carrier_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/ledger/internal/carrier"
	"github.com/charter/charter/ledger/internal/emission"
	"github.com/charter/charter/ledger/internal/program"
)

func TestCarriers(t *testing.T) {
	t.Setenv("GOWORK", "off")
	archive, err := txtar.ParseFile("testdata/carriers.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	if files, err := txtar.FS(archive); err != nil || os.CopyFS(root, files) != nil {
		t.Fatal("cannot unpack the module", err)
	}
	p, err := new(program.Cache).Load(t.Context(), &gomod.Module{Dir: root, Path: "carriers.test"}, program.Project{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	var carriers []carrier.Carrier
	for _, name := range []string{"errs.Error.Code", "carriers.test/typed.Code", "./typed.Send.code", "typed.Alias"} {
		c, err := carrier.Lookup(p, name)
		if err != nil {
			t.Fatal(err)
		}
		carriers = append(carriers, c)
	}
	index := carrier.NewIndex(p, emission.NewFinder(p))
	codes := index.Find(carriers...)
	expect := func(what string, want, got any) {
		t.Helper()
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", what, diff)
		}
	}

	want, got := map[string]string{}, map[string]string{}
	for _, file := range archive.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			if _, comment, ok := strings.Cut(line, "// "); ok {
				want[fmt.Sprintf("%s:%d", file.Name, i+1)] = strings.TrimPrefix(comment, "emits ")
			}
		}
	}
	var dormant []string
	for _, name := range codes.Names() {
		for _, e := range codes.Emissions(name) {
			at := fmt.Sprintf("%s:%d", p.Position(e.Pos).File, p.Position(e.Pos).Line)
			got[at] = strings.TrimSpace(got[at] + " " + name)
		}
		if len(codes.Emissions(name)) == 0 {
			dormant = append(dormant, name)
		}
	}
	for _, n := range codes.Computed {
		at := p.Position(n.Node().Pos())
		got[fmt.Sprintf("%s:%d", at.File, at.Line)] = "computed"
	}
	expect("the lines", want, got)
	expect("the codes that only an unused shorthand has", []string{"idle", "third", "uncalled"}, dormant)

	var unemitted []string
	for _, c := range index.Unemitted(codes) {
		unemitted = append(unemitted, c.Name())
	}
	expect("the constants that nothing emits", []string{"Unused", "C", "D"}, unemitted)

	for code, may := range map[string]bool{"hook_timeout": true, "sms_failed": true, "mfa_off": true, "loud": true, "unrelated": false} {
		expect("whether "+code+" may be computed", may, codes.MayCompute("use", code))
	}
	expect("whether another package may compute it", false, codes.MayCompute("errs", "hook_timeout"))

	candidates := index.Candidates()
	expect("the likeliest carrier", "errs.Error.Code", candidates[0].Name)
	expect("whether the named type is a candidate", true, slices.ContainsFunc(candidates, func(c carrier.Candidate) bool { return c.Name == "typed.Code" }))

	for name, nearest := range map[string]string{"errs.Error.Cod": "errs.Error.Code", "old/place.Error.Code": "errs.Error.Code", "errs.Error": "", "": ""} {
		if _, err := carrier.Lookup(p, name); err == nil {
			t.Errorf("%q is accepted", name)
		}
		expect("the nearest to "+name, nearest, carrier.Nearest(p, name))
	}
}
