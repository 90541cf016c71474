package gen_test

import (
	"cmp"
	"testing"
)

func TestADecodedValueIsValid(t *testing.T) {
	const same = ""
	cases := []struct{ typeName, in, out string }{
		{"Rate", `1e-400`, `5e-324`},
		{"Rate", `0.99999999999999999`, `0.9999999999999999`},
		{"Triple", `9007199254740993`, "!range "},
		{"Narrow", `[0.5,0.999999999]`, "!range /1"},
		{"IDs", `["AAAAAAAA-aaaa-aaaa-aaaa-aaaaaaaaaaaa"]`, `["aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa"]`},
		{"IDs", `["AAAAAAAA-aaaa-aaaa-aaaa-aaaaaaaaaaaa","aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa"]`, "!range "},
		{"Times", `["2027-01-02T03:04:05Z","2027-01-02T04:04:05+01:00"]`, same},
		{"Times", `["2027-01-02T03:04:05Z","2027-01-02T03:04:05.000+00:00"]`, "!range "},
		{"Millis", `"2027-01-02T03:04:05.000Z"`, same},
		{"Blobs", `["YQ==","YR=="]`, "!range "},
		{"Lines", `[{"id":1},{"id":2,"x":0}]`, `[{"id":1},{"id":2}]`},
		{"Lines", `[{"id":1},{"id":1,"x":0}]`, same},
		{"Lines", `[{"id":1,"at":{}},{"id":1,"at":{"y":0}}]`, same},
		{"Patch", `{"name":"a","y":0}`, `{"name":"a"}`},
		{"Patch", `{"nickname":"a"}`, same},
		{"Either", `{"a":"s","b":1}`, same},
		{"Inside", `{"o":{"a":"s","b":1}}`, same},
		{"Inside", `{"o":{"a":1}}`, same},
		{"Lists", `[{"a":"s","b":1}]`, same},
		{"Waived", `{"x":"s"}`, same},
		{"Waived", `{"a":1,"x":"s"}`, same},
		// encoding/json reads x as X.
		{"Sheet", `{"spot":{"X":1,"x":-1}}`, "!range /spot/X"},
		{"Sheet", `{"pin":{"X":1,"label":"a"}}`, same},
		{"Sheet", `{"beside":{"X":1,"label":"a"}}`, same},
		{"Sheet", `{"branch":{"label":"a","X":1}}`, same},
		{"Sheet", `{"inner":{"at":{"X":1,"label":"a"}}}`, same},
		{"Sheet", `{"opaque":{"label":"a","more":1}}`, same},
	}
	var trips []trip
	for _, c := range cases {
		trips = append(trips, trip{c.typeName, c.in})
	}
	for i, got := range roundTrips(t, loadFile(t, "testdata/lossy.yaml"), trips) {
		if c, want := cases[i], cmp.Or(cases[i].out, cases[i].in); got != want {
			t.Errorf("%s %s: got %s, want %s", c.typeName, c.in, got, want)
		}
	}
}
