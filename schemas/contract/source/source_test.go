package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestParse(t *testing.T) {
	for _, c := range []struct{ name, file, text, want string }{
		{"core scalars", "a.yaml", "[on, no, 2021-06-01, 1_000, 12:30, ~, Null, TRUE, '1', \"true\", 0b1]", `["on","no","2021-06-01","1_000","12:30",null,null,true,"1","true","0b1"]`},
		{"numbers", "a.yaml", "[010, 0o10, 0x1F, +1, .5, 1., -0.10, 1e3, 9007199254740993, 1.10, ., -x, 1.2.3]", `[10,8,31,1,0.5,1,-0.10,1e3,9007199254740993,1.10,".","-x","1.2.3"]`},
		{"tags", "a.yaml", `[!!str 1, !!int "2", !!binary aGk=]`, `["1",2,"aGk="]`},
		{"keys", "a.yaml", "200: a\n1.10: b\ntrue: c\n'<<': d", `{"200":"a","1.10":"b","true":"c","<<":"d"}`},
		{"merge", "a.yaml", "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}", `{"a":{"x":1,"y":1},"b":{"y":2,"z":2},"c":{"y":1,"z":2,"x":3}}`},
		{"block text", "a.yaml", "a: |\r\n  1\r\n  2\r\n", `{"a":"1\n2\n"}`},
		{"blank last document", "a.yaml", "---\na: 1\n---\n", `{"a":1}`},
		{"empty", "a.yaml", "# nothing\n", `null`},
		{"flow mapping", "a.yaml", "{a: 1}", `{"a":1}`},
		{"JSON in a YAML file", "a.yaml", `{"a": "\ud83d\ude00"}`, `{"a":"😀"}`},
		{"directives", "a.yaml", "# c\n%YAML 1.2 # c\r\n%OTHER x\n---\na: |\n  %YAML 1.2\n", `{"a":"%YAML 1.2\n"}`},
		{"not a directive", "a.yaml", "\"a\n%YAML 1.2\n b\"", `"a %YAML 1.2 b"`},
		{"no line breaks", "a.yaml", "a\u0085: x\u0085 y # c\u2028d: 1\nb: |\n  1\u0085\n", "{\"a\u0085\":\"x\u0085 y\",\"b\":\"1\u0085\\n\"}"},
		{"controls in quotes", "a.yaml", "a: '\u0080\x7f'", "{\"a\":\"\u0080\x7f\"}"},
		{"surrogate pairs", "a.yaml", `"\ud83d\ude00": ["a\uD83D\uDE00b", '\ud83d\ude00', \ud83d\ude00]`, `{"😀":["a😀b","\\ud83d\\ude00","\\ud83d\\ude00"]}`},
		{"private use", "a.yaml", "a: \"\U000f0000\\U000F0040\u0085\"", "{\"a\":\"\U000f0000\U000f0040\u0085\"}"},
		{"flow scalars", "a.yaml", `[a?b, http://a/b, {"a":1}, "\/", ! 12]`, `["a?b","http://a/b",{"a":1},"/","12"]`},
		{"anchor names", "a.yaml", "[&a.b/c 1, *a.b/c]", `[1,1]`},
		{"exact JSON", "A.JSON", `{"b": 1E400, "a": [9007199254740993, null, false, {}, []]}`, `{"b":1E400,"a":[9007199254740993,null,false,{},[]]}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			n, err := Parse(c.file, []byte(c.text))
			if err != nil {
				t.Fatal(err)
			}
			if got := string(n.JSON()); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func aliasBomb() string {
	text := "l0: &l0 [x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("l%d: &l%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*l%d,", i-1), 9))
	}
	return text
}

func TestProblems(t *testing.T) {
	for _, c := range []struct{ name, file, text, want, says string }{
		{"comment", "a.json", "{\n  // no\n}", "syntax 2:3", "not valid JSON"},
		{"trailing comma", "a.json", `{"é": [1,]}`, "syntax 1:9", "not valid JSON"},
		{"cut short", "a.json", "{\"a\":\n", "syntax 1:6", "ends"},
		{"empty JSON", "a.json", "", "syntax 1:1", "ends"},
		{"trailing text", "a.json", "{} x", "syntax 1:4", "follows"},
		{"Latin-1", "a.yaml", "a: 1\nb: caf\xe9", "syntax 2:7", "UTF-8"},
		{"UTF-16 without a mark", "a.json", "{\x00}\x00", "syntax 1:2", "UTF-16"},
		{"all repeated keys", "a.json", `{"a": 1, "a": 2, "b": {"c": 1, "c": 1}}`, "duplicate-key 1:32, duplicate-key 1:10", "twice"},
		{"repeated key", "a.yaml", "200: a\n'200': b", "duplicate-key 2:1", "twice"},
		{"tab", "a.yaml", "a:\n\tb: 1", "syntax 2:1", "not valid YAML"},
		{"cyclic alias", "a.yaml", "a: &a\n  b: *a", "syntax 2:6", "alias"},
		{"alias bomb", "a.yaml", aliasBomb(), "limit 7:14", "alias"},
		{"long text by alias", "a.yaml", "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 99) + "]", "limit 2:95", "alias"},
		{"many values in JSON", "a.json", "[" + strings.Repeat("1,", MaxValues) + "1]", "limit 1:8000000", "values"},
		{"many values in YAML", "a.yaml", strings.Repeat("- 1\n", MaxValues+1), "limit 1:1", "values"},
		{"deep JSON", "a.json", strings.Repeat("[", 5000), "limit 1:1002", "deep"},
		{"deep YAML", "a.yaml", strings.Repeat("[", 1100) + strings.Repeat("]", 1100), "limit 1:1002", "deep"},
		{"infinity", "a.yaml", "a: .inf", "syntax 1:4", ".inf"},
		{"tag", "a.yaml", "a: !include b", "syntax 1:4", "!include"},
		{"template as a key", "a.yaml", "a: {{b}}", "syntax 1:5", "key"},
		{"two documents", "a.yaml", "a: 1\n---\nb: 2", "syntax 3:1", "second"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := Parse(c.file, []byte(c.text))
			var e *Error
			if !errors.As(err, &e) {
				t.Fatalf("got %v", err)
			}
			var got []string
			for _, p := range e.Problems {
				got = append(got, fmt.Sprintf("%s %d:%d", p.Rule, p.Pos.Line, p.Pos.Column))
			}
			if strings.Join(got, ", ") != c.want || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v: %v, want %s with %q", got, err, c.want, c.says)
			}
		})
	}
}

func TestYAMLFixes(t *testing.T) {
	for text, want := range map[string]string{"a:\n\tb: 1": "tabs", "```yaml\na: 1": "fence", "a:\u00a01\nb: 2": "Line 1 has a no-break space"} {
		var e *Error
		if _, err := Parse("a.yaml", []byte(text)); !errors.As(err, &e) || !strings.Contains(e.Problems[0].Fix, want) {
			t.Errorf("%q: got %#v", text, err)
		}
	}
}

func TestEncodingsAndLineEndings(t *testing.T) {
	for file, text := range map[string]string{"a.json": "{\n \"é\": [1,\n  \"😀\", 2]\n}\n", "a.yaml": "é:\n  - 1\n  - [😀, 2]\n"} {
		want, _ := Parse(file, []byte(text))
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, saved := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), little, big} {
			if got, err := Parse(file, []byte(saved)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q gives another tree, or %v", saved, err)
			}
		}
	}
}

func TestLocate(t *testing.T) {
	n, _ := Parse("a.json", []byte("{\"é\": 1, \"a/b\":\n  {\"~\": [true, 22]}}"))
	for pointer, want := range map[string]string{
		"": "1:1", "/é": "1:7", "/a~1b": "1:10", "/a~1b/~0/1": "2:16", "/a~1b/~0/01": "2:4", "/a~1b/missing": "1:10",
	} {
		if got := n.Locate(pointer).String(); got != "a.json:"+want {
			t.Errorf("%s is at %s, want %s", pointer, got, want)
		}
	}
	if n.At("/a~1b/~0/1").Text != "22" || n.At("/é/x") != nil {
		t.Error("At finds the wrong value")
	}
}

func TestLocatorMovesBothWays(t *testing.T) {
	l := NewLocator("f", []byte("aé b\n\ncd"))
	for _, c := range [][3]int{{4, 1, 4}, {1, 1, 2}, {8, 3, 2}, {3, 1, 3}, {6, 2, 1}, {99, 3, 3}} {
		if got := l.At(c[0]); got.Line != c[1] || got.Column != c[2] {
			t.Errorf("offset %d is at %s", c[0], got)
		}
	}
}

// FuzzParse compares the JSON parser with encoding/json, and checks that YAML gives JSON.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, "\u00e9", null], "b": -1.5e3}`, "a: &x [1, .5]\nb: {<<: {c: *x}}", `[1,]`, "%YAML 1.2\n%A\n---\na: [\"\\ud83d\\ude00\", \u0085] # ]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if n, err := Parse("a.yaml", data); err == nil && !json.Valid(n.JSON()) {
			t.Fatalf("YAML gives %s", n.JSON())
		}
		n, err := ParseJSON("a.json", data)
		if err != nil {
			if json.Valid(data) && strings.Contains(err.Error(), "not valid JSON") && !strings.Contains(err.Error(), "surrogate") {
				t.Fatalf("refused: %v", err)
			}
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !json.Valid(data) || !reflect.DeepEqual(n.Value(), want) {
			t.Fatalf("got %s, want %v (%v)", n.JSON(), want, err)
		}
	})
}

func TestLaterDocumentsHaveDirectivesAndMarks(t *testing.T) {
	documents, err := ParseAll("a.yaml", []byte("a: 1\n...\n%YAML 1.2\n---\nb: 2\n\ufeff---\nc: 3\n"))
	if err != nil || len(documents) != 3 || documents[2].Get("c") == nil {
		t.Errorf("got %d documents, %v", len(documents), err)
	}
}

func TestLargeFlowCollections(t *testing.T) {
	const n = 50_000
	list := "[" + strings.Repeat("a,", n) + "b]"
	for _, c := range []struct{ before, after, pointer string }{
		{"", "", ""}, {"# c\n---\n", "", ""}, {"- ", "", "/0"}, {"- - &x ", "\n- 1", "/0/0"}, {"k: ", "", "/k"},
		{"k:\n  ", "\nl: 1", "/k"}, {"k: {l:\n  ", "}", "/k/l"}, {"[\n", ", a]", "/0"}, {"{k: ", "}", "/k"}, {"k: [a, [", "]]", "/k/1/0"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		root, err := Parse("a.yaml", []byte(c.before+list+c.after))
		runtime.ReadMemStats(&after)
		if err != nil {
			t.Errorf("%q: %v", c.before, err)
			continue
		}
		want := NewLocator("a.yaml", []byte(c.before+list)).At(len(c.before) + 1 + 2*n)
		if last := root.At(fmt.Sprint(c.pointer, "/", n)); last.Str() != "b" || last.Pos != want {
			t.Errorf("%q: the last item is %+v, want b at %s", c.before, last, want)
		}
		if each := (after.TotalAlloc - before.TotalAlloc) / n; each > 700 {
			t.Errorf("%q: %d bytes for each value", c.before, each)
		}
	}
	for _, start := range []string{`["]", `, `['it''s ]', `, "[ # ]\n"} {
		if offsets := largeFlows([]byte(start + list[1:])); len(offsets) != 1 {
			t.Errorf("%q hides the list", start)
		}
	}
	if root, err := Parse("a.yaml", []byte("k: |-\n  "+list)); err != nil || root.Get("k").Str() != list {
		t.Errorf("text that looks like a list has changed, or %v", err)
	}
}

func TestAMappingOfRepeatedKeysIsNotConvertedToItsEnd(t *testing.T) {
	root, err := Parse("a.yaml", []byte(strings.Repeat("a:\n", 4*maxProblems)+"b: .inf\n"))
	if root != nil || err == nil || !strings.HasSuffix(err.Error(), "and the rest are not listed") {
		t.Errorf("got a tree: %t, and no error: %t", root != nil, err == nil)
	}
	var distinct strings.Builder
	for i := range 4 * maxProblems {
		fmt.Fprintf(&distinct, "k%d:\n", i)
	}
	root, err = Parse("a.yaml", []byte("k9: 1\n"+distinct.String()))
	if err == nil || err.Error() != `a.yaml:11:1: the key "k9" is written twice` || len(root.Members) != 4*maxProblems {
		t.Errorf("one repeated key: %v", err)
	}
}
