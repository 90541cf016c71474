package finding

import (
	"path/filepath"
	"slices"
)

// Rebase returns a file's name, which is relative to the folder from, as one relative to the folder to.
func Rebase(file, from, to string) string {
	if file == "" || from == to {
		return file
	}
	name := inFolder(from, file)
	if relative, err := filepath.Rel(to, name); err == nil {
		name = relative
	}
	return filepath.ToSlash(name)
}

// Rebased returns findings whose files are relative to the folder from, with them relative to the folder to.
func (l List) Rebased(from, to string) List {
	l = slices.Clone(l)
	for i := range l {
		l[i].Pos.File = Rebase(l[i].Pos.File, from, to)
	}
	return l
}

// AddProject adds the report of the project in the folder root to r, whose files are relative to the folder dir.
// Each line of its summary then starts with the project's folder.
func (r *Report) AddProject(other Report, root, dir string) {
	label := func(lines []string) (labelled []string) {
		for _, line := range lines {
			labelled = append(labelled, Rebase(".", root, dir)+": "+line)
		}
		return labelled
	}
	other.Findings, other.Checked, other.NotChecked = other.Findings.Rebased(root, dir), label(other.Checked), label(other.NotChecked)
	r.Add(other)
}
