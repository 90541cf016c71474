// Package load reads OpenAPI documents and JSON Schemas into the contract model.
//
// If a source has a mistake but its meaning is clear, the loader reports a warning.
// If the meaning is not clear, it reports an error. In both cases it continues, so
// that one run shows every problem.
package load

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// Options say where sources are and what their references may reach.
type Options struct {
	// Root is the folder that sources and positions are relative to; by default
	// the current one. A $ref reaches the files under it and under the folder of each source,
	// and all files of the git repository and the Go module that hold those.
	Root string
	// FS, if set, replaces the files under Root.
	FS fs.FS
	// Dialect applies to schema files that have no $schema. The default is 2020-12.
	Dialect Dialect
	// Map gives, for each URL prefix, the folder that holds its files, relative to Root.
	Map map[string]string
	// Overlays change files before they are loaded.
	Overlays Overlays
	// Imports are each listed after those that they import.
	Imports []Import
	// RequireStatus makes it an error if a row of x-charter-errors has no status.
	RequireStatus bool
}

// Sources loads files into one contract. The contract is never nil, but it is
// incomplete if a finding is an error.
func Sources(files []string, o Options) (*model.Contract, finding.List) {
	l := newLoader(o)
	return l.run(func() { l.readSources(files) })
}

func (l *loader) readSources(files []string) {
	importedCodes, importedBody := l.readImports()
	sources := l.openSources(files)
	// Documents go first, so that a schema file that has no $schema gets the
	// dialect of the document that refers to it.
	for _, f := range sources {
		if f.OpenAPI != "" {
			l.linkComponentFiles(f)
		}
	}
	for _, f := range sources {
		if f.OpenAPI != "" {
			l.document(f)
		}
	}
	l.readOtherSources(sources)
	l.addImportedCodes(importedCodes)
	l.contract.ErrorBody = cmp.Or(l.contract.ErrorBody, importedBody)
	l.listCodesOfEveryRoute()
	l.checkOverlaysUsed()
}

// readOtherSources reads the sources that are not OpenAPI documents.
func (l *loader) readOtherSources(sources []*file) {
	for _, f := range sources {
		switch {
		case f.OpenAPI != "":
		case HasOnlyErrorCodes(f.Root):
			l.errors(l.root(f, dialect{Dialect: l.Dialect}))
		case l.schemas[f.Root] == nil && isCollection(f.Root):
			l.collection(f)
		default:
			l.schemaFile(f)
		}
	}
}

// Bytes loads a contract from one file's content. Its references reach no other file.
func Bytes(name string, data []byte) (*model.Contract, finding.List) {
	return Sources([]string{name}, Options{FS: fstest.MapFS{name: {Data: data}}})
}

// Schema loads one schema of a file, and what it refers to. The fragment is empty,
// a JSON Pointer, an anchor or a schema's name. The schema is nil if a finding is an error.
func Schema(file, fragment string, o Options) (*model.Schema, finding.List) {
	l := newLoader(o)
	var s *model.Schema
	_, findings := l.run(func() {
		l.readImports()
		for _, f := range l.openSources([]string{file}) {
			s = l.schemaAtFragment(f, fragment)
		}
	})
	if findings.Failed() {
		return nil, findings
	}
	return s, findings
}

type loader struct {
	Options
	contract *model.Contract
	findings finding.List
	// merger measures the cost of merging, and has the budget. stopped is set by [loader.stop].
	merger  model.Merger
	stopped bool
	// readDepth counts the schemas that are being read.
	readDepth int
	// hasInfo is whether a document has given the contract its title, and hasServer its server.
	hasInfo, hasServer bool
	schemes            map[string]*model.SecurityScheme
	codes              map[string]*model.ErrorCode

	// allowedFolders are the folders that references may reach, with symbolic links resolved.
	allowedFolders []string
	// searchFolders are the folders in which to look for an $id.
	searchFolders []string
	files         map[string]*file // by absolute path
	opened        []*file
	overlaid      map[string]*overlaidFile // by absolute path
	// overlaysOtherVersion is whether an entry of Overlays.Versions applies.
	overlaysOtherVersion bool
	// pathsByID lists the project's files by $id. It is nil until one is looked for.
	pathsByID map[string][]string

	ids      map[string][]*resource
	embedded map[*source.Node]*resource
	resolved map[reference]locatedNode
	// refDepth counts the references that are being followed, and hintCount the hints for broken ones.
	refDepth, hintCount int
	// causes holds those of broken references that have been reported.
	causes map[string]bool
	// keyIndexes speeds up pointers through large objects.
	keyIndexes map[*source.Node]map[string]int

	schemas map[*source.Node]*model.Schema
	// all holds every schema, and dynamicResources its resource if that has dynamic anchors.
	all              []*model.Schema
	dynamicResources map[*model.Schema]*resource
	// componentTargets maps a component that is only a $ref to another file to its target.
	// componentNames maps that target to the component's name.
	componentTargets map[*source.Node]locatedNode
	componentNames   map[*source.Node]string
	patternErrors    map[string]error
	keywordHints     map[string]string // by unknown keyword

	// These are processed after every schema has been read.
	dynamicRefs    map[*model.Schema]string // the dynamic anchor that each schema refers to
	discriminators []*discriminator
	links          []writtenLink
	schemeUses     []schemeUse
	nullable       []*model.Schema
	unusedRoots    map[*model.Schema]bool
}

func newLoader(o Options) *loader {
	o.Dialect = cmp.Or(o.Dialect, Draft2020)
	l := &loader{
		Options:          o,
		contract:         &model.Contract{},
		files:            map[string]*file{},
		ids:              map[string][]*resource{},
		embedded:         map[*source.Node]*resource{},
		resolved:         map[reference]locatedNode{},
		keyIndexes:       map[*source.Node]map[string]int{},
		schemas:          map[*source.Node]*model.Schema{},
		dynamicResources: map[*model.Schema]*resource{},
		componentTargets: map[*source.Node]locatedNode{},
		componentNames:   map[*source.Node]string{},
		patternErrors:    map[string]error{},
		keywordHints:     map[string]string{},
		dynamicRefs:      map[*model.Schema]string{},
		unusedRoots:      map[*model.Schema]bool{},
	}
	l.setAllowedFolders()
	l.eachImport(l.prepareImport)
	l.applyOverlays()
	return l
}

// schemaFile reads a source that is not an OpenAPI document.
func (l *loader) schemaFile(f *file) {
	root := l.root(f, dialect{Dialect: l.Dialect})
	switch {
	case root.Kind == source.Null:
		l.fail(rule.DocumentInvalid, root, "", "the file is empty")
	case root.Get("asyncapi") != nil:
		l.fail(rule.VersionUnsupported, root.get("asyncapi"), "", "AsyncAPI is not supported: charter reads OpenAPI and JSON Schema")
	case root.Get("overlay") != nil && root.Get("actions").Is(source.Array):
		l.warn(rule.KeywordIgnored, root.get("overlay"), "List it under overlays in charter.yaml.", "the file is an overlay, and has no effect as a source")
	case root.Get("paths") != nil && root.Get("type") == nil && root.Get("$schema") == nil:
		l.fail(rule.DocumentInvalid, root, "Add a line such as `openapi: 3.1.0`.", "the document has paths but states no OpenAPI version")
	default:
		_, reached := l.schemas[root.Node]
		f.Schema = l.namedSchema(root, baseName(f.File))
		if !reached && hasOnlyDefinitions(f.Schema) {
			l.unusedRoots[f.Schema] = true
		}
	}
}

// hasOnlyDefinitions reports whether a file's root is only a container for definitions:
// it has no assertions, or only refers to the definition that has the same name.
func hasOnlyDefinitions(s *model.Schema) bool {
	if s.Node.Get("$defs") == nil && s.Node.Get("definitions") == nil {
		return false
	}
	rest := *s
	if s.Ref != nil && strings.EqualFold(s.Ref.Name, s.Name) {
		rest.Ref = nil
	}
	return rest.Keywords() == 0
}

// schemaAtFragment reads the one schema that a fragment names in f.
func (l *loader) schemaAtFragment(f *file, fragment string) *model.Schema {
	if fragment == "" && f.OpenAPI == "" {
		l.schemaFile(f)
		return f.Schema
	}
	root := l.root(f, dialect{Dialect: l.Dialect})
	if fragment == "" {
		l.fail(rule.RefUnresolved, root, "Name one, as in "+f.File+"#/components/schemas/Order.", "an OpenAPI document is not a schema")
		return nil
	}
	if f.OpenAPI != "" {
		// A parent's discriminator selects among schemas that it does not refer to.
		l.linkComponentFiles(f)
		l.componentSchemas(root)
	}
	var names []string
	for _, container := range []locatedNode{l.components(root), root.get("$defs"), root.get("definitions")} {
		if target := container.get(fragment); target.Node != nil {
			return l.namedSchema(target, fragment)
		}
		names = append(names, container.Keys()...)
	}
	target, err := l.resolve(root, "#"+fragment)
	if err != nil {
		if !strings.Contains(fragment, "/") {
			err.message, err.fix = f.File+" has no schema or anchor called "+fragment, suggest.Hint(fragment, names)
		}
		l.failRef(root, err)
		return nil
	}
	return l.namedSchema(target, nameOf(target))
}

// finish runs the passes that need the whole graph of schemas.
func (l *loader) finish() {
	l.readUnreferencedChildren()
	l.readDynamicAnchors()
	l.resolveDiscriminators()
	l.wrapNullable()
	l.resolveDynamicRefs()
	l.checkSchemasPerValue()
	l.checkMergeCost()
	l.assignOperationIDs()
	l.resolveLinks()
	l.resolveSchemeUses()
	l.listSchemas()
	l.dropUnusedImports()
	l.completeErrors()
	l.findings = l.findings.Sorted()
	for _, f := range l.findings {
		if f.Severity != finding.Error {
			l.contract.Warnings = append(l.contract.Warnings, f)
		}
	}
}

// listSchemas fills in the documents and the named schemas, in the sources' order.
func (l *loader) listSchemas() {
	c := l.contract
	order := map[string]int{}
	for i, f := range l.opened {
		order[f.File] = i
		if f.OpenAPI == "" {
			f.Schema = l.schemas[f.Root]
		}
		if f.res != nil {
			f.MetaSchema = f.res.dialect.metaSchema()
		}
		c.Documents = append(c.Documents, &f.Document)
	}
	for _, s := range l.all {
		if l.unusedRoots[s] {
			s.Name = ""
		}
		if s.Name != "" {
			c.Schemas = append(c.Schemas, s)
		}
	}
	fromOverlay := func(s *model.Schema) int {
		if s.Pos.Document() != s.Pos.File {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(c.Schemas, func(a, b *model.Schema) int {
		return cmp.Or(order[a.Pos.Document()]-order[b.Pos.Document()], fromOverlay(a)-fromOverlay(b), a.Pos.Compare(b.Pos))
	})
}

// fail reports a problem that makes the meaning of a source unclear.
func (l *loader) fail(id rule.ID, at locatedNode, fix, format string, args ...any) {
	l.report(finding.Errorf(id, at.key, format, args...), at, fix)
}

// warn reports a problem that leaves the meaning of a source clear.
func (l *loader) warn(id rule.ID, at locatedNode, fix, format string, args ...any) {
	l.report(finding.Warnf(id, at.key, format, args...), at, fix)
}

func (l *loader) report(f finding.Finding, at locatedNode, fix string) {
	f.Fix, f.Pointer = fix, at.pointer()
	l.findings = append(l.findings, f)
}
