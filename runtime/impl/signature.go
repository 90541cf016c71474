package impl

import (
	"net/http"
	"slices"

	"github.com/charter/charter/runtime"
)

// signRequest calls the signer, and then validates the headers, which it may have set, as the receiver will read them.
func (c *Call) signRequest(r *http.Request) {
	if err := c.sign(r); err != nil {
		c.fail(err)
		return
	}
	params := &c.plan.params
	c.in.readParamsAsJSON(params, &paramSource{header: r.Header, host: r.Host, variables: make([]string, len(params.list))}, nil)
	inHeaders := slices.DeleteFunc(c.in.violations, func(v runtime.Violation) bool { return v.In != runtime.InHeader })
	c.in.violations = nil
	if len(inHeaders) > 0 {
		c.err = &runtime.ContractError{Operation: c.route.ID, Violations: inHeaders}
	}
}

// ReadWholeBody reads the body of a request to a server, for package webhook. Its error is the one to answer with.
func ReadWholeBody(r *http.Request, limit int64) ([]byte, error) {
	switch {
	case r.ContentLength > limit:
		return nil, tooLarge(limit)
	case r.Body == nil:
		return nil, nil
	}
	body, err := readAll(make([]byte, 0, 512), r.Body, r.ContentLength, limit)
	if err != nil {
		return nil, readError(err, limit)
	}
	return body, nil
}
