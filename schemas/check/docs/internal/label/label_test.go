package label_test

import (
	"testing"

	"github.com/charter/charter/schemas/check/docs/internal/label"
)

func TestLabels(t *testing.T) {
	for want, texts := range map[[2]bool][]string{
		{true, false}: {
			"// ❌ no", "**Bad:**", "### Incorrect", "// Wrong: the total is a string", "# Don't do this", "// before (v13)", "// throws ZodError",
			"The following request is rejected with 422:", "We tried it: before this change,", "// @ts-expect-error",
		},
		{false, true}: {"// after", "**After (v14):**", "// Illustrative, see the reference", "// order.ts (simplified)"},
		{false, false}: {
			"", "// Before you start, get a key", "// Throws if the order is not valid", "## Invalid orders", "// Don't forget the currency",
			"Bad-weather delivery:", "If this fails, log in. Then run:", "If this fails, run:", "// after the order is paid",
		},
	} {
		for _, text := range texts {
			if got := [2]bool{label.Wrong(text), label.Excerpt(text)}; got != want {
				t.Errorf("%q: wrong and excerpt are %v, want %v", text, got, want)
			}
		}
	}
}
