package project

import (
	"errors"
	"slices"
	"strconv"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// overlays returns the project's overlays for the loader. They belong to the sources that
// charter.yaml lists, even if the command line selects other files.
func (p *Project) overlays() load.Overlays {
	if len(p.Config.Overlays) == 0 {
		return load.Overlays{}
	}
	o := load.Overlays{Versions: p.versions}
	for _, pattern := range p.Config.Overlays {
		matches, err := p.Glob(pattern)
		if err != nil {
			matches = []string{pattern} // the loader reports it as missing
		}
		for _, name := range matches {
			if !slices.Contains(o.Files, name) {
				o.Files = append(o.Files, name)
			}
		}
	}
	for _, pattern := range p.Config.Node.Get("sources").Items {
		matches, _ := p.SourceFiles(pattern.Text) // Expand reports a pattern that matches nothing
		o.Sources = append(o.Sources, matches...)
	}
	slices.Sort(o.Sources)
	o.Sources = slices.DeleteFunc(slices.Compact(o.Sources), func(name string) bool { return slices.Contains(o.Files, name) })
	return o
}

// checkOverlays reports the entries of overlays that match no file.
func (p *Project) checkOverlays() (findings finding.List) {
	for i, pattern := range p.Config.Overlays {
		if _, err := p.Glob(pattern); err != nil {
			findings = append(findings, finding.Errorf(rule.ConfigInvalid, p.Config.Node.Locate("/overlays/"+strconv.Itoa(i)), "%v", err))
		}
	}
	return findings
}

// ShareOverlays prepares two files from the command line to be compared. If one is a source
// of the project, the other is taken as a version of it, and gets the same overlays.
func ShareOverlays(a, b *Project) {
	if a.selected && b.selected && len(a.Sources) == 1 && len(b.Sources) == 1 {
		a.versions = map[string]string{b.Sources[0]: a.Sources[0]}
		b.versions = map[string]string{a.Sources[0]: b.Sources[0]}
	}
}

// UseOwnOverlays takes the overlays and imports from the charter.yaml under Root, if there is one. It is for
// an old revision that is read with today's configuration.
func (p *Project) UseOwnOverlays() error {
	own := &Project{Root: p.Root, fsys: p.fsys}
	if err := own.readConfig(); err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	p.Config.Overlays, p.Config.Imports = own.Config.Overlays, own.Config.Imports
	if own.Config.Overlays != nil || own.Config.Imports != nil {
		p.Config.Node = own.Config.Node
	}
	return nil
}
