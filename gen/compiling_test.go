package gen_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/schemas/contract/load"
)

const oneList = `
openapi: 3.1.0
info: {title: T, version: "1"}
paths:
  /notes:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}}
      responses: {"204": {description: Done.}}
components:
  schemas:
    Note: {type: object, properties: {text: {type: string}, replies: {type: array, items: {$ref: '#/components/schemas/Note'}}}}
`

// The compiler's time follows the number of functions. It compiles a generic function again for each type, and into
// each package the methods of every generic type that it can reach through the fields and the method signatures of
// the runtime's types. One sync.Map or reflect.Type there adds over 50 functions: hold it in a func or an interface.
// An atomic.Pointer adds 10, and a method of Optional up to 4 for each type that it holds.
func TestGeneratedPackageCompilesFewFunctionsOfOtherPackages(t *testing.T) {
	t.Parallel()
	const limit = 26
	contract, _ := load.Bytes("openapi.yaml", []byte(oneList))
	output, findings := gen.Code(contract, gen.Options{})
	if output == nil {
		t.Fatal(findings)
	}
	module := gentest.New(t)
	module.Write("api", output.Files)
	archive := strings.TrimSpace(string(module.Go(nil, "list", "-export", "-f", "{{.Export}}", "./api")))
	var own, others []string
	for _, match := range regexp.MustCompile(`(?m)^ *[0-9a-f]+ T (.*)$`).FindAllStringSubmatch(string(module.Go(nil, "tool", "nm", archive)), -1) {
		if name := match[1]; strings.HasPrefix(name, gentest.ModulePath) {
			own = append(own, name)
		} else {
			others = append(others, name[:min(len(name), 120)])
		}
	}
	if len(own) == 0 || len(others) > limit {
		t.Errorf("the package has %d functions of its own and %d others, and may have %d:\n%s", len(own), len(others), limit, strings.Join(others, "\n"))
	}
}
