package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// This file compares the extensions that change generated code, and no message.

const goNameFormat = "x-go-name went from %q to %q" + compat.BreaksCode

func (p operationPart) goName(old, now string) {
	if old != now {
		p.reportNeutral(rule.GeneratedNameChanged, goNameFormat, old, now)
	}
}

// codeExtension compares the values of an extension, which are empty where it is absent.
func (p operationPart) codeExtension(key, old, now string) {
	const changesCode = ", which changes generated code but no request"
	switch {
	case old == now:
	case old == "":
		p.reportNeutral(rule.GeneratedCodeChanged, "%s was added"+changesCode, key)
	case now == "":
		p.reportNeutral(rule.GeneratedCodeChanged, "%s was removed"+changesCode, key)
	default:
		p.reportNeutral(rule.GeneratedCodeChanged, "%s went from %s to %s"+changesCode, key, old, now)
	}
}

func flagText(set bool) string {
	if set {
		return "true"
	}
	return ""
}

// paginationText writes the block with its keys in order. p may be nil.
func paginationText(p *model.Pagination) string {
	if p == nil {
		return ""
	}
	var entries []string
	for _, m := range p.Node.Members {
		if m.Value.Text != "" {
			entries = append(entries, m.Key+": "+m.Value.Text)
		}
	}
	slices.Sort(entries)
	return "{" + strings.Join(entries, ", ") + "}"
}

// errorValue compares the Go names of a code that both revisions have.
func (c *comparison) errorValue(old, now *model.ErrorCode) {
	if old.GoName != now.GoName {
		message := fmt.Sprintf(goNameFormat, old.GoName, now.GoName)
		c.add(Change{Rule: rule.GeneratedNameChanged, Kind: Neutral, Pos: now.Pos, Message: message}, now.Code, now.Code, old.GoName, now.GoName)
	}
}
