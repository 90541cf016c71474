// Package revision copies files out of git's history, without changing the work tree or the index.
package revision

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Revision is a commit, seen from a folder of the work tree.
type Revision struct {
	Commit string
	// Top is the top of the work tree, and Folder is that folder's path within it.
	Top, Folder string
	repository
}

// repository says how to run git.
type repository struct {
	dir string
	env []string
}

// withoutRepository returns the environment without the variables that choose a repository. Git sets them
// for a hook, where they are right only for the folder that the hook starts in.
func withoutRepository() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}, name)
	})
}

// ErrNoRepository means that a folder is in no git repository.
var ErrNoRepository = errors.New("--against needs a git repository")

// MergeBase finds the commit at which HEAD diverged from ref, in the repository that holds dir.
func MergeBase(dir, ref string) (*Revision, error) {
	r := &Revision{repository: repository{dir, withoutRepository()}}
	location, err := r.git("rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		// Only the environment may know where the repository of this work tree is.
		r.env = os.Environ()
		location, err = r.git("rev-parse", "--show-toplevel", "--show-prefix")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoRepository, err)
	}
	r.Top, r.Folder, _ = strings.Cut(location, "\n")
	commit, err := r.git("rev-parse", "--verify", "--quiet", "--end-of-options", ref)
	if err == nil {
		commit, err = r.git("rev-parse", "--verify", "--quiet", "--end-of-options", commit+"^{commit}")
	}
	if err != nil {
		return nil, fmt.Errorf("git knows no revision %q: check the name, or fetch it", ref)
	}
	r.Commit, err = r.git("merge-base", "--end-of-options", commit, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("HEAD and %q have no common ancestor: in a shallow clone, run `git fetch --unshallow`", ref)
	}
	return r, nil
}

// BranchPoint is [MergeBase] for the main branch: the remote's default one, or else the first that has a usual name.
func BranchPoint(dir string) (r *Revision, err error) {
	for _, ref := range []string{"remotes/origin/HEAD", "remotes/origin/main", "remotes/origin/master", "heads/main", "heads/master"} {
		r, err = MergeBase(dir, "refs/"+ref)
		if err == nil || errors.Is(err, ErrNoRepository) {
			break
		}
	}
	return r, err
}

// Parent returns the revision's first parent. It fails for the first commit, also that of a shallow clone.
func (r *Revision) Parent() (_ *Revision, err error) {
	parent := *r
	parent.Commit, err = r.git("rev-parse", "--verify", "--quiet", r.Commit+"^")
	return &parent, err
}

// Includes reports whether a commit is the revision or one of its ancestors.
func (r *Revision) Includes(commit string) bool {
	_, err := r.git("merge-base", "--is-ancestor", commit, r.Commit)
	return err == nil
}

// ReadFile returns a file of the revision's folder.
func (r *Revision) ReadFile(name string) ([]byte, error) {
	return r.command("cat-file", "blob", r.Commit+":"+r.Folder+name).Output()
}

// Stores reports whether git keeps files of the revision's folder as they are: it ignores none, and
// filters none, as Git LFS does.
func (r *Revision) Stores(names []string) bool {
	ask := func(args ...string) []byte {
		cmd := r.command(append(args, "-z", "--stdin")...)
		cmd.Stdin = strings.NewReader(strings.Join(names, "\x00"))
		out, _ := cmd.Output() // check-ignore fails if it has nothing to list
		return out
	}
	return len(ask("check-ignore")) == 0 && bytes.Count(ask("check-attr", "filter"), []byte("\x00filter\x00unspecified\x00")) == len(names)
}

// Gone lists the commit's files that the work tree no longer has, by their paths within the repository.
func (r *Revision) Gone() ([]string, error) {
	// Unlike git diff, this never refreshes the index.
	names, err := r.git("diff-index", "-z", "--name-only", "--diff-filter=D", r.Commit, "--")
	return strings.FieldsFunc(names, func(c rune) bool { return c == 0 }), err
}

func (r repository) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

func (r repository) git(args ...string) (string, error) {
	out, err := r.command(args...).Output()
	if failed := new(exec.ExitError); errors.As(err, &failed) && len(failed.Stderr) > 0 {
		err = errors.New(strings.TrimSpace(string(failed.Stderr)))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
