package app

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http/httptest"
	"reflect"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

var bodySize = flag.Int("body-size", 128<<10, "the bytes of each costly body")

func post(path, body string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest("POST", path, strings.NewReader(body)), httptest.NewRecorder()
	if r.Header.Set("Content-Type", "application/json"); path == "/form" {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	service{}.handler().ServeHTTP(w, r)
	return w
}

// joined returns as many items as fit in size bytes.
func joined(size int, separator string, item func(i int) string) string {
	var text strings.Builder
	for i := 0; ; i++ {
		next := item(i)
		if text.Len()+len(next) > size-64 {
			return strings.TrimSuffix(text.String(), separator)
		}
		text.WriteString(next + separator)
	}
}

func listOf(item string) func(int) string {
	return func(size int) string { return "[" + joined(size, ",", func(int) string { return item }) + "]" }
}

func keys(size int) string {
	return "{" + joined(size, ",", func(i int) string { return fmt.Sprintf(`"%x":1`, i) }) + "}"
}

// nested puts levels of objects around inner. Each has its tag last.
func nested(levels int, inner string) string {
	return strings.Repeat(`{"kids":[`, levels) + inner + strings.Repeat(`],"tag":"r"}`, levels)
}

const levels = 126

func leaf(i int) string { return fmt.Sprintf(`{"tag":"r%x"}`, i) }

// deep has all its bulk at the bottom, so that a decoder might read it again at each level.
func deep(leaf func(int) string, last string) func(int) string {
	return func(size int) string { return nested(levels, joined(size-21*levels, ",", leaf)+last) }
}

// chains is many deep values side by side.
func chains(size int) string {
	return nested(1, joined(size, ",", func(int) string { return nested(levels-1, `{"tag":"r"}`) }))
}

func TestCostlyBodiesStayLinear(t *testing.T) {
	same := func(int) string { return `{"tag":"r"}` }
	sibling := func(size int) string {
		return strings.Repeat(`{"kids":[{},`, levels) + joined(size-14*levels, ",", leaf) + strings.Repeat(`]}`, levels)
	}
	fields := func(format string) func(int) string {
		return func(size int) string {
			return joined(size, "&", func(i int) string { return fmt.Sprintf(format, i, strings.Repeat("x", 200)) })
		}
	}
	const eitherWay = 0 // valid, until it is past a limit
	for _, c := range []struct {
		name, path string
		body       func(size int) string
		status     int
	}{
		{"tagged deep", "/tagged", deep(same, ""), 200},
		{"tagged chains", "/tagged", chains, 200},
		{"tagged wrong", "/tagged", deep(same, ",{}"), 400},
		{"oneOf deep", "/untagged", deep(same, ""), 200},
		{"oneOf chains", "/untagged", chains, 200},
		{"oneOf wrong", "/untagged", deep(same, ",{}"), 400},
		{"anyOf deep", "/overlap", deep(same, ""), 200},
		{"anyOf chains", "/overlap", chains, 200},
		{"anyOf wrong", "/overlap", deep(same, ",{}"), 400},
		{"unique", "/unique", sibling, 200},
		{"unique wrong", "/unique", deep(leaf, ","+leaf(0)), 400},
		{"unevaluated deep", "/unevaluated", deep(same, ""), 200},
		{"unevaluated chains", "/unevaluated", chains, 200},
		{"unevaluated wrong", "/unevaluated", func(size int) string { return `{"x":1,` + chains(size - 8)[1:] }, 400},
		{"stripped", "/secrets", deep(same, ""), 200},
		{"map", "/keys", keys, 200},
		{"undeclared", "/open", keys, 200},
		{"wide", "/wides", listOf("{}"), eitherWay},
		{"wide or null", "/nullwides", listOf("null"), 200},
		{"wide inside", "/holders", listOf(`{"w":{}}`), eitherWay},
		{"backtracking", "/patterns", listOf(`"` + strings.Repeat("a", 40) + `b"`), 400},
		{"long numbers", "/numbers", listOf("7" + strings.Repeat("0", 990) + "e-700"), 200},
		{"large exponents", "/numbers", listOf("7e300"), 200},
		{"deepObject keys", "/form", fields("map[%d]=%s"), 200},
		{"deepObject unions", "/form", func(size int) string {
			return "tree[tag]=r&" + fields("tree[kids][%d][tag]=r%s%[2]s")(size-12)
		}, 200},
		{"delimited", "/form", func(size int) string { return "ids=" + joined(size, ",", func(int) string { return "1" }) }, 200},
	} {
		t.Run(c.name, func(t *testing.T) {
			cost := func(size int) float64 {
				body := c.body(size)
				var before, after goruntime.MemStats
				goruntime.GC()
				goruntime.ReadMemStats(&before)
				start := time.Now()
				w := post(c.path, body)
				elapsed := time.Since(start)
				goruntime.ReadMemStats(&after)
				if echoed := w.Body.Len(); w.Code == 200 && strings.HasSuffix(body, `"r"}`) && (echoed != len(body) || !json.Valid(w.Body.Bytes())) {
					t.Errorf("%d bytes are echoed as %d: %.300s", len(body), echoed, w.Body)
				}
				limited := w.Code == 400 && strings.Contains(w.Body.String(), `"code":"limit"`)
				if w.Code != c.status && (c.status != eitherWay || w.Code != 200 && !limited) {
					t.Errorf("got %d %.300s", w.Code, w.Body)
				}
				allocated := float64(after.TotalAlloc - before.TotalAlloc)
				if c.status != eitherWay && !poolsDropValues() && allocated > float64(600*size+4<<20) {
					t.Errorf("each byte allocates %.0f", allocated/float64(size))
				}
				t.Logf("%d bytes: %d in %v, allocating %.0f MiB", len(body), w.Code, elapsed.Round(time.Millisecond), allocated/(1<<20))
				return allocated
			}
			// Pools that are warm or cold account for the constant.
			if quarter, whole := cost(*bodySize/4), cost(*bodySize); whole > 8*quarter+8<<20 {
				t.Errorf("four times the bytes allocate %.1f times as much", whole/quarter)
			}
		})
	}
}

func TestEmptyObjectsCountAgainstMemory(t *testing.T) {
	server := service{}.handler(runtime.WithLimits(runtime.Limits{Memory: 10*int(unsafe.Sizeof(api.Wide{})) + 100}))
	for count, status := range map[int]int{10: 200, 11: 400} {
		r, w := httptest.NewRequest("POST", "/wides", strings.NewReader("["+strings.Repeat("{},", count-1)+"{}]")), httptest.NewRecorder()
		r.Header.Set("Content-Type", "application/json")
		if server.ServeHTTP(w, r); w.Code != status {
			t.Errorf("%d objects: got %d %s", count, w.Code, w.Body)
		}
	}
}

// What a handler changes deep in one branch of an anyOf is merged with what the others hold.
func TestDeepBranchesAreMerged(t *testing.T) {
	text := nested(40, joined(2000, ",", func(i int) string { return fmt.Sprintf(`{"tag":"#%d \"]}"}`, i) }))
	var v api.Unevaluated
	if err := v.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	last := &v
	for last.Variant1.Kids != nil {
		last = &last.Variant1.Kids[0]
	}
	last.Variant1.Tag.Value = "changed"
	var got, want any
	_ = json.Unmarshal([]byte(strings.Replace(text, `#0 \"]}`, "changed", 1)), &want)
	if err := json.Unmarshal(must(v.MarshalJSON()), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %.600v", err, got)
	}
}

// poolsDropValues reports whether the race detector is on. It makes a sync.Pool drop
// values at random, so only the growth of allocations can be checked, not their size.
func poolsDropValues() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
