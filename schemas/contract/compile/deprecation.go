package compile

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
)

// Deprecation returns the headers that announce an operation's dates, or nil. It leaves out a
// header that a response declares in another form, since that would make the response invalid.
func (c *Compiler) Deprecation(op *model.Operation) *runtime.Deprecation {
	if op.Deprecation == nil {
		return nil
	}
	var headers runtime.Deprecation
	if text := "@" + strconv.FormatInt(op.Deprecation.Date.Unix(), 10); !op.Deprecation.Date.IsZero() && c.allowsHeader(op, "Deprecation", text) {
		headers.Date = text
	}
	if text := op.Deprecation.Sunset.Format(http.TimeFormat); !op.Deprecation.Sunset.IsZero() && c.allowsHeader(op, "Sunset", text) {
		headers.Sunset = text
	}
	return &headers
}

func (c *Compiler) allowsHeader(op *model.Operation, name, text string) bool {
	for _, r := range op.Responses {
		for _, header := range r.Headers {
			if strings.EqualFold(header.Name, name) && !c.Schema(header.Schema).Accepts([]byte(strconv.Quote(text)), nil) {
				return false
			}
		}
	}
	return true
}
