package gen_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/report/view"
)

// callsProgram runs each example against a server that accepts no call. The client validates before it
// sends, so any other error shows that the example's value is wrong.
const callsProgram = `package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"%s/api"
	"github.com/charter/charter/runtime"
)

var _, _, _ = json.Valid, strings.Cut, time.Now
var ctx, baseURL, token, key, username, password = context.Background(), "", "t", "k", "u", "p"

func main() {
	server := httptest.NewServer(http.NotFoundHandler())
	baseURL = server.URL
	for id, call := range map[string]func() error{%s} {
		err := call()
		if _, answered := errors.AsType[*runtime.ResponseError](err); !answered {
			fmt.Println(id, err)
		}
	}
}
`

func runExampleCalls(t *testing.T, file string) {
	c, findings := load.Sources([]string{filepath.Base(file)}, load.Options{Root: filepath.Dir(file)})
	if findings.Failed() {
		t.Fatal(findings)
	}
	o := gen.Options{Parts: []string{"types", "client"}}
	code, findings := gen.Code(c, o)
	if findings.Failed() {
		t.Fatal(findings)
	}
	var functions strings.Builder
	v, calls := view.New(c, view.Options{}), gen.NewCalls(c, o)
	for _, op := range v.Operations {
		var media *model.Media
		if op.Body != nil {
			media = view.MainMedia(op.Body.Content)
		}
		r, request := v.Request(op, media)
		values := v.Values(r)
		call := calls.Call(op, values.Params, values.MediaType, values.Body)
		if request == nil || call == "" {
			t.Errorf("%s has no example", op.ID)
			continue
		}
		fmt.Fprintf(&functions, "\n%q: func() error {\n%s\nreturn err\n},", op.ID, strings.NewReplacer("api.ServerURL", "baseURL", "result, err :=", "_, err =").Replace(call))
	}
	m := gentest.New(t)
	m.Write("api", code.Files)
	m.Write(".", map[string][]byte{"main.go": fmt.Appendf(nil, callsProgram, gentest.ModulePath, &functions)})
	if out := m.Go(nil, "run", "."); len(out) > 0 {
		t.Errorf("%s", out)
	}
}

func TestExampleCallsRun(t *testing.T) { runExampleCalls(t, "../schemas/viewer/testdata/zoo.yaml") }

func TestExampleCallsOfRealContractsRun(t *testing.T) {
	corpus := schematest.Folder(t, "corpus")
	for _, name := range []string{"camara-qod/quality-on-demand.yaml", "qdrant/openapi.json"} {
		t.Run(name, func(t *testing.T) { runExampleCalls(t, filepath.Join(corpus, name)) })
	}
}
