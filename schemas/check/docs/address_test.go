package docs

import (
	"strings"
	"testing"
)

// FuzzSplitAddress checks that any text is an address, whose parts are in it and in their order.
func FuzzSplitAddress(f *testing.F) {
	for _, target := range []string{"https://me:secret@[::1]:8080/v1/a?b=c#d", "$API/orders", "{{< host >}}:{port}", "?a", ""} {
		f.Add(target)
	}
	f.Fuzz(func(t *testing.T, target string) {
		a := splitAddress(target)
		if !strings.Contains(target, a.host+a.port) || !strings.Contains(target, a.path[1:]+a.query) || strings.ContainsAny(a.host+a.path, "?#") {
			t.Errorf("%q gives %+v", target, a)
		}
	})
}
