package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
)

func tree(config string, names ...string) fstest.MapFS {
	files := fstest.MapFS{ConfigFile: {Data: []byte(config)}}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: []byte("{}")}
	}
	return files
}

func onDisk(t *testing.T, files fstest.MapFS) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my prøject [1]")
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestConfigProblems(t *testing.T) {
	for config, want := range map[string]string{
		"":                           `1:1 the document lacks the key "sources"`,
		"sources: a.json":            "1:10 sources must be of type array, not a string",
		"sources: [a.json]\ndoc: []": `2:1 unknown key "doc" Did you mean "docs"?`,
		"sources: [a.json]\ndocs:\n- {pages: a, unoin: B}": `3:14 unknown key "unoin" Did you mean "union"?`,
		"sources: [a.json]\ngenerate: {parts: [clinet]}":   `2:20 generate.parts.0 cannot be "clinet" Did you mean "client"?`,
		"sources: [a.json]\ngenerate: {output: a/../../x}": "2:20 generate.output must be inside the project",
		"sources: [a.json]\nmap: {'https://a/%b': 1}":      "2:23 map.https://a/%b must be of type string, not a number",
		"sources: [a.json]\ndialect: 1e9999999":            "2:10 the value nests",
		"sources:\n- a.json\n- schemas/*.json":             "3:3 schemas/*.json matches no file",
		"sources: ['[a']":                                  "1:11 cannot match",
		"sources: [a.json]\nsources: [a.json]":             `2:1 the key "sources" is written twice`,
	} {
		_, err := OpenFS(tree(config, "a.json"), ".")
		var failure *finding.Failure
		if !errors.As(err, &failure) || len(failure.Findings) != 1 {
			t.Errorf("%q: got %v", config, err)
			continue
		}
		f := failure.Findings[0]
		if got := fmt.Sprintf("%d:%d %s %s", f.Pos.Line, f.Pos.Column, f.Message, f.Fix); !strings.HasPrefix(got, want) || f.Pos.File != ConfigFile {
			t.Errorf("%q: got %s, want %s", config, got, want)
		}
	}
}

func TestSources(t *testing.T) {
	files := tree("\ufeffsources: [./b.json, '**/*.json', '*.yaml', 'dir\\sub', '[id].yml']\r\ndocs: [{pages: a.md, union: U}]\r\n",
		"a.json", "b.json", "c.yaml", "[id].yml", "dir/d.json", "dir/sub/e.yml", ".git/x.json", "node_modules/y/z.json")
	want := []string{"b.json", "a.json", "dir/d.json", "c.yaml", "dir/sub/e.yml", "[id].yml"}
	fromDisk, err := Open(filepath.Join(onDisk(t, files), "dir", "sub"))
	fromFS, errFS := OpenFS(files, ".")
	if err := errors.Join(err, errFS); err != nil {
		t.Fatal(err)
	}
	for _, p := range []*Project{fromDisk, fromFS} {
		if !slices.Equal(p.Sources, want) {
			t.Errorf("got %v", p.Sources)
		}
		if c, err := p.Contract(); err != nil || len(c.Schemas) != len(want) {
			t.Errorf("got %d schemas, %v", len(c.Schemas), err)
		}
		if p.Config.Docs[0].Union == "" || p.Config.Node.Locate("/docs/0/union").String() != "charter.yaml:2:29" || p.Config.Generate.Output != "api" {
			t.Errorf("got %+v", p.Config)
		}
	}
}

func TestSelect(t *testing.T) {
	dir := onDisk(t, tree("sources: [a.json]\ndialect: draft4", "a.json", "sub/b.json"))
	t.Chdir(filepath.Join(dir, "sub"))
	for argument, want := range map[string]string{"": "a.json", "b.json": "sub/b.json", "..": "a.json", "../charter.yaml": "a.json", ".": "sub/b.json"} {
		p, err := Select(strings.Fields(argument))
		if err != nil || !slices.Equal(p.Sources, []string{want}) || p.Options().Dialect != load.Draft4 {
			t.Errorf("%q: got %+v, %v", argument, p, err)
		}
	}
	t.Chdir(t.TempDir())
	if _, err := Select(nil); !errors.Is(err, ErrNotFound) {
		t.Errorf("without a project: %v", err)
	}
	if _, err := Select([]string{"missing.yaml"}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("without the file: %v", err)
	}
}

func TestSchemaListsTheLoadersDialects(t *testing.T) {
	root, _ := source.ParseJSON("", builtin.Schema("config"))
	var listed []string
	for _, item := range root.At("/properties/dialect/enum").Items {
		listed = append(listed, item.Text)
	}
	slices.Sort(listed)
	if !slices.Equal(listed, load.DialectNames()) {
		t.Errorf("got %v", listed)
	}
}

func TestReopenReadsTheFolderThatNowHasThePath(t *testing.T) {
	for _, sources := range [][]string{nil, {"a.json"}} {
		dir := t.TempDir()
		current := filepath.Join(dir, "current")
		write := func(text string) error {
			return os.CopyFS(current, fstest.MapFS{"charter.yaml": {Data: []byte("sources: [a.json]")}, "a.json": {Data: []byte(text)}})
		}
		if err := write("old"); err != nil {
			t.Fatal(err)
		}
		t.Chdir(current)
		p, err := Select(sources)
		if err := errors.Join(err, os.Rename(current, filepath.Join(dir, "previous")), write("new")); err != nil {
			t.Fatal(err)
		}
		p, err = p.Reopen()
		if err != nil {
			t.Fatal(err)
		}
		if text, err := p.ReadFile(p.Sources[0]); string(text) != "new" {
			t.Errorf("sources %v: got %q, %v", sources, text, err)
		}
	}
}
