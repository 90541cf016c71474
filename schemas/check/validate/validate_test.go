package validate

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/report/finding"
)

func validator(t *testing.T) *Validator {
	t.Helper()
	c, findings := load.Bytes("s.yaml", []byte("{type: object, required: [n], additionalProperties: false, properties: {n: {maximum: 9}, é: {items: {type: string}}}}"))
	if findings != nil {
		t.Fatal(findings)
	}
	return &Validator{Schema: compile.New().Schema(c.Schemas[0])}
}

func positions(findings finding.List) (all []string) {
	for _, f := range findings {
		all = append(all, fmt.Sprintf("%d:%d %s %s", f.Pos.Line, f.Pos.Column, f.Rule, f.Pointer))
	}
	return all
}

func TestDocument(t *testing.T) {
	v := validator(t)
	for _, c := range []struct {
		file, text string
		want       []string
	}{
		{"a.json", "\ufeff{\"n\": 9}\r\n", nil},
		{"a.json", "{\"é\": [\"a\", 1],\r\n \"n\": 10, \"x\": 1}", []string{"1:13 schema-violation /é/1", "2:7 schema-violation /n", "2:11 schema-violation /x"}},
		{"a.json", "{\"n\": 1,\n\"n\": 1}", []string{"2:1 duplicate-key /n"}},
		{"a.json", "{\"n\": 1} x", []string{"1:10 syntax "}},
		{"a.YML", "n: 1\n---\né: [on, 1]\nx: 1\n", []string{"3:1 schema-violation /n", "3:9 schema-violation /é/1", "4:1 schema-violation /x"}},
		{"a.yaml", "", []string{"1:1 schema-violation "}},
		{"a.yaml", "n: 1\nn: 1", []string{"2:1 duplicate-key "}},
	} {
		if got := positions(v.Document(c.file, []byte(c.text)).Findings); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestLinesAcrossBatches(t *testing.T) {
	var text strings.Builder
	var want []string
	values := 0
	for line := 1; text.Len() < 12*batchSize; line++ {
		switch {
		case line%7 == 0:
			text.WriteString(" \r\n")
			continue
		case line == 500:
			text.WriteString(`{"n": 1, "é": ["` + strings.Repeat("x", 3*batchSize) + "\"]}\n")
		case line%1000 == 1:
			text.WriteString("{\"n\": 10}\r\n")
			want = append(want, fmt.Sprintf("%d:7 schema-violation /n", line))
		default:
			text.WriteString("{\"n\": 1}\n")
		}
		values++
	}
	var all Result
	err := validator(t).Lines("a.jsonl", strings.NewReader("\ufeff"+text.String()+`{"n": 1}`), func(r Result) {
		all = Result{append(all.Findings, r.Findings...), all.Values + r.Values}
	})
	if err != nil || all.Values != values+1 || !slices.Equal(positions(all.Findings), want) {
		t.Errorf("got %d of %d values, %d of %d findings, %v", all.Values, values+1, len(all.Findings), len(want), err)
	}
}

func TestLinesReportsAFailedRead(t *testing.T) {
	broken := errors.New("broken")
	if err := validator(t).Lines("a.jsonl", io.MultiReader(strings.NewReader("{}\n"), iotest.ErrReader(broken)), func(Result) {}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
