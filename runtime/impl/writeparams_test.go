package impl

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestHeadersThatShareBlocksStayApart(t *testing.T) {
	var texts paramTexts
	var got, want [][]string
	var text []byte
	for i := range 300 {
		text = append(text[:0], strings.Repeat(strconv.Itoa(i%10), i)...)
		got = append(got, texts.lineOf(texts.stringOf(text)))
		want = append(want, []string{string(text), "added"})
	}
	for i := range got {
		got[i] = append(got[i], "added") // as Header.Add does
	}
	for i := range got {
		if !slices.Equal(got[i], want[i]) {
			t.Fatalf("header %d is %q, want %q", i, got[i], want[i])
		}
	}
}
