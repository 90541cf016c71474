package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
)

// charter test derives valid, violating and anonymous requests from the contract, and checks the responses.
func TestServerConformsToItsContract(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		n := newNode(t, secret, "--database", kind(t))
		start(n)
		// The contract's examples name this item.
		if _, err := n.client("u1").PutItem(t.Context(), api.PutItemParams{Type: "view", Name: "sales"}, &api.ItemWrite{}); err != nil {
			t.Fatal(err)
		}
		out, err := exec.Command("go", "tool", "charter", "test", "--url", *n.url.Load(), "--write", "--credential", "bearer="+token("u1")).CombinedOutput()
		if report := string(out); err != nil || !strings.Contains(report, "0 errors, 0 warnings") || strings.Contains(report, "never seen") {
			t.Errorf("charter test: %v\n%s", err, out)
		}
	})
}
