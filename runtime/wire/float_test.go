package wire_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/charter/charter/runtime/wire"
)

// A number close to the middle of two float64 values is where an estimated quotient would round the wrong way.
func TestNumbersBetweenTwoFloatsRoundToTheNearer(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 30_000 {
		exponent := random.IntN(27) - 10
		low := (random.Float64()*18 - 9) * math.Pow10(exponent)
		middle := new(big.Float).SetPrec(64).SetFloat64(low)
		middle.Add(middle, big.NewFloat(math.Nextafter(low, 0))).Quo(middle, big.NewFloat(2))
		text := middle.Text('f', 17-exponent)
		want, _ := strconv.ParseFloat(text, 64)
		var got float64
		if err := wire.Decode([]byte(text), nil, nil, &got); err != nil || got != want {
			t.Fatalf("%s is read as %v, not %v", text, got, want)
		}
	}
}

func TestZeroKeepsItsSign(t *testing.T) {
	var list []float64
	if err := wire.Decode([]byte(`[0,-0,0.0,-0.0,-0e3,-1e-400]`), nil, nil, &list); err != nil {
		t.Fatal(err)
	}
	if text, err := new(wire.Encoder).Encode(&list); string(text) != `[0,-0,0,-0,-0,-0]` || err != nil {
		t.Errorf("got %s, %v", text, err)
	}
}
