package check_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/ledger/check"
)

const packageCount = 200

// BenchmarkAgainstVet times all the gates on a module of 200 packages, and go
// vet on the same. Each round changes every package and builds it first, so
// the build cache is warm and vet has no result to reuse.
func BenchmarkAgainstVet(b *testing.B) {
	s := newShop(b).start(b, largeModule(0))
	timed := func(run func()) time.Duration {
		start := time.Now()
		run()
		return time.Since(start)
	}
	goTool := func(verb string) {
		if said, err := exec.Command("go", "-C", s.root, verb, "./...").CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, said)
		}
	}
	goTool("vet")
	var vet, gates time.Duration
	for b.Loop() {
		s.write(largeModule(time.Now().UnixNano()))
		goTool("build")
		vet += timed(func() { goTool("vet") })
		gates += timed(func() { must(b, s.check(check.Options{}).Findings.Err()) })
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(vet.Seconds()/float64(b.N), "vet-s")
	b.ReportMetric(gates.Seconds()/float64(b.N), "check-s")
	b.ReportMetric(float64(gates)/float64(vet), "check/vet")
}

// largeModule gives each package an operation, a schema, a code and 20
// functions. It calls one of the packages before it, whose code it handles.
func largeModule(salt int64) files {
	content := files{"orders/orders.go": ""}
	var codes, paths, schemas, imports, methods strings.Builder
	for i := range packageCount {
		fmt.Fprintf(&codes, "  FAULT_%d: {status: 409, owners: [p%[1]d]}\n", i)
		fmt.Fprintf(&paths, "  /p%d: {post: {operationId: do%[1]d, x-charter-errors: [FAULT_%[1]d], responses: {'204': {description: OK}}, "+
			"requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Item%[1]d'}}}}}}\n", i)
		fmt.Fprintf(&schemas, "    Item%d: {type: object, required: [name], properties: {name: {type: string}}}\n", i)
		fmt.Fprintf(&imports, "\t\"example.test/app/p%d\"\n", i)
		fmt.Fprintf(&methods, "func (Service) Do%d(_ context.Context, body *api.Item%[1]d) error { return p%[1]d.Step20(body.Name) }\n", i)
		content[fmt.Sprintf("p%d/p.go", i)] = largePackage(i, salt)
	}
	content["openapi.yaml"] = fmt.Sprintf("openapi: 3.1.0\ninfo: {title: Large, version: '1'}\nx-charter-errors:\n%spaths:\n%scomponents:\n  schemas:\n%s", &codes, &paths, &schemas)
	content["handlers/handlers.go"] = fmt.Sprintf("package handlers\n\nimport (\n\t\"context\"\n\n\t\"example.test/app/api\"\n%s)\n\ntype Service struct{}\n\n%s", &imports, &methods)
	return content
}

func largePackage(i int, salt int64) string {
	parent, first := "", fmt.Sprintf("return api.ErrFault%d", i)
	if i > 0 {
		parent = fmt.Sprintf("\t\"example.test/app/p%d\"\n", i/2)
		first = fmt.Sprintf("if err := p%d.Step20(name); !errors.Is(err, api.ErrFault%[1]d) {\n\t\treturn err\n\t}\n\t%s", i/2, first)
	}
	text := fmt.Sprintf("package p%d\n\nimport (\n\t\"errors\"\n\t\"fmt\"\n\t\"strings\"\n\n\t\"example.test/app/api\"\n%s)\n\nconst Salt = %d\n\nfunc Step0(name string) error {\n\t%s\n}\n", i, parent, salt, first)
	for step := range 20 {
		text += fmt.Sprintf(`
func Step%d(name string) error {
	for _, word := range strings.Fields(name) {
		if len(word) > 64 {
			return errors.New("a word is too long")
		}
		if err := Step%d(word); err != nil {
			return fmt.Errorf("at %%q: %%w", word, err)
		}
	}
	return nil
}
`, step+1, step)
	}
	return text
}
