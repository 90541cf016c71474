package diff

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/revision"
	"github.com/charter/charter/schemas/report/finding"
)

// Options add steps to a comparison.
type Options struct {
	// CheckVersion fails the run if info.version was not raised by the suggested bump.
	CheckVersion bool
	// Accept lists the IDs of breaks to add to the record, with Reason.
	Accept []string
	Reason string
}

// Between compares two projects' contracts. The record of accepted breaks and
// the docs are those of now, and positions are relative to its root.
func Between(old, now *project.Project, o Options) (*Result, error) {
	project.ShareOverlays(old, now)
	var oldContract *model.Contract
	var oldErr error
	var loading sync.WaitGroup
	loading.Go(func() { oldContract, oldErr = old.Contract() })
	contract, err := now.Contract()
	loading.Wait()
	if err != nil {
		return nil, err
	}
	if oldErr != nil {
		return nil, oldErr
	}
	r, err := compareProjects(old, now, oldContract, contract, o)
	if err != nil {
		return nil, err
	}
	for i, c := range r.Changes {
		if c.Removed {
			r.Changes[i].Pos.File = now.Relative(filepath.Join(old.Root, c.Pos.File))
		}
	}
	return r, nil
}

// Against compares a project with itself at the merge base of HEAD and a git
// revision. With configured set, the old sources are those of the old charter.yaml.
func Against(ref string, now *project.Project, configured bool, o Options) (*Result, error) {
	base, err := revision.MergeBase(now.Root, ref)
	if err != nil {
		return nil, err
	}
	contract, err := now.Contract()
	if err != nil {
		return nil, err
	}
	// A copy on disk lets globs, links and sources above the project work as they do today.
	copied, err := os.MkdirTemp("", "charter-diff-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(copied)
	if err := base.Export(copied, mayBeSource(contract)); err != nil {
		return nil, err
	}
	old, err := projectAt(filepath.Join(copied, base.Folder), now, configured)
	var oldContract *model.Contract
	if err == nil {
		oldContract, err = old.Contract()
	} else if configured && isNew(base, copied, contract) {
		return &Result{Bump: None, Report: finding.Report{NotChecked: []string{fmt.Sprintf("changes: the contract is new since %.12s, the merge base with %s", base.Commit, ref)}}}, nil
	}
	if err != nil {
		return nil, atRevision(err, base.Commit)
	}
	r, err := compareProjects(old, now, oldContract, contract, o)
	if err == nil {
		r.Report.Checked = append(r.Report.Checked, fmt.Sprintf("against %.12s, the merge base with %s", base.Commit, ref))
	}
	return r, err
}

// isNew reports whether the project was added after the base revision, whose files are in the folder
// copied. That is so if the revision had none of the project's files, and no file that could be a
// source was removed since.
func isNew(base *revision.Revision, copied string, c *model.Contract) bool {
	had := func(name string) bool {
		_, err := os.Lstat(filepath.Join(copied, base.Folder, name))
		return err == nil || filepath.IsAbs(name)
	}
	gone, err := base.Gone()
	return err == nil && !slices.ContainsFunc(gone, mayBeSource(c)) && !had(project.ConfigFile) &&
		!slices.ContainsFunc(c.Documents, func(d *model.Document) bool { return had(d.File) })
}

// mayBeSource picks the files with the usual extensions, or with one that the contract uses.
func mayBeSource(c *model.Contract) func(name string) bool {
	extensions := map[string]bool{".json": true, ".yaml": true, ".yml": true}
	for _, d := range c.Documents {
		extensions[strings.ToLower(path.Ext(d.File))] = true
	}
	return func(name string) bool { return extensions[strings.ToLower(path.Ext(name))] }
}

func projectAt(root string, now *project.Project, configured bool) (*project.Project, error) {
	if _, err := os.Stat(filepath.Join(root, project.ConfigFile)); err == nil && configured {
		return project.Open(root)
	}
	for _, name := range now.Config.Sources {
		if filepath.IsAbs(name) {
			return nil, fmt.Errorf("the source %s has an absolute path, which is outside any revision", name)
		}
	}
	old := &project.Project{Root: root, Config: now.Config}
	if err := old.UseOwnOverlays(); err != nil {
		return nil, err
	}
	return old, old.Expand()
}

// atRevision turns a failure to load the old revision into plain text, because its files are about to be deleted.
func atRevision(err error, commit string) error {
	if failure := new(finding.Failure); errors.As(err, &failure) {
		var lines []string
		for _, f := range failure.Findings {
			lines = append(lines, f.String())
		}
		err = errors.New(strings.Join(lines, "\n"))
	}
	return fmt.Errorf("cannot read the contract at %.12s:\n%w", commit, err)
}

func compareProjects(old, now *project.Project, oldContract, contract *model.Contract, o Options) (*Result, error) {
	accepted, err := readRecord(now)
	if err != nil {
		return nil, err
	}
	r := Compare(oldContract, contract)
	if len(o.Accept) > 0 {
		if err := accepted.accept(r.Changes, o.Accept, o.Reason); err != nil {
			return nil, err
		}
		if err := accepted.write(now.Root); err != nil {
			return nil, err
		}
		accepted, err = readRecord(now)
		if err != nil {
			return nil, err
		}
	}
	accepted.apply(r)
	if o.CheckVersion {
		checkVersion(oldContract, contract, r)
	}
	addRemovedLines(old, r.Changes)
	findAffectedPages(now, oldContract, contract, r)
	return r, nil
}

// addRemovedLines stores the source line of each thing that only the old revision has.
func addRemovedLines(old *project.Project, changes []Change) {
	files := map[string][]string{}
	for i, c := range changes {
		if !c.Removed {
			continue
		}
		if files[c.Pos.File] == nil {
			text, _ := old.ReadText(c.Pos.File) // the change can be reported without its line
			files[c.Pos.File] = slices.Collect(strings.Lines(string(text)))
		}
		if lines := files[c.Pos.File]; c.Pos.Line > 0 && c.Pos.Line <= len(lines) {
			changes[i].line = lines[c.Pos.Line-1]
		}
	}
}
