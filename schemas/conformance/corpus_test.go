package conformance_test

import (
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/finding"
	"github.com/charter/charter/schemas/load"
	"github.com/charter/charter/schemas/mock"
	"github.com/charter/charter/schemas/model"
	"github.com/charter/charter/schemas/schematest"
)

func TestTheMockOfEachRealContractPasses(t *testing.T) {
	for name, entry := range schematest.Sources(t, "corpus") {
		t.Run(name, func(t *testing.T) {
			contract, findings := load.Sources([]string{filepath.Base(entry)}, load.Options{Root: filepath.Dir(entry)})
			if findings.Failed() {
				t.Fatal(findings.Err())
			}
			passesAsMock(t, contract)
		})
	}
}

// passesAsMock wants every operation that can be called to succeed, and every violation to be refused as one.
func passesAsMock(t *testing.T, contract *model.Contract) {
	t.Helper()
	server := httptest.NewServer(mock.New(contract, 2).Handler())
	defer server.Close()
	result, err := conformance.Run(t.Context(), contract, server.URL, conformance.Options{Write: true, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range result.Operations {
		if !o.Succeeded && o.Skipped != conformance.SkipScheme && o.Skipped != conformance.SkipShadowed || o.Requests.Inconclusive > 0 {
			t.Errorf("%s: succeeded %v, skipped %q, %+v", o.ID, o.Succeeded, o.Skipped, o.Requests)
		}
	}
	report := result.Report()
	for _, f := range report.Findings {
		if f.Severity != finding.Note {
			t.Errorf("%s\n%s", f, f.Fix)
		}
	}
	t.Log(report.Checked, report.NotChecked)
}
