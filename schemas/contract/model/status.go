package model

import (
	"slices"
	"strings"
)

// ResponseFor returns the response that applies to a status such as 404 or 4XX: the one
// with that key, or else the one for its range, or else the default. It returns nil if there is none.
func ResponseFor(responses []*Response, status string) *Response {
	for _, key := range []string{status, status[:1] + "XX", "default"} {
		if i := slices.IndexFunc(responses, func(r *Response) bool { return strings.EqualFold(r.Status, key) }); i >= 0 {
			return responses[i]
		}
	}
	return nil
}
