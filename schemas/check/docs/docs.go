// Package docs checks the code fences of Markdown and MDX pages against a contract.
package docs

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/fence"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Page is one page that was read.
type Page struct {
	File   string
	Text   []byte
	Fences []Fence
}

// Fence is one code fence, with the result of its check.
type Fence struct {
	// Line is the opening line.
	Line    int
	Outcome Outcome
	// Examples is empty for a fence that is not bound. Only a fence with
	// several HTTP messages or YAML documents has more than one.
	Examples []Example
}

// Outcome says whether a fence was checked.
type Outcome uint8

// A fence that has a finding counts as Checked.
const (
	Checked Outcome = iota
	Skipped
	Unchecked
)

// Example is a value or a request that a fence shows.
type Example struct {
	// Operation is set if the fence shows its request, or its response with that Status.
	Operation *model.Operation
	Status    string
	// Schema describes Value. If a tag selected a branch of a union, it is that branch. Both are nil for a
	// request with no JSON body.
	Schema *model.Schema
	Value  *source.Node
}

// Check is the docs gate. Each unchecked fence gets a [finding.Note]. An error means that a page cannot be read.
func Check(p *project.Project, c *model.Contract) (finding.Report, error) {
	if len(p.Config.Docs) == 0 {
		return finding.Report{NotChecked: []string{"docs: " + project.ConfigFile + " lists no pages"}}, nil
	}
	pages, findings, err := Read(p, c)
	if err != nil {
		return finding.Report{}, err
	}
	var counts [Unchecked + 1]int
	for _, page := range pages {
		for _, f := range page.Fences {
			counts[f.Outcome]++
		}
	}
	report := finding.Report{Findings: findings, Checked: []string{fmt.Sprintf("docs: %s checked in %s, %d skipped, %d unchecked",
		finding.Count(counts[Checked], "fence"), finding.Count(len(pages), "page"), counts[Skipped], counts[Unchecked])}}
	if counts[Unchecked] > 0 {
		report.NotChecked = []string{"docs: " + finding.Count(counts[Unchecked], "fence") + " bound to nothing (--verbose lists them)"}
	}
	return report, nil
}

// Read checks the project's pages. It returns them sorted by name, with what each fence is bound to.
func Read(p *project.Project, c *model.Contract) ([]Page, finding.List, error) {
	k := newChecker(c, compile.New())
	unions := k.selectPages(p)
	var pages []Page
	for _, file := range slices.Sorted(maps.Keys(unions)) {
		text, err := p.ReadText(file)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read the page %s: %w", file, err)
		}
		pages = append(pages, k.page(file, text, unions[file]))
	}
	return pages, k.findings, nil
}

// selectPages returns each page with the unions of all the entries that match it.
func (k *checker) selectPages(p *project.Project) map[string][]*union {
	pages := map[string][]*union{}
	for _, entry := range p.Config.Docs {
		files, err := p.Glob(entry.Pages)
		if err != nil { // a folder stands for the pages under it
			if under, _ := p.Glob(entry.Pages + "/**"); under != nil {
				files, err = slices.DeleteFunc(under, isNotPage), nil
			}
		}
		// A glob such as docs/* also matches images.
		if len(files) != 1 || strings.ContainsAny(path.Base(entry.Pages), "*?") {
			files = slices.DeleteFunc(files, isNotPage)
		}
		if err == nil && len(files) == 0 {
			err = fmt.Errorf("%s matches no Markdown or MDX page", entry.Pages)
		}
		if err != nil {
			k.findings = append(k.findings, finding.Errorf(rule.DocsConfig, entry.Pos, "%v", err).
				WithFix("Write a page's path or a glob, such as docs/**/*.md."))
		}
		unions := k.pageUnion(entry)
		for _, file := range files {
			pages[file] = append(pages[file], unions...)
		}
	}
	return pages
}

func isNotPage(file string) bool {
	return !slices.Contains([]string{".md", ".mdx", ".markdown", ".mdoc"}, strings.ToLower(path.Ext(file)))
}

// pageUnion returns the entry's union, if it has one with a tag.
func (k *checker) pageUnion(entry project.Docs) []*union {
	if entry.Union == "" {
		return nil
	}
	s, problem := k.names.schema(entry.Union)
	if problem != nil {
		k.findings = append(k.findings, problem.at(rule.DocsConfig, entry.UnionPos))
		return nil
	}
	u := k.union(s)
	if u == nil {
		k.findings = append(k.findings, finding.Errorf(rule.DocsConfig, entry.UnionPos, "%s has no tag that tells its branches apart", entry.Union).
			WithFix("Give every branch a const or an enum under one key, or add a discriminator."))
		return nil
	}
	return []*union{u}
}

func (k *checker) page(file string, text []byte, unions []*union) Page {
	page := Page{File: file, Text: text}
	// UTF-16 with no byte order mark would otherwise pass as a page with no fences.
	if at := bytes.IndexByte(text, 0); at >= 0 {
		k.findings = append(k.findings, finding.Errorf(rule.DocsSyntax, source.NewLocator(file, text).At(at),
			"the page's encoding is not UTF-8, nor UTF-16 with a byte order mark").WithFix("Save it as UTF-8."))
		return page
	}
	scanned := fence.Scan(file, text)
	for _, pos := range scanned.UnusedMarkers {
		k.findings = append(k.findings, finding.Errorf(rule.DocsMarker, pos, "the marker binds nothing: no fence follows it").
			WithFix("Write it as a comment right above a fence. Only blank lines and other comments may come between them."))
	}
	for _, f := range scanned.Fences {
		check := fenceCheck{checker: k, fence: f, pageUnions: unions}
		outcome := check.run()
		page.Fences = append(page.Fences, Fence{Line: f.Pos.Line, Outcome: outcome, Examples: check.examples})
	}
	return page
}
