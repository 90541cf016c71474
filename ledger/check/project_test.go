package check_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/ledger/check"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
)

type files = map[string]string

// shop is a project that the cases use one after another. With one folder, and the runtime
// of this checkout, nearly all that they compile comes from the build cache.
type shop struct {
	testing.TB
	root string
	base files
}

func newShop(t testing.TB) shop {
	t.Setenv("GOWORK", "off")
	checkout, err := filepath.Abs("../..")
	must(t, err)
	_, base := readArchive(t, "testdata/gates/base.txtar")
	base["go.mod"] = "module example.test/app\n\ngo 1.26.0\n\nrequire " + gomod.Charter + " v0.0.0\n\nreplace " + gomod.Charter + ` => "` + filepath.ToSlash(checkout) + "\"\n"
	base["charter.yaml"] = "sources: [openapi.yaml]\ngenerate: {stubs: handlers}\n"
	return shop{t, t.TempDir(), base}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readArchive(t testing.TB, name string) (head, content files) {
	archive, err := txtar.ParseFile(name)
	must(t, err)
	head, content = files{}, files{}
	for line := range strings.Lines(string(archive.Comment)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		head[key] = value
	}
	for _, file := range archive.Files {
		content[file.Name] = string(file.Data)
	}
	return head, content
}

// start empties the project, and generates it from the base with the edits.
func (s shop) start(t testing.TB, edits files) shop {
	s.TB = t
	must(t, os.RemoveAll(s.root))
	all := maps.Clone(s.base)
	maps.Copy(all, edits)
	s.write(all)
	if all["go.mod"] != "" {
		_, err := workspace.Generate(s.open())
		must(t, err)
	}
	return s
}

// write leaves out a file whose text is empty.
func (s shop) write(content files) {
	for name, text := range content {
		name = filepath.Join(s.root, name)
		if text != "" {
			must(s, os.MkdirAll(filepath.Dir(name), 0o755))
			must(s, os.WriteFile(name, []byte(text), 0o644))
		}
	}
}

func (s shop) open() *project.Project {
	p, err := project.Open(s.root)
	must(s, err)
	return p
}

func (s shop) check(o check.Options) finding.Report {
	s.Helper()
	report, err := check.Run(s.Context(), s.open(), o)
	must(s, err)
	return report
}

// contract returns the base contract with each old text replaced by the one after it.
func (s shop) contract(pairs ...string) string {
	text := s.base["openapi.yaml"]
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			s.Fatalf("the contract has no %q", pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

func rulesOf(list finding.List) string {
	var names []string
	for _, f := range list {
		names = append(names, string(f.Rule))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func (s shop) says(report finding.Report, words ...string) {
	s.Helper()
	var text strings.Builder
	must(s, report.Write(&text, finding.Text, s.root))
	for _, want := range words {
		if !strings.Contains(text.String(), want) {
			s.Errorf("want %q in:\n%s", want, &text)
		}
	}
}
