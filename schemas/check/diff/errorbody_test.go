package diff_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/check/diff"
)

func TestErrorBodyAndDetails(t *testing.T) {
	const details = ", details: {type: object, required: [limit], properties: {limit: {type: integer}}}"
	const block = "x-charter-error-body: {schema: {type: object, required: [kind]}, code: /kind, message: /text, codes: {VALIDATION_FAILED: bad}}\n"
	const old = "openapi: 3.1.0\ninfo: {title: T, version: '1'}\n" + block + "x-charter-errors:\n  bad: {status: 400}\n  credit: {status: 422" + details + "}\n"
	for _, c := range []struct{ from, to, want, reverse string }{
		{block, "", "the error body: its form went from the API's own to a problem [both, breaking true]", "from a problem to the API's own [both, breaking true]"},
		{"/text", "/message", "the place of the message went from /text to /message [both, breaking true]", "breaking true"},
		{"/text", "/text, status: /status", "the place of the status is now /status [widening, breaking false]", "which was /status, was removed [both, breaking true]"},
		{"/text", "/text, details: /more", "the place of details went from the top to /more [both, breaking true]", "breaking true"},
		{"bad}}", "bad, RATE_LIMITED: slow}}", "the spelling of RATE_LIMITED went from RATE_LIMITED to slow [both, breaking true]", "breaking true"},
		{", required: [kind]", "", "[widening, breaking true]", "[narrowing, breaking false]"},
		{details, "", "credit: its details were removed [widening, breaking true]", "credit: it now has details [narrowing, breaking false]"},
		{"type: integer", "type: number", "[widening, breaking true]", "[narrowing, breaking false]"},
		{"  bad: {status: 400}\n", "", "", ""},
	} {
		before, after := contract(t, old), contract(t, strings.Replace(old, c.from, c.to, 1))
		for result, want := range map[*diff.Result]string{diff.Compare(before, after): c.want, diff.Compare(after, before): c.reverse} {
			if got := messages(result); len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
				t.Errorf("%q to %q: got %q, want %q", c.from, c.to, got, want)
			}
		}
	}
}
