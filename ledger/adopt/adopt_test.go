package adopt_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/ledger/adopt"
	"github.com/charter/charter/ledger/check"
	"github.com/charter/charter/schemas/project"
)

type files = map[string]string

const (
	carrier  = "errs.Error.Code"
	schema   = `{"$schema": "http://json-schema.org/draft-07/schema#", "type": "object"}`
	contract = "openapi: 3.1.0\ninfo: {title: Shop, version: '1'}\npaths:\n  /a: {get: {operationId: a, responses: {'204': {description: OK}}}}\n"
)

func emitting(pkg string, codes ...string) string {
	text := "package " + pkg + "\n\nimport \"shop.test/errs\"\n\nvar _ errs.Error\n"
	for i, code := range codes {
		text += fmt.Sprintf("func F%d() error { return errs.New(%s) }\n", i, code)
	}
	return text
}

func service() files {
	return files{
		"go.mod": "module shop.test\n\ngo 1.22\n",
		"errs/errs.go": `package errs

const (
	Banned = "user_banned"
	Idle   = "idle"
)

type Error struct{ Code string }

func (e Error) Error() string { return e.Code }
func New(code string) error   { return Error{code} }
`,
		"users/users.go": emitting("users", "errs.Banned", `"not_found"`, `"RATE_LIMITED"`, `"null"`, `"a:\"b\"#\n"`),
	}
}

type repository struct {
	*testing.T
	root string
}

func newRepository(t *testing.T, content files) repository {
	t.Setenv("GOWORK", "off")
	r := repository{t, t.TempDir()}
	r.write(content)
	return r
}

func (r repository) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repository) write(content files) {
	for name, text := range content {
		name = filepath.Join(r.root, name)
		r.must(os.MkdirAll(filepath.Dir(name), 0o755))
		r.must(os.WriteFile(name, []byte(text), 0o644))
	}
}

func (r repository) read() files {
	all := files{}
	r.must(fs.WalkDir(os.DirFS(r.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text, _ := os.ReadFile(filepath.Join(r.root, name))
			all[name] = string(text)
		}
		return err
	}))
	return all
}

func (r repository) adopt(o adopt.Options, says ...string) {
	r.Helper()
	result, err := adopt.Run(r.Context(), r.root, o)
	r.must(err)
	for _, want := range says {
		if text := strings.Join(result.Lines, "\n"); !strings.Contains(text, want) {
			r.Errorf("want %q in:\n%s", want, text)
		}
	}
}

// expect runs gates, and compares their errors, each with its fix, with the beginnings in want.
func (r repository) expect(gates []string, want ...string) {
	r.Helper()
	p, err := project.Open(r.root)
	r.must(err)
	report, err := check.Run(r.Context(), p, check.Options{Gates: gates})
	r.must(err)
	var got []string
	for _, f := range report.Findings.Errors().Sorted() {
		got = append(got, fmt.Sprintf("%s %s: %s", f.Rule, f.Pos.File, f.Fix))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		r.Errorf("found %q, want %q", got, want)
	}
}

func TestAdoptPassesAndChangesNothing(t *testing.T) {
	with := func(more files) files {
		all := service()
		maps.Copy(all, more)
		return all
	}
	carried := adopt.Options{Carriers: []string{carrier}}
	for name, c := range map[string]struct {
		content files
		options adopt.Options
		says    []string
	}{
		"nothing at all": {says: []string{"No OpenAPI document", "no go.mod"}},
		"no contract":    {service(), carried, []string{"4 codes", "errs/errs.go:5:2: Idle", "1 error-synonym"}},
		"no carrier":     {service(), adopt.Options{}, []string{"charter adopt --carrier " + carrier}},
		"no Go code": {
			files{"api/openapi.yaml": contract, "api/swagger.json": `{"swagger": "2.0"}`, "docs/a.md": "```json schema=Missing\n{}\n```\n", "vendor/openapi.yaml": contract},
			adopt.Options{}, []string{"The contract api/openapi.yaml", "api/swagger.json", "docs/**/*.md", "1 docs-unknown-name"},
		},
		"a contract that does not load": {
			with(files{"openapi.yaml": contract + "components: {schemas: {A: {$ref: '#/nothing'}}}\n"}), adopt.Options{Sources: []string{"openapi.yaml"}, Carriers: []string{carrier}},
			[]string{"left out", "ref-unresolved"},
		},
		"the whole folder as a source":   {files{"openapi.yaml": contract}, adopt.Options{Sources: []string{"."}}, []string{"The contract openapi.yaml"}},
		"a contract that does not parse": {files{"openapi.yaml": contract + "\t{"}, adopt.Options{}, []string{"left out", "syntax"}},
		"a contract with a wrong example and a row": {
			with(files{"openapi.yaml": contract + "components: {schemas: {A: {type: string, examples: [1]}}}\nx-charter-errors: {user_banned: {owners: [users]}}\n"}), carried,
			[]string{"3 codes", "1 example-invalid"},
		},
		"embedded files that are not built yet": {
			with(files{
				"errs/web.go":      "package errs\n\nimport \"embed\"\n\n//go:embed app.wasm\nvar web embed.FS\n",
				"users/web.go":     "package users\n\nimport \"embed\"\n\n//go:embed dist\nvar web embed.FS\n",
				"users/dist/.keep": "",
			}), carried, []string{"4 codes"},
		},
		"a package of schemas": {
			files{"schemas/a.json": schema, "schemas/b.json": schema, "package.json": `{"$schema": "https://json.schemastore.org/package"}`, "docs/a.md": "```json schema=a\n1\n```\n"},
			adopt.Options{}, []string{"The contract schemas/*.json", "1 docs-schema"},
		},
		"schemas beside other files":    {files{"a.json": schema, "package.json": "{}"}, adopt.Options{}, []string{"The contract a.json"}},
		"a service with a schema":       {with(files{"config/a.json": schema}), carried, []string{"No OpenAPI document", "not among the sources:\n    config/*.json"}},
		"Go code that does not compile": {with(files{"users/bad.go": "package users\n\nvar _ int = \"\"\n"}), adopt.Options{}, []string{"does not compile", "fix that, then charter adopt"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, c.content)
			r.adopt(c.options, c.says...)
			r.expect(nil)
			first := r.read()
			for name, text := range c.content {
				if first[name] != text {
					t.Errorf("%s has changed", name)
				}
			}
			r.adopt(c.options, "nothing was changed")
			if diff := cmp.Diff(first, r.read()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAFailureLeavesNothing(t *testing.T) {
	for want, c := range map[string]struct {
		more    files
		options adopt.Options
	}{
		`Did you mean "errs.Error.Code"`: {nil, adopt.Options{Carriers: []string{"errs.Error.Cod"}}},
		"missing.yaml matches no file":   {nil, adopt.Options{Sources: []string{"missing.yaml"}}},
		"needs its name":                 {files{"ledger/errors.md": "ours"}, adopt.Options{Carriers: []string{carrier}}},
		"add errs.Error.Code":            {files{"charter.yaml": "sources: [openapi.yaml]\n", "openapi.yaml": contract}, adopt.Options{Carriers: []string{carrier}}},
	} {
		r := newRepository(t, service())
		r.write(c.more)
		before := r.read()
		if _, err := adopt.Run(t.Context(), r.root, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if diff := cmp.Diff(before, r.read()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSchemasInSeveralFoldersMustBeNamed(t *testing.T) {
	content := files{"v1/a.json": schema, "v2/a.json": schema}
	r := newRepository(t, content)
	if _, err := adopt.Run(t.Context(), r.root, adopt.Options{}); err == nil || !strings.Contains(err.Error(), "v1/*.json\n    v2/*.json") {
		t.Errorf("got %v, want both folders", err)
	}
	if diff := cmp.Diff(content, r.read()); diff != "" {
		t.Error(diff)
	}
	r.adopt(adopt.Options{Sources: []string{"v2"}}, "The contract v2")
}

func TestNumbersAreInTheirOrder(t *testing.T) {
	r := newRepository(t, service())
	r.write(files{"users/users.go": emitting("users", `"10"`, `"9"`, `"100"`)})
	r.adopt(adopt.Options{Carriers: []string{carrier}})
	for _, name := range []string{adopt.RowsFile, "ledger/errors.md"} {
		text := strings.ReplaceAll(r.read()[name], "`", `"`)
		if places := []int{0, strings.Index(text, `"9"`), strings.Index(text, `"10"`), strings.Index(text, `"100"`)}; !slices.IsSorted(places) {
			t.Errorf("%s is out of order:\n%s", name, text)
		}
	}
}

func TestNumbersAreNamedAfterTheirConstants(t *testing.T) {
	r := newRepository(t, files{
		"go.mod": service()["go.mod"],
		"errs/errs.go": `package errs

const (
	ErrCodeInvalidAPIKey = iota + 17
	ERR_TOO_LARGE
	RateLimited
)

type Error struct{ Code int }

func (Error) Error() string { return "" }
func New(code int) error    { return Error{code} }
`,
		"users/users.go": emitting("users", "errs.ErrCodeInvalidAPIKey", "errs.ERR_TOO_LARGE", "errs.RateLimited", "40"),
	})
	r.adopt(adopt.Options{Carriers: []string{carrier}})
	r.write(files{project.ConfigFile: strings.Replace(r.read()[project.ConfigFile], "parts: []", "parts: [types, server]", 1)})
	p, err := project.Open(r.root)
	r.must(err)
	_, err = workspace.Generate(p)
	r.must(err)
	for _, want := range []string{"ErrInvalidAPIKey is 17,", "ErrTooLarge is 18,", "ErrRateLimited19 is 19,", "Err40 is 40,", "ErrRateLimited is RATE_LIMITED,"} {
		if text := r.read()["api/errors.go"]; !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func TestLiteralsAreSetWhereThePagesNameSchemas(t *testing.T) {
	ts := func(code string) string { return "```ts\n" + code + "\n```\n" }
	r := newRepository(t, files{
		"schemas/Order.json": `{"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"quantity": {"type": "integer"}}}`,
		"docs/a.md":          ts("const order: Order = { quantity: 'two' }"),
		"docs/b.mdx":         ts("OrderSchema.parse({ quantity: 2 })"),
		"README.md":          ts("const sorting: Order = { by: 'name' }"),
	})
	r.adopt(adopt.Options{}, "1 docs-schema")
	config, _ := project.ParseConfig([]byte(r.read()[project.ConfigFile]))
	want := []project.Docs{
		{Pages: "README.md"},
		{Pages: "docs/**/*.md", Literals: map[string]string{"*": "*"}},
		{Pages: "docs/**/*.mdx", Literals: map[string]string{"*Schema.parse": "*"}},
	}
	if difference := cmp.Diff(want, config.Docs); difference != "" {
		t.Error(difference)
	}
}

func TestTheGateAfterAdoption(t *testing.T) {
	r := newRepository(t, service())
	r.adopt(adopt.Options{})
	r.adopt(adopt.Options{Carriers: []string{carrier}}, "Completed charter.yaml")
	r.expect(nil)
	if page := r.read()["ledger/errors.md"]; !strings.Contains(page, "user_banned") || strings.Contains(page, "users") {
		t.Errorf("the callers' page should have the codes and no package:\n%s", page)
	}
	explanation, err := check.Explain(t.Context(), r.root, "user_banned")
	r.must(err)
	if !strings.Contains(explanation.String(), "users/users.go:6:35 (F0)") {
		t.Error(explanation)
	}
	errors := []string{"errors"}
	r.write(files{"admin/admin.go": emitting("admin", `"user_baned"`, "errs.Idle")})
	r.expect(errors, `error-unregistered admin/admin.go: Did you mean "user_banned"?`, "error-unregistered admin/admin.go: If the code is new")

	r.write(files{"admin/admin.go": emitting("admin"), "users/users.go": strings.Replace(service()["users/users.go"], "errs.Banned", `""`, 1)})
	r.expect(errors, "error-unused ledger/codes.yaml: Remove the row")

	r.write(files{"admin/admin.go": emitting("admin", "errs.Banned")})
	r.expect(errors, "error-unlisted-owner admin/admin.go", "error-unused ledger/codes.yaml: Remove the owner")

	r.write(files{adopt.RowsFile: strings.Replace(r.read()[adopt.RowsFile], "title: User banned\n    owners: [users]", "computed: true\n    owners: [users, admin]", 1)})
	r.expect(errors)
}

func TestServicesThatShareAModule(t *testing.T) {
	module := newRepository(t, service())
	module.write(files{
		"errs/vars.go":      "package errs\n\nvar ErrLate = New(\"late\")\n",
		"cmd/shop/main.go":  "package main\n\nimport _ \"shop.test/users\"\n\nfunc main() {}\n",
		"cmd/bank/main.go":  emitting("main", `"overdrawn"`) + "func Late() error { return errs.ErrLate }\nfunc main() {}\n",
		"main.go":           "package main\n\nfunc main() {}\n",
		"contract/notes.md": "",
	})
	for folder, says := range map[string]string{"cmd/shop": "4 codes", "cmd/bank": "2 codes", "contract": "6 codes", ".": "6 codes"} {
		r := repository{t, filepath.Join(module.root, folder)}
		r.adopt(adopt.Options{Carriers: []string{carrier}}, says+" for the ledger")
		r.expect(nil)
	}
}
