package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charter/charter/ledger/check"
)

var errorsGate = check.Options{Gates: []string{"errors"}}

func TestCasingMustOnlyBeConsistent(t *testing.T) {
	s := newShop(t).start(t, files{"go.mod": ""})
	for codes, fix := range map[string]string{
		"user_banned expired 40001":             "",
		"urn:acme:badNonce urn:acme:malformed":  "",
		"NoSuchKey BadXML":                      "",
		"user_banned bad_jwt ORDER_LATE":        "order_late",
		"auth.bad-token no-key auth.userBanned": "auth.user-banned",
		"NoSuchKey BadDigest bad_jwt":           "BadJwt",
	} {
		rows := "x-charter-errors:\n"
		for code := range strings.FieldsSeq(codes) {
			rows += "  '" + code + "': {}\n"
		}
		s.write(files{"charter.yaml": "sources: [codes.yaml]\nerrors: {}\n", "codes.yaml": rows})
		found := s.check(errorsGate).Findings
		if fix == "" && len(found) > 0 || fix != "" && (rulesOf(found) != "error-casing" || !strings.HasSuffix(found[0].Fix, " "+fix+".")) {
			t.Errorf("%s: found %#v, want the spelling %q", codes, found, fix)
		}
	}
}

func TestGeneratedCodesBesideCarriers(t *testing.T) {
	shop := newShop(t)
	const config = "sources: [openapi.yaml, codes.yaml]\ngenerate: {stubs: handlers}\n"
	const carriers = "errors: {carriers: [legacy.Fail.code]}\n"
	legacy := "package legacy\n\nimport \"errors\"\n\nfunc Fail(code string) error { return errors.New(code) }\n\nfunc Login(ok bool) error {\n\tif !ok {\n\t\treturn Fail(\"BAD_TOKEN\")\n\t}\n\treturn nil\n}\n"
	returning := handlers(reads + "return api.ErrBadToken")
	for name, c := range map[string]struct{ config, row, handlers, want string }{
		"a row without a status":          {config + carriers, "{owners: [legacy]}", "", ""},
		"both kinds of emission":          {config + carriers, "{status: 401, everyRoute: true, owners: [legacy, handlers]}", returning, ""},
		"a row that is not on each route": {config + carriers, "{status: 401, owners: [legacy, handlers]}", returning, "error-undeclared-on-route"},
		"a value without a status":        {config + carriers, "{everyRoute: true, owners: [legacy, handlers]}", returning, "error-status-missing"},
		"no status and no carrier":        {config, "{owners: [legacy]}", "", "extension-invalid"},
	} {
		t.Run(name, func(t *testing.T) {
			s := shop.start(t, files{
				"charter.yaml": c.config, "codes.yaml": "x-charter-errors: {BAD_TOKEN: " + c.row + "}", "legacy/legacy.go": legacy, "handlers/handlers.go": c.handlers,
			})
			if got := rulesOf(s.check(errorsGate).Findings); got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
		})
	}
}

func TestAStoredEntryKeepsItsFindingUnderANewRule(t *testing.T) {
	shop := newShop(t)
	const stored = `{"version": 1, "findings": [{"gate": "errors", "rule": "error-casing", "file": "openapi.yaml", "message": "RATE_LIMITED repeats a standard code"}]}`
	s := shop.start(t, files{"go.mod": "", "openapi.yaml": shop.contract("paths:", "  RATE_LIMITED: {status: 429}\npaths:"), check.BaselineFile: stored})
	for _, update := range []bool{false, true, false} {
		if found := s.check(check.Options{UpdateBaseline: update}).Findings; len(found) > 0 {
			t.Error(found)
		}
	}
	if text, _ := os.ReadFile(filepath.Join(s.root, check.BaselineFile)); strings.Count(string(text), "RATE_LIMITED repeats a standard code") != 1 {
		t.Errorf("the baseline is now %s", text)
	}
}
