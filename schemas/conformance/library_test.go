package conformance_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
)

func library(t *testing.T) *model.Contract {
	t.Helper()
	text, _ := os.ReadFile("testdata/library.yaml")
	contract, findings := load.Bytes("library.yaml", text)
	if findings.Failed() {
		t.Fatal(findings.Err())
	}
	return contract
}

type record = map[string]any

// visit is one request to the library.
type visit struct {
	*http.Request
	operation, text string
	sent            record
	// item is what the path names, or nil.
	item record
}

// libraryServer is a service with state, written without charter's inference.
type libraryServer struct {
	mu             sync.Mutex
	shelves, books map[int]record
	lent           map[int]bool
	keys           map[string]bool
	settings       string
	serial         int
	log            []string
	// crashes says when to answer 500, and fault names a wrong behaviour.
	crashes func(*libraryServer, visit) bool
	fault   string
}

// others is how many shelves and books the library has before a run.
const others = 30

func newLibrary() *libraryServer {
	l := &libraryServer{shelves: map[int]record{}, books: map[int]record{}, lent: map[int]bool{}, keys: map[string]bool{}, serial: others}
	for i := 1; i <= others; i++ {
		l.shelves[i] = record{"id": i, "name": fmt.Sprint("shelf ", i)}
		l.books[i] = record{"id": i + 1000, "number": i, "title": fmt.Sprint("book ", i), "shelf": others - i/3}
	}
	return l
}

func (l *libraryServer) data() string {
	text, _ := json.Marshal([]any{l.shelves, l.books, l.lent, l.settings})
	return string(text)
}

func (l *libraryServer) start(t *testing.T) string {
	catalog := compile.New().Catalog(library(t))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		defer l.mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		l.log = append(l.log, r.Method+" "+r.RequestURI+" "+string(body))
		r.Body = io.NopCloser(bytes.NewReader(body))
		route, rejection := impl.CheckRequest(catalog, r)
		if route == nil {
			runtime.WriteError(w, r, rejection)
			return
		}
		v := visit{Request: r, operation: route.ID, text: string(body)}
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.UseNumber()
		_ = decoder.Decode(&v.sent)
		segments := strings.Split(r.URL.Path+"/", "/")
		key, _ := strconv.Atoi(segments[2])
		v.item = map[string]map[int]record{"shelves": l.shelves, "books": l.books}[segments[1]][key]
		status, result := http.StatusBadRequest, any(nil)
		switch {
		case l.crashes != nil && l.crashes(l, v) && l.fault == "drops":
			panic(http.ErrAbortHandler)
		case l.crashes != nil && l.crashes(l, v):
			status = http.StatusInternalServerError
		case rejection != nil && l.fault != "validates nothing":
		case v.item == nil && strings.Contains(route.Path, "{"):
			status = http.StatusNotFound
		default:
			status, result = l.serve(v, key)
		}
		text, _ := json.Marshal(result)
		if result == nil {
			text = nil
		}
		w.Header().Set("ETag", etag(result))
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(text)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func etag(value any) string { return fmt.Sprintf(`"%x"`, len(fmt.Sprint(value))) }

func inOrder(records map[int]record, keep func(record) bool) []record {
	list := []record{}
	for _, key := range slices.Sorted(maps.Keys(records)) {
		if keep(records[key]) {
			list = append(list, records[key])
		}
	}
	return list
}

func (l *libraryServer) serve(v visit, key int) (int, any) {
	fields := record{}
	maps.Copy(fields, v.sent)
	switch v.operation {
	case "listShelves":
		return 200, record{"items": inOrder(l.shelves, func(record) bool { return true })}
	case "listBooks":
		return 200, inOrder(l.books, func(book record) bool { return book["shelf"] == key && l.fault != "lists no books" })
	case "addShelf":
		if l.keys[v.Header.Get("Idempotency-Key")] || len(inOrder(l.shelves, func(s record) bool { return s["name"] == fields["name"] })) > 0 {
			return 409, nil
		}
		l.serial++
		l.keys[v.Header.Get("Idempotency-Key")], l.shelves[l.serial], fields["id"] = true, fields, l.serial
		return 201, fields
	case "addBook":
		l.serial++
		fields["id"], fields["number"], fields["shelf"] = l.serial%others+1, l.serial, key
		l.books[l.serial] = maps.Clone(fields)
		if l.fault == "forgets a field" && fields["note"] != nil {
			l.books[l.serial]["note"] = "none"
		}
		if l.fault == "drops a field" {
			delete(l.books[l.serial], "note")
		}
		if l.fault == "empties a list" && fields["tags"] != nil {
			l.books[l.serial]["tags"] = []string{}
		}
		return 201, fields
	case "getShelf", "getBook":
		if l.fault == "hides new shelves" && v.operation == "getShelf" && key > others {
			return 404, nil
		}
		if l.fault == "shows wrong types" && v.item["binding"] == "spiral" {
			return 200, record{"title": v.item["title"], "id": v.item["id"], "number": key, "binding": 3}
		}
		return 200, v.item
	case "putShelf":
		if v.Header.Get("If-Match") != etag(v.item) {
			return 412, nil
		}
		fields["id"], l.shelves[key] = key, fields
		return 200, fields
	case "editBook":
		if l.fault == "loses updates" {
			v.item = maps.Clone(v.item)
		}
		delete(fields, "id")
		delete(fields, "number")
		maps.Copy(v.item, fields)
		return 200, v.item
	case "lendBook", "returnBook":
		if l.lent[key] == (v.operation == "lendBook") {
			return 409, nil
		}
		l.lent[key] = true
		if v.operation == "returnBook" {
			delete(l.lent, key)
		}
	case "deleteBook":
		if l.fault == "lists deleted books" {
			l.books[-key] = v.item
		}
		if l.fault == "marks deleted books" {
			v.item["state"] = "withdrawn"
		} else if l.fault != "keeps deleted books" {
			delete(l.books, key)
			delete(l.lent, key)
		}
	case "deleteShelf":
		delete(l.shelves, key)
	case "deleteShelves":
		clear(l.shelves)
	case "purgeShelves":
		ids, _ := fields["ids"].([]any)
		for _, id := range ids {
			n, _ := strconv.Atoi(fmt.Sprint(id))
			delete(l.shelves, n)
		}
	case "putSettings":
		l.settings = v.text
	}
	return 204, nil
}

func (l *libraryServer) test(t *testing.T, o conformance.Options) *conformance.Result {
	t.Helper()
	result, err := conformance.Run(t.Context(), library(t), l.start(t), o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
