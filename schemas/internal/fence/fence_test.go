package fence_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/fence"
)

// scan reads a page in which ' stands for a backtick.
func scan(file, page string) fence.Page {
	return fence.Scan(file, []byte(strings.ReplaceAll(page, "'", "`")))
}

// outline formats each fence as line:schema:body, and each unused marker as unused:line.
func outline(page fence.Page) string {
	var parts []string
	for _, f := range page.Fences {
		parts = append(parts, fmt.Sprintf("%d:%s:%s", f.Pos.Line, f.Schema, strings.TrimSuffix(string(f.Body), "\n")))
	}
	for _, pos := range page.UnusedMarkers {
		parts = append(parts, fmt.Sprintf("unused:%d", pos.Line))
	}
	return strings.Join(parts, " ")
}

func TestScan(t *testing.T) {
	for _, c := range []struct{ name, file, page, want string }{
		{"quote", "a.md", "> <!-- charter: schema=A -->\n>\n> '''json\n> 1\n>  2\n> '''\n", "3:A:1\n 2"},
		{"a quote ends its fence", "a.md", "> '''\n> 1\n2\n", "1::1"},
		{"list in a quote", "a.md", "> 1. a\n>\n>    - b\n>      '''\n>      1\n>      '''\n", "4::1"},
		{"lazy line in a list", "a.md", "1.  a\nb\n\n    '''\n    1\n    '''\n", "4::1"},
		{"tabs", "a.md", "- a\n\n\t'''\n\t1\n\t'''\n", "3::1"},
		{"carriage returns", "a.md", "'''\r1\r'''\r\n'''\r\n2\r\n", "1::1 4::2"},
		{"a code span is no fence", "a.md", "'''a'''\n'''\n1\n'''", "2::1"},
		{"a longer fence closes", "a.md", "'''\n1\n''''' \n2", "1::1"},
		{"front matter", "a.md", "---\nx: |\n  '''json\n---\n'''\n1\n'''", "5::1"},
		{"TOML front matter", "a.md", "+++\n'''\n+++\n'''\n1\n'''", "4::1"},
		{"a rule is no front matter", "a.md", "---\n'''\n1\n'''", "2::1"},
		{"details", "a.md", "<details><summary>a</summary>\n'''\n1\n'''\n</details>", "2::1"},
		{"pre", "a.md", "<pre>\n'''\n1\n'''\n</pre>\n'''\n2\n'''", "6::2"},
		{"admonition", "a.md", "!!! note\n\n    === \"JSON\"\n\n        '''\n        1\n        '''\n\ntext\n\n    '''\n", "5::1"},
		{"footnote", "a.md", "[^a]: b\n\n    '''\n    1\n    '''\n", "3::1"},
		{"a marker that a formatter broke", "a.md", "{/_ charter: schema=A _/}\n\n{/\\* charter: skip \\*/}\n\n'''\n1", "5::1 unused:1 unused:3"},
		{"components in Markdown", "a.md", "<Tabs>\n  <Tab\n    a=\"b\">\n\n    '''\n    1\n    '''\n  </Tab>\n</Tabs>\n\n    '''\n", "5::1"},
		{"an empty component holds nothing", "a.md", "<Card />\n\n    '''\n    1\n    '''\n\n<Card>a</Card>", ""},
		{"an unclosed comment hides nothing", "a.md", "<!--\n'''\n1\n'''", "2::1"},
		{"a comment amid prose hides nothing", "a.md", "Type <!-- to start\n'''\n1\n'''\nand --> to end", "2::1"},
		{"long marker", "a.md", "<!--\n  charter:\n  schema=A\n-->\n<!-- prettier-ignore -->\n'''\n1", "6:A:1"},
		{"marker after prose", "a.md", "So: <!-- charter: schema=A -->\n'''\n1", "2:A:1"},
		{"markers as text", "a.md", "''<!-- charter: ' -->'' \\<!-- charter: skip -->\n\n    <!-- charter: skip -->", ""},
		{"unused markers", "a.md", "<!-- charter: skip -->\ntext\n<!-- charter: skip -->\n***\n'''\n'''\n<!-- charter: skip -->", "5:: unused:1 unused:3 unused:7"},
		{
			"steps", "a.mdx",
			"import { Steps } from \"x\"\n\n<Steps>\n  <Step\n    on={() => a > b}\n  >\n    ### A\n    1. a\n       '''\n       1\n       '''\n\n    '''\n    2\n'''\n  </Step>\n</Steps>",
			"9::1 13::2",
		},
		{"a list after a long tag", "a.mdx", "<Card\n  a=\"b\"\n/>\n2. '''\n   1\n   '''", "4::1"},
		{"commented out", "a.mdx", "<Tab> { /*\n'''\n1\n'''\n*/ }\n'''\n2\n'''", "6::2"},
		{"marker after a tag", "a.mdx", "<Tab a=\"{/* >\">{/* charter: schema=A */}\n'''\n1", "2:A:1"},
		{"callout", "a.MDX", ":::tip[a]\n        '''\n        1\n        '''\n:::", "2::1"},
		{"a glob is no comment", "a.mdx", "Match 'a{/*' or\n'''\n1\n'''\n'*/}'", "2::1"},
	} {
		if got := outline(scan(c.file, c.page)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestInfoString(t *testing.T) {
	for info, want := range map[string]fence.Binding{
		`json{1,3} schema=A[] key=a partial`:                    {Schema: "A[]", Key: "a", Partial: true},
		`json:a.json {1, 3} operation="get a" status=200`:       {Operation: "get a", Status: "200"},
		`{.json schema='A'}`:                                    {Schema: "A"},
		`JSON title='a skip' [an invalid one] /a partial word/`: {},
		`json title="a \" skip" meta={{ a: 1 }} invalid`:        {Invalid: true},
		`json title="it's" skip`:                                {Skip: true},
		"json " + fence.Word("schema", "a `b\"%[]é"):            {Schema: "a `b\"%[]é"},
	} {
		f := fence.Scan("a.md", []byte("```"+info)).Fences[0]
		if diff := cmp.Diff(want, f.Binding); diff != "" || f.Language != "json" {
			t.Errorf("%s: language %q\n%s", info, f.Language, diff)
		}
	}
}

func TestPagePosition(t *testing.T) {
	f := scan("a.md", "a\n\n> - '''\n>   1\n>    2\n").Fences[0]
	if got := f.PagePosition(source.Position{Line: 2, Column: 2}).String() + " " + f.Pos.String(); got != "a.md:5:6 a.md:3:5" {
		t.Error(got)
	}
}

// bodies returns the content of each fence without its indentation, on which parsers differ for tabs.
func bodies(raw []string) string {
	for i, body := range raw {
		raw[i] = strings.Join(strings.Fields(body), " ")
	}
	return fmt.Sprintf("%q", raw)
}

func compareWithGoldmark(t *testing.T, page string) {
	t.Helper()
	var got, want []string
	for _, f := range fence.Scan("a.md", []byte(page)).Fences {
		got = append(got, string(f.Body))
	}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(page))), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if block, ok := n.(*ast.FencedCodeBlock); ok && entering {
			want = append(want, string(block.Lines().Value([]byte(page))))
		}
		return ast.WalkContinue, nil
	})
	if bodies(got) != bodies(want) {
		t.Errorf("%q: got %q, want %q", page, got, want)
	}
}

// plainPage builds a page of pure CommonMark, with one piece for each byte.
func plainPage(choices []byte) string {
	marks := []string{"", "", "", " ", "  ", "   ", "    ", "> ", ">", "- ", "1. ", "10) ", "*   "}
	texts := []string{"```", "```", "```json", "````", "~~~", "``` `", "a", "b", "", "", "# a", "* * *", "==="}
	page := "a\n\n"
	for line := range slices.Chunk(choices[:len(choices)/3*3], 3) {
		content := texts[int(line[2])%len(texts)]
		// goldmark departs from CommonMark after an empty list item.
		if content != "" {
			page += marks[int(line[0])%len(marks)] + marks[int(line[1])%len(marks)] + content
		}
		page += "\n"
	}
	return page
}

func TestAgreesWithGoldmark(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	choices := make([]byte, 24)
	for i := 0; i < 20_000 && !t.Failed(); i++ {
		_, _ = random.Read(choices)
		compareWithGoldmark(t, plainPage(choices))
	}
}

func FuzzScan(f *testing.F) {
	f.Add([]byte("---\n---\n> 1. <A b={c}>{/* charter: schema=A */}\n\t```json {1} skip\n!!! a\n<!--\n--></A><pre>`a`"))
	f.Fuzz(func(t *testing.T, page []byte) {
		lines := strings.Split(strings.ReplaceAll(strings.ReplaceAll(string(page), "\r\n", "\n"), "\r", "\n"), "\n")
		for _, file := range []string{"a.md", "a.mdx"} {
			for _, found := range fence.Scan(file, page).Fences {
				if at := string([]rune(lines[found.Pos.Line-1])[found.Pos.Column-1:]); !strings.HasPrefix(at, "```") && !strings.HasPrefix(at, "~~~") {
					t.Errorf("no fence opens at %v", found.Pos)
				}
			}
		}
		compareWithGoldmark(t, plainPage(page))
	})
}
