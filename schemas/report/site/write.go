package site

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// generatorTag is in every page, and shows that a folder is a site.
const generatorTag = `<meta name="generator" content="charter">`

// Write puts the site into a folder, and returns how many pages it has. It removes the pages of an earlier
// run that are now gone, since one may be no longer public. It changes no file that charter did not write.
func (s *Site) Write(dir string) (pages int, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	names, isSite := s.Files(), isGenerated(filepath.Join(dir, "index.html"))
	slices.Sort(names)
	var stale []string
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		// On macOS and Windows, writing index.html would replace Index.html.
		_, needed := slices.BinarySearch(names, strings.ToLower(entry.Name()))
		ours := isSite && IsFile(entry.Name())
		if strings.HasSuffix(name, ".html") {
			ours = IsFile(entry.Name()) && isGenerated(name)
			if ours && !needed {
				stale = append(stale, name)
			}
		}
		if needed && !ours {
			return 0, fmt.Errorf("charter did not write %s, and needs its name: move it, or choose another folder", name)
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return 0, err
	}
	for _, name := range stale {
		if err := os.Remove(name); err != nil {
			return 0, err
		}
	}
	// In this order, index.html comes before the files that only it shows to be charter's.
	for _, name := range names {
		content, err := s.File(name)
		if err != nil {
			return 0, err
		}
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return 0, err
		}
	}
	return len(s.view.Pages), nil
}

func isGenerated(name string) bool {
	text, err := os.ReadFile(name)
	return err == nil && bytes.Contains(text, []byte(generatorTag))
}
