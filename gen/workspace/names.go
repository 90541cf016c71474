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

// namesFile records what each Go name stands for, one name on a line, so that branches merge. It is not JSON, so that
// no glob of sources matches it. A name that extends another is indented under that one, without what they share:
//
//	Order a.yaml#/components/schemas/Order
//		State /properties/state
//			Open value open
const namesFile = "ledger/names.txt"

const namesHead = "// " + disk.Mark + `
// What each Go name stands for. charter gen stops if a name would come to stand for something else.
// An indented line continues the name above it.

`

// addNames plans the namesFile, and compares it with that of the last run.
func (p *Plan) addNames(previous string) {
	holders := p.Code.Holders()
	slices.SortFunc(holders, func(a, b gen.Holder) int { return cmp.Compare(a.Name, b.Name) })
	index := nameIndex{map[string]gen.Holder{}, map[string][]gen.Holder{}}
	for i := range holders {
		h := &holders[i]
		h.What = strings.TrimSpace(finding.Printable(h.What))
		index.byName[h.Name], index.byWhat[h.What] = *h, append(index.byWhat[h.What], *h)
	}
	text := index.format(holders)
	if len(p.Code.Originals) > 0 {
		text = append(text, "\n// These types also stand for the copies of their schemas, even if another schema comes to say the same.\n\n"...)
	}
	for _, name := range p.Code.Originals {
		text = append(text, originalMark+name+"\n"...)
	}
	p.files[namesFile] = text
	p.takenNames = index.taken(parseNames(previous))
}

// originalMark starts the lines of the namesFile that hold [gen.Output.Originals].
const originalMark = "= "

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func recordLines(record string) []string { return strings.Split(lineEnds.Replace(record), "\n") }

func recordedOriginals(record string) (names []string) {
	for _, line := range recordLines(record) {
		if name, found := strings.CutPrefix(strings.TrimSpace(line), originalMark); found {
			names = append(names, name)
		}
	}
	return names
}

// nameIndex has the holders of this run.
type nameIndex struct {
	byName map[string]gen.Holder
	byWhat map[string][]gen.Holder
}

func (x nameIndex) format(holders []gen.Holder) []byte {
	type line struct{ name, text string }
	under := map[string][]line{}
	for _, h := range holders {
		parent, rest := x.parent(h)
		under[parent] = append(under[parent], line{h.Name, h.Name[len(parent):] + " " + rest})
	}
	text := []byte(namesHead)
	var write func(parent, indent string)
	write = func(parent, indent string) {
		for _, l := range under[parent] {
			text = fmt.Appendf(text, "%s%s\n", indent, l.text)
			write(l.name, indent+"\t")
		}
	}
	write("", "")
	return text
}

// parent returns the name that h's extends, or "", and the part of h.What that its holder does not give.
func (x nameIndex) parent(h gen.Holder) (name, rest string) {
	extends := func(other gen.Holder) bool {
		return other.Name != "" && other.Name != h.Name && strings.HasPrefix(h.Name, other.Name)
	}
	if i := strings.LastIndex(h.What, " of "); i > 0 && h.What[0] != '/' {
		if base := x.byName[h.What[i+len(" of "):]]; extends(base) {
			return base.Name, h.What[:i]
		}
	}
	for i := strings.LastIndex(h.What, "/"); i > 0; i = strings.LastIndex(h.What[:i], "/") {
		if j := slices.IndexFunc(x.byWhat[h.What[:i]], extends); j >= 0 {
			return x.byWhat[h.What[:i]][j].Name, h.What[i:]
		}
	}
	return "", h.What
}

// recordedName is a line of the namesFile.
type recordedName struct {
	name, what string
	line       int
}

// parseNames reads the namesFile. In one with a merge conflict, the lines of both sides count.
func parseNames(text string) (names []recordedName) {
	var parents []recordedName
	for i, line := range recordLines(text) {
		name, what, _ := strings.Cut(strings.TrimSpace(line), " ")
		depth := len(line) - len(strings.TrimLeft(line, "\t"))
		if what == "" || strings.Trim(name, "/<|>") == "" || depth > len(parents) {
			continue
		}
		if depth > 0 {
			parent := parents[depth-1]
			name = parent.name + name
			if what[0] == '/' {
				what = parent.what + what
			} else {
				what += " of " + parent.name
			}
		}
		parents = append(parents[:depth], recordedName{name, what, i + 1})
		names = append(names, parents[depth])
	}
	return names
}

// taken reports each recorded name that has a new holder, although the recorded one still asks for it.
func (x nameIndex) taken(record []recordedName) (taken finding.List) {
	for _, r := range record {
		newcomer, held := x.byName[r.name]
		if !held || newcomer.What == r.what || !slices.ContainsFunc(x.byWhat[r.what], func(h gen.Holder) bool { return h.Wants(r.name) }) {
			continue
		}
		pos := cmp.Or(newcomer.Pos, source.Position{File: namesFile, Line: r.line, Column: 1})
		taken = append(taken, finding.Errorf(rule.NameTaken, pos, "the Go name %s stands for %s, and would come to stand for %s", r.name, r.what, newcomer.What).
			WithFix("Give the newcomer another name, such as with x-go-name. Another version of an API belongs in a project of its own.\n"+
				"To let the name pass to it, delete line %d of %s with any lines indented under it, and review the code that uses %s.", r.line, namesFile, r.name))
	}
	return taken
}
