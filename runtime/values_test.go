package runtime_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/charter/charter/runtime"
)

func TestValuesInAHandWrittenStruct(t *testing.T) {
	type record struct {
		Version runtime.Version
		ID      runtime.UUID
		Day     runtime.Date
		Count   runtime.Optional[int]    `json:",omitzero"`
		Note    runtime.Nullable[string] `json:",omitzero"`
	}
	const common = `{"Version":"18446744073709551615","ID":"7a95693a-bf5d-4904-aad9-dba34ab16734","Day":"2024-02-29"`
	for _, text := range []string{common + `}`, common + `,"Count":0,"Note":null}`, common + `,"Note":""}`} {
		var r record
		if err := json.Unmarshal([]byte(text), &r); err != nil {
			t.Fatal(err)
		}
		if again, err := json.Marshal(r); string(again) != text {
			t.Errorf("got %s, want %s: %v", again, text, err)
		}
	}
	for _, text := range []string{`{"Version":7}`, `{"Version":"07"}`, `{"Version":"+7"}`, `{"Version":"18446744073709551616"}`, `{"ID":"7a"}`, `{"Day":"2023-02-29"}`} {
		if json.Unmarshal([]byte(text), new(record)) == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestVersionInADatabase(t *testing.T) {
	for v, want := range map[runtime.Version]any{1<<53 + 1: int64(1<<53 + 1), math.MaxUint64: "18446744073709551615"} {
		var back runtime.Version
		if column, _ := v.Value(); column != want || back.Scan(column) != nil || back != v {
			t.Errorf("%d was stored as %#v and read as %d", v, column, back)
		}
	}
	for _, column := range []any{nil, int64(-1), 7.0, []byte("x")} {
		if new(runtime.Version).Scan(column) == nil {
			t.Errorf("%#v was accepted", column)
		}
	}
}
