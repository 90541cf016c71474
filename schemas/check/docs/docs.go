// Package docs checks the code fences of Markdown and MDX pages against a contract.
package docs

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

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
	// Examples is empty for a fence that is not bound. It has one for each message, command or value.
	Examples []Example

	suggestion string // a marker
}

// Outcome says whether a fence was checked.
type Outcome uint8

// Checked means that the fence was compared with the contract, or compiled. One that does not parse is Unchecked.
const (
	Checked Outcome = iota
	Skipped
	Unchecked
)

// Revision rises when the gate starts to find errors that it used to miss. Those have it as their
// [finding.Finding.Revision].
const Revision = 1

// Options say what [Check] reports beyond its findings.
type Options struct {
	// Suggest adds a note for each unbound fence that clearly fits one marker.
	Suggest bool
	// Verbose ranks the pages by their unchecked fences.
	Verbose bool
}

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

// Check is the docs gate. Each unchecked fence gets a [finding.Note]. An error means that a page cannot
// be read, or that the go command failed.
func Check(ctx context.Context, p *project.Project, c *model.Contract, o Options) (finding.Report, error) {
	if len(p.Config.Docs) == 0 {
		return finding.Report{NotChecked: []string{"docs: " + project.ConfigFile + " lists no pages"}, Fences: new(finding.FenceCounts)}, nil
	}
	k := newChecker(c, compile.New())
	pages, err := k.read(p, o.Suggest)
	if err != nil {
		return finding.Report{}, err
	}
	if err := k.compileGo(ctx, p.Root); err != nil {
		return finding.Report{Findings: k.findings}, err
	}
	report := summarize(pages, o.Verbose)
	report.Findings = k.findings
	return report, nil
}

// Read checks the project's pages, but compiles no Go. It returns them sorted by name, with what each
// fence is bound to.
func Read(p *project.Project, c *model.Contract) ([]Page, finding.List, error) {
	k := newChecker(c, compile.New())
	pages, err := k.read(p, false)
	return pages, k.findings, err
}

func (k *checker) read(p *project.Project, suggest bool) (pages []Page, err error) {
	selected := k.selectPages(p)
	for _, file := range slices.Sorted(maps.Keys(selected)) {
		text, err := p.ReadText(file)
		if err != nil {
			return nil, fmt.Errorf("cannot read the page %s: %w", file, err)
		}
		pages = append(pages, k.checkPage(file, text, &pageState{settings: selected[file], suggest: suggest}))
	}
	return pages, nil
}

// pageState is what the fences of one page share.
type pageState struct {
	settings
	suggest bool
	// lastRequest is the last request that a fence showed. It is zero if that matched no route.
	lastRequest Example
}

func (k *checker) checkPage(file string, text []byte, state *pageState) Page {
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
		fc := k.newFenceCheck(f, state)
		outcome := fc.run()
		page.Fences = append(page.Fences, Fence{Line: f.Pos.Line, Outcome: outcome, Examples: fc.examples, suggestion: fc.suggestion})
		if n := len(fc.examples); n > 0 && fc.examples[n-1].Operation != nil && fc.examples[n-1].Status == "" {
			state.lastRequest = fc.examples[n-1]
		} else if fc.showsRequest {
			state.lastRequest = Example{}
		}
	}
	return page
}
