package app

import (
	"cmp"
	"database/sql/driver"
	"errors"
	"strings"
	"testing"
	"time"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/storage"
)

func TestDecodeStored(t *testing.T) {
	for _, c := range []struct{ stored, outdated, want, fails string }{
		{stored: with(`"copies":2,"pin":"1"`)},
		{stored: `{"id":"a","title":"far too long","due":"2030-01-31","memo":null}`, outdated: "maxLength /title"},
		{stored: `{"title":"Rent","due":"2030-01-31","memo":null,"pin":"1"}`, outdated: "required /id"},
		{stored: with(`"state":"draft","copies":-4`), outdated: "enum /state, minimum /copies"},
		{stored: with(`"labels":{"a":"1","b":"2","c":"3"},"lines":[{"text":"a"},{},{"text":"c"}]`), outdated: "maxProperties /labels, maxItems /lines"},
		{stored: with(`"address":{"zip":"x","town":"A"}`), outdated: "required /address/city, pattern /address/zip, additionalProperties /address/town", want: with(`"address":{"city":"","zip":"x"}`)},
		{stored: with(`"legacy":1`), outdated: "retired /legacy", want: plain},
		{stored: with(`"copies":null,"extra":null,"labels":{"a": null},"address":null`), outdated: "type /copies, type /labels/a, type /address", want: with(`"extra":null,"labels":{}`)},
		{stored: with(`"payment":{"kind":"card","last4":"12345"}`), outdated: "maxLength /payment/last4"},
		{stored: with(`"contact":{"mail":"far too long"}`), outdated: "maxLength /contact/mail"},
		{stored: with(`"copies":0,"sender":{"name":"Ann","desk":"12"}`), outdated: "minimum /copies"},
		{stored: with(`"sender":{"name":"Ann","desk":"12"}`)},
		{stored: with(`"copies":0,"signer":{"rank":1}`), outdated: "minimum /copies"},
		{stored: with(`"contact":{"phone":"1"}`), outdated: "oneOf /contact", want: with(`"contact":{"phone":"1","country":""}`)},

		{stored: `{"title":"Rent","memo":null}`, fails: `"due" is not a date`},
		{stored: `{"title":"Rent","due":"soon","memo":null}`, fails: "/due must be a date"},
		{stored: with(`"copies":"2"`), fails: "/copies must be"},
		{stored: with(`"copies":1.5`), fails: "/copies must be an integer"},
		{stored: with(`"lines":[null]`), fails: "/lines/0 must be"},
		{stored: with(`"payment":{"kind":"cash"}`), fails: "/payment must be one of Card, Bank"},
		{stored: with(`"contact":{"fax":"1"}`), fails: "/contact must be one of"},
		{stored: with(`"copies":0,"copies":1`), fails: "occurs twice"},
		{stored: `null`, fails: "must be an object"},
		{stored: ``, fails: "is not JSON"},
	} {
		invoice := api.Invoice{Title: "before"}
		outdated, err := storage.Decode([]byte(c.stored), &invoice, nil)
		if c.fails != "" {
			if err == nil || !strings.Contains(err.Error(), c.fails) || invoice.Title != "before" {
				t.Errorf("%s: got %v, and the title %q", c.stored, err, invoice.Title)
			}
			continue
		}
		if text, _ := invoice.MarshalJSON(); err != nil || places(outdated) != c.outdated || string(text) != cmp.Or(c.want, c.stored) {
			t.Errorf("%s:\ngot %s\nwith %q, %v", c.stored, text, places(outdated), err)
		}
	}
}

func TestDecodeStoredKeepsMoreThanItLists(t *testing.T) {
	stored := with(`"lines":[` + strings.Repeat(`{"number":null,"text":"a"},`, 350) + `{}]`)
	var invoice api.Invoice
	if _, err := storage.Decode([]byte(stored), &invoice, nil); err != nil || len(invoice.Lines) != 351 || invoice.Lines[349].Text.Value != "a" {
		t.Errorf("got %d lines, %v", len(invoice.Lines), err)
	}
}

func TestOldRowsDoNotFailAList(t *testing.T) {
	s := &service{rows: map[string]row{
		"a": {text: plain},
		"b": {text: `{"id":"b","title":"far too long","due":"2030-01-31","memo":null}`},
		"c": {text: `{"id":"c","title":"No date","memo":null}`},
		"d": {text: `{"id":"d","title":7}`},
	}}
	titles := func() (list string) {
		invoices, err := serve(t, s).ListInvoices(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, invoice := range invoices {
			list += invoice.Title + ";"
		}
		return list
	}
	if got := titles(); got != "Rent;" {
		t.Errorf("left out: %s", got)
	}

	s.keepsOutdated = true
	unvalidated := listen(t, api.NewServer(s))
	if response, text := unvalidated.send("GET", "/invoices", ""); response.StatusCode != 200 || !strings.Contains(text, "far too long") {
		t.Errorf("kept: %d %s", response.StatusCode, text)
	}
	if _, err := unvalidated.ListInvoices(t.Context()); !errors.As(err, new(*runtime.ContractError)) {
		t.Errorf("a validating client got %v", err)
	}

	s.keepsOutdated, s.upgrade = false, func(invoice *api.Invoice) {
		invoice.Due = cmp.Or(invoice.Due, api.Day{Year: 2000, Month: 1, Day: 1})
	}
	if got := titles(); got != "Rent;No date;" {
		t.Errorf("partly repaired: %s", got)
	}
}

func TestNamedDatesAndTimesAreSQLValues(t *testing.T) {
	var day runtime.Optional[api.Day]
	if err := day.Scan("2030-01-31"); err != nil {
		t.Fatal(err)
	}
	if got, err := driver.DefaultParameterConverter.ConvertValue(day.SQL()); got != "2030-01-31" {
		t.Errorf("a date binds as %v, %v", got, err)
	}
	now := time.Now()
	if got, err := driver.DefaultParameterConverter.ConvertValue(api.Stamp(now)); got != now {
		t.Errorf("a time binds as %v, %v", got, err)
	}
}
