package markdown_test

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/charter/charter/schemas/report/markdown"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"Set `page_size`, or page_size.": "Set `page_size`, or page_size.",
		"a\n<b> {c} _d_":                 `a \<b\> \{c\} \_d\_`,
		"import x":                       "import&#32;x",
		"1. a":                           `1\. a`,
	} {
		if got := markdown.Text(text); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
	if got := markdown.Paragraphs("a\nb:\n- c\n\n\nd"); got != "a b:\n\n\\- c\n\nd" {
		t.Errorf("got %q", got)
	}
	if got := markdown.Table([]string{"A", "B"}, [][]string{{"", "b"}}); got != "| B |\n| --- |\n| b |" {
		t.Errorf("got %q", got)
	}
}

var (
	renderer     = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	expectedTags = regexp.MustCompile(`</?(p|code|table|thead|tbody|tr|th|td)>`)
)

// visible drops what escaping may change: white space, and the backticks of code.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '`' || unicode.IsSpace(r) || unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}

// FuzzTextStaysText renders text in each place, and wants to read it back with no markup.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{
		"```json\n{\n```", "<!-- charter: skip -->", "<script>a</script>", "[a](b) ![c](d)", "a | `b|c` \\|", "# a\n===\n---",
		"*a* __b__ ~~c~~ &amp;", "> a", "- a\n\n    b\n1) c", "\\`<b>`", "``<b>`", "`a``b`", "`a` `<b>\\`", "[a]: b", "+ `", "` ` + a",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		for _, escape := range []func(string) string{markdown.Text, markdown.Code, markdown.Paragraphs} {
			escaped := escape(text)
			pages := []string{escaped}
			if !strings.Contains(escaped, "\n") && escaped != "" {
				pages = append(pages, "| |\n| --- |\n| "+escaped+" |")
			}
			for _, page := range pages {
				var rendered bytes.Buffer
				if err := renderer.Convert([]byte(page), &rendered); err != nil {
					t.Fatal(err)
				}
				shown := expectedTags.ReplaceAllString(rendered.String(), "")
				if strings.Contains(shown, "<") || visible(html.UnescapeString(shown)) != visible(text) {
					t.Errorf("%q is written %q, and rendered %q", text, page, &rendered)
				}
			}
		}
	})
}
