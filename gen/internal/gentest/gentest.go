// Package gentest builds and runs generated code, for the generator's tests.
package gentest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// ModulePath is the path of every Module.
const ModulePath = "example.test/app"

// Module is a temporary Go module that requires this checkout of charter.
type Module struct {
	t   testing.TB
	Dir string
}

// New makes an empty Module.
func New(t testing.TB) *Module {
	t.Helper()
	m := &Module{t: t}
	root := filepath.Dir(strings.TrimSpace(string(m.Go(nil, "env", "GOMOD"))))
	m.Dir = t.TempDir()
	const charter = "github.com/charter/charter"
	m.Write(".", map[string][]byte{
		"go.mod": []byte("module " + ModulePath + "\n\ngo 1.26.0\n\nrequire " + charter + " v0.0.0\n\nreplace " + charter + ` => "` + filepath.ToSlash(root) + "\"\n"),
	})
	return m
}

// Write puts files into a folder of the module.
func (m *Module) Write(folder string, files map[string][]byte) {
	m.t.Helper()
	for name, text := range files {
		path := filepath.Join(m.Dir, folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			m.t.Fatal(err)
		}
		if err := os.WriteFile(path, text, 0o644); err != nil {
			m.t.Fatal(err)
		}
	}
}

// CopyTests copies the tests of a folder to the top of the module. There must be some.
func (m *Module) CopyTests(folder string) {
	m.t.Helper()
	paths, _ := filepath.Glob(folder + "/*_test.go") // a bad pattern finds none
	if len(paths) == 0 {
		m.t.Fatalf("%s has no tests", folder)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			m.t.Fatal(err)
		}
		m.Write(".", map[string][]byte{filepath.Base(path): text})
	}
}

// Go runs the go command in the module and returns its output. A failure ends the test.
func (m *Module) Go(input []byte, args ...string) []byte {
	m.t.Helper()
	var problems bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = m.Dir, bytes.NewReader(input), &problems
	// Without -trimpath each temporary folder would miss the build cache.
	cmd.Env = append(os.Environ(), "GOFLAGS=-trimpath -buildvcs=false -race="+strconv.FormatBool(Race()), "GOWORK=off")
	output, err := cmd.Output()
	if err != nil {
		m.t.Fatalf("go %s: %v\n%.4000s\n%.4000s", strings.Join(args, " "), err, problems.Bytes(), output)
	}
	return output
}

// Race reports whether the test runs with the race detector. The generated code that it builds then does too.
func Race() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
