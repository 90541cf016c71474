package gocode

import (
	"go/token"
	"testing"
)

// FuzzParse checks that a snippet has either a problem or both of its files.
func FuzzParse(f *testing.F) {
	f.Add("import \"a\"\nfunc (s s) f(a ...int) { ... }\nx := []int{1, ..., 2}\nvar y = x\nfunc() {}()", "var a int")
	f.Add("package a\n...", "}")
	f.Fuzz(func(t *testing.T, code, context string) {
		p := parse(token.NewFileSet(), Snippet{[]byte(code), []byte(context)})
		if len(p.problems) == 0 && (p.code == nil || p.context == nil) {
			t.Errorf("%q gives neither", code)
		}
	})
}
