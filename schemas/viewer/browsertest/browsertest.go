// Package browsertest drives a headless Chromium for tests, over the DevTools protocol on a pipe.
// The browser can reach only 127.0.0.1 and local files.
package browsertest

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// timeout limits each step, so that no test hangs.
const timeout = 30 * time.Second

// Page is one tab. A step that fails ends the test.
type Page struct {
	t                 testing.TB
	commands, answers *os.File
	reader            *bufio.Reader
	session           string
	lastID            int
}

// Start opens a browser until the test ends. It skips the test if Chromium is not installed.
func Start(t testing.TB) *Page {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	profile, profileErr := os.MkdirTemp("", "chromium") // not t.TempDir, since its last processes may still write there
	browserIn, commands, inErr := os.Pipe()
	answers, browserOut, outErr := os.Pipe()
	if err := errors.Join(profileErr, inErr, outErr); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields("--headless --remote-debugging-pipe --disable-gpu --no-first-run --no-proxy-server " +
		"--disable-background-networking --disable-component-update --disable-sync")
	args = append(args, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // without which it does not start as root
	}
	cmd := exec.CommandContext(t.Context(), chromium, append(args, "about:blank")...)
	cmd.ExtraFiles, cmd.Cancel, cmd.WaitDelay = []*os.File{browserIn, browserOut}, commands.Close, 5*time.Second // it exits when the pipe closes
	if err := errors.Join(cmd.Start(), browserIn.Close(), browserOut.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _, _ = cmd.Wait(), answers.Close(), os.RemoveAll(profile) })

	p := &Page{t: t, commands: commands, answers: answers, reader: bufio.NewReader(answers)}
	target := p.Call("Target.createTarget", Object{"url": "about:blank"})["targetId"]
	p.session, _ = p.Call("Target.attachToTarget", Object{"targetId": target, "flatten": true})["sessionId"].(string)
	p.Call("Runtime.enable", nil)
	p.Resize(1400)
	return p
}

// Object is a JSON object.
type Object = map[string]any

// Call sends a command of the protocol, and returns its result. That is nil if the page was replaced meanwhile.
// An uncaught exception in the page fails the test.
func (p *Page) Call(method string, params Object) Object {
	p.t.Helper()
	p.lastID++
	command, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Method  string `json:"method"`
		Params  Object `json:"params,omitempty"`
		Session string `json:"sessionId,omitempty"`
	}{p.lastID, method, params, p.session})
	deadline := time.Now().Add(timeout)
	err = errors.Join(err, p.commands.SetWriteDeadline(deadline), p.answers.SetReadDeadline(deadline))
	if err == nil {
		_, err = p.commands.Write(append(command, 0))
	}
	for err == nil {
		var text []byte
		text, err = p.reader.ReadBytes(0)
		var message struct {
			ID     int
			Method string
			Result Object
		}
		if err == nil {
			err = json.Unmarshal(text[:len(text)-1], &message)
		}
		if message.Method == "Runtime.exceptionThrown" {
			p.t.Errorf("the page threw: %s", text)
		}
		if message.ID == p.lastID {
			return message.Result
		}
	}
	p.t.Fatalf("%s: %v", method, err)
	return nil
}

// Eval returns the value of a JavaScript expression as text, or what it threw.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	result, _ := p.Call("Runtime.evaluate", Object{"expression": expression, "awaitPromise": true, "returnByValue": true})["result"].(Object)
	if result["subtype"] == "error" {
		return fmt.Sprint(result["description"])
	}
	return fmt.Sprint(result["value"])
}

// Until waits until the value of an expression contains a text.
func (p *Page) Until(expression, want string) {
	p.t.Helper()
	for deadline := time.Now().Add(timeout); ; time.Sleep(25 * time.Millisecond) {
		got := p.Eval(expression)
		if strings.Contains(got, want) {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s lacks %q:\n%.3000s", expression, want, got)
		}
	}
}

// Shows waits until an element shows a text.
func (p *Page) Shows(selector, want string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("document.querySelector(%q)?.innerText", selector), want)
}

// Open goes to a URL, and waits until its scripts have run.
func (p *Page) Open(url string) {
	p.t.Helper()
	p.Call("Page.navigate", Object{"url": url})
	p.Until("location.href + document.readyState", url+"complete")
}

// Resize sets the window's width in pixels.
func (p *Page) Resize(width int) {
	p.Call("Emulation.setDeviceMetricsOverride", Object{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false})
}

func (p *Page) on(selector, statements string) {
	p.t.Helper()
	if got := p.Eval(fmt.Sprintf("{ const e = document.querySelector(%q); %s; 'done' }", selector, statements)); got != "done" {
		p.t.Fatalf("%s: %s", selector, got)
	}
}

// Click clicks an element.
func (p *Page) Click(selector string) { p.t.Helper(); p.on(selector, "e.click()") }

// Fill replaces the value of a field.
func (p *Page) Fill(selector, text string) {
	p.t.Helper()
	p.on(selector, fmt.Sprintf("e.value = %q; e.dispatchEvent(new Event('input', {bubbles: true}))", text))
}

// Choose gives a file chooser a file.
func (p *Page) Choose(selector, name, content string) {
	p.t.Helper()
	p.on(selector, fmt.Sprintf("const d = new DataTransfer(); d.items.add(new File([%q], %q)); e.files = d.files", content, name))
}

// Type types text into the focused field.
func (p *Page) Type(text string) { p.Call("Input.insertText", Object{"text": text}) }

// Press presses a key, such as "/" or "Escape".
func (p *Page) Press(key string) {
	code := map[string]int{"Enter": 13, "Escape": 27, "ArrowDown": 40}[key]
	for _, kind := range []string{"rawKeyDown", "keyUp"} {
		p.Call("Input.dispatchKeyEvent", Object{"type": kind, "key": key, "windowsVirtualKeyCode": code})
	}
}
