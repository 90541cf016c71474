package overlay

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
)

func apply(t testing.TB, document, actions string) (*Document, finding.List) {
	root, err := source.Parse("a.yaml", []byte(document))
	written, overlayErr := source.Parse("o.yaml", []byte("overlay: 1.0.0\nactions: "+actions))
	if err != nil || overlayErr != nil {
		return nil, finding.List{{Message: fmt.Sprint(err, overlayErr)}}
	}
	o, findings := Read(written)
	if findings != nil {
		return nil, findings
	}
	d := NewDocument("a.yaml", root)
	findings = o.Apply(d)
	if !reflect.DeepEqual(d.root.plain, root.Value()) {
		t.Errorf("%s: queries see %v, and the tree is %s", actions, d.root.plain, root.JSON())
	}
	return d, findings
}

var changes = []struct{ document, actions, want string }{
	{`{a: {b: 1, c: [1]}}`, `[{target: $, update: {a: {b: x, c: [2], d: {}}}}]`, `{"a":{"b":"x","c":[1,2],"d":{}}}`},
	{`{a: [1]}`, `[{target: $.a, update: {b: 1}}, {target: $.a, update: [2, 3]}]`, `{"a":[1,{"b":1},2,3]}`},
	{`{a: [1, 2, 3, 4]}`, `[{target: '$.a[?@ > 1 && @ < 4]', remove: true}, {target: '$.a[1]', update: 9007199254740993}]`, `{"a":[1,9007199254740993]}`},
	{`{a: [[1, 2], [1], 1]}`, `[{target: '$..[0]', remove: true}]`, `{"a":[[],1]}`},
	{`{a: [0]}`, `[{target: "$['a', 'a']", update: 1}]`, `{"a":[0,1]}`},
	{`{a: {}, b: {}}`, `[{target: $.*, update: {c: {}}}, {target: $.a.c, update: {d: 1}}]`, `{"a":{"c":{"d":1}},"b":{"c":{}}}`},
	{`{a: &x {k: 1}, b: *x}`, `[{target: $.a.k, remove: true}]`, `{"a":{},"b":{"k":1}}`},
	{`{a: {k: 1}}`, `[{target: $.a, remove: true, update: 1}, {target: $, update: {a: [1]}}]`, `{"a":[1]}`},
	{`{a: {k: 1}}`, `[{target: $.a, copy: $}]`, `{"a":{"k":1,"a":{"k":1}}}`},
	{`{a: null, b: 1}`, `[{target: $, update: {a: {k: 1}, b: null}}, {target: $.a.k, update: 2}]`, `{"a":{"k":2},"b":null}`},
	{`{a: [{n: x}, {n: y}]}`, `[{target: '$.a[-1]', update: {k: 1}}, {target: "$.a[?match(@.n, 'x')]", remove: true}]`, `{"a":[{"n":"y","k":1}]}`},
}

func TestActions(t *testing.T) {
	for _, c := range changes {
		if d, findings := apply(t, c.document, c.actions); findings != nil {
			t.Errorf("%s: %v", c.actions, findings)
		} else if got := string(d.root.JSON()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.actions, got, c.want)
		}
	}
}

func TestProblems(t *testing.T) {
	doubling := "[" + strings.Repeat("{target: $.list, copy: $.list},", 40) + "]"
	for actions, want := range map[string]string{
		`[{target: $.pahts.a, remove: true}]`:     `overlay-unmatched the target matches nothing in a.yaml Did you mean "paths"?`,
		`[{target: $.paths.a.get, remove: true}]`: "does not follow the $ref to b.yaml",
		`[{target: $.paths./a, remove: true}]`:    "is not a JSONPath query",
		`[{target: $, remove: true}]`:             "the whole document cannot be removed",
		`[{target: $, update: {paths: []}}]`:      "a list cannot be merged into an object, at a.yaml:1:9",
		`[{target: $, updaet: {}}]`:               `Did you mean "update"?`,
		`[{target: $, remove: false}]`:            "needs exactly one of",
		`[{target: $, copy: $.*}]`:                "selects 2",
		doubling:                                  "limit overlays write more than",
	} {
		_, findings := apply(t, `{paths: {a: {$ref: b.yaml}}, list: [`+strings.Repeat("x", 1<<16)+`]}`, actions)
		if len(findings) != 1 || findings[0].Pos.File != "o.yaml" || !strings.Contains(fmt.Sprint(findings[0].Rule, " ", findings[0].Message, " ", findings[0].Fix), want) {
			t.Errorf("%.60s: got %#v, want %s", actions, findings, want)
		}
	}
}

func FuzzApply(f *testing.F) {
	for _, c := range changes {
		f.Add(c.document, c.actions)
	}
	f.Fuzz(func(t *testing.T, document, actions string) { apply(t, document, actions) })
}
