package wire

import "testing"

func TestItemsAreJoinedOnlyWhileTheyKeepTheirPlaces(t *testing.T) {
	const before, other = `[{"id":1,"n":"a"},{"id":2,"n":"b"}]`, `[{"id":1,"s":1},{"id":2,"s":2}]`
	const fails = ""
	for name, c := range map[string]struct{ now, want string }{
		"one is edited":           {`[{"id":1,"n":"b"},{"id":2,"n":"b"}]`, `[{"id":1,"n":"b","s":1},{"id":2,"n":"b","s":2}]`},
		"all are edited":          {`[{"id":1,"n":"x"},{"id":2}]`, `[{"id":1,"n":"x","s":1},{"id":2,"s":2}]`},
		"swapped":                 {`[{"id":2,"n":"b"},{"id":1,"n":"a"}]`, fails},
		"swapped, one edited":     {`[{"id":2,"n":"x"},{"id":1,"n":"a"}]`, fails},
		"swapped, both edited":    {`[{"id":2,"n":"x"},{"id":1,"n":"y"}]`, fails},
		"swapped, numbered again": {`[{"id":1,"n":"b"},{"id":2,"n":"a"}]`, fails},
		"one removed, one added":  {`[{"id":2,"n":"b"},{"id":3,"n":"c"}]`, fails},
		"one replaced":            {`[{"id":3,"n":"c"},{"id":2,"n":"b"}]`, fails},
		"items of another type":   {`[1,[2]]`, fails},
		"nothing left to tell by": {`[{},{}]`, fails},
	} {
		for _, swap := range []bool{false, true} {
			first, second := revision{[]byte(c.now), []byte(before)}, unedited([]byte(other))
			if swap {
				first, second = second, first
			}
			e := new(Encoder)
			got := e.mergeRevisions(0, first, second).now
			if (e.err != nil) != (c.want == fails) || e.err == nil && FingerprintOf(got) != FingerprintOf([]byte(c.want)) {
				t.Errorf("%s: got %s, %v", name, got, e.err)
			}
		}
	}
}
