package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/auth"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
	"github.com/charter/charter/runtime"
)

// With this variable the test binary is the server, so that the race detector sees that too.
const serverVariable = "PLATFORM_TEST_SERVER"

var secret = strings.Repeat("k", 32)

func TestMain(m *testing.M) {
	if os.Getenv(serverVariable) != "" {
		main()
		return
	}
	m.Run()
}

func serverCommand(t *testing.T, secret string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], append([]string{"--addr", "127.0.0.1:0"}, args...)...)
	cmd.Env = append(os.Environ(), serverVariable+"=1", auth.KeyVariable+"="+secret)
	return cmd
}

// node is a server process that can be killed and started again.
type node struct {
	t      *testing.T
	secret string
	args   []string
	cmd    *exec.Cmd
	stdout *bufio.Reader
	log    bytes.Buffer
	url    atomic.Pointer[string] // nil while the node is down
}

func newNode(t *testing.T, secret string, args ...string) *node {
	n := &node{t: t, secret: secret, args: args}
	t.Cleanup(func() {
		n.kill()
		if log := n.log.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, " ERROR ") {
			t.Errorf("a node logged a failure:\n%s", log)
		}
	})
	return n
}

// start starts nodes all at once, and waits until each listens.
func start(nodes ...*node) {
	for _, n := range nodes {
		n.cmd = serverCommand(n.t, n.secret, n.args...)
		n.cmd.Stderr = &n.log
		stdout, err := n.cmd.StdoutPipe()
		if err == nil {
			n.stdout, err = bufio.NewReader(stdout), n.cmd.Start()
		}
		if err != nil {
			n.t.Fatal(err)
		}
	}
	for _, n := range nodes {
		line, _ := n.stdout.ReadString('\n')
		url, ok := strings.CutPrefix(strings.TrimSpace(line), "Serving on ")
		if !ok {
			n.kill()
			n.t.Fatalf("the node did not start: %s%s", line, &n.log)
		}
		n.url.Store(&url)
	}
}

func (n *node) kill() {
	n.url.Store(nil)
	if n.cmd != nil && n.cmd.Process != nil {
		_, _ = n.cmd.Process.Kill(), n.cmd.Wait() // they fail if it has ended already, and since it was killed
	}
}

func (n *node) shutDown() {
	n.t.Helper()
	n.url.Store(nil)
	if err := n.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		n.t.Skipf("this system cannot ask a process to end: %v", err)
	}
	if err := n.cmd.Wait(); err != nil {
		n.t.Errorf("shutdown: %v", err)
	}
}

// client returns a client for a user of the one organisation, or nil while the node is down.
func (n *node) client(user string, options ...runtime.ClientOption) *api.Client {
	url := n.url.Load()
	if url == nil {
		return nil
	}
	client, err := api.NewClient(*url, append(options, api.WithBearer(token(user)))...)
	if err != nil {
		panic(err)
	}
	return client
}

func token(user string) string {
	key, _ := auth.NewKey(secret)
	token, _ := key.Issue(auth.Caller{User: user, Organisation: "o1", Expires: time.Now().Add(time.Hour)})
	return token
}

func TestKeyIsRequired(t *testing.T) {
	out, err := serverCommand(t, "", "--database", databasetest.SQLite(t)).CombinedOutput()
	if err == nil || !strings.Contains(string(out), auth.KeyVariable) {
		t.Errorf("got %v: %s", err, out)
	}
}

func TestShutdownEndsAWatch(t *testing.T) {
	n := newNode(t, secret, "--database", databasetest.SQLite(t))
	start(n)
	events, err := n.client("u1").WatchItems(t.Context(), api.WatchItemsParams{})
	if err != nil {
		t.Fatal(err)
	}
	for event, err := range events {
		if errors.Is(err, api.ErrServiceUnavailable) {
			break // the server ended the stream before the feed did
		}
		if _, ok := event.Data.Value.(*api.SubscribedMessage); !ok {
			t.Fatalf("got %+v, %v", event, err)
		}
		n.shutDown()
	}
}

func TestTheAccessLogNamesTheOrganisation(t *testing.T) {
	n := newNode(t, secret, "--database", databasetest.SQLite(t))
	start(n)
	item := api.GetItemParams{Type: "view", Name: "sales"}
	if _, err := n.client("u1").GetItem(t.Context(), item); !errors.Is(err, api.ErrResourceNotFound) {
		t.Errorf("a member got %v", err)
	}
	stranger, err := api.NewClient(*n.url.Load(), api.WithBearer("forged"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := stranger.GetItem(t.Context(), item); !errors.Is(err, api.ErrUnauthenticated) {
		t.Errorf("a stranger got %v", err)
	}
	n.shutDown() // so that the log is complete
	for _, want := range []string{`{type}/{name}" organisation=o1 status=404`, `{type}/{name}" organisation="" status=401`} {
		if !strings.Contains(n.log.String(), want) {
			t.Errorf("the log lacks %s:\n%s", want, &n.log)
		}
	}
}

func TestDemoCommandsWork(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("the commands need curl")
	}
	n := newNode(t, "", "--demo", "--database", databasetest.SQLite(t))
	start(n)
	var script string
	for !strings.Contains(script, "/watch") {
		line, err := n.stdout.ReadString('\n')
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasPrefix(line, "  ") {
			script += line
		}
	}

	shell := exec.Command("sh", "-c", script)
	stdout, err := shell.StdoutPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(time.Minute, func() { stdout.Close() }).Stop()
	var transcript bytes.Buffer
	lines := bufio.NewScanner(io.TeeReader(stdout, &transcript))
	wanted := []string{`"success":true`, `"pointer":"/vendor"`, `"version":"1"`, `"code":"STALE_VERSION"`, `"type":"subscribed"`, `"object":"view/sales"`}
	for len(wanted) > 0 && lines.Scan() {
		if strings.Contains(lines.Text(), wanted[0]) {
			wanted = wanted[1:]
		}
	}
	n.shutDown() // which ends the last command
	if err := shell.Wait(); err != nil || len(wanted) > 0 {
		t.Errorf("got %v, and the output lacks %q:\n%s", err, wanted, &transcript)
	}
}
