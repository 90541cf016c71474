package app

import (
	"encoding/json"
	goruntime "runtime"
	"strings"
	"testing"

	"example.test/app/api"
)

func heap() (stats goruntime.MemStats) {
	goruntime.GC() // twice, which empties the pools
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return stats
}

func TestAListThatIsRefusedIsNotAllocated(t *testing.T) {
	text := []byte(listOf("{}")(1 << 20))
	for want, v := range map[string]json.Unmarshaler{"at most 10 items": new(api.FewWides), "past the memory": new(api.Wides)} {
		before := heap()
		err := v.UnmarshalJSON(text)
		if allocated := heap().TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), want) || allocated > 4<<20 {
			t.Errorf("%T: %v after %d bytes", v, err, allocated)
		}
	}
}

func TestAnOrdinaryListOfTheLargestSizeIsAccepted(t *testing.T) {
	var teams api.Teams
	if err := teams.UnmarshalJSON([]byte(listOf(`{"name":"a team"}`)(8 << 20))); err != nil {
		t.Error(err)
	}
}

func TestASmallValueDoesNotKeepTheTextAlive(t *testing.T) {
	small := `{"tag":"` + strings.Repeat("x", 100) + `"}`
	text := []byte(nested(20, small+`,{"tag":"`+strings.Repeat("x", 1<<20)+`"}`))
	before := heap()
	var tree api.Tree
	if err := tree.UnmarshalJSON(text); err != nil {
		t.Fatal(err)
	}
	for tree.Fork.Kids != nil {
		tree = tree.Fork.Kids[0]
	}
	if held := int(heap().HeapAlloc) - int(before.HeapAlloc); held > 1<<18 || string(must(tree.MarshalJSON())) != small {
		t.Errorf("%d bytes are held", held)
	}
	goruntime.KeepAlive(text)
}
