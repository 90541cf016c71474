package load

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/overlay"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Overlays are OpenAPI Overlay files, which change other files before those are loaded.
// Paths are relative to [Options.Root].
type Overlays struct {
	// Files apply in order.
	Files []string
	// Sources are those of the project, whichever of them are loaded. An overlay that names
	// no file under extends changes the OpenAPI documents among them, or else all of them.
	Sources []string
	// Versions maps a file to another version of it, which is not among Sources and gets the
	// changes in its place. An action may match nothing there.
	Versions map[string]string
}

// overlaidFile is a file that overlays have changed.
type overlaidFile struct {
	root     *source.Node
	document *overlay.Document
	// findings are those of parsing it.
	findings finding.List
	// extendedAt is where an overlay names the file, or nil.
	extendedAt *source.Node
}

// applyOverlays fills l.overlaid, from which [loader.open] takes those files.
func (l *loader) applyOverlays() {
	for _, name := range l.Overlays.Files {
		o := l.readOverlay(l.abs(name))
		if o == nil {
			continue
		}
		documents := l.overlayTargets(o, l.abs(name))
		if documents == nil {
			continue // the cause has been reported
		}
		for _, f := range o.Apply(documents...) {
			if f.Rule != rule.OverlayUnmatched || !l.overlaysOtherVersion {
				l.findings = append(l.findings, f)
			}
		}
	}
}

func (l *loader) readOverlay(abs string) *overlay.Overlay {
	root, findings, err := l.parse(abs)
	if err != nil {
		l.fail(rule.FileUnreadable, locatedNode{key: source.Position{File: l.relative(abs)}}, err.fix, "%s", err.message)
	}
	l.findings = append(l.findings, findings...)
	if root == nil {
		return nil
	}
	o, findings := overlay.Read(root)
	l.findings = append(l.findings, findings...)
	return o
}

// overlayTargets returns the documents that the overlay in the file abs changes.
func (l *loader) overlayTargets(o *overlay.Overlay, abs string) []*overlay.Document {
	if name, ok := l.extendedFile(o, abs); ok {
		f, err := l.overlaidFile(name)
		if err != nil {
			l.fail(rule.OverlayInvalid, locatedNode{key: o.Extends.Pos}, err.fix, "cannot extend %s: %s", o.Extends.Text, err.message)
		}
		if f == nil {
			return nil
		}
		f.extendedAt = o.Extends
		return []*overlay.Document{f.document}
	}
	var all, documents []*overlay.Document
	for _, name := range l.Overlays.Sources {
		f, _ := l.overlaidFile(l.abs(name)) // loading the source reports the error
		if f == nil {
			return nil
		}
		all = append(all, f.document)
		if openAPIVersion(f.root) != "" {
			documents = append(documents, f.document)
		}
	}
	if documents == nil {
		return all
	}
	return documents
}

// extendedFile returns the path that an overlay names. A URL that is not mapped
// names none: it says where the project's copy came from.
func (l *loader) extendedFile(o *overlay.Overlay, abs string) (string, bool) {
	if o.Extends == nil {
		return "", false
	}
	address, _, _ := strings.Cut(o.Extends.Text, "#")
	u := resolveURL(fileURL(abs), address)
	if u.Scheme == "file" {
		return filePath(u), true
	}
	return l.mappedPath(u.String())
}

// overlaidFile parses a file for overlays, once. It returns nil if the file cannot be read or parsed.
func (l *loader) overlaidFile(abs string) (*overlaidFile, *refError) {
	if other, ok := l.Overlays.Versions[l.relative(abs)]; ok && !slices.Contains(l.Overlays.Sources, other) {
		abs, l.overlaysOtherVersion = l.abs(other), true
	}
	if f := l.overlaid[abs]; f != nil {
		return f, nil
	}
	root, findings, err := l.parse(abs)
	if root == nil {
		l.findings = append(l.findings, findings...)
		return nil, err
	}
	f := &overlaidFile{root: root, document: overlay.NewDocument(l.relative(abs), root), findings: findings}
	setKey(&l.overlaid, abs, f)
	return f, nil
}

// checkOverlaysUsed reports each overlay of a file that the whole project does not reach.
func (l *loader) checkOverlaysUsed() {
	isLoaded := func(name string) bool { return l.files[l.abs(name)] != nil && l.files[l.abs(name)].Source }
	if l.findings.Failed() || slices.ContainsFunc(l.Overlays.Sources, func(name string) bool { return !isLoaded(name) }) {
		return
	}
	for abs, f := range l.overlaid {
		if l.files[abs] == nil && f.extendedAt != nil {
			l.fail(rule.OverlayUnmatched, locatedNode{key: f.extendedAt.Pos}, "Name a source, or a file that a source refers to.",
				"%s is not part of the contract, so the overlay changes nothing", l.relative(abs))
		}
	}
}
