package workspace_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/schemas/contract/schematest"
)

// These contracts cover Swagger 2.0, OpenAPI 3.0 and 3.1, security, uploads and webhooks, and compile in seconds.
func TestServersOfRealContractsBuild(t *testing.T) {
	entries := schematest.Sources(t, "corpus")
	for _, name := range []string{"firecracker", "museum", "ollama", "petstore", "resend"} {
		t.Run(name, func(t *testing.T) {
			m := gentest.New(t)
			if err := os.CopyFS(filepath.Join(m.Dir, "contract"), os.DirFS(filepath.Dir(entries[name]))); err != nil {
				t.Fatal(err)
			}
			result, err := workspace.Init(m.Dir, []string{filepath.Join(m.Dir, "contract", filepath.Base(entries[name]))}, "")
			if err != nil || result.Findings.Failed() {
				t.Fatal(err, result.Findings.Errors())
			}
			m.Go(nil, "vet", "./...")
			m.Go(nil, "build", "-o", os.DevNull, "./cmd/server")
		})
	}
}
