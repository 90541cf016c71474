package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

var roleNames = map[string][]Role{"request": {Request}, "response": {Response}, "both": {Request, Response}}

// standaloneRoles returns the roles that were chosen for the standalone schemas of each file: by the
// option, or else by the configuration. A file that several entries match has all their roles.
func standaloneRoles(p *project.Project, c *model.Contract, option string) (map[string][]Role, error) {
	roles := map[string][]Role{}
	if option != "" {
		if roleNames[option] == nil {
			return nil, fmt.Errorf("unknown role %q: use request, response or both", option)
		}
		for _, d := range c.Documents {
			roles[d.File] = roleNames[option]
		}
		return roles, nil
	}
	var findings finding.List
	for _, pattern := range slices.Sorted(maps.Keys(p.Config.Diff.Roles)) {
		files, err := p.SourceFiles(pattern)
		if err != nil {
			findings = append(findings, finding.Errorf(rule.ConfigInvalid, p.Config.Node.Locate("/diff/roles/"+source.Escape(pattern)), "%v", err))
		}
		for _, file := range files {
			roles[file] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(roles[file], roleNames[p.Config.Diff.Roles[pattern]]))))
		}
	}
	return roles, p.Failure(findings)
}
