package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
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
	SkipNotOwned    Skip = "that could change data which the run did not create: name it with --param, or give --allow-changes"
	SkipHost        Skip = "whose requests must name a host that is not reserved for examples"
	SkipStopped     Skip = "that the run did not reach before it stopped"
	SkipShadowed    Skip = "whose requests all match an earlier operation"
)

// Result is the outcome of a run.
type Result struct {
	Operations []Outcome
	// Unselected counts the operations that the options left out.
	Unselected int
	// Webhooks counts the requests that the server sends, which a run cannot see.
	Webhooks int
	// Others has the findings of the operations that were not selected, but were called to create, read or delete items.
	Others finding.List
	// Down is whether the run ended because the server stopped answering.
	Down bool
}

// Outcome is the result for one operation. The first operation of a path also has the results for the
// path's undeclared methods.
type Outcome struct {
	ID string
	// Skipped is empty for an operation that was tested.
	Skipped Skip
	// Findings that are errors are failures. The fix of each is the curl commands that repeat it.
	Findings finding.List
	// Succeeded is whether a valid request got a status below 400.
	Succeeded bool
	Requests  Requests
	Coverage  finding.Coverage
	// Partial is set unless every case was tried.
	Partial bool
	// AuthUnproven is set if a request got 404 with and without credentials.
	AuthUnproven bool
}

// Requests counts what was sent.
type Requests struct {
	Valid, Violating, Anonymous, Undeclared int
	// Inconclusive are the violating ones that were rejected for another reason, such as a 404.
	Inconclusive int
	// Withheld are the violating ones that were not sent.
	Withheld int
}

func (r *run) result(selected []*operation) *Result {
	result := &Result{Unselected: len(r.Catalog.Routes) - len(selected), Webhooks: len(r.Catalog.Webhooks), Down: r.down}
	for _, t := range selected {
		t.reportLeftBehind()
		t.measureCoverage()
		result.Operations = append(result.Operations, t.outcome)
	}
	for _, t := range r.operations {
		if t.selected {
			continue
		}
		t.reportLeftBehind()
		// A fault of a response is for the operation's own test. What only this run has shown must not be lost.
		for _, f := range t.outcome.Findings {
			if f.Rule == rule.LeftBehind || f.Rule == rule.ServerError || f.Rule == rule.ResponseMissing {
				f.Operation = ""
				result.Others = append(result.Others, f)
			}
		}
	}
	return result
}

func (t *operation) measureCoverage() {
	c, sent := &t.outcome.Coverage, t.outcome.Requests
	c.Operation, c.Skipped, c.Requests = t.ID, string(t.outcome.Skipped), sent.Valid+sent.Violating+sent.Anonymous+sent.Undeclared
	c.Statuses, c.Unseen = append([]int{}, slices.Sorted(maps.Keys(t.statuses))...), []string{}
	for _, response := range t.Responses {
		if !slices.ContainsFunc(c.Statuses, func(status int) bool { return model.ResponseFor(t.Responses, strconv.Itoa(status)) == response }) {
			c.Unseen = append(c.Unseen, response.Status)
		}
	}
}

func (t *operation) reportLeftBehind() {
	if t.leftBehind == nil {
		return
	}
	f := t.finding(finding.Note, rule.LeftBehind, t.Pos, "the run could not undo %s", finding.Count(len(t.leftBehind), "successful request"))
	f.Fix = "Left behind:\n" + strings.Join(slices.Compact(t.leftBehind), "\n")
	t.add("", f)
}

// Report returns the findings, with what was and was not checked.
func (r *Result) Report() finding.Report {
	report := finding.Report{Findings: slices.Clone(r.Others), Coverage: []finding.Coverage{}}
	var sent Requests
	var unsuccessful, unproven, cutShort []string
	skipped := map[Skip][]string{}
	for _, o := range r.Operations {
		report.Findings = append(report.Findings, o.Findings...)
		skipped[o.Skipped] = append(skipped[o.Skipped], o.ID)
		if o.Skipped == "" && !o.Succeeded {
			unsuccessful = append(unsuccessful, o.ID)
		}
		if o.Skipped == "" && o.Partial {
			cutShort = append(cutShort, o.ID)
		}
		if o.AuthUnproven {
			unproven = append(unproven, o.ID)
		}
		report.Coverage = append(report.Coverage, o.Coverage)
		sent.Withheld += o.Requests.Withheld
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
	for _, why := range []Skip{SkipUnsafe, SkipStub, SkipCredentials, SkipScheme, SkipNoRequest, SkipNotOwned, SkipHost, SkipShadowed, SkipStopped} {
		addNotChecked(len(skipped[why]), "operation", string(why)+firstFew(skipped[why]))
	}
	addNotChecked(len(cutShort), "operation", "whose test ended early, at a timeout or when the run stopped"+firstFew(cutShort))
	addNotChecked(r.Webhooks, "webhook", "that the server sends itself")
	addNotChecked(r.Unselected, "operation", "outside the filter")
	addNotChecked(len(unsuccessful), "operation", "whose success was never seen: give --param, or examples, with values that exist on the server"+firstFew(unsuccessful))
	addNotChecked(sent.Inconclusive, "violating request", "that the server rejected for another reason, such as a missing resource")
	addNotChecked(sent.Withheld, "violating request", "that might have changed others' data, or that your headers made valid")
	addNotChecked(len(unproven), "operation", "whose need for credentials is unproven, since they answered 404 with and without them"+firstFew(unproven))
	if r.Down {
		report.NotChecked = append(report.NotChecked, "the rest, because the server stopped answering")
	}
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
