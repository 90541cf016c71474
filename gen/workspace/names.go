package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// namesFile records what each Go name stands for, one name on a line. It is not JSON, so that no glob of sources
// matches it.
const namesFile = "ledger/names.txt"

// addNames plans the namesFile, and compares it with that of the last run.
func (p *Plan) addNames() {
	holders := p.Code.Holders()
	slices.SortFunc(holders, func(a, b gen.Holder) int { return cmp.Compare(a.Name, b.Name) })
	text := []byte("// " + disk.Mark + "\n// What each Go name stands for. charter gen stops if a name would come to stand for something else.\n\n")
	for i := range holders {
		holders[i].What = strings.TrimSpace(finding.Printable(holders[i].What))
		text = fmt.Appendf(text, "%s %s\n", holders[i].Name, holders[i].What)
	}
	p.files[namesFile] = text
	previous, _ := p.project.ReadText(namesFile) // the comparison reports a file that cannot be read
	p.takenNames = takenNames(string(previous), holders)
}

// takenNames reports each recorded name that has a new holder, although the recorded one still asks for it.
func takenNames(record string, holders []gen.Holder) (taken finding.List) {
	byName, byWhat := map[string]gen.Holder{}, map[string][]gen.Holder{}
	for _, h := range holders {
		byName[h.Name], byWhat[h.What] = h, append(byWhat[h.What], h)
	}
	for i, line := range strings.Split(record, "\n") {
		name, what, _ := strings.Cut(strings.TrimSpace(line), " ")
		newcomer, held := byName[name]
		if !held || newcomer.What == what || !slices.ContainsFunc(byWhat[what], func(h gen.Holder) bool { return h.Wants(name) }) {
			continue
		}
		pos := cmp.Or(newcomer.Pos, source.Position{File: namesFile, Line: i + 1, Column: 1})
		taken = append(taken, finding.Errorf(rule.NameTaken, pos, "the Go name %s stands for %s, and would come to stand for %s", name, what, newcomer.What).
			WithFix("Give the newcomer another name, such as with x-go-name. Another version of an API belongs in a project of its own.\n"+
				"To let the name pass to it, delete line %d of %s, and review the code that uses %s.", i+1, namesFile, name))
	}
	return taken
}
