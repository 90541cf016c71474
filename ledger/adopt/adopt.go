// Package adopt sets up an existing repository as a project whose gates pass: a
// configuration, ledger rows that are read from its Go code, the ledger files and a baseline.
package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/ledger"
	"github.com/charter/charter/ledger/check"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/baseline"
	"github.com/charter/charter/schemas/report/finding"
)

// RowsFile is the source that has the rows that were read from the code. It is the user's to edit.
const RowsFile = "ledger/codes.yaml"

// Options say what to adopt.
type Options struct {
	// Sources are the contract's files, absolute or relative to the root. By default, they are looked for.
	Sources []string
	// Carriers become errors.carriers.
	Carriers []string
}

// adoption is one run.
type adoption struct {
	root string
	// before has the earlier text of each file that may be written, and nil where there was none.
	before map[string][]byte

	found   discovery
	project *project.Project
	survey  ledger.Survey
	// noSurvey says why the Go code was not read.
	noSurvey error
	baseline finding.List
	// remaining are the errors that no baseline excuses.
	remaining finding.List
}

// Run adopts the repository in the absolute folder root, and returns what it
// found. It only adds files, and leaves none behind if it fails. There is one exception:
// given carriers, it completes what an earlier run without any wrote, if nobody has edited that.
func Run(ctx context.Context, root string, o Options) (*Result, error) {
	a := &adoption{root: root, before: map[string][]byte{}}
	for _, name := range outputs {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		a.before[name] = text
	}
	o.Carriers = slices.Compact(slices.Sorted(slices.Values(o.Carriers)))
	if err := a.run(ctx, o); err != nil {
		return nil, errors.Join(err, a.undo())
	}
	return a.result(), nil
}

// outputs are the files that a run may write.
var outputs = []string{project.ConfigFile, RowsFile, "ledger/errors.json", "ledger/errors.md", "ledger/routes.json", check.BaselineFile}

func (a *adoption) run(ctx context.Context, o Options) error {
	writeRows, err := a.configure(o)
	if err == nil && writeRows {
		err = a.write(RowsFile, rowsText(nil))
	}
	if err != nil {
		return err
	}
	a.project, err = project.Open(a.root)
	if err != nil {
		return err
	}
	contract, err := a.project.Contract()
	if err != nil {
		return err
	}
	if err := a.readCode(ctx, contract); err != nil {
		return err
	}
	if writeRows {
		if err := a.write(RowsFile, rowsText(a.survey.Rows)); err != nil {
			return err
		}
		generated, err := workspace.Generate(a.project)
		if err := errors.Join(err, a.project.Failure(generated.Findings)); err != nil {
			return err
		}
	}
	return a.recordBaseline(ctx)
}

// configure writes the configuration, unless there is one to keep. It reports whether the rows are still to be written.
func (a *adoption) configure(o Options) (writeRows bool, err error) {
	existing := a.before[project.ConfigFile]
	if existing == nil {
		if a.before[RowsFile] != nil {
			return false, fmt.Errorf("%s exists already, and adopt needs its name: rename it", RowsFile)
		}
		a.found, err = discover(a.root, o.Sources)
		if err != nil {
			return false, err
		}
		return true, a.write(project.ConfigFile, configText(a.found, o.Carriers))
	}
	config, problems := project.ParseConfig(existing)
	if err := (&project.Project{Root: a.root}).Failure(problems); err != nil {
		return false, err
	}
	for _, name := range o.Sources {
		// A source may be in a comment, or stand there as the files that it matched.
		name = relative(a.root, name)
		if !bytes.Contains(existing, []byte(name)) && !matchesOutput(name) {
			return false, fmt.Errorf("%s exists already, and adopt does not change it: add %s to its sources", project.ConfigFile, name)
		}
	}
	existing = withLF(existing)
	missing := slices.DeleteFunc(slices.Clone(o.Carriers), func(name string) bool { return slices.Contains(config.Carriers(), name) })
	switch {
	case len(missing) == 0:
		return a.before[RowsFile] == nil && slices.Contains(config.Sources, RowsFile), nil
	case bytes.Contains(existing, []byte(carriersText(nil))) && bytes.Equal(withLF(a.before[RowsFile]), rowsText(nil)):
		// The baseline is recorded again, since the new rows bring findings of their own.
		if err := os.Remove(filepath.Join(a.root, check.BaselineFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
		return true, a.write(project.ConfigFile, bytes.Replace(existing, []byte(carriersText(nil)), []byte(carriersText(o.Carriers)), 1))
	}
	return false, fmt.Errorf("%s exists already, and adopt does not change it: add %s to its errors.carriers\n"+
		"To have the rows written too, list %s in its sources, move that file away if it exists, and run adopt again",
		project.ConfigFile, strings.Join(missing, " and "), RowsFile)
}

// withLF undoes what a checkout on Windows does to a file.
func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

var errNoModule = errors.New("there is no go.mod in this folder or above it")

// readCode fails only if there are carriers. Without any, the gates do not need the Go code.
func (a *adoption) readCode(ctx context.Context, contract *model.Contract) error {
	module, err := gomod.Find(a.root)
	if err == nil && module == nil {
		err = errNoModule
	}
	if err == nil {
		plan := func() (*workspace.Plan, error) { return workspace.NewPlan(a.project, contract) }
		a.survey, err = ledger.New(ctx, a.project, contract, new(ledger.Modules), plan).Survey()
	}
	if err != nil && len(a.project.Config.Carriers()) == 0 {
		a.noSurvey, err = err, nil
	}
	return err
}

func (a *adoption) recordBaseline(ctx context.Context) error {
	_, err := os.Stat(filepath.Join(a.root, check.BaselineFile))
	report, err := check.Run(ctx, a.project, check.Options{UpdateBaseline: errors.Is(err, fs.ErrNotExist), Verbose: true})
	if err != nil {
		return errors.Join(a.project.Failure(report.Findings), err)
	}
	a.remaining = report.Findings.Errors()
	a.baseline = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return !strings.HasSuffix(f.Message, baseline.Excused) })
	return nil
}

func (a *adoption) write(name string, text []byte) error {
	name = filepath.Join(a.root, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, text, 0o666)
}

// changed returns the files that differ from what they were before the run.
func (a *adoption) changed() []string {
	return slices.DeleteFunc(slices.Clone(outputs), func(name string) bool {
		text, _ := os.ReadFile(filepath.Join(a.root, name))
		return bytes.Equal(text, a.before[name])
	})
}

func (a *adoption) undo() (err error) {
	for _, name := range a.changed() {
		if a.before[name] != nil {
			err = errors.Join(err, a.write(name, a.before[name]))
			continue
		}
		err = errors.Join(err, os.Remove(filepath.Join(a.root, name)))
		if filepath.Dir(name) != "." {
			_ = os.Remove(filepath.Join(a.root, filepath.Dir(name))) // it fails unless the folder is empty
		}
	}
	return err
}
