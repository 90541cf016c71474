package mock

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
)

// question is all that an answer depends on.
type question struct {
	route    *runtime.Route
	status   int
	response *model.Response
	// media is nil for a response with no body.
	media   *model.Media
	example string
	dynamic bool
}

var preference = regexp.MustCompile(`(?i)(?:^|[,;])\s*(code|example|dynamic)\s*=\s*(?:"([^"]*)"|([^,;]*))`)

// preferences reads Prefer. As RFC 7240 says, the first of a name counts, and unknown ones are ignored.
func preferences(header http.Header) map[string]string {
	prefer := map[string]string{}
	for _, match := range slices.Backward(preference.FindAllStringSubmatch(strings.Join(header["Prefer"], ","), -1)) {
		prefer[strings.ToLower(match[1])] = match[2] + strings.TrimSpace(match[3])
	}
	return prefer
}

func unmet(message string) error {
	return runtime.ErrValidationFailed.WithViolations(runtime.Violation{In: runtime.InHeader, Name: "Prefer", Code: "enum", Message: message})
}

// ask returns what r asks for. Its error is the problem to answer with, which may be what r asks for.
func (m *Mock) ask(r *http.Request) (q question, err error) {
	prefer := preferences(r.Header)
	q = question{route: runtime.RouteOf(r.Context()), example: prefer["example"], dynamic: prefer["dynamic"] == "true"}
	responses := compile.Responses(m.source.Operations[q.route])
	var statuses []int
	if prefer["code"] == "" {
		statuses = plainStatuses(q.route)
	} else if statuses, err = m.preferred(q.route, responses, prefer["code"]); err != nil {
		return q, err
	}
	var names []string
	for _, q.status = range statuses {
		q.response = responseFor(q.route, responses, q.status)
		content := byPreference(q.response.Content, r)
		if q.example == "" {
			q.media = cmp.Or(content...)
			return q, nil
		}
		for _, q.media = range content {
			for _, e := range q.media.Examples {
				if e.Name == q.example {
					return q, nil
				} else if e.Name != "" && !slices.Contains(names, e.Name) {
					names = append(names, e.Name)
				}
			}
		}
	}
	switch {
	case q.example == "":
		return q, runtime.ErrNotImplemented.WithDetail("The mock cannot switch protocols.")
	case names == nil:
		return q, unmet("asks for an example, and none here has a name")
	}
	return q, unmet("must ask for one of the examples " + strings.Join(names, ", "))
}

func responseFor(route *runtime.Route, responses []*model.Response, status int) *model.Response {
	if declared := route.Response(status); declared != nil {
		return responses[slices.IndexFunc(responses, func(r *model.Response) bool { return r.Status == declared.Status })]
	}
	return nil
}

// plainStatuses returns a status for each response, successes first.
func plainStatuses(route *runtime.Route) (statuses []int) {
	for i := range route.Responses {
		if status := route.PlainStatus(&route.Responses[i]); status >= http.StatusOK {
			statuses = append(statuses, status)
		}
	}
	slices.Sort(statuses)
	return statuses
}

// preferred reads the preference for a status or an error code. A response that
// says what its body is comes before a problem of the ledger.
func (m *Mock) preferred(route *runtime.Route, responses []*model.Response, wanted string) ([]int, error) {
	status, _ := strconv.Atoi(wanted) // or it is a code's name
	var response *model.Response
	if status >= http.StatusOK && status <= 599 {
		response = responseFor(route, responses, status)
	}
	listed := slices.DeleteFunc(slices.Clone(m.Catalog().Errors), func(c runtime.Code) bool { return !slices.Contains(route.Errors, c.Name()) })
	codes := slices.Concat(listed, runtime.StandardCodes())
	i := slices.IndexFunc(codes, func(c runtime.Code) bool { return c.Name() == wanted || c.Status() == status })
	switch {
	case i >= 0 && (response == nil || i < len(listed) && (response.Status != wanted || !hasOwnBody(response))):
		return nil, codes[i]
	case response != nil:
		return []int{status}, nil
	}
	var choices []string
	for _, r := range responses {
		choices = append(choices, r.Status)
	}
	return nil, unmet("must ask for a standard code or its status, or one of " + strings.Join(append(choices, route.Errors...), ", "))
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
		case runtime.KindOf(m.Type, nil) == runtime.MediaJSON:
			return 2
		}
		return 3
	}
	return slices.SortedStableFunc(slices.Values(content), func(a, b *model.Media) int { return rank(a) - rank(b) })
}
