package bridge

import (
	"fmt"
	"strconv"
)

// Describe formats a failure as one text.
func Describe[V fmt.Stringer](head, detail string, violations []V) string {
	const listed = 5
	if detail != "" {
		head += ": " + detail
	}
	separator := ": "
	for i, v := range violations {
		if i == listed {
			return head + "; and " + strconv.Itoa(len(violations)-listed) + " more"
		}
		head += separator + v.String()
		separator = "; "
	}
	return head
}
