package diff

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
)

// This file has the tests that say whether a change hits a call.

func not(test func(*call) bool) func(*call) bool { return func(c *call) bool { return !test(c) } }

func hasBody(c *call) bool { return c.sent != nil || c.unrecorded }

func refusedNow(c *call) bool { return !c.unrecorded && c.old.Failure == nil && c.now().Failure != nil }

func gives(old *model.Parameter) func(*call) bool {
	return func(c *call) bool { return c.given(old) != nil }
}

func refuses(now *model.Parameter) func(*call) bool {
	return func(c *call) bool { return hasViolation(c.now(), now) }
}

func refusesBody(c *call) bool {
	failure := c.now().Failure
	if failure == nil || c.now().Route == nil || !hasBody(c) {
		return false
	}
	return len(failure.Violations()) == 0 || slices.ContainsFunc(failure.Violations(), func(v runtime.Violation) bool { return v.In == runtime.InBody })
}

func readsDifferently(old, now *model.Parameter) func(*call) bool {
	return func(c *call) bool {
		return !compat.EqualJSON(string(c.given(old)), string(valueOf(c.now(), c.now().Given, now))) || hasViolation(c.now(), now) && !hasViolation(c.old, old)
	}
}

func hasKey(in, name string) func(*call) bool {
	return func(c *call) bool {
		if in == "cookie" {
			return len(c.request.CookiesNamed(name)) > 0
		}
		return c.request.URL.Query().Has(name)
	}
}

func hasField(name string) func(*call) bool {
	return func(c *call) bool { return compat.Member(c.oldBody, name) != nil }
}

func answeredWith(responses []*model.Response, r *model.Response) func(*call) bool {
	return func(c *call) bool { return c.status > 0 && model.ResponseFor(responses, strconv.Itoa(c.status)) == r }
}

func failed(c *call) bool { return c.status >= http.StatusBadRequest }

func (c *comparison) answeredWithCode(code string) func(*call) bool {
	pointer, _ := c.old.FailurePointers()
	return func(recorded *call) bool {
		return failed(recorded) && strings.Trim(string(wire.At(recorded.response(), pointer)), `"`) == code
	}
}

// lacksCredentials tests that a call meets none of now's requirements. A token does not show its scopes,
// so it is assumed to have only those that old required.
func lacksCredentials(old, now *model.Operation) func(*call) bool {
	return func(c *call) bool {
		unmet := func(use model.SchemeUse) bool {
			scheme := c.catalogs[1].Scheme(use.Name)
			if scheme == nil {
				return true
			}
			_, presented := impl.ReadCredential(scheme, c.request)
			return !presented || slices.ContainsFunc(use.Scopes, func(scope string) bool {
				return !slices.ContainsFunc(slices.Concat(old.Security...), func(had model.SchemeUse) bool { return slices.Contains(had.Scopes, scope) })
			})
		}
		return !slices.ContainsFunc(now.Security, func(r model.Requirement) bool { return !slices.ContainsFunc(r, unmet) })
	}
}
