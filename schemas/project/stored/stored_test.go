package stored

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/rule"
)

type content struct {
	Version  int   `json:"version"`
	Findings []any `json:"findings"`
}

var format = Format[content]{Path: "ledger/a.json", Schema: "baseline", VersionKey: "version", Version: 1, Invalid: rule.BaselineInvalid}

func TestWriteAndRead(t *testing.T) {
	p := &project.Project{Root: t.TempDir()}
	name := filepath.Join(p.Root, format.Path)
	file, err := format.Read(p)
	if err != nil || file.Exists() {
		t.Fatalf("a missing file gives %v, %v", file, err)
	}
	file.Content = content{1, []any{}}
	if err := file.Write(p.Root); err != nil || file.Locate("/findings").Line != 3 {
		t.Fatalf("after writing: %v, %v", file, err)
	}
	if text, _ := os.ReadFile(name); string(text) != "{\n  \"version\": 1,\n  \"findings\": []\n}\n" {
		t.Errorf("wrote %q", text)
	}
	for text, want := range map[string]string{
		`{"version": 2, "other": 0}`: "has version 2, and this charter reads version 1 [baseline-invalid]",
		`{"version": 1}`:             `"findings" [baseline-invalid]`,
		`{"version"`:                 "[syntax]",
	} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := format.Read(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
		if err := file.Write(p.Root); err == nil {
			t.Errorf("%s: an edit was overwritten", text)
		}
	}
}
