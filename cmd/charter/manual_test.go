//go:build unix

package main

import (
	"bytes"
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

var withNPM = flag.Bool("npm", false, "also follow the pages that install packages with npm")

// TestManual follows the pages that a reader types along with, each in an empty folder.
//
//   - A fence with a title is that file's content or, as a diff, one change to it.
//   - A console fence has commands after "$ ". The lines under a command must occur in its output, in
//     order, where "..." is any text. The command must fail if they show an error, and else succeed.
func TestManual(t *testing.T) {
	for _, program := range []string{"git", "curl"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program, "is not installed")
		}
	}
	pages := []string{"README.md", "docs/tutorial.md", "docs/docs-site.md", "docs/evolving.md"}
	if *withNPM {
		pages = append(pages, "docs/typescript.md")
	}
	for _, page := range pages {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			r := &reader{t: t, dir: t.TempDir(), stopServer: func() {}}
			defer func() { r.stopServer() }()
			r.follow(filepath.Join("../..", page))
			if r.commands == 0 {
				t.Error("the page has no command")
			}
		})
	}
}

// reader does what a page says.
type reader struct {
	t        *testing.T
	dir      string
	commands int
	// address stands in for the page's localhost:8080, which may be in use.
	address    string
	stopServer func()
}

const serverCommand = "go run ./cmd/server"

var fenceTitle = regexp.MustCompile(`title="([^"]+)"`)

func (r *reader) follow(page string) {
	content, err := os.ReadFile(page)
	r.check(err)
	document := goldmark.DefaultParser().Parse(text.NewReader(content))
	r.check(ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		fence, ok := node.(*ast.FencedCodeBlock)
		if !ok || !entering || fence.Info == nil {
			return ast.WalkContinue, nil
		}
		language, body := string(fence.Language(content)), string(fence.Lines().Value(content))
		title := fenceTitle.FindSubmatch(fence.Info.Value(content))
		switch {
		case language == "console":
			for _, step := range strings.Split("\n"+body, "\n$ ")[1:] {
				lines := strings.Split(strings.TrimRight(step, "\n"), "\n")
				r.run(lines[0], lines[1:])
			}
		case title != nil && language == "diff":
			r.patch(string(title[1]), body)
		case title != nil:
			r.write(string(title[1]), body)
		}
		return ast.WalkContinue, nil
	}))
}

func (r *reader) write(name, content string) {
	path := filepath.Join(r.dir, name)
	r.check(os.MkdirAll(filepath.Dir(path), 0o755))
	r.check(os.WriteFile(path, []byte(content), 0o644))
}

func (r *reader) patch(name, diff string) {
	before, after := diffSide(diff, '+'), diffSide(diff, '-')
	content, err := os.ReadFile(filepath.Join(r.dir, name))
	r.check(err)
	if count := strings.Count(string(content), before); count != 1 {
		r.t.Fatalf("%s has these lines %d times:\n%s\nIt is:\n%s", name, count, before, content)
	}
	r.write(name, strings.Replace(string(content), before, after, 1))
}

// diffSide returns the text of a diff, without the lines that have this mark.
func diffSide(diff string, without byte) (text string) {
	for line := range strings.Lines(diff) {
		if line[0] != without {
			text += line[min(1, len(line)-1):]
		}
	}
	return text
}

func (r *reader) run(command string, want []string) {
	r.commands++
	if strings.TrimSuffix(command, " &") == serverCommand {
		r.startServer()
		return
	}
	output, err := r.shell(strings.ReplaceAll(command, "localhost:8080", r.address)).CombinedOutput()
	r.t.Logf("$ %s\n%s", command, output)
	if wantFailure := strings.Contains(strings.Join(want, "\n"), ": error: "); wantFailure != (err != nil) {
		r.t.Fatalf("the command ended with %v, but the page shows:\n%s", err, strings.Join(want, "\n"))
	}
	for _, line := range want {
		pattern := regexp.MustCompile(`(?m)^` + strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`) + `$`)
		match := pattern.FindIndex(output)
		if match == nil {
			r.t.Fatalf("the output lacks the line %s", line)
		}
		output = output[match[1]:]
	}
	if _, folder, ok := strings.Cut(" "+command, " cd "); ok {
		r.dir = filepath.Join(r.dir, folder)
	}
}

// startServer stops the last server, and waits until the new one listens.
func (r *reader) startServer() {
	r.stopServer()
	var err error
	r.address, err = freeAddress()
	r.check(err)

	var log bytes.Buffer
	server := r.shell(serverCommand + " --addr " + r.address)
	server.Stdout, server.Stderr = &log, &log
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // go run does not pass a signal on
	r.check(server.Start())
	ended := make(chan struct{})
	go func() {
		_ = server.Wait() // it ends by being killed
		close(ended)
	}()
	r.stopServer = func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL) // it may have ended
		<-ended
	}
	for {
		if connection, err := net.Dial("tcp", r.address); err == nil {
			r.check(connection.Close())
			return
		}
		select {
		case <-ended:
			r.t.Fatalf("the server ended:\n%s", &log)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (r *reader) shell(command string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), "GOFLAGS="+cachedBuildFlags, "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.test", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.test")
	return cmd
}

func (r *reader) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
