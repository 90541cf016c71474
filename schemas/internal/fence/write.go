package fence

import (
	"bytes"
	"slices"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// attributes matches an info string that is one list in braces, such as {.json title="a"}.
var attributes = lazyregexp.New("(?:```|~~~)\\s*\\{\\s*\\..*\\}$")

// AddWords returns a page with words added at the end of info strings, by the opening line of their fence.
func AddWords(page []byte, words map[int]string) []byte {
	var edited []byte
	for number := 1; len(page) > 0; number++ {
		end := bytes.IndexAny(page, "\r\n")
		if end < 0 {
			end = len(page)
		}
		line := page[:end]
		if words[number] != "" {
			at := len(bytes.TrimRight(line, " \t"))
			if attributes.Match(line[:at]) {
				at = len(bytes.TrimRight(line[:at-1], " \t"))
			}
			line = slices.Concat(line[:at], []byte(" "+words[number]), line[at:])
		}
		next := min(end+1, len(page))
		if bytes.HasPrefix(page[end:], []byte("\r\n")) {
			next++
		}
		edited, page = append(append(edited, line...), page[end:next]...), page[next:]
	}
	return edited
}
