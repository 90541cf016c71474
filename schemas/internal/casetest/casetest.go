// Package casetest runs the test cases of the loader, the bundle and the contract gate.
//
// A case is a txtar archive of a project. It states its expectations in three ways:
//
//   - A comment such as "# error ref-unresolved 12" expects a finding on its line, at
//     that column if one is given. Commas separate several findings.
//   - In the archive's header, "Pet accepts {...}" and "Pet refuses {...}" expect
//     the result of validating a value against a named schema.
//   - The file "operations" holds the expected output of [Describe].
package casetest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
)

// Mapped is the URL mapping of every case.
var Mapped = map[string]string{"https://mapped.test/": "mapped"}

// Case is one archive, loaded.
type Case struct {
	Files    fstest.MapFS
	Contract *model.Contract
	Findings finding.List
	header   string
}

// Each runs a subtest for each archive that a glob matches. Its sources are the
// files that a line "sources: ..." of its header names, or else its first file.
func Each(t *testing.T, glob string, run func(*testing.T, *Case)) {
	names, _ := filepath.Glob(glob)
	if names == nil {
		t.Fatalf("%s matches no case", glob)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			c := &Case{Files: fstest.MapFS{}, header: string(archive.Comment)}
			for _, f := range archive.Files {
				c.Files[f.Name] = &fstest.MapFile{Data: f.Data}
			}
			sources := []string{archive.Files[0].Name}
			if line := sourcesLine.FindStringSubmatch(c.header); line != nil {
				sources = strings.Fields(line[1])
			}
			c.Contract, c.Findings = load.Sources(sources, load.Options{FS: c.Files, Map: Mapped})
			run(t, c)
		})
	}
}

var (
	sourcesLine = regexp.MustCompile(`(?m)^sources: (.*)$`)
	valueLine   = regexp.MustCompile(`(?m)^(\S+) (accepts|refuses) (.*)$`)
	wantComment = regexp.MustCompile(`# ((?:error|warning) .*)`)
)

// WantFindings fails the test unless got are the findings that the comments expect.
func (c *Case) WantFindings(t *testing.T, got finding.List) {
	t.Helper()
	var wanted []string
	for name, file := range c.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			if comment := wantComment.FindStringSubmatch(line); comment != nil {
				for want := range strings.SplitSeq(comment[1], ", ") {
					wanted = append(wanted, fmt.Sprintf("%s:%d %s", name, i+1, want))
				}
			}
		}
	}
	for _, f := range got {
		text := fmt.Sprintf("%s:%d %s %s", f.Pos.File, f.Pos.Line, f.Severity, f.Rule)
		if i := max(slices.Index(wanted, text), slices.Index(wanted, fmt.Sprint(text, " ", f.Pos.Column))); i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		} else {
			t.Errorf("unexpected: %s", f)
		}
	}
	for _, want := range wanted {
		t.Errorf("missing: %s", want)
	}
}

// WantMeaning fails the test unless a contract accepts the values, and has the operations, that the case expects.
func (c *Case) WantMeaning(t *testing.T, contract *model.Contract) {
	t.Helper()
	compiler := compile.New()
	for _, line := range valueLine.FindAllStringSubmatch(c.header, -1) {
		i := slices.IndexFunc(contract.Schemas, func(s *model.Schema) bool { return s.Name == line[1] })
		if i < 0 {
			t.Errorf("no schema is called %s", line[1])
		} else if err := compiler.Schema(contract.Schemas[i]).Validate([]byte(line[3]), nil); (err == nil) != (line[2] == "accepts") {
			t.Errorf("want %s, got %v", line[0], err)
		}
	}
	if want := c.Files["operations"]; want != nil && Describe(contract) != string(want.Data) {
		t.Errorf("the operations are\n%s", Describe(contract))
	}
}
