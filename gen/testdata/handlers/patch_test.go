package app

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/storage"
	"github.com/charter/charter/runtime/wire"
)

func TestMergePatchOverHTTP(t *testing.T) {
	const card, login = `"payment":{"kind":"card","secret":"s","approver":"me"}`, `"login":{"user":"ann"}`
	for _, c := range []struct{ name, stored, patch, want, refused string }{
		{name: "nothing", stored: `"copies":2`, patch: `{}`, want: `"copies":2`},
		{name: "set and remove", stored: `"copies":2`, patch: `{"copies":null,"state":"paid","total":null}`, want: `"state":"paid"`},
		{name: "exact numbers", stored: `"copies":9007199254740993`, patch: `{"total":0.10000000000000000001}`, want: `"copies":9007199254740993,"total":0.10000000000000000001`},
		{name: "map", stored: `"labels":{"a":"1","b":"2"}`, patch: `{"labels":{"a":null,"c/~":"3"}}`, want: `"labels":{"b":"2","c/~":"3"}`},
		{name: "new object loses its nulls", patch: `{"extra":{"a":{"b":null},"c":[null,{"d":null}]}}`, want: `"extra":{"a":{},"c":[null,{"d":null}]}`},
		{name: "object over a scalar", stored: `"extra":[1]`, patch: `{"extra":{"a":1}}`, want: `"extra":{"a":1}`},
		{name: "escaped key", stored: `"copies":2`, patch: `{"\u0063opies":3}`, want: `"copies":3`},
		{name: "undeclared key", patch: `{"colour":"red"}`},
		{name: "marked properties stay", stored: `"pin":"1","address":{"city":"A","checked":true},"lines":[{"number":1}]`,
			patch: `{"address":{"city":"B"}}`, want: `"pin":"1","address":{"city":"B","checked":true},"lines":[{"number":1}]`},
		{name: "writeOnly is set", patch: `{"pin":"2"}`, want: `"pin":"2"`},
		{name: "many keys", stored: `"extra":{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7,"h":8,"i":9}`,
			patch: `{"extra":{"a":null,"b":null,"c":null,"d":null,"e":null,"f":null,"g":null,"h":0,"j":1}}`, want: `"extra":{"h":0,"i":9,"j":1}`},
		{name: "list is replaced", stored: `"lines":[{"number":1,"text":"a"}]`, patch: `{"lines":[{"text":"b"}]}`, want: `"lines":[{"text":"b"}]`},
		{name: "parent of readOnly is removed", stored: `"address":{"city":"A","checked":true}`, patch: `{"address":null}`},
		{name: "password was never stored", stored: login, patch: `{"login":{"user":"bob"}}`, want: `"login":{"user":"bob"}`},
		{name: "other branch", stored: card, patch: `{"payment":{"kind":"bank","iban":"X","secret":null,"approver":null}}`, want: `"payment":{"kind":"bank","iban":"X"}`},
		{name: "old row is repaired", stored: `"copies":0`, patch: `{"copies":1}`, want: `"copies":1`},

		{name: "limits", patch: `{"title":"far too long","copies":0}`, refused: "maxLength /title, minimum /copies"},
		{name: "required", patch: `{"title":null}`, refused: "type /title"},
		{name: "incomplete object", patch: `{"address":{"zip":"1"}}`, refused: "required /address/city"},
		{name: "closed object", stored: `"address":{"city":"A"}`, patch: `{"address":{"town":"B"}}`, refused: "additionalProperties /address/town"},
		{name: "only the result is too large", stored: `"labels":{"a":"1","b":"2"}`, patch: `{"labels":{"c":"3"}}`, refused: "maxProperties /labels"},
		{name: "retired", patch: `{"legacy":1}`, refused: "retired /legacy"},
		{name: "readOnly is set", patch: `{"id":"z"}`, refused: "readOnly /id"},
		{name: "readOnly is removed", patch: `{"id":null}`, refused: "readOnly /id"},
		{name: "readOnly is added", stored: `"address":{"city":"A"}`, patch: `{"address":{"checked":true}}`, refused: "readOnly /address/checked"},
		{name: "readOnly in a list", stored: `"lines":[{},{"number":1}]`, patch: `{"lines":[{},{"number":2}]}`, refused: "readOnly /lines/1/number"},
		{name: "password is removed", stored: `"login":{"user":"ann","password":"p"}`, patch: `{"login":{"password":null}}`, refused: "required /login/password"},
		{name: "password is left out", patch: `{` + login + `}`, refused: "required /login/password"},
		{name: "incomplete branch", stored: `"payment":{"kind":"card"}`, patch: `{"payment":{"kind":"bank"}}`, refused: "required /payment/iban"},
		{name: "other branch has other marks", stored: card, patch: `{"payment":{"kind":"bank","iban":"X"}}`, refused: "writeOnly /payment/secret, readOnly /payment/approver"},
		{name: "two branches", stored: `"contact":{"mail":"a"}`, patch: `{"contact":{"phone":"1","country":"x"}}`, refused: "oneOf /contact"},
		{name: "old row stays invalid", stored: `"copies":0`, patch: `{"state":"paid"}`, refused: "minimum /copies"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := holding(with(c.stored))
			var patch map[string]json.RawMessage
			if err := json.Unmarshal([]byte(c.patch), &patch); err != nil {
				t.Fatal(err)
			}
			_, err := serve(t, s).PatchInvoice(t.Context(), api.PatchInvoiceParams{ID: "a"}, patch)
			want := with(c.want)
			if c.refused != "" {
				want = with(c.stored)
				if failure, ok := errors.AsType[*runtime.ResponseError](err); !ok || failure.Status != 400 || places(failure.Problem.Errors) != c.refused {
					t.Errorf("got %v, want %s", err, c.refused)
				}
			} else if err != nil {
				t.Fatal(err)
			}
			if got := s.rows["a"].text; wire.FingerprintOf([]byte(got)) != wire.FingerprintOf([]byte(want)) {
				t.Errorf("stored %s, want %s", got, want)
			}
		})
	}
}

func TestTypedMergePatch(t *testing.T) {
	s := holding(with(`"copies":2,"pin":"1","labels":{"a":"1"}`))
	got, err := serve(t, s).PatchTyped(t.Context(), api.PatchTypedParams{ID: "a", IfMatch: `"7"`}, &api.PatchTypedRequest{
		Copies: runtime.Null[int64](), Memo: runtime.Null[string](),
		Labels: map[string]runtime.Nullable[string]{"a": runtime.Null[string](), "b": runtime.NotNull("2")},
	})
	if err != nil || got.Pin.Set || !got.Memo.Null {
		t.Fatalf("got %+v, %v", got, err)
	}
	if want := `{"id":"a","title":"Rent","due":"2030-01-31","memo":null,"pin":"1","labels":{"b":"2"}}`; s.rows["a"].text != want {
		t.Errorf("stored %s", s.rows["a"].text)
	}
}

func TestAbsentPatchChangesNothing(t *testing.T) {
	s := holding(plain)
	if _, err := serve(t, s).PatchInvoice(t.Context(), api.PatchInvoiceParams{ID: "a"}, nil); err != nil || s.rows["a"].text != plain {
		t.Errorf("%v, stored %s", err, s.rows["a"].text)
	}
}

func TestMergePatchLeavesItsArgumentAlone(t *testing.T) {
	var row struct {
		api.Invoice
		Owner string
	}
	stored := with(`"extra":{"z":"<","a":1.0},"labels":{"a":"1"}`)
	row.Owner, _ = "ann", row.UnmarshalJSON([]byte(stored))
	patched, err := storage.MergePatch(&row, map[string]any{"labels": map[string]any{"a": "2"}, "extra": map[string]any{"b": ">"}})
	if err != nil || patched.Owner != "ann" || string(patched.Extra) != `{"z":"<","a":1.0,"b":">"}` || patched.Labels["a"] != "2" {
		t.Errorf("got %+v, %v", patched, err)
	}
	if text, _ := row.MarshalJSON(); string(text) != stored {
		t.Errorf("the resource became %s", text)
	}
}

func TestWhoIsBlamedForAFailedPatch(t *testing.T) {
	var invoice api.Invoice
	if _, err := storage.MergePatch(&invoice, []byte(`{}`)); err == nil || errors.Is(err, api.ErrValidationFailed) {
		t.Errorf("a resource that cannot be encoded: %v", err)
	}
	if _, err := storage.MergePatch(new(json.RawMessage), []byte(`{}`)); err == nil || !strings.Contains(err.Error(), "not a type that charter has generated") {
		t.Errorf("another type: %v", err)
	}
	_ = invoice.UnmarshalJSON([]byte(plain))
	for _, patch := range []string{``, `{`, `null`, `[]`, `{"memo":"a","memo":"b"}`, strings.Repeat(`{"extra":`, 300) + `1` + strings.Repeat(`}`, 300)} {
		if _, err := storage.MergePatch(&invoice, []byte(patch)); !errors.Is(err, api.ErrValidationFailed) {
			t.Errorf("%.30s: %v", patch, err)
		}
	}
	if got, err := storage.MergePatch(new(api.Untyped), []byte(`[1]`)); err != nil || string(got.NonObject) != `[1]` {
		t.Errorf("a schema with no type: %+v, %v", got, err)
	}
}
