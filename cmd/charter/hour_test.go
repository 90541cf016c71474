package main

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"charter": main}) }

// TestFirstHour does what a new user does, with real processes.
func TestFirstHour(t *testing.T) { runScript(t, "testdata/hour.txtar") }

// TestMonorepo runs every command on a repository with shared projects, and two versions of one API.
func TestMonorepo(t *testing.T) { runScript(t, "testdata/monorepo.txtar") }

// TestWorkspace runs the gates on projects in several modules.
func TestWorkspace(t *testing.T) { runScript(t, "testdata/workspace.txtar") }

// cachedBuildFlags let the builds in each temporary folder share the cache.
const cachedBuildFlags = "-trimpath -buildvcs=false"

func runScript(t *testing.T, file string) {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files: []string{file},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			env.Setenv("GOFLAGS", cachedBuildFlags)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"edit": edit, "address": address, "await": await},
	})
}

// edit FILE OLD NEW replaces the first OLD. In both, \n is a line break.
func edit(ts *testscript.TestScript, _ bool, args []string) {
	text, lines := ts.ReadFile(args[0]), strings.NewReplacer(`\n`, "\n")
	before, after, found := strings.Cut(text, lines.Replace(args[1]))
	if !found {
		ts.Fatalf("%s has no %q:\n%s", args[0], args[1], text)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+lines.Replace(args[2])+after), 0o644))
}

// address NAME sets that variable to a free address on loopback.
func address(ts *testscript.TestScript, _ bool, args []string) {
	free, err := freeAddress()
	ts.Check(err)
	ts.Setenv(args[0], free)
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// await ADDRESS waits until a server listens there.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for range 1200 {
		if connection, err := net.Dial("tcp", args[0]); err == nil {
			ts.Check(connection.Close())
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	ts.Fatalf("nothing listens on %s", args[0])
}
