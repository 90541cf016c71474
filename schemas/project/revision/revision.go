// Package revision copies files out of git's history, without changing the work tree or the index.
package revision

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Revision is a commit, seen from a folder of the work tree.
type Revision struct {
	Commit string
	// Folder is that folder's path within the repository.
	Folder string
	dir    string
}

// MergeBase finds the commit at which HEAD diverged from ref, in the repository that holds dir.
func MergeBase(dir, ref string) (*Revision, error) {
	folder, err := git(dir, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("--against needs a git repository: %w", err)
	}
	commit, err := git(dir, "rev-parse", "--verify", "--quiet", "--end-of-options", ref)
	if err == nil {
		commit, err = git(dir, "rev-parse", "--verify", "--quiet", "--end-of-options", commit+"^{commit}")
	}
	if err != nil {
		return nil, fmt.Errorf("git knows no revision %q: check the name, or fetch it", ref)
	}
	base, err := git(dir, "merge-base", "--end-of-options", commit, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("HEAD and %q have no common ancestor: in a shallow clone, run `git fetch --unshallow`", ref)
	}
	return &Revision{Commit: base, Folder: folder, dir: dir}, nil
}

// Gone lists the commit's files that the work tree no longer has, by their paths within the repository.
func (r *Revision) Gone() ([]string, error) {
	// Unlike git diff, this never refreshes the index.
	names, err := git(r.dir, "diff-index", "-z", "--name-only", "--diff-filter=D", r.Commit, "--")
	return strings.FieldsFunc(names, func(c rune) bool { return c == 0 }), err
}

func git(dir string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if failed := new(exec.ExitError); errors.As(err, &failed) && len(failed.Stderr) > 0 {
		err = errors.New(strings.TrimSpace(string(failed.Stderr)))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// entry is a file or a symbolic link.
type entry struct {
	name, object string
	link         bool
}

// Export writes the commit's symbolic links and wanted files into the empty
// folder target, by their paths within the repository.
func (r *Revision) Export(target string, wanted func(name string) bool) error {
	listing, err := git(r.dir, "ls-tree", "-r", "-z", "--full-tree", r.Commit)
	if err != nil {
		return err
	}
	var entries []entry
	var objects bytes.Buffer
	for line := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) == 3 && fields[1] == "blob" && (fields[0] == "120000" || wanted(name)) {
			entries = append(entries, entry{name, fields[2], fields[0] == "120000"})
			objects.WriteString(fields[2] + "\n")
		}
	}
	// With an os.Root, no path or link in the commit can cause a write outside target.
	root, err := os.OpenRoot(target)
	if err != nil {
		return err
	}
	defer root.Close()
	cmd := exec.Command("git", "cat-file", "--batch")
	cmd.Dir, cmd.Stdin = r.dir, &objects
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	batch := bufio.NewReader(out)
	for _, e := range entries {
		if err := e.write(root, batch); err != nil {
			_ = cmd.Process.Kill() // its output is no longer needed
			_ = cmd.Wait()
			return fmt.Errorf("cannot read %s at %.12s: %w", e.name, r.Commit, err)
		}
	}
	return cmd.Wait()
}

// write copies the next object of git cat-file --batch.
func (e entry) write(root *os.Root, batch *bufio.Reader) error {
	var size int64
	if _, err := fmt.Fscanf(batch, e.object+" blob %d\n", &size); err != nil {
		return fmt.Errorf("git does not have it: %w", err)
	}
	if err := root.MkdirAll(filepath.FromSlash(path.Dir(e.name)), 0o700); err != nil {
		return err
	}
	content := io.LimitReader(batch, size)
	if e.link {
		destination, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		// Where links cannot be made, a source that needs one is reported as missing.
		_ = root.Symlink(string(destination), filepath.FromSlash(e.name))
	} else {
		file, err := root.Create(filepath.FromSlash(e.name))
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		err = errors.Join(err, file.Close())
		if err != nil {
			return err
		}
	}
	_, err := batch.Discard(1)
	return err
}
