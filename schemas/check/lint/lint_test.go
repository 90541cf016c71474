package lint

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/internal/casetest"
)

// TestCases has, for each rule, lines that break it and similar lines that do not.
func TestCases(t *testing.T) {
	casetest.Each(t, "testdata/*.txtar", func(t *testing.T, c *casetest.Case) {
		if err := c.Findings.Err(); err != nil {
			t.Fatal(err)
		}
		report := Check(c.Contract)
		c.WantFindings(t, report.Findings)
		if left := strings.Join(report.NotChecked, "\n"); strings.Contains(left, "kin-openapi") {
			t.Error(left)
		}
	})
}

func TestReportsWhatWasNotChecked(t *testing.T) {
	c, _ := load.Bytes("a.yaml", []byte(`
openapi: 3.1.0
info: {title: T, version: '1'}
components:
  schemas: {A: {format: phone, widget: dial}}
  responses: {Unused: {$ref: 'https://example.test/a.yaml'}}`))
	report := Check(c)
	if left := strings.Join(report.NotChecked, "\n"); !strings.Contains(left, "formats phone") || !strings.Contains(left, "keywords widget") || !strings.Contains(left, "kin-openapi cannot read") {
		t.Errorf("got %s", left)
	}
	if want := "contract: 0 operations, 1 schema and 0 examples in 1 file"; report.Checked[0] != want {
		t.Errorf("got %s", report.Checked[0])
	}
}

func TestManyUnionsOnOneValueAreNotSolved(t *testing.T) {
	c, _ := load.Bytes("a.yaml", []byte("allOf:\n"+strings.Repeat("- oneOf: [{required: [a]}, {required: [b]}]\n", 2*maxChoices)))
	if left := strings.Join(Check(c).NotChecked, "\n"); !strings.Contains(left, "1 schema with more than 100 unions") {
		t.Errorf("got %s", left)
	}
}
