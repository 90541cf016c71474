package server_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
	"github.com/charter/charter/runtime"
)

var (
	sales    = api.PutItemParams{Type: "view", Name: "sales"}
	getSales = api.GetItemParams{Type: "view", Name: "sales"}
	at       = runtime.Some[runtime.Version]
)

// put writes an empty item unconditionally.
func (f *fixture) put(c *api.Client, itemType, name api.Identifier) *api.Item {
	f.Helper()
	return must(c.PutItem(f.ctx, api.PutItemParams{Type: itemType, Name: name}, &api.ItemWrite{}))(f)
}

func TestItemLifecycle(t *testing.T) {
	onEach(t, func(f *fixture) {
		c := f.client("u1", "o1")
		content := api.Content{"id": json.RawMessage(`12345678901234567890.10`), "text": json.RawMessage(`"<é\u0000>"`)}
		written := must(c.PutItem(f.ctx, sales, &api.ItemWrite{Content: content, ParentVersion: at(0)}))(f)
		read := &must(c.GetItem(f.ctx, getSales))(f).Body
		if !reflect.DeepEqual(read, written) || !reflect.DeepEqual(read.Content, content) || read.Version != 1 || read.UpdatedBy != "u1" {
			f.Errorf("wrote %+v, read %+v", written, read)
		}

		written = must(f.client("u2", "o1").PutItem(f.ctx, sales, &api.ItemWrite{ParentVersion: at(1)}))(f)
		read = &must(c.GetItem(f.ctx, getSales))(f).Body
		if !reflect.DeepEqual(read, written) {
			f.Errorf("replaced it with %+v, read %+v", written, read)
		}
		remove := api.DeleteItemParams{Type: "view", Name: "sales"}
		must(c.DeleteItem(f.ctx, remove))(f)
		_, err := c.GetItem(f.ctx, getSales)
		f.wantError(err, api.ErrResourceNotFound)
		_, err = c.DeleteItem(f.ctx, remove)
		f.wantError(err, api.ErrResourceNotFound)
		f.put(c, "view", "sales")

		var history []string
		for change, err := range c.GetHistoryAll(f.ctx, api.GetHistoryParams{Type: "view", Name: "sales", Before: at(math.MaxUint64), Limit: runtime.Some[int64](3)}) {
			if err != nil {
				f.Fatal(err)
			}
			history = append(history, fmt.Sprintf("%d %s by %s on %d, content %t", change.Version, change.Action, change.ChangedBy, change.ParentVersion, change.Content != nil))
		}
		want := []string{"4 put by u1 on 0, content true", "3 delete by u1 on 2, content false", "2 put by u2 on 1, content true", "1 put by u1 on 0, content true"}
		if !slices.Equal(history, want) {
			f.Errorf("the history is %q, want %q", history, want)
		}
	})
}

func TestStaleParentIsRefusedAndLeavesNoGap(t *testing.T) {
	onEach(t, func(f *fixture) {
		c := f.client("u1", "o1")
		f.put(c, "view", "sales")
		f.put(c, "view", "sales")
		for _, stale := range []runtime.Version{0, 1, 3, math.MaxUint64} {
			_, err := c.PutItem(f.ctx, sales, &api.ItemWrite{ParentVersion: at(stale)})
			f.wantError(err, api.ErrStaleVersion)
			_, err = c.DeleteItem(f.ctx, api.DeleteItemParams{Type: "view", Name: "sales", ParentVersion: at(stale)})
			f.wantError(err, api.ErrStaleVersion)
		}
		f.wantViolation("PUT", "/metadata/items/view/sales", `{"content": {}, "parentVersion": 2}`, "/parentVersion")
		f.wantViolation("PUT", "/metadata/items/view/sales", `{"content": {}, "parent_version": "1"}`, "/parent_version")

		var writers sync.WaitGroup
		var winners atomic.Int64
		for range 10 {
			writers.Go(func() {
				if _, err := c.PutItem(f.ctx, sales, &api.ItemWrite{ParentVersion: at(2)}); err == nil {
					winners.Add(1)
				} else if !errors.Is(err, api.ErrStaleVersion) {
					f.Error(err)
				}
			})
		}
		writers.Wait()
		if next := f.put(c, "view", "other").Version; winners.Load() != 1 || next != 4 {
			f.Errorf("%d writers won and the next version is %d, want 1 and 4", winners.Load(), next)
		}
	})
}

func TestVersionsAreExactPast53Bits(t *testing.T) {
	const odd = 1<<53 + 1 // a float64 rounds it to 1<<53
	onEach(t, func(f *fixture) {
		databasetest.Exec(f, f.db, `INSERT INTO organisations (id, version) VALUES ('o1', $1)`, int64(odd-1))
		c := f.client("u1", "o1")
		f.put(c, "view", "sales")
		if _, answer := f.send(f.token("u1", "o1"), "GET", "/metadata/items/view/sales", ""); !strings.Contains(answer, `"version":"9007199254740993"`) {
			f.Errorf("got %s", answer)
		}
		_, err := c.PutItem(f.ctx, sales, &api.ItemWrite{ParentVersion: at(odd - 1)})
		f.wantError(err, api.ErrStaleVersion)
		must(c.PutItem(f.ctx, sales, &api.ItemWrite{ParentVersion: at(odd)}))(f)
		f.watch(c, api.WatchItemsParams{Since: at(odd)}, odd).want("9007199254740994 put view/sales")
	})
}

func TestListPagesInByteOrder(t *testing.T) {
	onEach(t, func(f *fixture) {
		c := f.client("u1", "o1")
		for _, name := range []api.Identifier{"b", "a.b", "B", "gone", "_", "aa", "10", "b"} {
			f.put(c, "view", name)
		}
		f.put(c, "flow", "c")
		must(c.DeleteItem(f.ctx, api.DeleteItemParams{Type: "view", Name: "gone"}))(f)

		var listed string
		params := api.ListItemsParams{Type: "view", Limit: runtime.Some[int64](3)}
		for more := true; more; more = params.After.Set {
			page := must(c.ListItems(f.ctx, params))(f)
			for _, item := range page.Items {
				listed += fmt.Sprintf("%s@%d ", item.Name, item.Version)
			}
			listed, params.After = listed+fmt.Sprintf("| %d | ", page.Version), page.Next
		}
		if want := "10@7 B@3 _@5 | 10 | a.b@2 aa@6 b@8 | 10 | "; listed != want {
			f.Errorf("got %q, want %q", listed, want)
		}
	})
}

func TestOrganisationsAreIsolated(t *testing.T) {
	onEach(t, func(f *fixture) {
		ours, theirs := f.client("u1", "o1"), f.client("u1", "o2")
		f.put(ours, "view", "sales")

		_, err := theirs.GetItem(f.ctx, getSales)
		f.wantError(err, api.ErrResourceNotFound)
		_, err = theirs.DeleteItem(f.ctx, api.DeleteItemParams{Type: "view", Name: "sales"})
		f.wantError(err, api.ErrResourceNotFound)
		list := must(theirs.ListItems(f.ctx, api.ListItemsParams{Type: "view"}))(f)
		history := must(theirs.GetHistory(f.ctx, api.GetHistoryParams{Type: "view", Name: "sales"}))(f)
		if len(list.Items) > 0 || list.Version != 0 || len(history.Changes) > 0 {
			f.Errorf("another organisation sees %+v and %+v", list, history)
		}

		stream := f.watch(theirs, api.WatchItemsParams{Since: at(0)}, 0)
		f.put(ours, "view", "secret")
		f.put(theirs, "view", "own")
		stream.want("1 put view/own")
	})
}

// What one caller may write must never break the pages and streams of the others.
func TestLargestContentComesBack(t *testing.T) {
	onEach(t, func(f *fixture) {
		c, token := f.client("u1", "o1"), f.token("u1", "o1")
		nested := func(depth int) string {
			return `{"content":{"a":` + strings.Repeat("[", depth-2) + strings.Repeat("]", depth-2) + `}}`
		}
		long := func(size int) string { return `{"content":{"a":"` + strings.Repeat("<", size-20) + `"}}` }
		for body, want := range map[string]int{
			nested(64): http.StatusOK, nested(65): http.StatusBadRequest,
			long(64 << 10): http.StatusOK, long(64<<10 + 1): http.StatusRequestEntityTooLarge,
		} {
			if status, answer := f.send(token, "PUT", "/metadata/items/view/sales", body); status != want {
				f.Errorf("%.30s of %d bytes: got %d %.200s, want %d", body, len(body), status, answer, want)
			}
		}
		must(c.GetHistory(f.ctx, api.GetHistoryParams{Type: "view", Name: "sales"}))(f)
		f.watch(c, api.WatchItemsParams{Since: at(0)}, 0).want("1 put view/sales", "2 put view/sales")
	})
}
