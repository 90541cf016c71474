package site

import (
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown has no parser for HTML, so markup in a description is shown as the text that it is.
var markdown = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool { return p.Value == parser.NewHTMLBlockParser() })...),
		parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), func(p util.PrioritizedValue) bool { return p.Value == parser.NewRawHTMLParser() })...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)),
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignNone)), extension.Strikethrough, extension.Linkify),
)

// describe renders a description.
func (s *Site) describe(description string) template.HTML {
	html, known := s.descriptions[description]
	if !known {
		source := []byte(fromParagraphs(description))
		root := markdown.Parser().Parse(text.NewReader(source))
		confine(root, source)
		var out strings.Builder
		_ = markdown.Renderer().Render(&out, source, root) // a Builder does not fail
		html = template.HTML(out.String())
		s.descriptions[description] = html
	}
	return html
}

var safeURL = regexp.MustCompile(`(?i)^(?:https?://|mailto:)`)

// confine keeps only the links to the web and to mail. It turns an image into a link, so that reading needs no
// network, and puts headings below the page's own.
func confine(parent ast.Node, source []byte) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		confine(node, source)
		switch n := node.(type) {
		case *ast.Heading:
			n.Level = min(n.Level+1, 6)
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL && !safeURL.Match(n.URL(source)) {
				parent.ReplaceChild(parent, n, ast.NewString(n.Label(source)))
			}
		case *ast.Image:
			relink(n, n.Destination)
		case *ast.Link:
			relink(n, n.Destination)
		}
		node = next
	}
}

// relink replaces a node by a plain link with its content, or by the content alone.
func relink(node ast.Node, destination []byte) {
	parent := node.Parent()
	if _, inLink := parent.(*ast.Link); inLink || !safeURL.Match(destination) {
		for node.HasChildren() {
			parent.InsertBefore(parent, node, node.FirstChild())
		}
		parent.RemoveChild(parent, node)
		return
	}
	link := ast.NewLink()
	link.Destination = destination
	for node.HasChildren() {
		link.AppendChild(link, node.FirstChild())
	}
	if !link.HasChildren() {
		link.AppendChild(link, ast.NewString(destination))
	}
	parent.ReplaceChild(parent, node, link)
}

var (
	htmlLink   = regexp.MustCompile(`<a href="([^"<>\s]*)"[^<>]*>([^<>]*(?:<code>[^<>]*</code>[^<>]*)*)</a>`)
	simpleTags = strings.NewReplacer("<p>", "\n\n", "</p>", "\n\n", "<br>", "  \n", "<code>", "`", "</code>", "`", "<strong>", "**", "</strong>", "**",
		"<em>", "*", "</em>", "*", "<ul>", "\n", "</ul>", "\n", "<li>", "\n- ", "</li>", "")
)

// fromParagraphs turns the simplest tags into Markdown, in a description that is written as HTML from its start.
func fromParagraphs(description string) string {
	if !strings.HasPrefix(description, "<p>") {
		return description
	}
	return simpleTags.Replace(htmlLink.ReplaceAllString(description, "[$2]($1)"))
}
