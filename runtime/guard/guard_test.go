package guard_test

import (
	"context"
	"log/slog"
	"net/http"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
)

func TestAnOptionFitsOnlyWhereItApplies(t *testing.T) {
	for name, c := range map[string]struct {
		option                any
		server, guard, client bool
	}{
		"WithReportOnly":      {guard.WithReportOnly(), false, true, false},
		"WithKeepAlive":       {runtime.WithKeepAlive(0), true, false, false},
		"WithPrefix":          {runtime.WithPrefix("/a"), true, true, false},
		"WithLimits":          {runtime.WithLimits(runtime.Limits{}), true, true, true},
		"WithStrictResponses": {runtime.WithStrictResponses(), false, false, true},
	} {
		_, forServer := c.option.(runtime.ServerOption)
		_, forGuard := c.option.(guard.Option)
		_, forClient := c.option.(runtime.ClientOption)
		if forServer != c.server || forGuard != c.guard || forClient != c.client {
			t.Errorf("%s fits a server: %t, a guard: %t, a client: %t", name, forServer, forGuard, forClient)
		}
	}
}

func TestAPanicCutsAResponseThatHasBegun(t *testing.T) {
	for _, begins := range []bool{false, true} {
		next := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if begins {
				w.WriteHeader(http.StatusNoContent)
			}
			panic("broken")
		})
		guarded := guard.New(catalog(), next, runtime.WithLogger(slog.New(slog.DiscardHandler)))
		// Only an http.Server is asked to cut a response.
		inServer := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			guarded.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), http.ServerContextKey, new(http.Server))))
		})
		status, cut := 0, false
		func() {
			defer func() { cut = recover() == any(http.ErrAbortHandler) }()
			status = addNote(inServer, "any", "Buy tea")
		}()
		if cut != begins || !begins && status != http.StatusInternalServerError {
			t.Errorf("begun %t: cut %t, status %d", begins, cut, status)
		}
	}
}
