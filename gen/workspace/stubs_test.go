package workspace_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/gen/workspace"
)

const (
	handlersGo = "handlers/handlers.go"
	newPath    = "paths:\n  /b: {get: {operationId: b, responses: {'200': {description: OK, content: {application/json: {schema: {type: string, format: date-time}}}}}}}\n"
	stubBody   = "\t// A stub. charter gen keeps it in step with the contract until you change its body.\n"
)

// stubbed is a project whose handlers can be compiled.
type stubbed struct {
	folder
	module *gentest.Module
}

func newStubbed(t *testing.T) stubbed {
	m := gentest.New(t)
	s := stubbed{folder{t, m.Dir}, m}
	s.init()
	return s
}

// step edits the contract, and checks that gen prints a note, that the code compiles, and that a second run changes
// nothing.
func (s stubbed) step(says string, edits ...string) {
	s.Helper()
	s.edit("openapi.yaml", edits...)
	if said := s.gen(); !strings.Contains(said, says) {
		s.Errorf("gen said %q, want %q", said, says)
	}
	s.module.Go(nil, "build", "./handlers/...")
	if said := s.gen(); said != "The generated files are up to date." {
		s.Errorf("a second gen said %q", said)
	}
}

func TestStubsFollowTheContract(t *testing.T) {
	s := newStubbed(t)
	original := s.read(handlersGo)
	s.step("Added the stub B", "paths:\n", newPath)
	if !strings.Contains(s.read(handlersGo), "\t\"context\"\n\t\"time\"\n\n") {
		t.Errorf("the import is not in its place:\n%s", s.read(handlersGo))
	}
	s.step("Updated the stub B", "{type: string, format: date-time}", "{type: integer}")
	s.step("Removed the stub B", "operationId: b,", "operationId: b, x-charter-planned: true,")
	if got := s.read(handlersGo); got != original {
		t.Errorf("the file is not as it was:\n%s", got)
	}
	s.step("now has security", "components:\n", "security: [{key: []}]\ncomponents:\n  securitySchemes:\n    key: {type: http, scheme: bearer}\n")
	s.edit(handlersGo, "(any, error) {\n"+stubBody, "(*Service, error) {\n")
	s.step("Added the stub AuthenticateLogin", "[{key: []}]", "[{key: []}, {login: []}]", "    key:", "    login: {type: http, scheme: basic}\n    key:")
	if strings.Count(s.read(handlersGo), "(*Service, error)") != 2 {
		t.Errorf("the new stub has another principal:\n%s", s.read(handlersGo))
	}
	s.step("Updated the stub AuthenticateLogin", "{login: []}", "{login: [admin]}")
	s.step("Removed the stub AuthenticateLogin", ", {login: [admin]}", "")
}

func TestStubsRespectWhatTheUserWrote(t *testing.T) {
	s := newStubbed(t)
	// The type is renamed, one method is in another file and one in another package. The file is untidy, with CRLF.
	const before, after = "package handlers\r\nimport (wire \"example.test/app/api\"; ", "\"example.test/app/handlers/notes\")\r\ntype   App struct{ notes.Notes }\r\nvar _ wire.Handler = App{} // no line end"
	s.write(files{
		handlersGo: before + after,
		"handlers/get.go": "package handlers\n\nimport (\n\t\"context\"\n\n\t\"example.test/app/api\"\n)\n\n// GetNote serves GET /notes/{id}.\n" +
			"func (app App) GetNote(context.Context, api.GetNoteParams) (*api.Note, error) {\n" + stubBody + "\treturn nil, api.ErrResourceNotFound\n}\n",
		"handlers/notes/notes.go": "package notes\n\nimport (\n\t\"context\"\n\n\t\"example.test/app/api\"\n)\n\ntype Notes struct{}\n\n" +
			"func (Notes) CreateNote(context.Context, *api.Note) (*api.Note, error) { return nil, nil }\n",
	})
	get := s.read("handlers/get.go")
	s.step("Added the stub B", "paths:\n", newPath)
	got := s.read(handlersGo)
	if !strings.Contains(got, after+"\r\n\r\n// B serves GET /b.\r\nfunc (app App) B(") || strings.Count(got, "\nfunc ") != 1 || strings.Count(got, "\n") != strings.Count(got, "\r\n") {
		t.Errorf("got %q", got)
	}
	s.edit("openapi.yaml", "getNote", "readNote")
	s.gen()
	if s.read("handlers/get.go") != get {
		t.Error("a handler that the user changed was rewritten")
	}
}

func TestNoStubHidesAMethodThatCannotBeSeen(t *testing.T) {
	f := newFolder(t, nil)
	f.init()
	f.edit(handlersGo, "struct{}", "struct{ base.Service }", `"context"`, `"context"; "other.test/base"`)
	f.edit("openapi.yaml", "paths:\n", newPath)
	before := f.read(handlersGo)
	if said := f.gen(); !strings.Contains(said, "embedded base.Service") || f.read(handlersGo) != before {
		t.Error(said)
	}
}

func TestGenWritesNothingIfHandlersDoNotParse(t *testing.T) {
	f := newFolder(t, nil)
	f.init()
	f.edit(handlersGo, "struct{}", "struct{")
	f.edit("openapi.yaml", "paths:\n", newPath)
	before := f.all()
	if _, err := workspace.Generate(f.open()); err == nil || !strings.Contains(err.Error(), "handlers.go:") {
		t.Errorf("got %v", err)
	}
	f.unchangedSince(before)
}
