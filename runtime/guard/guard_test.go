package guard_test

import (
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
