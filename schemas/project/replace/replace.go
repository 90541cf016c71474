// Package replace changes a file by renaming a temporary one, so that a failure leaves the old text complete.
// It keeps a symbolic link and the file's permissions.
package replace

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// TempPrefix starts the name of a temporary file. The go command ignores such names.
const TempPrefix = ".charter-tmp-"

// ErrChanged means that a file no longer has the text that the new one was made from.
var ErrChanged = errors.New("it changed while charter ran")

// File gives a new text to a file that has the text old. It creates a missing file and its folder.
func File(name string, old, text []byte) error {
	name = Target(name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	temp, err := Stage(name, old, text, true)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	return os.Rename(temp, name)
}

// Target returns the file that name leads to after all links, or name if there is none.
func Target(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// Stage writes the temporary file beside a [Target] that has the text old, and returns its name. The caller renames
// or removes it. With sync set, the text survives a crash after that.
func Stage(target string, old, text []byte, sync bool) (string, error) {
	if current, _ := os.ReadFile(target); !bytes.Equal(current, old) {
		return "", ErrChanged
	}
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(target), TempPrefix+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	_, err = temp.Write(text)
	if info, statErr := os.Stat(target); err == nil && statErr == nil {
		err = temp.Chmod(info.Mode().Perm())
	}
	if err == nil && sync {
		err = temp.Sync()
	}
	if err := cmp.Or(err, temp.Close()); err != nil {
		_ = os.Remove(temp.Name())
		return "", err
	}
	return temp.Name(), nil
}
