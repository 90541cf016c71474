package app

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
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

func TestAnEditOfAnyBranchWins(t *testing.T) {
	const text = `{"name":"old","id":"AAAAAAAA-aaaa-aaaa-aaaa-aaaaaaaaaaaa","tags":["a","b"],"kin":[{"tag":"x","age":1},{"tag":"y","age":2}]}`
	for _, c := range []struct {
		edit      func(v *api.Team)
		want, not string
	}{
		{func(v *api.Team) {}, strings.ToLower(text), "old!"},
		{func(v *api.Team) { v.Variant1.Name.Value = "new" }, `"name":"new"`, "old"},
		{func(v *api.Team) { v.Variant2.Name.Value = "new" }, `"name":"new"`, "old"},
		{func(v *api.Team) { v.Variant2.Name.Set = false }, `"tags"`, "name"},
		{func(v *api.Team) { v.Variant2.ID.Value = "other" }, `"id":"other"`, "aaaa"},
		{func(v *api.Team) { v.Variant2.Tags = append(v.Variant2.Tags, "c") }, `["a","b","c"]`, "cannot"},
		{func(v *api.Team) { v.Variant2.Tags = []string{"b", "a"} }, `["b","a"]`, "cannot"},
		{func(v *api.Team) { v.Variant2.Kin[1].Age.Value = 3 }, `{"tag":"y","age":3}`, "cannot"},
		{func(v *api.Team) { v.Variant1 = nil }, `"kin":[{"age":1}`, `"x"`},
		{func(v *api.Team) { v.Variant1.Name.Value, v.Variant2.Name.Value = "new", "new" }, `"name":"new"`, "old"},
		{func(v *api.Team) { v.Variant1.Name.Value, v.Variant2.Name.Value = "one", "two" }, "disagree at /name", "{"},
		{func(v *api.Team) { v.Variant2.Kin = v.Variant2.Kin[1:] }, "disagree at /kin", "{"},
		{func(v *api.Team) { kin := v.Variant2.Kin; kin[0], kin[1] = kin[1], kin[0] }, "disagree at /kin", "{"},
		{func(v *api.Team) { v.Variant2.Kin[0].Age.Value, v.Variant2.Kin[1].Age.Value = 2, 3 }, "disagree at /kin", "{"},
		{func(v *api.Team) { v.Variant2.Kin, v.Variant1.Kin = v.Variant2.Kin[1:], v.Variant1.Kin[:1] }, "disagree at /kin", "{"},
		{func(v *api.Team) { v.Original, v.Variant2.ID = nil, runtime.Some("other") }, "disagree at /id", "{"},
	} {
		var v api.Team
		if err := v.UnmarshalJSON([]byte(text)); err != nil {
			t.Fatal(err)
		}
		c.edit(&v)
		got, err := v.MarshalJSON()
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), c.want) || strings.Contains(string(got), c.not) {
			t.Errorf("got %s, want %s and not %s", got, c.want, c.not)
		}
	}
}

func TestAClientKeepsNewKeysOfAClosedObject(t *testing.T) {
	var sent []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent = must(io.ReadAll(r.Body))
		w.Header().Set("Content-Type", "application/json")
		io.WriteString(w, `{"tag":"a","new":[1]}`)
	}))
	defer server.Close()
	client := must(api.NewClient(server.URL))
	v := must(client.EchoClosed(t.Context(), &api.Closed{}))
	v.Tag.Value = "b"
	if must(client.EchoClosed(t.Context(), v)); string(sent) != `{"tag":"b","new":[1]}` || *v == (api.Closed{}) {
		t.Errorf("sent %s", sent)
	}
}
