package finding

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Coverage is how much of one operation the test command reached.
type Coverage struct {
	Operation string `json:"operation"`
	// Skipped says why the operation was not tested, or is empty.
	Skipped string `json:"skipped,omitempty"`
	// Succeeded is whether a valid request was answered with 2xx.
	Succeeded bool `json:"succeeded"`
	Requests  int  `json:"requests"`
	// Statuses are those that the server sent, and Unseen the declared responses that it never sent.
	Statuses []int    `json:"statuses"`
	Unseen   []string `json:"unseen"`
	// Constraints counts the ways to violate the operation's contract, and Tested those on which the server gave a verdict.
	Constraints int `json:"constraints"`
	Tested      int `json:"tested"`
}

type operationCounts struct {
	Selected  int `json:"selected"`
	Succeeded int `json:"succeeded"`
}

func countOperations(rows []Coverage) *operationCounts {
	if rows == nil {
		return nil
	}
	counts := &operationCounts{Selected: len(rows)}
	for _, row := range rows {
		if row.Succeeded {
			counts.Succeeded++
		}
	}
	return counts
}

// writeCoverage writes a table of the operations that got a request.
func writeCoverage(w io.Writer, rows []Coverage) {
	table, heading := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), "operation\trequests\tconstraints\tstatuses\tnot seen\n"
	for _, row := range rows {
		if row.Requests > 0 {
			fmt.Fprintf(table, "%s%s\t%d\t%d of %d\t%s\t%s\n", heading, Printable(row.Operation), row.Requests, row.Tested, row.Constraints,
				strings.Trim(fmt.Sprint(row.Statuses), "[]"), cmp.Or(Printable(strings.Join(row.Unseen, " ")), "-"))
			heading = ""
		}
	}
	if heading == "" {
		fmt.Fprintln(table)
	}
	_ = table.Flush() // the printer reports an error of w
}
