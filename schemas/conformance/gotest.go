package conformance

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/report/finding"
)

// Test calls [Run] from a Go test, with a subtest for each operation. It skips the subtests of stubs.
// The document must be a self-contained OpenAPI document, such as the one that a generated package
// embeds. That one leaves out server-only operations: to test them too, pass the source.
func Test(t *testing.T, handler http.Handler, document []byte, o Options) {
	t.Helper()
	contract, findings := load.Bytes("openapi", document)
	if err := findings.Err(); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()
	o.mayLackOperations = bytes.Contains(document, []byte(load.StandardMark))
	result, err := Run(t.Context(), contract, server.URL, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, outcome := range result.Operations {
		t.Run(outcome.ID, func(t *testing.T) {
			t.Helper()
			for _, f := range outcome.Findings.Sorted() {
				if f.Severity == finding.Error {
					t.Errorf("%s\n%s", f, f.Fix)
				} else {
					t.Log(f)
				}
			}
			if outcome.Skipped != "" {
				t.Skip("an operation " + outcome.Skipped)
			}
		})
	}
	for _, line := range result.Report().NotChecked {
		t.Log("not checked:", line)
	}
}
