package runtime_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
)

func TestWriteErrorAnswersNotModifiedOutsideAServer(t *testing.T) {
	err := runtime.Preconditions{IfNoneMatch: []string{`"7"`}}.Check(7)
	for method, want := range map[string]int{"GET": 304, "PUT": 412} {
		w := httptest.NewRecorder()
		runtime.WriteError(w, httptest.NewRequest(method, "/", nil), err)
		if w.Code != want || w.Header().Get("ETag") != `"7"` {
			t.Errorf("%s: got %d %v", method, w.Code, w.Header())
		}
	}
}

// net/http is more lenient with malformed lists, so only a match is compared.
func FuzzAMatchIsOneForNetHTTP(f *testing.F) {
	for _, seed := range []string{`"7"`, `W/"7"`, `*`, `"a,b", "7"`, `"7`, `,,"6" , W/"7",`, `W/`, `"\", "7"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, list string) {
		matches := errors.Is(runtime.Preconditions{IfNoneMatch: []string{list}}.Check(7), runtime.ErrNotModified)
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
		w.Header().Set("ETag", `"7"`)
		r.Header.Set("If-None-Match", list)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(""))
		// It refuses a tag that has a space or a control character.
		if matches && w.Code != http.StatusNotModified && !strings.ContainsFunc(list, func(c rune) bool { return c <= ' ' || c == 0x7f }) {
			t.Errorf("%q matches", list)
		}
	})
}
