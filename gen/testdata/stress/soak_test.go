package app

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	goruntime "runtime"
	"strings"
	"sync"
	"testing"

	"example.test/app/api"
)

var requests = flag.Int("requests", 4000, "how many requests the callers send together")

const callers, rounds = 16, 5

// testRequest is one request, in which every value holds the same mark.
type testRequest struct {
	mark                    string
	method, target, body    string
	contentType, credential string
	status                  int
	says                    string
}

func noteFor(mark string) *api.Note {
	return &api.Note{
		Text: strings.Repeat(mark, 1+int(mark[0])%4*int(mark[1])), Count: 1, Tags: []string{mark, "é" + mark},
		Labels: map[string]string{mark: mark}, Extra: map[string]json.RawMessage{mark: json.RawMessage(`"` + mark + `"`)},
	}
}

func newErrand(random *rand.Rand) testRequest {
	letters := make([]byte, 16)
	for i := range letters {
		letters[i] = 'A' + byte(random.IntN(26))
	}
	mark := string(letters)
	note := noteFor(mark)
	e := testRequest{mark: mark, method: "POST", target: "/notes/" + mark + "?q=" + mark + "&q=%C3%A9", credential: mark + ".write", status: 200}
	fields := [][2]string{
		{"text", note.Text}, {"count", "1"}, {"tags", mark}, {"tags", "é" + mark}, {"labels[" + mark + "]", mark}, {"extra[" + mark + "]", mark}, {"pin", mark},
	}
	switch random.IntN(3) {
	case 0:
		e.contentType = "application/json"
		e.body = strings.ReplaceAll(`{"pin":"`+mark+`",`+string(must(json.Marshal(note)))[1:], "é", `\u00e9`)
	case 1:
		e.contentType = "application/x-www-form-urlencoded"
		for _, field := range fields {
			e.body += field[0] + "=" + field[1] + "&"
		}
	case 2:
		e.contentType = "multipart/form-data; boundary=cut"
		for _, field := range fields {
			e.body += "--cut\r\nContent-Disposition: form-data; name=\"" + field[0] + "\"\r\n\r\n" + field[1] + "\r\n"
		}
		e.body += "--cut--\r\n"
	}
	e.invalidate(random.IntN(22))
	return e
}

// invalidate breaks the request in one of several ways, or leaves it valid.
func (e *testRequest) invalidate(way int) {
	edit := func(text *string, old, now string, status int, says string) {
		*text, e.status, e.says = strings.Replace(*text, old, now, 1), status, says
	}
	switch way {
	case 0:
		edit(&e.credential, e.credential, "", 401, "UNAUTHENTICATED")
	case 1:
		edit(&e.credential, ".write", ".read", 403, "PERMISSION_DENIED")
	case 2:
		edit(&e.target, "/notes", "/votes", 404, "ROUTE_NOT_FOUND")
	case 3:
		edit(&e.method, "POST", "PUT", 405, "METHOD_NOT_ALLOWED")
	case 4:
		edit(&e.contentType, e.contentType, "text/csv", 415, "UNSUPPORTED_MEDIA_TYPE")
	case 5:
		edit(&e.target, "%A9", "%A", 400, `"name":"q"`)
	case 6:
		edit(&e.body, "1", "-1", 400, `"pointer":"/count","code":"minimum"`)
	case 7:
		edit(&e.body, "text", "next", 400, `"pointer":"/next","code":"additionalProperties"`)
	case 8:
		e.body = strings.NewReplacer("é", "", `\u00e9`, "").Replace(e.body)
		e.status, e.says = 400, `"code":"uniqueItems"`
	case 9:
		e.body, e.status, e.says = e.body[:12], 400, "VALIDATION_FAILED"
	case 10:
		edit(&e.body, e.mark, "\xff", 400, `"code":"syntax"`)
	}
}

// run sends the request, and returns what is wrong with its answer.
func (e testRequest) run(server *httptest.Server) error {
	r := must(http.NewRequest(e.method, server.URL+e.target, strings.NewReader(e.body)))
	r.Header = http.Header{"Content-Type": {e.contentType}, "Authorization": {"Bearer " + e.credential}, "X-Mark": {e.mark}, "Cookie": {"crumb=" + e.mark}}
	response, err := server.Client().Do(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body := must(io.ReadAll(response.Body))
	right := json.Valid(body) && strings.Contains(string(body), e.says) && !strings.Contains(string(body), e.mark)
	if e.status == 200 {
		right = string(body) == string(must(noteFor(e.mark).MarshalJSON())) && response.Header.Get("X-Mark") == e.mark
	}
	if !right || response.StatusCode != e.status {
		return fmt.Errorf("%+.200v\ngot %d %.400s", e, response.StatusCode, body)
	}
	return nil
}

type keepsake struct {
	params api.EchoNoteParams
	note   *api.Note
}

func (k keepsake) intact() bool {
	mark := k.params.ID
	want := noteFor(mark)
	want.Pin.Value, want.Pin.Set = mark, true
	return reflect.DeepEqual(k, keepsake{api.EchoNoteParams{ID: mark, Q: []string{mark, "é"}, XMark: mark, Crumb: mark}, want})
}

func TestManyCallersGetTheirOwnAnswers(t *testing.T) {
	// Each value is looked at only after hundreds of later requests have used the pools.
	var mu sync.Mutex
	var kept [512]keepsake
	handled, valid := 0, 0
	server := httptest.NewServer(service{keep: func(params api.EchoNoteParams, note *api.Note) {
		mu.Lock()
		defer mu.Unlock()
		slot := &kept[handled%len(kept)]
		if slot.note != nil && !slot.intact() {
			t.Errorf("a kept value has changed: %+.200v %+.200v", slot.params, slot.note)
		}
		*slot, handled = keepsake{params, note}, handled+1
	}}.handler())
	defer server.Close()
	server.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = callers

	var firstHeap uint64
	idle := goruntime.NumGoroutine()
	for round := range rounds {
		var group sync.WaitGroup
		for caller := range callers {
			group.Go(func() {
				random := rand.New(rand.NewPCG(uint64(round), uint64(caller)))
				for i := 0; i < *requests/rounds/callers && !t.Failed(); i++ {
					e := newErrand(random)
					if err := e.run(server); err != nil {
						t.Error(err)
					} else if e.status == 200 {
						mu.Lock()
						valid++
						mu.Unlock()
					}
				}
			})
		}
		group.Wait()
		var memory goruntime.MemStats
		goruntime.GC()
		goruntime.ReadMemStats(&memory)
		if round == 0 {
			firstHeap = memory.HeapAlloc
		}
		goroutines := goruntime.NumGoroutine()
		t.Logf("%d handled, %d KiB of heap, %d goroutines", handled, memory.HeapAlloc>>10, goroutines)
		// A connection has a few goroutines at each end.
		if memory.HeapAlloc > firstHeap+4<<20 || goroutines > idle+8*callers {
			t.Error("memory or goroutines grow")
		}
	}
	if handled != valid {
		t.Errorf("%d valid requests made %d calls of the handler", valid, handled)
	}
}
