package finding

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/charter/charter/schemas/report/rule"
)

// MarshalJSON writes the finding as --format json does.
func (f Finding) MarshalJSON() ([]byte, error) {
	return marshal(struct {
		Rule     rule.ID  `json:"rule"`
		Severity Severity `json:"severity"`
		File     string   `json:"file"`
		Line     int      `json:"line"`
		Column   int      `json:"column"`
		Message  string   `json:"message"`
		Pointer  string   `json:"pointer"`
		Fix      string   `json:"fix,omitempty"`
		Fence    int      `json:"fence,omitempty"`
	}{f.Rule, f.Severity, f.Pos.File, f.Pos.Line, f.Pos.Column, f.Message, f.Pointer, f.Fix, f.Fence}), nil
}

// marshal encodes a value made of strings and numbers, which cannot fail.
func marshal(v any) []byte {
	data, _ := json.Marshal(v)
	// The encoder does not escape some control characters. Their Go escapes are also valid JSON.
	return []byte(Printable(strings.ReplaceAll(string(data), "\x7f", `\u007f`)))
}

// writeItem writes one item of a JSON list, on a line of its own.
func writeItem(w *bufio.Writer, item any, first bool) {
	if !first {
		fmt.Fprint(w, ",")
	}
	fmt.Fprintf(w, "\n  %s", marshal(item))
}

// withFix is the message for formats that have no place for a fix.
func (f Finding) withFix() string { return strings.TrimSpace(f.Message + "\n" + f.Fix) }

type jsonStyle struct{}

func (jsonStyle) open(w *bufio.Writer) { fmt.Fprint(w, `{"findings": [`) }

func (jsonStyle) finding(w *bufio.Writer, f Finding, first bool) { writeItem(w, f, first) }

func (jsonStyle) close(w *bufio.Writer, s summary) {
	fmt.Fprintf(w, "\n], \"summary\": %s}\n", marshal(s))
}

// githubStyle writes the workflow commands of GitHub Actions.
type githubStyle struct{ paths *repositoryPaths }

var githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")

func (githubStyle) open(*bufio.Writer) {}

func (g githubStyle) finding(w *bufio.Writer, f Finding, _ bool) {
	level := string(f.Severity)
	if f.Severity == Note {
		level = "notice"
	}
	fmt.Fprintf(w, "::%s ", level)
	if f.Pos.File != "" {
		fmt.Fprintf(w, "file=%s,", githubProperty.Replace(Printable(g.paths.of(f.Pos.File))))
	}
	if f.Pos.Line > 0 {
		fmt.Fprintf(w, "line=%d,col=%d,", f.Pos.Line, max(f.Pos.Column, 1))
	}
	lines := strings.Split(f.withFix(), "\n")
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(Printable(line), "%", "%25")
	}
	fmt.Fprintf(w, "title=%s::%s\n", githubProperty.Replace(string(f.Rule)), strings.Join(lines, "%0A"))
}

func (githubStyle) close(w *bufio.Writer, s summary) { s.write(w) }
