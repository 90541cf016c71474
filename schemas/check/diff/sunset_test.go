package diff_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/check/diff"
)

func TestSunsetsAreReported(t *testing.T) {
	dated := func(sunset string) string {
		block := "x-charter-deprecation: {sunset: " + sunset + "}"
		return shop(t, "note: {", "note: {"+block+", ", "name: limit,", "name: limit, "+block+",", "putPhoto", "putPhoto\n      "+block)
	}
	for old, want := range map[string]string{
		shop(t):             "it is now deprecated, and its sunset is 2030-01-01",
		dated("2030-07-01"): "its sunset went from 2030-07-01 to 2030-01-01",
	} {
		changes := diff.Compare(contract(t, old), contract(t, dated("2030-01-01"))).Changes
		for _, c := range changes {
			if c.Breaking || !strings.HasSuffix(c.Message, want) {
				t.Errorf("got %s, want %s", c.Message, want)
			}
		}
		if len(changes) != 3 {
			t.Errorf("got %d changes, want one each for the operation, the parameter and the property", len(changes))
		}
	}
	if r := diff.Compare(contract(t, dated("2030-01-01")), contract(t, dated("2030-01-01, date: 2029-01-01"))); len(r.Changes) != 3 ||
		!strings.HasSuffix(r.Changes[0].Message, "its date of deprecation went from none to 2029-01-01") {
		t.Errorf("a new date gives %q", messages(r))
	}
	if changes := diff.Compare(contract(t, dated("2030-01-01")), contract(t, dated("'2030-01-01T02:00:00+02:00'"))).Changes; len(changes) > 0 {
		t.Error("another spelling of one time is a change:", changes)
	}
}
