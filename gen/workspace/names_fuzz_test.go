package workspace

import (
	"slices"
	"strings"
	"testing"
)

// FuzzParseNames checks that each name is reported at a line that has its end, whatever ends the lines.
func FuzzParseNames(f *testing.F) {
	f.Add(namesHead + "Order s/Order.json#\n\tState /properties/state\n\t\tOpen value open\n\n= Order\n")
	f.Add("<<<<<<< HEAD\nA a.json#\n=======\n\t\tB /b\n>>>>>>> other\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\r", "")
		lines, names := strings.Split(text, "\n"), parseNames(text)
		for _, n := range names {
			if words := strings.Fields(lines[n.line-1]); len(words) < 2 || !strings.Contains(n.name, words[0]) || n.what == "" {
				t.Errorf("%q gives %+v", text, n)
			}
		}
		for _, end := range []string{"\r\n", "\r"} {
			saved := strings.ReplaceAll(text, "\n", end)
			if !slices.Equal(parseNames(saved), names) || !slices.Equal(recordedOriginals(saved), recordedOriginals(text)) {
				t.Errorf("%q is read differently from %q", saved, text)
			}
		}
	})
}
