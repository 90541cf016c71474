package literal_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/check/docs/internal/literal"
	"github.com/charter/charter/schemas/contract/source"
)

var literals = map[string]string{
	"/* a */ { $a_é: 'b', 1: [true, null,], /* c */ \"d\": {}, } // e": `{"$a_é":"b","1":[true,null],"d":{}}`,
	"({ a: 1 } as const);":                             `{"a":1}`,
	"{\n  a: {\n    b: 1;\n  }\n}":                     `{"a":{"b":1}}`,
	`[0x1F, -0b11, 1_000, .5, 5., +1, 1.50e-3]`:        `[31,-3,1000,0.5,5,1,1.50e-3]`,
	`9007199254740993`:                                 `9007199254740993`,
	`'\x41\u0042\u{1F600}\uD83D\uDE00\'\q\n` + "\\\n'": `"AB😀😀'q\n"`,
	"`a\n$b`": `"a\n$b"`,
}

func TestParse(t *testing.T) {
	for text, want := range literals {
		if got, err := literal.Parse("", []byte(text)); err != nil || string(got.JSON()) != want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, position := range map[string]string{
		"":                       ":1:1:",
		"{\n a: now() }":         ":2:5:",
		"{ a }":                  ":1:5:",
		"{ ...a }":               ":1:3:",
		"[1,,2]":                 ":1:4:",
		"[1-2]":                  ":1:2:",
		"[undefined]":            ":1:2:",
		"010":                    ":1:1:",
		"'a' + 'b'":              ":1:5:",
		"['a\n']":                ":1:2:",
		"`a${b}`":                ":1:3:",
		`'\u12'`:                 ":1:4:",
		"1 /* a":                 ":1:3:",
		"const a = {}":           ":1:1:",
		strings.Repeat("[", 1e6): ":1:1002:",
	} {
		if _, err := literal.Parse("", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), position) {
			t.Errorf("%.20q: got %v, want an error at %s", text, err, position)
		}
	}
}

// FuzzParse checks that every literal gives JSON, and that JSON is read as itself.
func FuzzParse(f *testing.F) {
	for text, plain := range literals {
		f.Add([]byte(text))
		f.Add([]byte(plain))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got, err := literal.Parse("", text)
		if err == nil && !json.Valid(got.JSON()) {
			t.Errorf("%q gives %q", text, got.JSON())
		}
		if want, jsonErr := source.ParseJSON("", text); jsonErr == nil && (err != nil || string(got.JSON()) != string(want.JSON())) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	})
}
