package docs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/rule"
)

// onDisk writes a project with the contract of testdata/unmarked.
func onDisk(t *testing.T, files map[string]string) (*project.Project, *model.Contract) {
	t.Helper()
	contract, err := os.ReadFile("testdata/unmarked/openapi.yaml")
	check(t, err)
	all := fstest.MapFS{"openapi.yaml": {Data: contract}, "charter.yaml": {Data: []byte("sources: [openapi.yaml]\ndocs: [{pages: '*.md*'}]")}}
	for name, text := range files {
		all[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
	}
	dir := t.TempDir()
	check(t, os.CopyFS(dir, all))
	p, err := project.Open(dir)
	check(t, err)
	c, err := p.Contract()
	check(t, err)
	return p, c
}

// In this page, « and » enclose what --write inserts.
var suggested = strings.ReplaceAll(`# é

- '''json« schema=Line»  
  {"sku": "a", "quantity": 1}
  '''

> '''{.yaml title="a"« schema=Line[]»}
> - {sku: a, quantity: 1}
> '''

<Tab>
  '''ts title="drifted by one key"« schema=Order»
  send({ customer: 'a@b.io', lines: [{ sku: 'a', quantity: 1 }], currency: 'EUR', notes: '' })
  '''
</Tab>

'''ts« schema=Order partial»
orderFor('a@b.io', { lines: [{ sku: 'a', quantity: 1 }], currency: 'EUR', note: '' })
'''

'''json
{"way": "phone", "code": 1, "password": "it has keys of two branches, and fits neither"}
'''

'''sh
curl localhost/v1/orders --json @order.json
'''

'''json« operation=createOrder status=201»
{"number": 7}
'''

'''json
{"name": "a package", "note": "it shares one key"}
'''

'''json
{"sku": "several values", "quantity": 1}
{"sku": "would not parse with a marker", "quantity": 2}
'''

'''json skip
{"sku": "a", "quantity": 1}
'''`, "'''", "```")

func TestWriteMarkers(t *testing.T) {
	bare := ""
	for _, piece := range strings.Split(suggested, "»") {
		before, _, _ := strings.Cut(piece, "«")
		bare += before
	}
	marked := strings.NewReplacer("«", "", "»", "").Replace(suggested)
	for name, save := range map[string]func(string) string{
		"plain":    func(text string) string { return text },
		"BOM CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":       func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"Latin-1":  func(text string) string { return strings.ReplaceAll(text, "é", "\xE9") },
		"UTF-16": func(text string) string {
			wide := []byte("\xFF\xFE")
			for _, unit := range utf16.Encode([]rune(text)) {
				wide = append(wide, byte(unit), byte(unit>>8))
			}
			return string(wide)
		},
	} {
		p, c := onDisk(t, map[string]string{"a.mdx": save(bare)})
		for _, want := range []int{5, 0} {
			written, err := docs.WriteMarkers(p, c)
			check(t, err)
			got, err := os.ReadFile(filepath.Join(p.Root, "a.mdx"))
			check(t, err)
			if written != want || string(got) != save(marked) {
				t.Errorf("%s: %d markers were written, want %d:\n%s", name, written, want, got)
			}
		}
	}
}

func TestVerboseRanksPages(t *testing.T) {
	const unchecked = "```python\n```\n"
	p, c := onDisk(t, map[string]string{"a.md": unchecked, "b.md": unchecked + "```json\n{,}\n```\n```sh skip\n```\n", "c.md": "```sh\ncurl localhost/v1/orders\n```"})
	report, err := docs.Check(t.Context(), p, c, docs.Options{Verbose: true})
	check(t, err)
	if got, f := strings.Join(report.NotChecked[1:], "; "), report.Fences; got != "docs: b.md: 2 of 3 fences; docs: a.md: 1 of 1 fence" || f.Checked != 1 || f.Skipped != 1 || f.Unchecked != 3 {
		t.Errorf("got %s, %+v", got, f)
	}
}

// In this page, each line that ends in "// error" has one.
var goPage = strings.ReplaceAll(`<!-- charter: context
import str "strings"

var ctx context.Context
-->

'''go compile
order, err := store.Find(ctx, str.ToLower("A"))
if err != nil {
	return nil, err
}
n := rand.IntN(3)
other, err := store.Find(...)
total := ...
store.Find(ctx, ...)
store.Order{Total: ...}
store.Order{Totl: 1} // error
fmt.Println([]any{total}...)
fmt.Println("é", order.Cost) // error
'''

'''go compile
import (
	"os"
	...
)

type shop struct{ ... }

func (s shop) total() int {
	...
}

var wrong int = os.Args // error
go func() { return 1 }() // error
missing(shop{}.total()) // error
missing()
'''

'''go compile
package main

import "fmt" // error
import "example.test/app/gone" // error

func main() { gone.Run(ctx) }
'''

'''go compile
import "example.test/app/broken" // error
'''

'''go compile
func broken( { // error
'''

'''go compile invalid
var n int = "one"
'''

'''go
not compiled
'''

<!-- charter: context
var other Missing // error
-->

'''go compile
_ = ctx // error
'''
`, "'''", "```")

func TestCompile(t *testing.T) {
	p, c := onDisk(t, map[string]string{
		"a.md": goPage, "go.mod": "module example.test/app\n\ngo 1.26\n",
		// What is embedded may not be built yet.
		"store/site.go":    "package store\n\nimport _ \"embed\"\n\n//go:embed site.js\nvar Site string\n",
		"broken/broken.go": "package broken\n\nvar N int = \"one\"\n",
		"store/store.go":   "package store\n\ntype Order struct{ Total int }\n\nfunc Find(any, string) (*Order, error) { return nil, nil }\n",
	})
	report, err := docs.Check(t.Context(), p, c, docs.Options{})
	check(t, err)
	found := map[int]bool{}
	for _, f := range report.Findings.Errors() {
		found[f.Pos.Line] = f.Rule == rule.DocsCompile
		if strings.Contains(f.Message, "order.Cost") && f.Pos.Column != 24 {
			t.Errorf("the column is wrong: %v", f)
		}
	}
	for i, line := range strings.Split(goPage, "\n") {
		if strings.HasSuffix(line, "// error") != found[i+1] {
			t.Errorf("line %d, %s: got %v", i+1, line, report.Findings.Errors())
		}
	}
}
