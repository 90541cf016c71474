// Package overlay applies OpenAPI Overlay 1.0 and 1.1 files to parsed documents.
// Each value keeps the position at which it was written, in the document or in the overlay.
package overlay

import (
	"slices"

	"github.com/theory/jsonpath"

	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Overlay is one overlay file.
type Overlay struct {
	// Extends is the URI of the document to change, or nil.
	Extends *source.Node
	actions []action
}

type action struct {
	pos    source.Position // of the target
	target *jsonpath.Path
	// One of these three is set, or remove with another, which it overrides.
	update *source.Node
	copy   *jsonpath.Path
	remove bool
}

var supportedVersion = lazyregexp.New(`^1\.[01](?:\.\d+)?$`)

// Read checks a parsed overlay file. The overlay is nil if there are findings.
func Read(root *source.Node) (*Overlay, finding.List) {
	findings := builtin.Check("overlay", root, rule.OverlayInvalid)
	if findings != nil {
		return nil, findings
	}
	if version := root.Get("overlay"); !supportedVersion.MatchString(version.Text) {
		return nil, finding.List{finding.Errorf(rule.VersionUnsupported, version.Pos, "Overlay %s is not supported", version.Text).WithFix("charter reads Overlay 1.0 and 1.1.")}
	}
	query := func(n *source.Node) *jsonpath.Path {
		if n == nil {
			return nil
		}
		path, err := jsonpath.Parse(n.Text)
		if err != nil {
			findings = append(findings, finding.Errorf(rule.OverlayInvalid, n.Pos, "%q is not a JSONPath query of RFC 9535: %v", n.Text, err).
				WithFix("Start with $, and put a key that is not a plain word in brackets, as in $.paths['/orders'].get.responses['200']."))
		}
		return path
	}
	o := &Overlay{Extends: root.Get("extends")}
	for _, n := range root.Get("actions").Items {
		a := action{pos: n.Get("target").Pos, target: query(n.Get("target")), update: n.Get("update"), copy: query(n.Get("copy")), remove: n.Get("remove").True()}
		if !a.remove && (a.update == nil) == (n.Get("copy") == nil) {
			findings = append(findings, finding.Errorf(rule.OverlayInvalid, n.Pos, "an action needs exactly one of update, copy and remove: true"))
		}
		o.actions = append(o.actions, a)
	}
	if findings != nil {
		return nil, findings
	}
	return o, nil
}

// Apply changes the documents, action by action. An action must match in at least one of them.
func (o *Overlay) Apply(documents ...*Document) (findings finding.List) {
	for _, a := range o.actions {
		matched := false
		for _, d := range documents {
			targets := d.query(a.target.Query().Segments())
			if len(targets) == 0 {
				continue
			}
			matched = true
			problem := a.apply(d, targets)
			if problem != nil {
				findings = append(findings, *problem)
			}
			if d.written > source.MaxValues {
				return findings
			}
		}
		if !matched {
			findings = append(findings, a.unmatched(documents))
		}
	}
	return findings
}

func (a action) apply(d *Document, targets []*value) *finding.Finding {
	if a.remove {
		if slices.Contains(targets, d.root) {
			return new(finding.Errorf(rule.OverlayInvalid, a.pos, "the whole document cannot be removed"))
		}
		remove(targets)
		return nil
	}
	update := a.update
	if a.copy != nil {
		from := d.query(a.copy.Query().Segments())
		if len(from) != 1 {
			return new(finding.Errorf(rule.OverlayInvalid, a.pos, "copy must select one value, and selects %d in %s", len(from), d.file))
		}
		update = d.clone(from[0].Node, 0) // a target may contain it, and change it
	}
	for _, target := range targets {
		values := update
		if target.Kind == source.Array && update.Kind != source.Array {
			values = &source.Node{Kind: source.Array, Items: []*source.Node{update}}
		}
		if problem := d.merge(target, values, update.Pos); problem != nil {
			return problem
		}
		if d.written > source.MaxValues {
			return new(finding.Errorf(rule.Limit, a.pos, "overlays write more than %d values into %s, or nest it more than %d levels deep", source.MaxValues, d.file, source.MaxDepth))
		}
	}
	return nil
}
