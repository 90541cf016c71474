package app

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"

	"example.test/app/api"
)

func TestAnEditOfOneBranchIsNotUndoneByAnother(t *testing.T) {
	var sent, want any
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent = nil
		json.NewDecoder(r.Body).Decode(&sent)
		w.Header().Set("Content-Type", "application/json")
		io.WriteString(w, `{"id":"7","name":"ann","\u0061ge":1,"new":1,"kin":[{"name":"bob","age":1,"new":2}],"notes":{"a":"old"}}`)
	}))
	defer server.Close()
	client := must(api.NewClient(server.URL))
	person := must(client.EchoPerson(t.Context(), &api.Person{Named: &api.Named{}}))
	person.Named.Name.Set, person.Aged.Age.Value, person.Aged.Kin[0].Age.Value, person.Aged.Notes["a"] = false, 2, 3, "edited"
	must(client.EchoPerson(t.Context(), person))
	json.Unmarshal([]byte(`{"age":2,"new":1,"kin":[{"name":"bob","age":3,"new":2}],"notes":{"a":"edited"}}`), &want)
	if !reflect.DeepEqual(sent, want) {
		t.Errorf("sent %v", sent)
	}
}
