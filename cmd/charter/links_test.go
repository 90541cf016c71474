package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// TestManualLinks checks that each link leads to a file and a heading, and that the index lists each page.
func TestManualLinks(t *testing.T) {
	t.Chdir("../..")
	pages, err := doublestar.FilepathGlob("{*.md,docs/*.md,docs/rules/*.md,examples/*/*.md}")
	if err != nil {
		t.Fatal(err)
	}
	links, anchors := map[string][]string{}, map[string][]string{}
	for _, page := range pages {
		links[page], anchors[page] = linksAndAnchors(t, page)
	}
	index := filepath.Join("docs", "README.md")
	for _, page := range pages {
		if filepath.Dir(page) == "docs" && page != index && !slices.Contains(links[index], filepath.Base(page)) {
			t.Errorf("%s does not list %s", index, page)
		}
		for _, link := range links[page] {
			name, anchor, _ := strings.Cut(link, "#")
			target := page
			if name != "" {
				target = filepath.Join(filepath.Dir(page), name)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors[target], anchor) {
				t.Errorf("%s: the link %s leads nowhere", page, link)
			}
		}
	}
}

var notInAnchor = regexp.MustCompile(`[^a-z0-9 _-]`)

// linksAndAnchors returns a page's relative links, and the anchors that GitHub gives its headings.
func linksAndAnchors(t *testing.T, page string) (links, anchors []string) {
	content, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(content)), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the walker cannot fail
		if link, ok := node.(*ast.Link); ok && entering && !strings.Contains(string(link.Destination), "://") {
			links = append(links, string(link.Destination))
		}
		if heading, ok := node.(*ast.Heading); ok && entering {
			title := notInAnchor.ReplaceAllString(strings.ToLower(string(heading.Lines().Value(content))), "")
			anchors = append(anchors, strings.ReplaceAll(title, " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return links, anchors
}
