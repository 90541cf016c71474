package docs

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/check/docs/internal/gocode"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/fence"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// queueGo keeps a fence that is marked compile. The go command then runs once for all those of a module.
func (fc *fenceCheck) queueGo() {
	if fc.bound() || fc.fence.Partial {
		fc.fail(rule.DocsMarker, problemf("Remove the other words.", "a fence that is marked compile takes no schema=, operation= or partial"))
		return
	}
	fc.goFences[fc.page.module] = append(fc.goFences[fc.page.module], fc.fence)
}

// compileGo type-checks the queued fences. Root is the project's folder.
func (k *checker) compileGo(ctx context.Context, root string) error {
	for _, module := range slices.Sorted(maps.Keys(k.goFences)) {
		if _, err := exec.LookPath("go"); err != nil {
			return fmt.Errorf("%v: a fence that is marked compile needs the go command: %w", k.goFences[module][0].Pos, err)
		}
		var snippets []gocode.Snippet
		for _, f := range k.goFences[module] {
			snippets = append(snippets, gocode.Snippet{Code: f.Body, Context: []byte(f.Context.Text)})
		}
		problems, err := gocode.Check(ctx, filepath.Join(root, module), snippets)
		if err != nil {
			return err
		}
		for i, f := range k.goFences[module] {
			k.reportGo(f, problems[i])
		}
	}
	return nil
}

func (k *checker) reportGo(f *fence.Fence, problems []gocode.Problem) {
	fc := fenceCheck{checker: k, fence: f, extended: true}
	if f.Invalid && len(problems) == 0 {
		fc.report(problemf("Remove the word invalid.", "the fence is marked invalid, but it compiles").at(rule.DocsNotInvalid, source.Position{}))
	}
	for _, p := range problems {
		found := finding.Errorf(rule.DocsCompile, p.Pos, "%s", p.Message)
		switch {
		case p.InContext: // it belongs to no one fence, so that it is listed once
			found.Pos, found.Revision = f.Context.PagePosition(p.Pos), Revision
			k.findings = append(k.findings, found)
		case !f.Invalid:
			if strings.HasPrefix(p.Message, "undefined: ") && !strings.Contains(p.Message, ".") {
				found.Fix = "Correct the name, or declare it in a charter: context comment above the fence."
			}
			fc.report(found)
		}
	}
}
