package wire_test

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Each exponent has a scale of its own. Few bits make ties, and a power of two has neighbours that are not equally far.
func TestFloatsOfEveryExponent(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for exponent := -22; exponent < 72; exponent++ {
		for range 500 {
			mantissa := random.Uint64() >> 12 >> random.IntN(53)
			dropped := random.IntN(53)
			for _, low := range []uint64{mantissa, mantissa << dropped, ^mantissa} {
				checkFloat(t, math.Ldexp(math.Float64frombits(1023<<52|low<<12>>12), exponent))
			}
		}
	}
	for power := -8; power < 23; power++ {
		v := math.Pow10(power)
		for _, near := range []float64{v, math.Nextafter(v, 0), math.Nextafter(v, 2*v), -v} {
			checkFloat(t, near)
		}
	}
}
