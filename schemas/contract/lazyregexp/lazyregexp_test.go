package lazyregexp_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"testing"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

func TestCompilesOnFirstUse(t *testing.T) {
	if got := lazyregexp.New(`b+`).FindString("abbc"); got != "bb" {
		t.Errorf("got %q", got)
	}
	broken := lazyregexp.New(`(`)
	defer func() {
		if recover() == nil {
			t.Error("using a broken expression did not panic")
		}
	}()
	broken.MatchString("")
}

// Starting the program does not show a broken expression, so this test does.
func TestEveryLiteralExpressionIsValid(t *testing.T) {
	call := regexp.MustCompile("lazyregexp\\.New\\((`[^`]*`|\"(?:[^\"\\\\]|\\\\.)*\")\\)")
	root, count := os.DirFS("../../.."), 0
	for _, folder := range []string{"cmd", "gen", "ledger", "schemas"} {
		err := fs.WalkDir(root, folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || path.Base(name) == "lazyregexp_test.go" {
				return err
			}
			text, err := fs.ReadFile(root, name)
			for _, match := range call.FindAllSubmatch(text, -1) {
				count++
				expr, _ := strconv.Unquote(string(match[1]))
				if _, err := regexp.Compile(expr); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if count == 0 {
		t.Error("found no expression")
	}
}
