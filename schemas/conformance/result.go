package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Skip is why an operation was not tested.
type Skip string

// The reasons, as they follow a number of operations in a report.
const (
	SkipUnsafe      Skip = "with an unsafe method, which only --write sends"
	SkipStub        Skip = "skipped as a stub, which answers 501"
	SkipCredentials Skip = "for which the server requires other credentials: give --header or --credential"
	SkipScheme      Skip = "whose security scheme is undefined or requires a client certificate (give --tls-cert and --tls-key)"
	SkipNoRequest   Skip = "for which no valid request was found"
	SkipShadowed    Skip = "whose requests all match an earlier operation"
)

// Result is the outcome of a run.
type Result struct {
	Operations []Outcome
	// Unselected counts the operations that the options left out.
	Unselected int
	// Webhooks counts the requests that the server sends, which a run cannot see.
	Webhooks int
}

// Outcome is the result for one operation. The first operation of a path also has the results for the
// path's undeclared methods.
type Outcome struct {
	ID string
	// Skipped is empty for an operation that was tested.
	Skipped Skip
	// Findings that are errors are failures. The fix of each is a curl line.
	Findings finding.List
	// Succeeded is whether a valid request got a status below 400.
	Succeeded bool
	Requests  Requests
}

// Requests counts what was sent.
type Requests struct {
	Valid, Violating, Anonymous, Undeclared int
	// Inconclusive are the violating ones that were rejected for another reason, such as a 404.
	Inconclusive int
}

// Report returns the findings, with what was and was not checked.
func (r *Result) Report() finding.Report {
	var report finding.Report
	var sent Requests
	var unsuccessful []string
	skipped := map[Skip][]string{}
	for _, o := range r.Operations {
		report.Findings = append(report.Findings, o.Findings...)
		skipped[o.Skipped] = append(skipped[o.Skipped], o.ID)
		if o.Skipped == "" && !o.Succeeded {
			unsuccessful = append(unsuccessful, o.ID)
		}
		sent.Valid += o.Requests.Valid
		sent.Violating += o.Requests.Violating
		sent.Anonymous += o.Requests.Anonymous
		sent.Undeclared += o.Requests.Undeclared
		sent.Inconclusive += o.Requests.Inconclusive
	}
	report.Findings = report.Findings.Sorted()
	report.Checked = []string{fmt.Sprintf("%d of %s, with %d valid, %d violating and %d anonymous requests, and %d with an undeclared method",
		len(skipped[""]), finding.Count(len(r.Operations), "operation"), sent.Valid, sent.Violating, sent.Anonymous, sent.Undeclared)}
	addNotChecked := func(n int, noun, why string) {
		if n > 0 {
			report.NotChecked = append(report.NotChecked, finding.Count(n, noun)+" "+why)
		}
	}
	for _, why := range []Skip{SkipUnsafe, SkipStub, SkipCredentials, SkipScheme, SkipNoRequest, SkipShadowed} {
		addNotChecked(len(skipped[why]), "operation", string(why)+firstFew(skipped[why]))
	}
	addNotChecked(r.Webhooks, "webhook", "that the server sends itself")
	addNotChecked(r.Unselected, "operation", "outside the filter")
	addNotChecked(len(unsuccessful), "operation", "whose success was never seen: give the parameters examples that exist on the server"+firstFew(unsuccessful))
	addNotChecked(sent.Inconclusive, "violating request", "that the server rejected for another reason, such as a missing resource")
	noCase := slices.DeleteFunc(slices.Clone(report.Findings), func(f finding.Finding) bool { return f.Rule != rule.CaseNotFound })
	addNotChecked(len(noCase), "constraint", "for which no case was found")
	return report
}

func firstFew(ids []string) string {
	const shown = 5
	if len(ids) > shown {
		ids = append(ids[:shown:shown], "...")
	}
	return " (" + strings.Join(ids, ", ") + ")"
}
