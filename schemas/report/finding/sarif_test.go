package finding

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/source"
)

func TestPathsAreRelativeToTheRepository(t *testing.T) {
	workspace := resolveLinks(t.TempDir())
	t.Setenv("GITHUB_WORKSPACE", workspace)
	repository := filepath.Join(workspace, "checkout")
	root := filepath.Join(repository, "svc")
	if err := errors.Join(os.MkdirAll(root, 0o755), os.Mkdir(filepath.Join(repository, ".git"), 0o755),
		os.WriteFile(filepath.Join(repository, "real.yaml"), nil, 0o644), os.Symlink("../real.yaml", filepath.Join(root, "link.yaml"))); err != nil {
		t.Fatal(err)
	}
	outside := filepath.ToSlash(workspace) + "/x.yaml"
	for file, want := range map[string][2]string{
		"a.yaml":                      {"svc/a.yaml", "file=svc/a.yaml,"},
		"é #1,50%?.yaml":              {"svc/%C3%A9%20%231,50%25%3F.yaml", "file=svc/é #1%2C50%25?.yaml,"},
		"../common/a.yaml":            {"common/a.yaml", "file=common/a.yaml,"},
		"link.yaml":                   {"real.yaml", "file=real.yaml,"},
		filepath.Join(root, "b.yaml"): {"svc/b.yaml", "file=svc/b.yaml,"},
		"../../x.yaml":                {"file://" + outside, "file=" + outside + ","},
		"":                            {"svc/charter.yaml", "::error title="},
	} {
		report := Report{Findings: List{Errorf("r", source.Position{File: file}, "m")}}
		var sarif, github strings.Builder
		if err := errors.Join(report.Write(&sarif, SARIF, root), report.Write(&github, GitHub, root)); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(sarif.String(), `"uri":"`+want[0]+`"`) || !strings.Contains(sarif.String(), `"startLine":1`) || !strings.Contains(github.String(), want[1]) {
			t.Errorf("%s: want %q in:\n%s%s", file, want, &sarif, &github)
		}
	}
}

func TestSARIFMessageAndRegion(t *testing.T) {
	got := render(t, SARIF, "😀: abc\r\n", Errorf("r", at(1, 4), "/a/{0} [x](y)"))
	for _, want := range []string{`"text":"/a/{{0}} [x\\](y)"`, `{"endColumn":7,"endLine":1,"startColumn":4,"startLine":1}`} {
		if !strings.Contains(got, want) {
			t.Errorf("want %s in %s", want, got)
		}
	}
}
