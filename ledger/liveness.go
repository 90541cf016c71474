package ledger

import (
	"cmp"
	"slices"

	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/ledger/internal/usage"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// CheckLiveness checks that each schema and request property is used or marked as planned.
func (a *Analysis) CheckLiveness() (finding.Report, error) {
	report := checkPlanned(a.contract)
	code, err := a.code()
	if err != nil {
		return report, err
	}
	if code.whyAbsent != "" {
		report.NotChecked = []string{"liveness: unused schemas and unread properties, because " + code.whyAbsent}
		return report, nil
	}
	if len(a.contract.Operations)+len(a.contract.Webhooks) == 0 && !code.HasOwnCode() && len(a.importers()) == 0 {
		report.NotChecked = []string{"liveness: unused schemas, because there is neither an operation nor hand-written Go to use one"}
		return report, nil
	}
	unused, err := a.checkUnused(code)
	report.Add(unused)
	if slices.Equal(a.project.Config.Generate.Parts, []string{"middleware"}) {
		report.NotChecked = append(report.NotChecked, "liveness: unread properties, because generate.parts has no types")
	} else {
		report.Add(code.checkUnread(a.contract.Schemes))
	}
	return report, err
}

func checkPlanned(c *model.Contract) (report finding.Report) {
	seen, served := map[*model.Schema]bool{}, 0
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		if op.Planned || op.CallbackOf != nil && op.CallbackOf.Planned {
			continue
		}
		served++
		// One set of seen schemas for all operations keeps this linear.
		for queue := slices.Collect(op.Schemas()); len(queue) > 0; queue = queue[1:] {
			s := queue[0]
			if seen[s] {
				continue
			}
			seen[s], queue = true, slices.AppendSeq(queue, s.Children())
			if s.Planned && s.Node != nil {
				found := finding.Errorf(rule.PlannedServed, s.Node.KeyPos("x-charter-planned"), "%s is planned, but a served operation reaches it", cmp.Or(s.Name, "#"+s.Pointer)).
					WithFix("Remove x-charter-planned, or remove the schema from %s, or mark that operation as planned too.", op.ID)
				found.Pointer = s.Pointer
				report.Findings = append(report.Findings, found)
			}
		}
	}
	report.Checked = []string{"liveness: what " + finding.Count(served, "served operation") + " can reach"}
	return report
}

// schemaLocation identifies a schema in its source. The loader may make several copies of one schema.
type schemaLocation struct{ file, pointer string }

func locationOf(s *model.Schema) schemaLocation { return schemaLocation{s.Pos.Document(), s.Pointer} }

func (a *Analysis) checkUnused(c *goCode) (finding.Report, error) {
	contract := a.contract
	roots := contract.UsedSchemas()
	for _, s := range contract.Schemas {
		if s.Planned {
			roots = append(roots, s)
		}
	}
	roots = append(roots, c.usedBy(c.Files)...)
	unused := unreachedSchemas(contract, roots)
	if len(unused) > 0 { // the tests are parsed only if they can change the result
		tests, err := c.Tests()
		if err != nil {
			return finding.Report{}, err
		}
		roots = append(roots, c.usedBy(tests)...)
		unused = unreachedSchemas(contract, roots)
	}
	report := finding.Report{Checked: []string{"liveness: the use of " + finding.Count(len(contract.Schemas), "schema")}}
	if len(unused) > 0 && a.project.Config.Generate.Exports {
		return finding.Report{NotChecked: []string{"liveness: the use of " + finding.Count(len(unused), "schema") + ", which generate.exports offers to importers elsewhere"}}, nil
	}
	if len(unused) > 0 { // likewise the search for importers
		var reached []*model.Schema
		reached, report.NotChecked = a.reachedByImporters(c)
		unused = unreachedSchemas(contract, append(roots, reached...))
	}
	for _, s := range unused {
		found := finding.Errorf(rule.SchemaUnused, keyPos(contract, s), "no operation reaches the schema %s, and no Go code uses it", s.Name).
			WithFix("Remove it, or mark it x-charter-planned: true.")
		found.Pointer = s.Pointer
		report.Findings = append(report.Findings, found)
	}
	return report, nil
}

// keyPos returns the position of the key that names s.
func keyPos(c *model.Contract, s *model.Schema) source.Position {
	tokens := source.Tokens(s.Pointer)
	i := slices.IndexFunc(c.Documents, func(d *model.Document) bool { return d.File == s.Pos.Document() })
	if i < 0 || len(tokens) == 0 {
		return s.Pos
	}
	parent := c.Documents[i].Root
	for _, token := range tokens[:len(tokens)-1] {
		parent = parent.Child(token)
	}
	if parent == nil {
		return s.Pos
	}
	return parent.KeyPos(tokens[len(tokens)-1])
}

func (c *goCode) usedBy(files []*program.File) (schemas []*model.Schema) {
	used := usage.Types(c.API, files)
	for _, t := range c.names.Types {
		if used[t.Name] {
			schemas = append(schemas, t.Schema)
		}
	}
	return schemas
}

func unreachedSchemas(c *model.Contract, roots []*model.Schema) []*model.Schema {
	reached := map[schemaLocation]bool{}
	model.Walk(func(s *model.Schema) { reached[locationOf(s)] = true }, roots...)
	imported := c.ImportedFiles()
	return slices.DeleteFunc(slices.Clone(c.Schemas), func(s *model.Schema) bool { return reached[locationOf(s)] || imported[s.Pos.Document()] })
}
