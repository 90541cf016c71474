package mock

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
)

// selection is everything that a response depends on.
type selection struct {
	route    *runtime.Route
	status   int
	response *model.Response
	// media is nil for a response with no body.
	media   *model.Media
	example string
	dynamic bool
	// pastEnd is set for a later page of a list, which is empty.
	pastEnd bool
}

var preference = lazyregexp.New(`(?i)(?:^|[,;])\s*(code|example|dynamic)\s*=\s*(?:"([^"]*)"|([^,;]*))`)

// preferences parses Prefer. As RFC 7240 says, the first value of a name wins, and unknown names are ignored.
func preferences(header http.Header) map[string]string {
	prefer := map[string]string{}
	for _, match := range slices.Backward(preference.FindAllStringSubmatch(strings.Join(header["Prefer"], ","), -1)) {
		prefer[strings.ToLower(match[1])] = match[2] + strings.TrimSpace(match[3])
	}
	return prefer
}

func preferError(message string) error {
	return runtime.ErrValidationFailed.WithViolations(runtime.Violation{In: runtime.InHeader, Name: "Prefer", Code: "enum", Message: message})
}

// selectResponse returns the response that r asks for. An error is the problem to send: either the
// Prefer header is invalid, or it asks for that error code.
func (m *Mock) selectResponse(r *http.Request) (sel selection, err error) {
	prefer := preferences(r.Header)
	sel = selection{route: runtime.RouteOf(r.Context()), example: prefer["example"], dynamic: prefer["dynamic"] == "true"}
	responses := compile.Responses(m.source.Operations[sel.route])
	var statuses []int
	if code := prefer["code"]; code != "" {
		statuses, err = m.preferredStatuses(sel.route, responses, code, sel.dynamic)
	} else {
		statuses = declaredStatuses(sel.route)
	}
	if err != nil {
		return sel, err
	}
	var names []string
	for _, sel.status = range statuses {
		sel.response = model.ResponseFor(responses, strconv.Itoa(sel.status))
		content := byPreference(sel.response.Content, r)
		if sel.example == "" {
			sel.media = cmp.Or(content...)
			return sel, nil
		}
		for _, sel.media = range content {
			for _, e := range sel.media.Examples {
				if e.Name == sel.example {
					return sel, nil
				}
				if e.Name != "" && !slices.Contains(names, e.Name) {
					names = append(names, e.Name)
				}
			}
		}
	}
	switch {
	case sel.example == "":
		return sel, runtime.ErrNotImplemented.WithDetail("The mock cannot switch protocols.")
	case names == nil:
		return sel, preferError("asks for an example, and none here has a name")
	}
	return sel, preferError("must ask for one of the examples " + strings.Join(names, ", "))
}

// declaredStatuses returns a status for each response, successes first.
func declaredStatuses(route *runtime.Route) (statuses []int) {
	for i := range route.Responses {
		if status := route.PlainStatus(&route.Responses[i]); status >= http.StatusOK {
			statuses = append(statuses, status)
		}
	}
	slices.Sort(statuses)
	return statuses
}

// preferredStatuses handles "Prefer: code=", which names a status or an error code. A response that
// declares its own body wins over the ledger's problem.
func (m *Mock) preferredStatuses(route *runtime.Route, responses []*model.Response, wanted string, dynamic bool) ([]int, error) {
	status, _ := strconv.Atoi(wanted) // 0 for the name of an error code
	var response *model.Response
	if status >= http.StatusOK && status <= 599 {
		response = model.ResponseFor(responses, strconv.Itoa(status))
	}
	listed := slices.DeleteFunc(slices.Clone(m.Catalog().Errors), func(c runtime.Code) bool { return c.Status() == 0 || !slices.Contains(route.Errors, c.Name()) })
	codes := slices.Concat(listed, runtime.StandardCodes(), runtime.GatewayCodes())
	i := slices.IndexFunc(codes, func(c runtime.Code) bool {
		return c.Name() == wanted || m.contract.ErrorBody.Spelling(c.Name()) == wanted && response == nil || c.Status() == status
	})
	switch {
	case i >= 0 && (response == nil || m.isErrorBody(response) || i < len(listed) && (response.Status != wanted || !hasOwnBody(response))):
		return nil, m.failure(codes[i], dynamic)
	case response != nil:
		return []int{status}, nil
	}
	var choices []string
	for _, r := range responses {
		choices = append(choices, r.Status)
	}
	for _, code := range listed {
		choices = append(choices, code.Name())
	}
	return nil, preferError("must ask for a standard code or its status, or one of " + strings.Join(choices, ", "))
}

func hasOwnBody(r *model.Response) bool {
	return slices.ContainsFunc(r.Content, func(m *model.Media) bool { return m.Examples != nil || m.Type != "application/problem+json" })
}

// byPreference orders media types: the one that Accept chooses, and then JSON.
func byPreference(content []*model.Media, r *http.Request) []*model.Media {
	accept, chosen := r.Header.Get("Accept"), runtime.Accepted(r.Context())
	rank := func(m *model.Media) int {
		switch kind, _, _ := strings.Cut(m.Type, "/"); {
		case m.Type == chosen && strings.Contains(accept, kind+"/"):
			return 0
		case strings.Contains(accept, m.Type):
			return 1
		case mediatype.KindOf(m.Type, nil) == runtime.MediaJSON:
			return 2
		}
		return 3
	}
	return slices.SortedStableFunc(slices.Values(content), func(a, b *model.Media) int { return rank(a) - rank(b) })
}
