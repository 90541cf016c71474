package ledger

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/ledger/internal/emission"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// site is an emission in any module. Its Folder is relative to the module of the code's project, as owners are.
type site struct {
	emission.Emission
	position source.Position
}

func (e *emitters) sitesOf(declaring *gomod.Module, emissions []emission.Emission) (sites []site) {
	for _, at := range emissions {
		at.Folder = declaring.Folder(filepath.Join(e.Module.Dir, at.Folder))
		sites = append(sites, site{at, e.Position(at.Pos)})
	}
	return sites
}

func (e *emitters) checkOwners(row *model.ErrorCode, emissions []site, others importerModules) (report finding.Report) {
	emitting := map[string]bool{}
	for _, at := range emissions {
		emitting[at.Folder] = true
		if !slices.ContainsFunc(row.Owners, func(owner model.Mention) bool { return ownerFolder(owner) == at.Folder }) {
			report.Findings = append(report.Findings,
				finding.Errorf(rule.ErrorUnlistedOwner, at.position, "%s emits %s in %s, but is not among its owners", at.Folder, row.Code, at.Function).
					WithFix("Call an owner instead, or add %s to the owners at %s.", at.Folder, row.Pos))
		}
	}
	notChecked := func(folder, reason string) {
		report.NotChecked = append(report.NotChecked, fmt.Sprintf("errors: whether %s emits %s, because %s", folder, row.Code, reason))
	}
	switch {
	case len(row.Owners) > 0 || len(emissions) > 0:
	case row.Computed:
		notChecked("any package", "its row says that it is computed")
	default:
		report.Findings = append(report.Findings, finding.Errorf(rule.ErrorUnused, row.Pos, "nothing emits %s", row.Code).
			WithFix("Remove %s, or %s from a package and list that as its owner.", e.rowAndLeftovers(row), e.howToEmit(row)))
	}
	for _, owner := range row.Owners {
		name := ownerFolder(owner)
		outside := strings.HasPrefix(name, "../") && missingFolderFix(e.Program, name) == "" ||
			slices.ContainsFunc(e.Nested, func(module string) bool { return strings.HasPrefix(name+"/", module+"/") })
		switch {
		case emitting[name]:
		case outside && (e.generated == nil || e.carried != nil || !others.hold(filepath.Join(e.Module.Dir, name))): // carriers are not followed there
			notChecked(name, "it is in another module")
		case row.Computed && missingFolderFix(e.Program, name) == "", e.carried.MayCompute(name, row.Code), e.inBodies.MayCompute(name, row.Code):
			notChecked(name, "it may compute the code at run time")
		default:
			report.Findings = append(report.Findings, finding.Errorf(rule.ErrorUnused, owner.Pos, "%s is an owner of %s, but does not emit it", owner.Name, row.Code).
				WithFix("%s", e.ownerFix(name, row, len(emissions) > 0)))
		}
	}
	return report
}

func (e *emitters) ownerFix(owner string, row *model.ErrorCode, emittedElsewhere bool) string {
	if missing := missingFolderFix(e.Program, owner); missing != "" {
		return missing
	}
	removable := e.rowAndLeftovers(row)
	if emittedElsewhere {
		removable = "the owner"
	}
	return fmt.Sprintf("Remove %s, or %s from that package. Comparisons and tests do not count.", removable, e.howToEmit(row))
}

// rowAndLeftovers names what to remove if nothing emits a code.
func (e *emitters) rowAndLeftovers(row *model.ErrorCode) string {
	if e.carried == nil || e.carried.ByName[row.Code] == nil {
		return "the row"
	}
	return fmt.Sprintf("the row and the unused declaration at %s", e.Position(e.carried.ByName[row.Code].Mentions[0].Node().Pos()))
}

func (e *emitters) howToEmit(row *model.ErrorCode) string {
	if e.generated == nil || row.Status == 0 {
		return "give the code to a carrier"
	}
	return "return " + e.generated.errorName(row.Code)
}

// ownerFolder returns an owner in the form of [program.File.Folder].
func ownerFolder(owner model.Mention) string {
	return path.Clean(strings.ReplaceAll(owner.Name, `\`, "/"))
}
