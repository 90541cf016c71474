package server_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/runtime"
)

var patchSales = api.PatchItemParams{Type: "view", Name: "sales"}

func TestPatchAndETags(t *testing.T) {
	onEach(t, func(f *fixture) {
		c := f.client("u1", "o1")
		_, err := c.PatchItem(f.ctx, patchSales, api.Content{})
		f.wantError(err, api.ErrResourceNotFound)
		must(c.PutItem(f.ctx, sales, &api.ItemWrite{Content: api.Content{"a": json.RawMessage(`{"b":1.10,"c":2}`), "d": json.RawMessage(`3`)}}))(f)

		get, patch := getSales, patchSales
		get.IfNoneMatch = runtime.Some(must(c.GetItem(f.ctx, get))(f).Headers.ETag)
		_, err = c.GetItem(f.ctx, get)
		f.wantError(err, runtime.ErrNotModified)

		patch.IfMatch = get.IfNoneMatch
		must(c.PatchItem(f.ctx, patch, api.Content{"a": json.RawMessage(`{"c":null}`), "d": json.RawMessage(`null`)}))(f)
		_, err = c.PatchItem(f.ctx, patch, api.Content{})
		f.wantError(err, api.ErrPreconditionFailed)

		read := must(c.GetItem(f.ctx, get))(f)
		if text := string(must(read.Body.Content.MarshalJSON())(f)); text != `{"a":{"b":1.10}}` || read.Headers.ETag != `"2"` {
			f.Errorf("read %s with the tag %s", text, read.Headers.ETag)
		}
	})
}

func TestPatchesCannotGrowAnItemWithoutLimit(t *testing.T) {
	onEach(t, func(f *fixture) {
		c, large := f.client("u1", "o1"), json.RawMessage(`"`+strings.Repeat("x", 40<<10)+`"`)
		must(c.PutItem(f.ctx, sales, &api.ItemWrite{Content: api.Content{"a": large}}))(f)
		_, err := c.PatchItem(f.ctx, patchSales, api.Content{"b": large})
		f.wantError(err, api.ErrPayloadTooLarge)
	})
}

func TestConcurrentPatchesAllApply(t *testing.T) {
	onEach(t, func(f *fixture) {
		c := f.client("u1", "o1")
		f.put(c, "view", "sales")
		var writers sync.WaitGroup
		for i := range 8 {
			writers.Go(func() {
				_, err := c.PatchItem(f.ctx, patchSales, api.Content{strconv.Itoa(i): json.RawMessage(`true`)})
				f.wantError(err, nil)
			})
		}
		writers.Wait()
		if content := must(c.GetItem(f.ctx, getSales))(f).Body.Content; len(content) != 8 {
			f.Errorf("the content is %s", content)
		}
	})
}
