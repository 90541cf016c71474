package literal_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/check/docs/internal/literal"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/source"
)

// show writes values as JSON, with ? for any value, "?" for any string and + after an open container.
func show(parts unknown.Parts, values ...*source.Node) string {
	var texts []string
	for _, n := range values {
		text := string(n.JSON())
		switch {
		case parts[n].Kind == unknown.Value:
			text = "?"
		case parts[n].Kind == unknown.Text:
			text = `"?"`
		case n.Kind == source.Array:
			text = "[" + show(parts, n.Items...) + "]"
		case n.Kind == source.Object:
			var members []string
			for _, m := range n.Members {
				members = append(members, m.Key+":"+show(parts, m.Value))
			}
			text = "{" + strings.Join(members, ",") + "}"
		}
		if parts.IsOpen(n) {
			text += "+"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ",")
}

// Each text maps to its values, or to the position of its error.
var texts = map[literal.Syntax]map[string]string{
	literal.Script: {
		"/* a */ { $a_é: 'b', 1: [true, null,], /* c */ \"d\": {}, } // e": `{$a_é:"b",1:[true,null],d:{}}`,
		"({ a: 1 } as const);":                             `{a:1}`,
		"{\n  a: {\n    b: 1;\n  }\n}":                     `{a:{b:1}}`,
		`[0x1F, -0b11, 1_000, .5, 5., +1, 1.50e-3]`:        `[31,-3,1000,0.5,5,1,1.50e-3]`,
		`9007199254740993`:                                 `9007199254740993`,
		`'\x41\u0042\u{1F600}\uD83D\uDE00\'\q\n` + "\\\n'": `"AB😀😀'q\n"`,
		"`a\n$b`": `"a\n$b"`,
		"{ a: now(1, 2), b, c: 'a' + x, d: `a${{b: 1}}`, e: undefined, f: -x, g: [1].map(f), h: 10n }": `{a:?,b:?,c:?,d:"?",f:?,g:?,h:?}`,
		"{ a: async (x: A, y): Promise<B, C> => { return 1 }, b() {}, async *c<T>(x) {}, get: 1 }":     `{a:?,b:?,c:?,get:1}`,
		"{ a: x ? 1 : 2, b: new Map<string, number>(), c: /[,}']/g, d: a < b, e: x?.y ?? 1, f: 2 }":    `{a:?,b:?,c:?,d:?,e:?,f:2}`,
		"{ a: <A b={1}>x, y: z</A>, b: <B />, c: 1 as Count, d: ({ e: 1 }), f: ({ g }) => g }":         `{a:?,b:?,c:1,d:{e:1},f:?}`,
		"{ ...a, b: [1, ...c(), 2], d: { [e]: 1 }, f: { ...(g ? {} : h) } }":                           `{b:[1,2]+,d:{}+,f:{}+}+`,
		"{ a: { /* to do */ }, b: { c: 1, // why\n}, d: { e: 1,\n// and so on\n}, f: { ... }, g: … }":  `{a:{}+,b:{c:1},d:{e:1}+,f:{}+,g:?}`,
		"{\n// other fields\na: 1,\n...\nb: [1, ...more items] }":                                      `{a:1,b:[1]+}+`,
		"[1,,2]": ":1:4:", "{ a: 1\n b: 2 }": ":2:2:", "{ a: x\n b: 2 }": ":2:2:", "['a\n']": ":1:2:", `'\u12'`: ":1:1:", "const a = {}": ":1:1:",
		"{ a: 1": ":1:7:", "{ a: }": ":1:6:", "{ a: [1 }": ":1:9:", strings.Repeat("[", 1e5): ":1:1002:",
	},
	literal.JSON: {
		`{"a": [ ... ], "b": { … }, "c": ..., "d": [0.1, 0.25..., 1...], ...}`: `{a:[]+,b:{}+,c:?,d:[0.1,?,?]}+`,
		"{\"a\": 1 // why\n, \"b\": {\"c\": /* x */}}":                         `{a:1,b:{c:?}+}+`,
		"[1\n... 20 more (see below)\n2]":                                      `[1,2]+`,
		"{\"a\": 1, # more\n}":                                                 `{a:1}+`,
		"// a.json\n{}\n// b.json\n[]":                                         `{},[]`,
		"...\n\"a\": 1,\n...":                                                  `{a:1}+`,
		`[<id>, {{id}}, $ID, ${ID}, USER_ID]`:                                  `[?,?,?,?,?]`,
		"…":                                                                    "?",
		`[..., 1 2]`:                                                           ":1:9:", `[..., {"a": 1,}]`: ":1:14:", `{..., a: 1}`: ":1:7:", `[..., 'a']`: ":1:7:", `[..., 01]`: ":1:7:",
		"{\"a\": 1 // why\n\"b\": 2}": ":2:1:", `[..., True]`: ":1:7:", `{"a": [...}`: ":1:11:",
	},
	literal.JSONC: {
		"{\n// why\n\"a\": [1,], // why\n}": `{a:[1]}`,
		"{\"a\": 1, // ...\n}":              `{a:1}+`,
	},
}

func TestValues(t *testing.T) {
	for syntax, cases := range texts {
		for text, want := range cases {
			parts := unknown.Parts{}
			values, err := literal.Read([]byte(text), syntax).Values(parts)
			if got := show(parts, values...); err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%.100q: got %s, %v, want %s", text, got, err, want)
			}
		}
	}
}

const program = `import { a, type B } from 'b'
interface Local { a: { b: 1 } }
type Alias = { a: 1 }
const { c, d } = e
export const one: ui.View | undefined = { a: { b: 1 } }
const two: ReadonlyArray<Partial<View>> = [{ a: 2 }]
function f({ g }: Options) { if (g) { return { a: 3 } satisfies View } }
await spec.ViewSchema.parse<View>({ a: defineView({ a: 5 }) })
const six: Map<string, View> = { a: 6 }
// ❌ no longer works
send(url, { a: 7 } as View)
items.map(({ a }) => a[0])
`

func TestLiterals(t *testing.T) {
	text := literal.Read([]byte(program), literal.Script)
	var got []string
	for _, l := range text.Literals() {
		parts := unknown.Parts{}
		value, err := text.Value(l, parts)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprintf("%s%s %t %t %t %s", l.Type, l.Callee, l.List, l.Partial, l.ShownAsWrong, show(parts, value)))
	}
	want := `ui.View false false false {a:{b:1}}
View true true false [{a:2}]
View false false false {a:3}
spec.ViewSchema.parse false false false {a:?}
defineView false false false {a:5}
 false false false {a:6}
View false true true {a:7}`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if declared := text.Declared(); !declared["Local"] || !declared["Alias"] || declared["B"] || declared["View"] {
		t.Errorf("declared: got %v", declared)
	}
}

func TestYAML(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n...\nb: 2":                     `{a:1,b:2}+`,
		"a:\n  b: 1\n  # ...\nc:\n  ...\n":    `{a:{b:1}+,c:?}`,
		"a:\n  - b: 1\n    ...\n  # etc.\n":   `{a:[{b:1}+]+}`,
		"# why\na:\n  b: 1\n# other fields\n": `{a:{b:1}}+`,
		"a: 1\n...\n---\nb: 2\n":              `{a:1}+,{b:2}`,
	} {
		parts := unknown.Parts{}
		values, err := literal.ParseYAML([]byte(text), parts)
		if got := show(parts, values...); err != nil || got != want {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}

// FuzzValues checks that every value gives JSON, and that each syntax reads JSON as itself.
func FuzzValues(f *testing.F) {
	f.Add([]byte(program))
	for _, cases := range texts {
		for text := range cases {
			f.Add([]byte(text[:min(len(text), 200)]))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = literal.ParseYAML(data, unknown.Parts{})
		want, jsonErr := source.ParseJSON("", data)
		for syntax := range texts {
			text, parts := literal.Read(data, syntax), unknown.Parts{}
			values, err := text.Values(parts)
			if jsonErr == nil && (err != nil || len(parts) > 0 || len(values) != 1 || string(values[0].JSON()) != string(want.JSON())) {
				t.Errorf("%q: got %s, %v", data, show(parts, values...), err)
			}
			for _, l := range text.Literals() {
				if value, err := text.Value(l, parts); err == nil {
					values = append(values, value)
				}
			}
			for _, value := range values {
				if !json.Valid(value.JSON()) {
					t.Errorf("%q gives %q", data, value.JSON())
				}
			}
		}
	})
}
