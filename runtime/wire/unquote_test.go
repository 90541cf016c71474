package wire_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
)

// Each bound of a byte's range is met at every place of a long run of one script.
func TestRunsOfOneScriptEndAtAnyFault(t *testing.T) {
	for _, char := range []string{"a", "\u0080", "ж", "\u07ff", "\u0800", "ह", "\u1000", "港", "\ucfff", "\ud7ff", "\ue000", "\uffff", "📦"} {
		run := []byte(strings.Repeat(char, 76/len(char)))
		for i, was := range run {
			for _, run[i] = range []byte("\x00\n \"\\\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xec\xed\xee\xef\xf0\xf4\xf5\xff") {
				checkString(t, string(run))
				checkDecoder(t, []byte(`"`+string(run)+`"`))
			}
			run[i] = was
			checkString(t, string(run[:i]))
		}
	}
}

func TestEscapesAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	good := []string{"a", " ", "some plain words, more than thirty-two bytes", "é", "港の朝", `\n`, `\"`, `\\`, `\/`, `\u0000`, `\u007F`, `\u0080`, `\u07ff`, `\u0800`, `\uFFFD`}
	bad := []string{`\`, `\x`, `\u12`, `\u12g4`, `\U0041`, `\ud83d`, `\udc00`, `\ud83d\u0041`, `\ud83d\n`, "\n", "\xe6\xb8", `"`}
	for range 20_000 {
		text := []byte{'"'}
		for range random.IntN(1 << random.IntN(7)) {
			switch n := random.IntN(100); {
			case n == 0:
				text = append(text, bad[random.IntN(len(bad))]...)
			case n < 40:
				for _, unit := range utf16.AppendRune(nil, random.Int32N(1<<(8+random.IntN(13)))) {
					text = fmt.Appendf(text, `\u%04x`, unit)
				}
			default:
				text = append(text, good[random.IntN(len(good))]...)
			}
		}
		checkDecoder(t, text)
		checkDecoder(t, append(text, `"            `[:1+random.IntN(12)]...))
	}
}
