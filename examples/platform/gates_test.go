package platform

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// If the gate "generated" fails here after a change to charter, run `go generate .`.
func TestEveryGatePasses(t *testing.T) {
	var stderr strings.Builder
	check := exec.Command("go", "tool", "charter", "check", "--format", "json")
	check.Stderr = &stderr
	out, err := check.Output()
	var report struct {
		Findings []any
		Summary  struct{ Checked []string }
	}
	if err != nil || json.Unmarshal(out, &report) != nil || len(report.Findings) > 0 {
		t.Fatalf("charter check: %v\n%s%s", err, out, &stderr)
	}
	for _, gate := range []string{"contract", "generated", "errors", "routes", "liveness", "docs"} {
		if !slices.ContainsFunc(report.Summary.Checked, func(line string) bool { return strings.HasPrefix(line, gate+":") }) {
			t.Errorf("the gate %s checked nothing:\n%s", gate, out)
		}
	}
}
