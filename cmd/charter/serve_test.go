package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/schemas/report/finding"
)

func TestABrokenEditIsAFindingAndNoFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	save := func(text string) {
		if err := os.WriteFile("openapi.yaml", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const contract = "openapi: 3.1.0\ninfo: {title: Shop, version: '1'}\npaths: {/a: {get: {responses: {'204': {description: Done}}}}}\n"
	save(contract)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	output, w := io.Pipe()
	cmd := serveCommand(&app{stdout: w, stderr: w, format: finding.Text})
	cmd.SetArgs([]string{"openapi.yaml", "--addr", "127.0.0.1:0"})
	go func() { w.CloseWithError(cmd.ExecuteContext(ctx)) }()

	var printed string
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		if printed == "" {
			save(contract + "components: {schemas: {A: {$ref: '#/nowhere'}}}\n")
		}
		printed += lines.Text() + "\n"
		if strings.Contains(printed, "the last good contract is kept") {
			stop()
		}
	}
	if lines.Err() != nil || !strings.Contains(printed, "openapi.yaml:4:") || strings.Contains(printed, "could not run") {
		t.Errorf("charter serve ended with %v, and printed:\n%s", lines.Err(), printed)
	}
}
