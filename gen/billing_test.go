package gen_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
)

// The tests beside the contract cover signed webhooks, deprecations and observers, over real HTTP.
func TestWebhooksAndDeprecations(t *testing.T) {
	t.Parallel()
	const billing = "testdata/billing"
	module := gentest.New(t)
	module.Write("api", mustGenerate(t, billing, gen.Options{}).Files)
	reference := regexp.MustCompile(`github.com/standard-webhooks/\S+ \S+`).Find(readFile(t, "../go.mod"))
	module.Write(".", map[string][]byte{
		"go.mod": append(readFile(t, filepath.Join(module.Dir, "go.mod")), "\nrequire "+string(reference)+"\n"...),
		"go.sum": readFile(t, "../go.sum"),
	})
	module.CopyTests(billing)
	module.Go(nil, "test", ".")
}
