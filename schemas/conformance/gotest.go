package conformance

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/baseline"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/finding"
)

// Test calls [Run] from a Go test, with a subtest for each operation. It skips the subtests of stubs.
// The document must be a self-contained OpenAPI document, such as the one that a generated package
// embeds. Pass that slice itself: a copy of its bytes lacks the server-only operations.
//
// If the test is within a project, the rules in its charter.yaml and its [BaselineFile] apply.
func Test(t *testing.T, handler http.Handler, document []byte, o Options) {
	t.Helper()
	contract, findings := load.Bytes("openapi", impl.CompleteDocument(document))
	if err := findings.Err(); err != nil {
		t.Fatal(err)
	}
	p, err := project.Around()
	if err != nil {
		t.Fatal(err)
	}
	severities, err := rulebook.SeveritiesOf(p)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()
	result, err := Run(t.Context(), contract, server.URL, o)
	if err != nil {
		t.Fatal(err)
	}
	report, err := result.ReportFor(p, severities, baseline.Options{Update: o.UpdateBaseline})
	if err != nil {
		t.Fatal(err)
	}
	byOperation := map[string]finding.List{}
	for _, f := range report.Findings.Sorted() {
		byOperation[f.Operation] = append(byOperation[f.Operation], f)
	}
	for _, outcome := range result.Operations {
		t.Run(outcome.ID, func(t *testing.T) {
			t.Helper()
			logFindings(t, byOperation[outcome.ID])
			if outcome.Skipped != "" {
				t.Skip("an operation " + outcome.Skipped)
			}
		})
	}
	logFindings(t, byOperation[""])
	var summary strings.Builder
	_ = finding.Report{Checked: report.Checked, NotChecked: report.NotChecked, Coverage: report.Coverage}.Write(&summary, finding.Text, "") // it is in memory
	t.Log("\n" + strings.TrimSuffix(summary.String(), "0 errors, 0 warnings\n"))
}

func logFindings(t *testing.T, findings finding.List) {
	t.Helper()
	for _, f := range findings {
		if f.Severity == finding.Error {
			t.Errorf("%s\n%s", f, f.Fix)
		} else {
			t.Log(f)
		}
	}
}
