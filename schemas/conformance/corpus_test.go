package conformance_test

import (
	"flag"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/serve/mock"
)

var allOperations = flag.Bool("all-operations", false, "test every operation of the real contracts, which takes a few minutes")

func TestTheMockOfEachRealContractPasses(t *testing.T) {
	for name, entry := range schematest.Sources(t, "corpus") {
		t.Run(name, func(t *testing.T) {
			if !*allOperations && slices.Contains([]string{"discord", "kubernetes-apps", "stripe"}, name) {
				t.Skip("left out, since single operations take thousands of requests: give -all-operations")
			}
			contract, findings := load.Sources([]string{filepath.Base(entry)}, load.Options{Root: filepath.Dir(entry)})
			if findings.Failed() {
				t.Fatal(findings.Err())
			}
			operations := someOperations(t, contract)
			passesAsMock(t, contract, operations...)
			t.Run("stateful", func(t *testing.T) { passesAsStatefulMock(t, contract, operations...) })
		})
	}
}

// someOperations returns the IDs of operations spread over the contract, or nil for all of them.
func someOperations(t *testing.T, contract *model.Contract) (ids []string) {
	t.Helper()
	const most = 20
	all := contract.Operations
	if *allOperations || len(all) <= most {
		return nil
	}
	for i := range most {
		ids = append(ids, all[i*len(all)/most].ID)
	}
	t.Logf("left out %d of %d operations: give -all-operations", len(all)-most, len(all))
	return ids
}

// For any schema in any part of a request, the mock and the run agree, or report that they found no value.
func TestTheMocksOfRandomContractsPass(t *testing.T) {
	const document = `{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {'/a/{p}': {post: {
  parameters: [{name: p, in: path, required: true, schema: {$ref: a.json}}, {name: q, in: query, schema: {$ref: b.json}},
    {name: d, in: query, style: deepObject, schema: {$ref: c.json}}, {name: h, in: header, schema: {$ref: c.json}}],
  requestBody: {content: {application/json: {schema: {$ref: b.json}}, application/x-www-form-urlencoded: {schema: {$ref: c.json}},
    multipart/form-data: {schema: {$ref: b.json}}}},
  responses: {200: {description: d, headers: {h: {schema: {$ref: b.json}}}, content: {application/json: {schema: {$ref: a.json}}}}}}}}}`
	const contracts = 60
	succeeded := 0
	for seed := range uint64(contracts) {
		random := schematest.New(seed)
		files := fstest.MapFS{"api.yaml": {Data: []byte(document)}, "a.json": {Data: random.Schema()}, "b.json": {Data: random.Schema()}, "c.json": {Data: random.Schema()}}
		contract, findings := load.Sources([]string{"api.yaml"}, load.Options{FS: files})
		server := httptest.NewServer(mock.New(contract, seed).Handler())
		result, err := conformance.Run(t.Context(), contract, server.URL, conformance.Options{Write: true, Seed: seed, AllowChanges: []string{"*"}})
		server.Close()
		if err != nil || findings.Failed() {
			t.Fatal(err, findings.Err())
		}
		if err := result.Report().Findings.Err(); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		if result.Operations[0].Succeeded {
			succeeded++
		}
	}
	if succeeded < contracts/2 {
		t.Errorf("only %d of %d operations succeeded", succeeded, contracts)
	}
}

// passesAsStatefulMock checks that there is no error, and that most operations succeed although items must exist.
func passesAsStatefulMock(t *testing.T, contract *model.Contract, operations ...string) {
	t.Helper()
	server := httptest.NewServer(mock.NewStateful(contract, 2).Handler())
	defer server.Close()
	result, err := conformance.Run(t.Context(), contract, server.URL, conformance.Options{Write: true, Seed: 1, Operations: operations})
	if err != nil {
		t.Fatal(err)
	}
	report := result.Report()
	for _, f := range report.Findings.Errors() {
		t.Errorf("%s\n%s", f, f.Fix)
	}
	tested := slices.DeleteFunc(result.Operations, func(o conformance.Outcome) bool { return o.Skipped != "" })
	failed := slices.DeleteFunc(slices.Clone(tested), func(o conformance.Outcome) bool { return o.Succeeded })
	if len(failed)*2 > len(tested) {
		t.Errorf("%d of %d operations never succeeded", len(failed), len(tested))
	}
	t.Log(report.Checked, report.NotChecked)
}

// passesAsMock checks that every callable operation succeeds, and that every invalid request is rejected as invalid.
func passesAsMock(t *testing.T, contract *model.Contract, operations ...string) {
	t.Helper()
	server := httptest.NewServer(mock.New(contract, 2).Handler())
	defer server.Close()
	result, err := conformance.Run(t.Context(), contract, server.URL, conformance.Options{Write: true, Seed: 1, Operations: operations, AllowChanges: []string{"*"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range result.Operations {
		if !o.Succeeded && !slices.Contains([]conformance.Skip{conformance.SkipScheme, conformance.SkipShadowed, conformance.SkipHost}, o.Skipped) || o.Requests.Inconclusive > 0 {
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
