package finding

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/source"
)

func render(t *testing.T, format Format, text string, findings ...Finding) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "svc")
	t.Setenv("GITHUB_WORKSPACE", filepath.Dir(root))
	if err := os.Mkdir(root, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "a b.yaml"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := (Report{Findings: findings, Checked: []string{"this"}, NotChecked: []string{"that"}}).Write(&out, format, root); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func at(line, column int) source.Position {
	return source.Position{File: "a b.yaml", Line: line, Column: column}
}

func TestText(t *testing.T) {
	late := Errorf("late", at(2, 5), "is wrong").WithFix("Fix it.")
	got := render(t, Text, "\ufeffa: 1\r\n日本: x\r\n", late, Warnf("early", at(1, 1), "is odd"), late)
	want := `a b.yaml:1:1: warning: is odd [early]
  1 | a: 1
    | ^

a b.yaml:2:5: error: is wrong [late]
  2 | 日本: x
    |       ^
  fix: Fix it.

checked: this
not checked: that
1 error, 1 warning
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestLongLineIsClipped(t *testing.T) {
	lines := strings.Split(render(t, Text, strings.Repeat("a", 5000)+"X"+strings.Repeat("b", 5000), Errorf("r", at(1, 5001), "m")), "\n")
	if len(lines[1]) > 140 || strings.Index(lines[1], "X") != strings.Index(lines[2], "^") {
		t.Errorf("got\n%s\n%s", lines[1], lines[2])
	}
}

func TestControlCharactersAreEscaped(t *testing.T) {
	const text = "\x1b[2J\u009b\u202e\r\x07"
	for _, format := range []Format{Text, GitHub, JSON, SARIF} {
		got := render(t, format, text+"x", Errorf("r", at(1, 1), "%s", text+"\n::error::x").WithFix("%s", text))
		if strings.ContainsAny(got, "\x1b\u009b\u202e\r\x07") || strings.Contains(got, "\n::error::x") {
			t.Errorf("%s: %q", format, got)
		}
	}
}

func TestGitHub(t *testing.T) {
	got := render(t, GitHub, "", Errorf("r", at(3, 4), "100%%").WithFix("Fix it."))
	if want := "::error file=svc/a b.yaml,line=3,col=4,title=r::100%25%0AFix it.\n"; !strings.HasPrefix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestJSONAndSARIF(t *testing.T) {
	f := Errorf("r", at(3, 4), "m")
	f.Pointer, f.Fence = "/p", 2
	for format, wants := range map[Format]map[string]string{
		JSON: {
			"/findings/0": `{"rule":"r","severity":"error","file":"a b.yaml","line":3,"column":4,"message":"m","pointer":"/p","fence":2}`,
			"/summary":    `{"errors":1,"warnings":1,"notes":0,"checked":["this"],"notChecked":["that"]}`,
		},
		SARIF: {
			"/runs/0/results/0/locations/0/physicalLocation": `{"artifactLocation":{"uri":"svc/a%20b.yaml"},"region":{"endColumn":4,"endLine":3,"startColumn":4,"startLine":3}}`,
			"/runs/0/results/1/level":                        `"warning"`,
			"/runs/0/tool/driver/rules/1/id":                 `"w"`,
		},
	} {
		if empty := render(t, format, ""); !json.Valid([]byte(empty)) {
			t.Errorf("%s without findings: %s", format, empty)
		}
		root, err := source.ParseJSON("", []byte(render(t, format, "", f, Warnf("w", at(9, 1), "m"))))
		if err != nil {
			t.Fatal(err)
		}
		for pointer, want := range wants {
			if got := string(root.At(pointer).JSON()); got != want {
				t.Errorf("%s %s is %s", format, pointer, got)
			}
		}
	}
}
