package paging

import (
	"strconv"
	"strings"
	"testing"
)

func TestLateAndLongCyclesAreFoundInBoundedMemory(t *testing.T) {
	for _, c := range []struct{ before, cycle int }{{0, 1}, {3, 500}, {remembered, 1}, {3 * remembered, 7}, {remembered + 1, 2 * remembered}} {
		var h history
		i, distinct := 0, c.before+c.cycle
		for ; i < 3*distinct; i++ {
			cursor := i
			if i >= c.before {
				cursor = c.before + (i-c.before)%c.cycle
			}
			if h.repeats(strconv.Itoa(cursor)) {
				break
			}
		}
		if i < distinct || i == 3*distinct || c.before < remembered && i != distinct || len(h.first) > remembered {
			t.Errorf("%+v: the loop ended at %d, with %d cursors kept", c, i, len(h.first))
		}
	}
}

func FuzzNextLink(f *testing.F) {
	f.Add(`<a,b>; title="x\", <y>; rel=next"; rel=prev, <c>;rel="next last"`)
	f.Fuzz(func(t *testing.T, header string) {
		target, err := nextLink(header)
		if target != "" && (err != nil || !strings.Contains(header, "<"+target+">")) {
			t.Fatalf("got %q and %v", target, err)
		}
		if first, _ := nextLink("<first>; rel=next," + header); first != "first" {
			t.Fatalf("what follows a link changes it to %q", first)
		}
	})
}
