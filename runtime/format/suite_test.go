package format_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/format"
	"github.com/charter/charter/schemas/contract/schematest"
)

// knownFailures lists, as "format: description", the tests of the JSON Schema Test Suite that charter fails.
var knownFailures = map[string]bool{}

func TestSuite(t *testing.T) {
	suite := schematest.Folder(t, "suite")
	files, _ := filepath.Glob(filepath.Join(suite, "tests/*/optional/format/*.json"))
	total, passed := 0, 0
	for _, file := range files {
		var groups []struct {
			Schema struct{ Format string }
			Tests  []struct {
				Description string
				Data        any
				Valid       bool
			}
		}
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(data, &groups); err != nil {
			t.Fatal(err)
		}
		for _, group := range groups {
			check := format.Lookup(group.Schema.Format)
			for _, test := range group.Tests {
				text, isString := test.Data.(string)
				if check == nil || !isString {
					continue
				}
				name := group.Schema.Format + ": " + test.Description
				right := check([]byte(text)) == test.Valid
				total++
				if right {
					passed++
				}
				if right == knownFailures[name] {
					t.Errorf("%s: %s: %q: right is %t, listed as failing is %t", strings.TrimPrefix(file, suite), name, text, right, knownFailures[name])
				}
			}
		}
	}
	t.Logf("%d of %d tests of strings pass", passed, total)
	if total == 0 || passed*100 < total*95 {
		t.Errorf("%d of %d is less than 95%%", passed, total)
	}
}
