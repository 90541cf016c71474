package diff_test

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/diff"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
)

func TestRealContracts(t *testing.T) {
	entries := schematest.Sources(t, "corpus")
	maps.Copy(entries, schematest.Sources(t, "schemas"))
	for name, entry := range entries {
		t.Run(name, func(t *testing.T) {
			open := func() *model.Contract {
				c, findings := load.Sources([]string{filepath.Base(entry)}, load.Options{Root: filepath.Dir(entry)})
				if findings.Failed() {
					t.Fatal(findings.Err())
				}
				return c
			}
			old, now := open(), open()
			if r := diff.Compare(old, now); len(r.Changes) > 0 || r.Bump != diff.None {
				t.Fatalf("against itself: bump %s, %q", r.Bump, messages(r))
			}

			roots := slices.Clone(now.Schemas)
			for _, op := range slices.Concat(now.Operations, now.Webhooks) {
				roots = slices.AppendSeq(roots, op.Schemas())
			}
			var all []*model.Schema
			model.Walk(func(s *model.Schema) { all = append(all, s) }, roots...)
			for _, s := range all {
				slices.Reverse(s.Properties)
				slices.Reverse(s.Enum)
				if s.Discriminator == nil {
					slices.Reverse(s.OneOf)
					slices.Reverse(s.AnyOf)
				}
				slices.Reverse(s.AllOf)
			}
			if r := diff.Compare(old, now); len(r.Changes) > 0 {
				t.Fatalf("against itself in reverse order: %q", messages(r))
			}

			random := rand.New(rand.NewPCG(1, 2))
			for range 60 {
				edit(all[random.IntN(len(all))], random)
			}
			checkDecided(t, diff.Compare(old, now))
		})
	}
}

// edit makes a change of the kind that people make.
func edit(s *model.Schema, random *rand.Rand) {
	switch heads := random.IntN(2) == 0; {
	case len(s.Enum) > 1:
		s.Enum = s.Enum[1:]
	case len(s.OneOf) > 1 && s.Discriminator == nil:
		s.OneOf = s.OneOf[1:]
	case len(s.AnyOf) > 1 && s.Discriminator == nil:
		s.AnyOf = s.AnyOf[1:]
	case len(s.Required) > 0 && heads:
		s.Required = s.Required[1:]
	case len(s.Properties) > 1 && heads:
		s.Properties = s.Properties[1:]
	case len(s.Properties) > 0:
		s.Required = append(s.Required, s.Properties[0].Name)
	case s.Types != 0 && heads:
		s.Types ^= wire.Null
	case s.Types&wire.String != 0:
		s.Length.Max, s.Length.HasMax = 40, true
	case s.Types&(wire.Integer|wire.Number) != 0:
		s.Maximum = "1000"
	case s.Types&wire.Array != 0:
		s.UniqueItems = !s.UniqueItems
	}
}

func checkDecided(t *testing.T, r *diff.Result) {
	undecided := 0
	for _, c := range r.Changes {
		if c.Kind == diff.Undecided {
			undecided++
			t.Logf("%s: undecided as a %s: %s", c.Pos, c.Role, c.Message)
		}
	}
	t.Logf("%d changes, %d undecided", len(r.Changes), undecided)
	if len(r.Changes) == 0 || undecided > len(r.Changes)/10 {
		t.Error("too few changes are found or decided")
	}
}
