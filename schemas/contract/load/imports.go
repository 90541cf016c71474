package load

import (
	"cmp"
	"slices"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
)

// Import is another project that a contract builds on. Its files are read with its own settings, so that
// they mean the same in both. The contract gains its error codes, its error body if it has none itself, and those of its schemas that it reaches.
type Import struct {
	// Sources and the paths in Options are relative to the importer's Root.
	Sources []string
	Options Options
}

// eachImport calls read with the settings of each import in place of the loader's own. Only its errors are kept,
// since each project reports its own warnings.
func (l *loader) eachImport(read func(sources []string)) {
	own, ownFindings := l.Options, l.findings
	l.findings = nil
	for _, imported := range own.Imports {
		l.Options = imported.Options
		l.Root, l.FS = own.Root, own.FS
		read(imported.Sources)
	}
	l.Options, l.findings = own, append(ownFindings, l.findings.Errors()...)
}

// prepareImport lets references reach an import's files, and applies its overlays to them.
func (l *loader) prepareImport(sources []string) {
	for _, dir := range l.Map {
		l.allowFolder(l.abs(dir))
	}
	for _, name := range slices.Concat(sources, l.Overlays.Files) {
		l.allowSource(l.abs(name))
	}
	l.applyOverlays()
}

// readImports reads the schemas of the imports, and returns their error codes and the error body of the last that has one.
func (l *loader) readImports() (codes []*model.ErrorCode, body *model.ErrorBody) {
	l.eachImport(func(sources []string) {
		l.readImport(sources)
		body, l.contract.ErrorBody = cmp.Or(l.contract.ErrorBody, body), nil
	})
	codes, l.contract.Errors, l.codes = l.contract.Errors, nil, nil
	return codes, body
}

func (l *loader) readImport(names []string) {
	sources := l.openSources(names)
	for _, f := range sources {
		if f.OpenAPI != "" {
			l.linkComponentFiles(f)
		}
	}
	for _, f := range sources {
		if f.OpenAPI != "" {
			l.errors(f.res.root)
			l.componentSchemas(f.res.root)
		}
	}
	l.readOtherSources(sources)
	for _, f := range l.opened {
		f.Source, f.Imported = false, true
	}
}

// addImportedCodes adds the codes of the imports. Their owners are for those projects to check.
func (l *loader) addImportedCodes(codes []*model.ErrorCode) {
	for _, code := range codes {
		code.Owners = nil
		l.addErrorCode(locatedNode{key: code.Pos}, code)
	}
}

// dropUnusedImports removes the imported schemas that the contract does not reach, and the warnings about imported files.
func (l *loader) dropUnusedImports() {
	if len(l.Imports) == 0 {
		return
	}
	c := l.contract
	imported := c.ImportedFiles()
	roots := slices.DeleteFunc(slices.Clone(l.all), func(s *model.Schema) bool { return imported[s.Pos.Document()] })
	roots = append(roots, c.UsedSchemas()...)
	for component, target := range l.componentTargets {
		if s := l.schemas[target.Node]; s != nil && !imported[component.Pos.Document()] {
			roots = append(roots, s)
		}
	}
	reached := map[*model.Schema]bool{}
	model.Walk(func(s *model.Schema) { reached[s] = true }, roots...)
	c.Schemas = slices.DeleteFunc(c.Schemas, func(s *model.Schema) bool { return !reached[s] })
	l.findings = slices.DeleteFunc(l.findings, func(f finding.Finding) bool { return f.Severity != finding.Error && imported[f.Pos.Document()] })
}
