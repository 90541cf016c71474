package check_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/ledger/check"
)

func TestAModuleThatDoesNotLoadGivesGosOwnError(t *testing.T) {
	shop := newShop(t)
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOTOOLCHAIN", "local")
	t.Setenv("GOFLAGS", "-mod=readonly")
	goMod := shop.base["go.mod"]
	for want, edits := range map[string]files{
		"go mod tidy": {
			"go.mod":          goMod + "require (\na.test/outer v0.1.0\na.test/inner v0.1.0\n)\nreplace a.test/outer => ./outer\nreplace a.test/inner => ./inner\n",
			"outer/go.mod":    "module a.test/outer\ngo 1.21\nrequire a.test/inner v0.2.0\n",
			"outer/outer.go":  "package outer\nimport _ \"a.test/inner\"\n",
			"inner/go.mod":    "module a.test/inner\ngo 1.21\n",
			"inner/inner.go":  "package inner\n",
			"orders/outer.go": "package orders\nimport _ \"a.test/outer\"\n",
		},
		"requires go >= 1.999": {"go.mod": strings.Replace(goMod, "go 1.26.0", "go 1.999", 1)},
		"missing":              {"go.mod": goMod + "require a.test/gone v0.1.0\nreplace a.test/gone => ./missing\n", "orders/gone.go": "package orders\nimport _ \"a.test/gone\"\n"},
	} {
		s := shop.start(t, nil)
		s.write(edits)
		_, err := check.Run(t.Context(), s.open(), check.Options{Gates: []string{"routes"}})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "charter gen") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
