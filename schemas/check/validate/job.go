package validate

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// Job is one run of charter validate.
type Job struct {
	Project *project.Project
	// Schema is FILE, FILE#FRAGMENT, or the name of one of the project's schemas.
	Schema string
	// Files are relative to the current folder. "-" is Stdin.
	Files       []string
	Stdin       io.Reader
	SkipFormats bool
}

// Run prints the findings and the summary. An error means that the schema is
// broken or a file cannot be read.
func (j Job) Run(printer *finding.Printer) error {
	j.Files = expandGlobs(j.Files)
	for _, name := range j.Files {
		if info, err := os.Stat(name); err != nil && name != "-" {
			return fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
		} else if err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder: name its files, as in %s", name, filepath.Join(name, "*.json"))
		}
	}
	schema, warnings, err := j.load()
	if err != nil {
		return err
	}
	printer.Print(warnings)
	v := &Validator{Schema: compile.New().Schema(schema), Options: wire.Options{SkipFormats: j.SkipFormats}}
	values := 0
	var report finding.Report
	var failures []error
	for _, name := range j.Files {
		before := values
		err := j.file(v, name, func(r Result) {
			values += r.Values
			printer.Print(r.Findings)
		})
		if err != nil {
			failures = append(failures, fmt.Errorf("cannot read %s: %w", name, err))
			report.NotChecked = append(report.NotChecked, name+": it cannot be read")
		} else if values == before {
			printer.Print(finding.List{finding.Warnf(rule.FileEmpty, source.Position{File: j.Project.Relative(name), Line: 1}, "the file holds no value")})
		}
	}
	report.Checked = []string{fmt.Sprintf("%s in %s", finding.Count(values, "value"), finding.Count(len(j.Files)-len(failures), "file"))}
	if j.SkipFormats {
		report.NotChecked = append(report.NotChecked, "formats")
	}
	return errors.Join(append(failures, printer.Finish(report))...)
}

// expandGlobs does for a name such as data/*.json what a Windows shell, or an npm script there, does not.
func expandGlobs(names []string) (files []string) {
	for _, name := range names {
		matches, _ := filepath.Glob(name) // a malformed pattern is a name
		if _, err := os.Stat(name); err == nil || matches == nil {
			matches = []string{name}
		}
		files = append(files, matches...)
	}
	return files
}

func (j Job) load() (*model.Schema, finding.List, error) {
	p := j.Project
	if _, err := os.Stat(j.Schema); err != nil && p.Config.Node != nil && !strings.ContainsAny(j.Schema, "#./") {
		s, err := j.named()
		return s, nil, err
	}
	file, fragment := load.SplitReference(j.Schema)
	s, findings := load.Schema(p.Relative(file), fragment, p.Options())
	if s != nil && fragment == "" {
		findings = append(findings, checkRoot(file, s)...)
	}
	return s, findings, p.Failure(findings)
}

// checkRoot warns of a file that only holds definitions, since any value is valid against it.
func checkRoot(file string, root *model.Schema) finding.List {
	names := slices.Concat(root.Node.Get("$defs").Keys(), root.Node.Get("definitions").Keys())
	if root.Keywords() != 0 || len(names) == 0 {
		return nil
	}
	f := finding.Warnf(rule.RootUnconstrained, root.Pos, "the root of this file has only definitions, so every value is valid")
	f.Fix = fmt.Sprintf("Name one of them, as in %s#%s.", file, names[0])
	return finding.List{f}
}

// named returns the project's schema that has the name j.Schema.
func (j Job) named() (*model.Schema, error) {
	if err := j.Project.Expand(); err != nil {
		return nil, err
	}
	c, err := j.Project.Contract()
	if err != nil {
		return nil, err
	}
	var found *model.Schema
	var names []string
	for _, s := range c.Schemas {
		names = append(names, s.Name)
		if s.Name != j.Schema {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("several schemas are called %s: write %s#%s or %s#%s", s.Name, found.Pos.Document(), found.Pointer, s.Pos.Document(), s.Pointer)
		}
		found = s
	}
	if found == nil {
		return nil, fmt.Errorf("%s is neither a file nor one of the project's schemas\n%s", j.Schema, suggest.Hint(j.Schema, names))
	}
	return found, nil
}

func (j Job) file(v *Validator, name string, emit func(Result)) error {
	if name == "-" {
		return j.stdin(v, emit)
	}
	if ext := strings.ToLower(filepath.Ext(name)); ext != ".jsonl" && ext != ".ndjson" {
		data, err := os.ReadFile(name)
		if err == nil {
			emit(v.Document(j.Project.Relative(name), data))
		}
		return errors.Unwrap(err)
	}
	f, err := os.Open(name)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer f.Close()
	return v.Lines(j.Project.Relative(name), f, emit)
}

// stdin reads JSON Lines if the first line is a whole value, and else one value.
func (j Job) stdin(v *Validator, emit func(Result)) error {
	const file = "<stdin>"
	r := bufio.NewReader(source.TextReader(j.Stdin))
	first, err := r.ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	all := io.MultiReader(bytes.NewReader(first), r)
	if json.Valid(first) {
		return v.Lines(file, all, emit)
	}
	text, err := io.ReadAll(all)
	if err == nil {
		emit(Result{v.JSON(file, text), 1})
	}
	return err
}
