package gen_test

import (
	"path/filepath"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
)

// The tests beside the contract try retries, pages, reconnection and long texts over HTTP.
func TestClientFeatures(t *testing.T) {
	t.Parallel()
	const folder = "testdata/client"
	module := gentest.New(t)
	module.Write("api", mustGenerate(t, folder, gen.Options{Parts: []string{"server", "client", "middleware"}}).Files)
	tests, _ := filepath.Glob(folder + "/*_test.go")
	for _, path := range tests {
		module.Write(".", map[string][]byte{filepath.Base(path): readFile(t, path)})
	}
	module.Go(nil, "vet", "./...")
	module.Go(nil, "test", "-vet=off", ".")
}
