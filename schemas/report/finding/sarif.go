package finding

import (
	"bufio"
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/report/rule"
)

// sarifStyle writes SARIF 2.1.0, with all that GitHub's code scanning requires.
// The tool comes after the results, when its rules are known.
type sarifStyle struct {
	paths    *repositoryPaths
	lines    lineReader
	describe func(rule.ID) RuleText
	rules    []rule.ID
}

type object = map[string]any

// sarifEscapes keeps text from being read as a placeholder or a link (sections 3.11.5 and 3.11.6).
var sarifEscapes = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)

func sarifMessage(text string) object { return object{"text": sarifEscapes.Replace(text)} }

func (*sarifStyle) open(w *bufio.Writer) {
	fmt.Fprint(w, `{"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "runs": [{"columnKind": "unicodeCodePoints", "results": [`)
}

func (s *sarifStyle) finding(w *bufio.Writer, f Finding, first bool) {
	if !slices.Contains(s.rules, f.Rule) {
		s.rules = append(s.rules, f.Rule)
	}
	locations := []object{{"physicalLocation": s.location(f)}}
	writeItem(w, object{"ruleId": f.Rule, "level": f.Severity, "message": sarifMessage(f.withFix()), "locations": locations}, first)
}

// location is the range from the finding's position to the end of that line. GitHub
// requires one, so a finding without a line gets line 1, and one without a file gets charter.yaml.
func (s *sarifStyle) location(f Finding) object {
	f.Pos.File, f.Pos.Line, f.Pos.Column = cmp.Or(f.Pos.File, "charter.yaml"), max(f.Pos.Line, 1), max(f.Pos.Column, 1)
	uri := url.URL{Path: s.paths.of(f.Pos.File)}
	if filepath.IsAbs(uri.Path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	end := max(len(s.lines.lineOf(f))+1, f.Pos.Column)
	return object{
		"artifactLocation": object{"uri": uri.String()},
		"region":           object{"startLine": f.Pos.Line, "startColumn": f.Pos.Column, "endLine": f.Pos.Line, "endColumn": end},
	}
}

func (s *sarifStyle) close(w *bufio.Writer, sum summary) {
	rules := make([]object, len(s.rules))
	for i, id := range slices.Sorted(slices.Values(s.rules)) {
		text := s.describe(id)
		means := cmp.Or(text.Means, string(id)) // GitHub refuses an empty text
		firstSentence := strings.TrimSpace(strings.SplitAfter(means, ". ")[0])
		rules[i] = object{"id": id, "shortDescription": sarifMessage(firstSentence), "fullDescription": sarifMessage(means), "help": sarifMessage(cmp.Or(text.Fix, means))}
	}
	tool := object{"driver": object{"name": "charter", "rules": rules}}
	fmt.Fprintf(w, "\n], \"tool\": %s, \"properties\": %s}]}\n", marshal(tool), marshal(sum))
}
