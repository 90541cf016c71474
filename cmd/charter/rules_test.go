//go:build unix

package main

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/serve/mock"
)

// TestRuleExamples runs the two examples that charter explain prints for each rule. The failing one must
// be reported. The passing one must have no error, and be reported less severely or not at all.
func TestRuleExamples(t *testing.T) {
	for _, r := range rulebook.Rules() {
		if r.Name == rule.GeneratorFault { // only a fault in charter gives it
			continue
		}
		t.Run(string(r.Name), func(t *testing.T) {
			t.Parallel()
			e := r.Explained()
			if e.Failing.Command == "" {
				t.Fatal("the rule has no example in schemas/project/rulebook/examples")
			}
			failing, output, _ := runExample(t, r.Name, e.Failing, e.Passing)
			if failing == 0 || !strings.Contains(r.Severity, severities[failing]) {
				t.Errorf("the failing example is reported as %q, and the rule is %s:\n%s", severities[failing], r.Severity, output)
			}
			passing, output, err := runExample(t, r.Name, e.Passing, e.Passing)
			if err != nil || passing >= max(failing, 1) {
				t.Errorf("the passing example is reported as %q, and ends with %v:\n%s", severities[passing], err, output)
			}
		})
	}
}

var severities = []string{"", "note", "warning", "error"}

// runExample returns the worst severity with which the rule is reported, as an index of severities.
func runExample(t *testing.T, id rule.ID, example, correct rulebook.Example) (worst int, output []byte, err error) {
	r := &reader{t: t, dir: filepath.Join(t.TempDir(), "repository", "shop")}
	files := map[string]rulebook.ExampleFile{"charter.yaml": {Text: "sources: [openapi.yaml]\n"}, "openapi.yaml": {Text: "paths: {}\n"}}
	for _, file := range example.Files {
		files[file.Name] = file
	}
	// write writes the files without their lines that have this mark.
	write := func(without byte) {
		for name, file := range files {
			text := file.Text
			if file.IsChange {
				text = diffSide(text, without)
			}
			if text != "" {
				r.write(name, completeFile(name, text))
			}
		}
	}
	write('+')
	if _, ok := files["go.mod"]; ok {
		_ = r.shell("charter gen --all").Run() // an example of a rule of gen fails here too
	}
	if strings.Contains(example.Command, "--against") {
		r.run("git init -q && git add -A && git commit -q -m Before", nil)
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(files)), func(f rulebook.ExampleFile) bool { return f.IsChange }) {
		write('-')
	}

	command := r.shell(example.Command + " --format github")
	if strings.Contains(example.Command, "$URL") {
		server := httptest.NewServer(exampleServer(r, exchangeOf(example), exchangeOf(correct)))
		defer server.Close()
		command.Env = append(command.Env, "URL="+server.URL)
	}
	output, err = command.CombinedOutput()
	for i, level := range []string{"notice", "warning", "error"} {
		if regexp.MustCompile(`(?m)^::` + level + ` .*title=` + string(id) + `(,|::)`).Match(output) {
			worst = i + 1
		}
	}
	return worst, output, err
}

// completeFile adds what an example leaves out.
func completeFile(name, text string) string {
	switch {
	case path.Base(name) == "openapi.yaml" && !strings.HasPrefix(text, "openapi:"):
		return "openapi: 3.1.0\ninfo: {title: Shop, version: 1.0.0}\n" + text
	case path.Ext(name) == ".go":
		header := "package " + path.Dir(name) + "\n"
		for _, imported := range []string{"context", "errors", "example.com/shop/api", "example.com/shop/failure"} {
			if strings.Contains(text, path.Base(imported)+".") {
				header += "import " + strconv.Quote(imported) + "\n"
			}
		}
		return header + text
	}
	return text
}

// exchange is a request and its response, as the file server.http of an example shows them.
type exchange struct{ request, response string }

func exchangeOf(example rulebook.Example) (e exchange) {
	for _, file := range example.Files {
		if file.Name == "server.http" {
			e.request, e.response, _ = strings.Cut(strings.TrimSpace(file.Text), "\n")
		}
	}
	return e
}

// exampleServer is the stateful mock. It sends the example's response to the requests
// like the example's, which are those with its method and path that get the correct status.
func exampleServer(r *reader, example, correct exchange) http.Handler {
	p, err := project.Open(r.dir)
	r.check(err)
	contract, err := p.Contract()
	r.check(err)
	handler := mock.NewStateful(contract, 1).Handler()
	if example == correct {
		return handler
	}
	number := regexp.MustCompile(`-?\d+$`)
	words := strings.Fields(example.request)
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		similar := request.Method == words[0] && number.ReplaceAllString(request.URL.Path, "") == number.ReplaceAllString(words[1], "")
		correctStatus := correct.response[:3]
		if similar && request.Method == http.MethodDelete {
			request.Method, correctStatus = http.MethodGet, "200" // the note stays
		}
		recorded := httptest.NewRecorder()
		handler.ServeHTTP(recorded, request)
		status, body := recorded.Code, recorded.Body.String()
		maps.Copy(w.Header(), recorded.Header())
		if similar && strconv.Itoa(status) == correctStatus {
			status, _ = strconv.Atoi(example.response[:3])
			if status == 0 { // the example has no response
				panic(http.ErrAbortHandler)
			}
			body = regexp.MustCompile(`[{\[].*`).FindString(example.response)
			w.Header().Del("Content-Length")
			if status < 400 {
				w.Header().Set("Content-Type", "application/json")
			}
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body)) // the test command sees a failed write
	})
}
