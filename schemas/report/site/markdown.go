package site

import (
	"html/template"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/charter/charter/schemas/contract/lazyregexp"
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

// prose is a parsed description.
type prose struct {
	source []byte
	root   ast.Node
	// anchors are those of its headings.
	anchors map[string]bool
}

func parseDescription(description string) prose {
	d := prose{source: []byte(fromParagraphs(description)), anchors: map[string]bool{}}
	d.root = markdown.Parser().Parse(text.NewReader(d.source))
	for node := d.root.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindHeading {
			continue
		}
		if anchor := headingAnchor(string(node.Lines().Value(d.source))); !d.anchors[anchor] {
			d.anchors[anchor] = true
			node.SetAttributeString("id", []byte(anchor))
		}
	}
	return d
}

var notInAnchor = lazyregexp.New(`[^\pL\pN]+`)

// headingAnchor has a prefix, so that no heading takes an ID that the scripts use.
func headingAnchor(title string) string {
	return "section-" + strings.Trim(notInAnchor.ReplaceAllString(strings.ToLower(title), "-"), "-")
}

// describe renders a description.
func (s *Site) describe(description string) template.HTML {
	html, known := s.descriptions[description]
	if !known {
		d := parseDescription(description)
		s.confine(d, d.root)
		var out strings.Builder
		_ = markdown.Renderer().Render(&out, d.source, d.root) // a Builder does not fail
		html = template.HTML(out.String())
		s.descriptions[description] = html
	}
	return html
}

var safeURL = lazyregexp.New(`(?i)^(?:https?://|mailto:)`)

// address returns where a link in d leads, or "" if that is not the web, mail or a place in the site.
func (s *Site) address(d prose, destination string) string {
	if safeURL.MatchString(destination) {
		return destination
	}
	fragment, isLocal := strings.CutPrefix(destination, "#")
	if !isLocal {
		return ""
	}
	title, _ := url.PathUnescape(path.Base(fragment)) // if it is malformed, it finds no heading
	anchor := headingAnchor(title)
	isHeading := !strings.Contains(fragment, "/") || strings.Contains(fragment, "section/")
	switch {
	case isHeading && d.anchors[anchor]:
		return "#" + anchor
	case isHeading && s.overview().anchors[anchor]:
		return "index.html#" + anchor
	}
	if p := s.view.Target(fragment); p != nil {
		return href(p)
	}
	return ""
}

// confine keeps only the links that have an address. It turns an image into a link, so that reading needs no
// network, and puts headings below the page's own.
func (s *Site) confine(d prose, parent ast.Node) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		s.confine(d, node)
		switch n := node.(type) {
		case *ast.Heading:
			n.Level = min(n.Level+1, 6)
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL && !safeURL.Match(n.URL(d.source)) {
				parent.ReplaceChild(parent, n, ast.NewString(n.Label(d.source)))
			}
		case *ast.Image:
			relink(n, s.address(d, string(n.Destination)))
		case *ast.Link:
			relink(n, s.address(d, string(n.Destination)))
		}
		node = next
	}
}

// relink replaces a node by a plain link with its content, or by the content alone.
func relink(node ast.Node, address string) {
	parent := node.Parent()
	if _, inLink := parent.(*ast.Link); inLink || address == "" {
		for node.HasChildren() {
			parent.InsertBefore(parent, node, node.FirstChild())
		}
		parent.RemoveChild(parent, node)
		return
	}
	link := ast.NewLink()
	link.Destination = []byte(address)
	for node.HasChildren() {
		link.AppendChild(link, node.FirstChild())
	}
	if !link.HasChildren() {
		link.AppendChild(link, ast.NewString(link.Destination))
	}
	parent.ReplaceChild(parent, node, link)
}

var (
	htmlLink   = lazyregexp.New(`<a href="([^"<>\s]*)"[^<>]*>([^<>]*(?:<code>[^<>]*</code>[^<>]*)*)</a>`)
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
