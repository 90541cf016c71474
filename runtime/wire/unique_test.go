package wire_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/wire"
)

func TestUniqueItemsComparesValuesAndNotTheirText(t *testing.T) {
	var many strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&many, `"w%d",`, i)
	}
	for items, unique := range map[string]bool{
		``:                                     true,
		`1, "1", [1], true, "true", {}, []`:    true,
		`[1,2], [2,1]`:                         true,
		`{"a":"b"}, {"b":"a"}`:                 true,
		`["]", "a"], ["]", "b"]`:               true,
		many.String() + `"w"`:                  true,
		many.String() + `"w17"`:                false,
		`1, 10, -1, 0.1`:                       true,
		`12.5, 1.25e1`:                         false,
		`10, 1e1`:                              false,
		`0, -0.0`:                              false,
		`"é, and more", "\u00e9, and more"`:    false,
		`"a long text", "a long tex\u0074"`:    false,
		`{"a":1,"b":[]}, { "b":[ ], "a":1.0 }`: false,
	} {
		if got := (&wire.Schema{UniqueItems: true}).Accepts([]byte("["+items+"]"), nil); got != unique {
			t.Errorf("[%.80s]: accepted is %v", items, got)
		}
	}
}
