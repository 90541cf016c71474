package adopt

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charter/charter/ledger"
	"github.com/charter/charter/schemas/contract/lazyregexp"
)

func configText(d discovery, carriers []string) []byte {
	text := []byte("sources:\n")
	for _, s := range d.sources {
		if s.errors != nil {
			text = fmt.Appendf(text, "  # This source does not load. List it once `charter routes` accepts it.\n  # - %s\n", scalar(s.name))
		} else {
			text = fmt.Appendf(text, "  - %s\n", scalar(s.name))
		}
	}
	text = fmt.Appendf(text, "  - %s\ngenerate:\n  parts: [] # no Go code, only the ledger files\n%s", RowsFile, carriersText(carriers))
	if len(d.pages) > 0 {
		text = append(text, "docs:\n"...)
	}
	for _, pattern := range d.pages {
		text = fmt.Appendf(text, "  - pages: %s\n", scalar(pattern))
		if len(d.literals[pattern]) > 0 {
			text = append(text, "    literals: # * is the name of a schema\n"...)
		}
		for _, key := range d.literals[pattern] {
			text = fmt.Appendf(text, "      '%s': '*'\n", key)
		}
	}
	return text
}

func carriersText(carriers []string) string {
	if len(carriers) == 0 {
		return "errors:\n  carriers: [] # charter adopt --carrier NAME fills this in\n"
	}
	var text strings.Builder
	text.WriteString("errors:\n  carriers:\n")
	for _, name := range carriers {
		fmt.Fprintf(&text, "    - %s\n", scalar(name))
	}
	return text.String()
}

func rowsText(rows []ledger.Row) []byte {
	text := []byte("# The error codes of this service, each with the packages that may emit it.\n" +
		"# A row may also have a status and a description. After an edit, run charter gen.\nx-charter-errors:")
	if len(rows) == 0 {
		text = append(text, " {}"...)
	}
	for _, row := range rows {
		owners := make([]string, len(row.Owners))
		for i, owner := range row.Owners {
			owners[i] = scalar(owner)
		}
		text = fmt.Appendf(text, "\n  %s:\n    title: %s", scalar(row.Code), scalar(row.Title))
		if row.GoName != "" {
			text = fmt.Appendf(text, "\n    x-go-name: %s", scalar(row.GoName))
		}
		if row.Status != 0 {
			text = fmt.Appendf(text, "\n    status: %d", row.Status)
		}
		text = fmt.Appendf(text, "\n    owners: [%s]", strings.Join(owners, ", "))
	}
	return append(text, '\n')
}

var (
	plainText   = lazyregexp.New(`^[A-Za-z_]([\w./* -]*[\w*])?$`)
	yamlKeyword = lazyregexp.New(`(?i)^(true|false|null|yes|no|on|off|y|n)$`)
)

// scalar returns text as a YAML string. The escapes of Go's quoted strings are YAML's too.
func scalar(text string) string {
	if plainText.MatchString(text) && !yamlKeyword.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
