package revision

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Gap is a path of a commit whose content git does not have: a submodule that lacks the commit that it was at, or a link that leaves the repository.
type Gap struct {
	Path string
	// Reason completes a sentence that starts with Path.
	Reason string
	IsLink bool
}

// The modes of git's tree entries that are not plain files.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// entry is a file or a link, by its path within the outermost repository.
type entry struct{ name, mode, object string }

// tree is the entries of one repository's commit.
type tree struct {
	repository
	entries []entry
}

type export struct {
	*Revision
	// With an os.Root, no path or link in the commit can cause a write outside the target.
	root  *os.Root
	trees []tree
	gaps  []Gap
	// linked has the paths that links lead to.
	linked map[string]bool
}

// Export writes the commit's links, the files that they lead to and the wanted files into the empty folder
// target, by their paths within the repository. It includes submodules, and returns what it had to leave out.
func (r *Revision) Export(target string, wanted func(name string) bool) ([]Gap, error) {
	root, err := os.OpenRoot(target)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	x := &export{Revision: r, root: root, linked: map[string]bool{}}
	if err := x.list(r.repository, r.Commit, ""); err != nil {
		return nil, err
	}
	if err := x.copyAll(func(e entry) bool { return e.mode == linkMode }, x.writeLink); err != nil {
		return nil, err
	}
	// A link may reach its file through other links, and give it any name.
	for name := range x.linked {
		if folder, err := filepath.EvalSymlinks(filepath.Join(target, path.Dir(name))); err == nil {
			x.linked[path.Join(within(target, folder), path.Base(name))] = true
		}
	}
	err = x.copyAll(func(e entry) bool { return e.mode != linkMode && (wanted(e.name) || x.linked[e.name]) }, x.writeFile)
	return x.gaps, err
}

// list adds the tree of a commit, which is in the folder prefix, and those of its submodules.
func (x *export) list(repo repository, commit, prefix string) error {
	listing, err := repo.git("ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return err
	}
	t := tree{repository: repo}
	for line := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head)
		switch {
		case len(fields) != 3:
		case fields[0] == submoduleMode:
			x.listSubmodule(repo, name, fields[2], path.Join(prefix, name))
		default:
			t.entries = append(t.entries, entry{path.Join(prefix, name), fields[0], fields[2]})
		}
	}
	x.trees = append(x.trees, t)
	return nil
}

// listSubmodule looks for the commit in the submodule's work tree, and then where git keeps one that was removed.
func (x *export) listSubmodule(parent repository, name, commit, prefix string) {
	gitDirs := []string{filepath.Join(x.Top, prefix, ".git")}
	if kept, err := parent.git("rev-parse", "--path-format=absolute", "--git-path", "modules/"+name); err == nil {
		gitDirs = append(gitDirs, kept)
	}
	for _, gitDir := range gitDirs {
		// The work tree is not read, but git needs one that exists.
		repo := repository{x.Top, append(withoutRepository(), "GIT_DIR="+gitDir, "GIT_WORK_TREE="+x.Top)}
		if x.list(repo, commit, prefix) == nil {
			return
		}
	}
	// A submodule that is not checked out and has not moved is empty in both revisions.
	staged, _ := parent.git("rev-parse", "--verify", "--quiet", ":"+name) // a failure means that it is gone
	if _, err := os.Stat(gitDirs[0]); err != nil && staged == commit {
		return
	}
	x.gaps = append(x.gaps, Gap{Path: prefix, Reason: fmt.Sprintf("is a submodule whose commit %.12s is not here: run `git submodule update --init`, and `git fetch` in it", commit)})
}

// copyAll calls write with the content of each entry that is picked.
func (x *export) copyAll(pick func(entry) bool, write func(name string, content io.Reader) error) error {
	for _, t := range x.trees {
		if entries := slices.DeleteFunc(slices.Clone(t.entries), func(e entry) bool { return !pick(e) }); len(entries) > 0 {
			if err := x.copy(t.repository, entries, write); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *export) copy(repo repository, entries []entry, write func(string, io.Reader) error) error {
	var objects strings.Builder
	for _, e := range entries {
		objects.WriteString(e.object + "\n")
	}
	cmd := repo.command("cat-file", "--batch")
	cmd.Stdin = strings.NewReader(objects.String())
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	batch := bufio.NewReader(out)
	for _, e := range entries {
		if err := x.copyNext(e, batch, write); err != nil {
			_ = cmd.Process.Kill() // its output is no longer needed
			_ = cmd.Wait()
			return fmt.Errorf("cannot read %s at %.12s: %w", e.name, x.Commit, err)
		}
	}
	return cmd.Wait()
}

// copyNext copies the next object of git cat-file --batch.
func (x *export) copyNext(e entry, batch *bufio.Reader, write func(string, io.Reader) error) error {
	var size int64
	if _, err := fmt.Fscanf(batch, e.object+" blob %d\n", &size); err != nil {
		return fmt.Errorf("git does not have it: %w", err)
	}
	if err := x.root.MkdirAll(filepath.FromSlash(path.Dir(e.name)), 0o700); err != nil {
		return err
	}
	if err := write(e.name, io.LimitReader(batch, size)); err != nil {
		return err
	}
	_, err := batch.Discard(1)
	return err
}

func (x *export) writeFile(name string, content io.Reader) error {
	file, err := x.root.Create(filepath.FromSlash(name))
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// writeLink makes a link that stays within the copy. One that led to the work tree would show today's file.
func (x *export) writeLink(name string, content io.Reader) error {
	text, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	destination := filepath.FromSlash(string(text))
	inside := path.Join(path.Dir(name), string(text))
	if filepath.IsAbs(destination) || !filepath.IsLocal(inside) {
		if !filepath.IsAbs(destination) {
			destination = filepath.Join(x.Top, inside)
		}
		inside = within(x.Top, destination)
		destination, _ = filepath.Rel(path.Dir(name), inside) // both are relative
	}
	x.linked[inside] = true
	if inside == "" {
		x.gaps = append(x.gaps, Gap{name, "is a link that leaves the repository, so git has no earlier revision of its content", true})
	} else if err := x.root.Symlink(destination, filepath.FromSlash(name)); err != nil {
		x.gaps = append(x.gaps, Gap{name, "is a link, which cannot be made in a temporary folder here", true})
	}
	return nil
}

// within returns the path of name from top, or "" if it is outside. Either may be reached through links.
func within(top, name string) string {
	resolve := func(name string) string {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			return resolved
		}
		return name
	}
	for _, candidate := range []string{name, resolve(name)} {
		if rel, err := filepath.Rel(resolve(top), candidate); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return ""
}

// Locate returns the path within the repository of the file that name is, after all links, or "" if it is outside.
func (r *Revision) Locate(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	return within(r.Top, name)
}
