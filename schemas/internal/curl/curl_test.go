package curl_test

import (
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/internal/curl"
)

func TestTheShellReadsQuotedTextBack(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not on PATH")
	}
	for _, text := range []string{"", "a=b", "=ls", "~", "it's $HOME `id` !!", "a\r\nb", "a\n\tb", `\"'` + "\x1b[2J", "\xff", "zoë\u202e", "{a,b}*"} {
		for _, word := range []string{curl.Quote(text), curl.QuoteLines(text)} {
			shell := exec.CommandContext(t.Context(), "bash", "-c", "printf '<%s>' "+word)
			shell.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
			if out, err := shell.Output(); err != nil || string(out) != "<"+text+">" || strings.ContainsAny(word, "\r\x1b") {
				t.Errorf("%q as %s gives %q, %v", text, word, out, err)
			}
		}
		if strings.Contains(curl.Quote(text), "\n") {
			t.Errorf("%q takes several lines", text)
		}
	}
}

func TestCommands(t *testing.T) {
	for want, c := range map[string]curl.Command{
		"curl u":             {Method: "GET", URL: "u"},
		"curl -i --head u":   {Flags: []string{"-i"}, Method: "HEAD", URL: "u"},
		"curl -X GET u -d x": {Method: "GET", URL: "u", Body: []string{"-d x"}},
		"curl -X 'A&B' u -u $U -H 'A: 1' -H 'B;'": {Method: "A&B", URL: "u", Options: []string{"-u $U"}, Header: http.Header{"B": {""}, "A": {"1"}}},
	} {
		if got := c.Line(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
