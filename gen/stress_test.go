package gen_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
)

var stressFlags = flag.String("stress", "", "flags for the tests in testdata/stress, such as '-race' or '-requests 1000000 -body-size 8388608'")

// The tests beside the contract send its generated server costly bodies, and many requests at once.
func TestAServerUnderStress(t *testing.T) {
	t.Parallel()
	const folder = "testdata/stress"
	module := gentest.New(t)
	module.Write("api", mustGenerate(t, folder, gen.Options{}).Files)
	module.CopyTests(folder)
	args := []string{"test", "-vet=off", "."}
	if *stressFlags != "" {
		args = append(append(args, "-v"), strings.Fields(*stressFlags)...)
	}
	t.Logf("%s", module.Go(nil, args...))
}
