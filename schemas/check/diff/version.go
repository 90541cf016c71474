package diff

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// checkVersion checks that info.version was raised by at least the suggested bump.
func checkVersion(old, now *model.Contract, r *Result) {
	i := slices.IndexFunc(now.Documents, func(d *model.Document) bool { return d.OpenAPI != "" })
	if i < 0 {
		r.Report.NotChecked = append(r.Report.NotChecked, "info.version: no source is an OpenAPI document")
		return
	}
	r.Report.Checked = append(r.Report.Checked, fmt.Sprintf("info.version, from %q to %q", old.Version, now.Version))
	if !coversBump(old.Version, now.Version, r.Bump) {
		r.Report.Findings = append(r.Report.Findings, finding.Errorf(rule.VersionNotBumped, now.Documents[i].Root.Locate("/info/version"),
			"the changes call for a %s bump, but info.version went from %q to %q", r.Bump, old.Version, now.Version))
	}
}

// coversBump reports whether the step between two versions is at least the bump. Before 1.0.0, a minor
// step counts as major and a patch step as minor. A version that is not semantic, such as a date, only
// has to differ.
func coversBump(old, now string, bump Bump) bool {
	a, b := "v"+strings.TrimPrefix(old, "v"), "v"+strings.TrimPrefix(now, "v")
	if bump == None || !semver.IsValid(a) || !semver.IsValid(b) {
		return bump == None || old != now
	}
	if semver.Compare(b, a) <= 0 {
		return false
	}
	switch initial := semver.Major(a) == "v0"; {
	case semver.Prerelease(a) != "":
		return true // a pre-release makes no compatibility promise
	case bump == Major && !initial:
		return semver.Major(a) != semver.Major(b)
	case bump == Major, bump == Minor && !initial:
		return semver.MajorMinor(a) != semver.MajorMinor(b)
	}
	return true
}
