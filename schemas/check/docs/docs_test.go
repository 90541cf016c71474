package docs_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
)

// TestHarbour compares the outcome of every fence of a small site with its model-labelled one.
func TestHarbour(t *testing.T) {
	type location struct {
		File string
		Line int
	}
	var rows []struct {
		location
		Want, Why string
	}
	data, err := os.ReadFile("testdata/harbour/expect.json")
	check(t, err)
	check(t, json.Unmarshal(data, &rows))
	pages, findings, err := docs.Read(open(t, os.DirFS("testdata/harbour")))
	check(t, err)

	got := map[location]string{}
	for _, page := range pages {
		for _, f := range page.Fences {
			got[location{page.File, f.Line}] = map[docs.Outcome]string{docs.Checked: "ok", docs.Skipped: "skipped", docs.Unchecked: "unchecked"}[f.Outcome]
		}
	}
	for _, f := range findings.Errors() {
		got[location{f.Pos.File, f.Fence}] = "fail"
	}
	for _, row := range rows {
		if got[row.location] != row.Want {
			t.Errorf("%v: got %q, want %q: %s", row.location, got[row.location], row.Want, row.Why)
		}
		delete(got, row.location)
	}
	if len(got) > 0 {
		t.Errorf("no fence opens at %v", got)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, files fs.FS) (*project.Project, *model.Contract) {
	t.Helper()
	p, err := project.OpenFS(files, ".")
	check(t, err)
	c, err := p.Contract()
	check(t, err)
	return p, c
}

// gate returns the gate's report as text.
func gate(t testing.TB, files fs.FS) string {
	t.Helper()
	p, c := open(t, files)
	report, err := docs.Check(t.Context(), p, c, docs.Options{})
	check(t, err)
	var text strings.Builder
	for _, f := range report.Findings.Sorted() {
		fmt.Fprintln(&text, strings.TrimSpace(fmt.Sprintf("%v fence=%d %s", f, f.Fence, f.Fix)))
	}
	return text.String() + strings.Join(append(report.Checked, report.NotChecked...), "\n") + "\n"
}

var update = flag.Bool("update", false, "rewrite the expected findings")

// TestFindings compares the position, rule and text of each finding.
func TestFindings(t *testing.T) {
	for _, dir := range []string{"testdata/shop", "testdata/unmarked"} {
		golden, got := dir+"/findings.txt", gate(t, os.DirFS(dir))
		if *update {
			check(t, os.WriteFile(golden, []byte(got), 0o644))
		}
		want, err := os.ReadFile(golden)
		check(t, err)
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Error(diff)
		}
	}
}

func site(entries string, pages map[string]string) fstest.MapFS {
	files := fstest.MapFS{
		"charter.yaml": {Data: []byte("sources: [Count.json]\ndocs: " + entries)},
		"Count.json":   {Data: []byte(`{"type": "integer"}`)},
	}
	for name, text := range pages {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

const badPage = "é\r\n```json schema=Count\r\n\"é\"\r\n```\r\n"

func TestConfiguration(t *testing.T) {
	pages := map[string]string{"docs/a b é.md": badPage, "docs/a.png": "\x00", "docs/node_modules/b.md": badPage, "art/a.png": ""}
	for entries, want := range map[string]string{
		`[]`:                                      "docs: charter.yaml lists no pages",
		`[{pages: docs/**}]`:                      "1 fence checked in 1 page",
		`[{pages: docs}]`:                         "1 fence checked in 1 page",
		`[{pages: docs/*}, {pages: "**/*.md"}]`:   "1 fence checked in 1 page",
		`[{pages: guide/*.md}]`:                   "charter.yaml:2:16: error: guide/*.md matches no file [docs-config]",
		`[{pages: art/*}]`:                        "art/* matches no Markdown or MDX page",
		`[{pages: docs/*, union: Cuont}]`:         `no schema is named "Cuont" [docs-config] fence=0 Did you mean "Count"?`,
		`[{pages: docs/*, union: Count}]`:         "Count has no tag",
		`[{pages: docs/*, schema: Cuont}]`:        `no schema is named "Cuont" [docs-config]`,
		`[{pages: docs/*, literals: {f: Cuont}}]`: `no schema is named "Cuont" [docs-config]`,
		`[{pages: docs/*, literals: {f: "*"}}]`:   "too many *",
	} {
		if got := gate(t, site(entries, pages)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", entries, got)
		}
	}
}

func TestEncodings(t *testing.T) {
	saved := func(text string) string { return gate(t, site("[{pages: a.md}]", map[string]string{"a.md": text})) }
	var wide []byte
	for _, unit := range utf16.Encode([]rune(badPage)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want := saved(strings.ReplaceAll(badPage, "\r", ""))
	for _, text := range []string{badPage, "\uFEFF" + badPage, "\xFF\xFE" + string(wide)} {
		if got := saved(text); got != want || !strings.HasPrefix(got, "a.md:3:1: error") {
			t.Errorf("%q: got %s", text, got)
		}
	}
	if got := saved(string(wide)); !strings.Contains(got, "error: the page's encoding is not UTF-8") {
		t.Errorf("UTF-16 with no byte order mark: got %s", got)
	}
}

func TestExamples(t *testing.T) {
	pages, _, err := docs.Read(open(t, os.DirFS("testdata/shop")))
	check(t, err)
	requests, unions := pages[3].Fences[0].Examples, pages[4].Fences[4].Examples
	if len(requests) != 2 || requests[0].Operation.ID != "createOrder" || requests[1].Status != "201" || requests[1].Value.Get("id") == nil {
		t.Errorf("a request with its response: got %+v", requests)
	}
	if len(unions) != 1 || unions[0].Schema.Ref.Name != "Cat" {
		t.Errorf("a tagged value: got %+v", unions)
	}
}

// FuzzPage checks that every finding's position is inside its page.
func FuzzPage(f *testing.F) {
	files := fstest.MapFS{}
	check(f, fs.WalkDir(os.DirFS("testdata/shop"), ".", func(name string, entry fs.DirEntry, _ error) error {
		data, _ := os.ReadFile("testdata/shop/" + name)
		if strings.Contains(name, ".md") {
			for _, piece := range strings.SplitAfter(string(data), "\n```\n") {
				f.Add(piece)
			}
		} else if !entry.IsDir() {
			files[name] = &fstest.MapFile{Data: data}
		}
		return nil
	}))
	for _, name := range []string{"curl.md", "script.mdx", "lines.md"} {
		data, err := os.ReadFile("testdata/unmarked/" + name)
		check(f, err)
		f.Add(string(data))
	}
	p, c := open(f, files)
	f.Fuzz(func(t *testing.T, page string) {
		files["unions.mdx"] = &fstest.MapFile{Data: []byte(page)}
		if strings.Contains(page, "compile") {
			t.Skip("it would run the go command")
		}
		report, err := docs.Check(t.Context(), p, c, docs.Options{Suggest: true})
		check(t, err)
		for _, found := range report.Findings {
			if pos := found.Pos; pos.File != "unions.mdx" || pos.Column < 1 || pos.Line < 1 || pos.Line > 1+strings.Count(page, "\n")+strings.Count(page, "\r") {
				t.Errorf("%v is outside the page", found)
			}
		}
	})
}

// largeSite has 1,500 schemas, and five fences on each page.
func largeSite(pages int) fstest.MapFS {
	const schemas = 1500
	var defs []string
	for i := range schemas {
		defs = append(defs, fmt.Sprintf(`"S%d": {"type": "object", "description": "A thing.", "required": ["id", "kind"], "properties": {
			"id": {"type": "string", "pattern": "^[a-z]{3}-[0-9]+$"}, "kind": {"enum": ["a", "b"]}, "at": {"type": "string", "format": "date-time"},
			"count": {"type": "integer", "minimum": 0}, "parts": {"type": "array", "items": {"$ref": "#/$defs/S%d"}}}}`, i, i/2))
	}
	files := site("[{pages: docs/*.mdx}]", nil)
	files["Count.json"].Data = []byte(`{"$defs": {` + strings.Join(defs, ",") + "}}")
	prose := strings.Repeat("Some `prose` about the thing, with a [link](/a) and a <Badge>tag</Badge>.\n\n- An item.\n\n", 10)
	for page := range pages {
		text := "---\ntitle: A page\n---\n\nimport { Tab } from 'ui'\n\n"
		for i, language := range []string{"json", "json", "jsonc", "yaml", "ts"} {
			text += fmt.Sprintf("%s<Tab value=\"a\">\n  ```%s title=\"a b\" schema=S%d {1,3}\n  {\n    %s\n  }\n  ```\n</Tab>\n\n", prose, language, (page*5+i)%schemas,
				`"id": "abc-1", "kind": "a", "at": "2031-05-04T10:00:00Z", "parts": [{"id": "abc-2", "kind": "b", "count": 3}]`)
		}
		files[fmt.Sprintf("docs/%d.mdx", page)] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

// BenchmarkSite measures the whole gate, with the loading of the sources.
func BenchmarkSite(b *testing.B) {
	for _, pages := range []int{400, 4000} {
		dir := b.TempDir()
		check(b, os.CopyFS(dir, largeSite(pages)))
		b.Run(fmt.Sprint(pages, "pages"), func(b *testing.B) {
			for b.Loop() {
				if got := gate(b, os.DirFS(dir)); !strings.HasPrefix(got, fmt.Sprintf("docs: %d fences checked", 5*pages)) {
					b.Fatal(got)
				}
			}
		})
	}
}

func TestTitleIsNotAMarker(t *testing.T) {
	for info, fails := range map[string]bool{
		"An invalid request": false, "partial response": false, "invalid": true, `title="A" {1} partial`: true, "A count schema=Count invalid": true,
	} {
		if got := gate(t, site("[{pages: a.mdx}]", map[string]string{"a.mdx": "```json " + info + "\n1\n```\n"})); strings.Contains(got, "error:") != fails {
			t.Errorf("%s: got %s", info, got)
		}
	}
}
