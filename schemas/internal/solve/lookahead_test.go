package solve

import (
	"slices"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
)

func TestOnlyLookAheadsThatAlwaysApplyAreSplitOff(t *testing.T) {
	for expr, want := range map[string][]term{
		`a|b`:                 {{`a|b`, true}},
		`^(?!a|[)])(?=\()(b)`: {{`^(?:a|[)])`, false}, {`^(?:\()`, true}, {`^(b)`, true}},
		`^(?!b)a|b`:           nil,
		`^(?=a)?b`:            nil,
		`(?=a)b`:              nil,
		`^(?=(a))\1`:          nil,
	} {
		if got := NewSpace(compile.New(), wire.Neutral).terms(expr); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", expr, got, want)
		}
	}
}
