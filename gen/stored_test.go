package gen_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
)

// A stored value is refused or kept, however invalid it is. A patched value is valid, and is what the RFC says.
func TestStoredAndPatchedValuesOfRandomSchemas(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{}
	var sources []string
	var trips []trip
	for seed := *firstSeed; seed < *firstSeed+*seeds/2; seed++ {
		random, name := schematest.New(seed), fmt.Sprint("Seed", seed)
		text := random.Schema()
		files[name+"Value.json"] = &fstest.MapFile{Data: text}
		files[name+".json"] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"type":"object","properties":{"v":{"$ref":"%sValue.json"}}}`, name)}
		sources = append(sources, name+".json")
		for range 40 {
			value := fmt.Sprintf(`{"v":%s}`, random.Value(text))
			trips = append(trips, trip{name, value}, trip{name + "/Stored", value}, trip{name + "/Patched", fmt.Sprintf(`[%s,{"v":%s}]`, value, random.Value(text))})
		}
	}
	contract, findings := load.Sources(sources, load.Options{FS: files})
	if findings.Failed() {
		t.Fatal(findings)
	}
	compiler, roots := compile.New(), map[string]*model.Schema{}
	for _, s := range contract.Schemas {
		roots[s.Name] = s
	}

	results, outdated, patched := roundTrips(t, contract, trips), 0, 0
	failed := map[string]bool{}
	for i := 0; i < len(trips); i += 3 {
		name, value, strict, stored, result := trips[i].typeName, []byte(trips[i].value), results[i], results[i+1], results[i+2]
		root, table, problem := roots[name], compiler.Schema(roots[name]), ""
		switch {
		case strict[0] != '!' && stored != strict && wire.FingerprintOf([]byte(stored)) != wire.FingerprintOf(value):
			problem = "a valid value is stored as " + stored
		case strings.HasPrefix(stored, "!encode"):
			problem = stored
		case strict[0] == '!' && stored[0] != '!':
			outdated++
			problem = storedLoss(compiler.Merger, root, value, []byte(stored))
		case result[0] != '!':
			patched++
			patch := slices.Collect(wire.Elements([]byte(trips[i+2].value)))[1]
			if err := table.Validate([]byte(result), nil); err != nil {
				problem = fmt.Sprintf("%s gives %s: %v", patch, result, err)
			} else if want := referencePatch([]byte(strict), patch); table.Accepts(want, nil) {
				problem = loss(compiler.Merger, root, want, []byte(result))
			}
		}
		if problem != "" && !failed[name] {
			failed[name] = true
			t.Errorf("%s: %s\nschema %s\nvalue %s", name, problem, files[name+"Value.json"].Data, trips[i+2].value)
		}
	}
	t.Logf("%d outdated and %d patched of %d", outdated, patched, len(trips)/3)
	if min(outdated, patched)*20 < len(trips)/3 {
		t.Error("too few values are outdated or patched")
	}
}

// storedLoss is loss for an invalid value, which may also lose a null or what is not allowed, and gain what is required.
func storedLoss(m *model.Merger, s *model.Schema, in, out []byte) string {
	if s == nil {
		s = new(model.Schema)
	}
	flat := m.Flat(s)
	varies := len(m.Possible(flat)) > 0 // so that a key may have no field in the branch at hand
	if varies {
		flat = new(model.Schema)
	}
	switch {
	case in[0] == '{' && out[0] == '{':
		for key, value := range wire.Members(in) {
			member, kept := m.Member(flat, string(key)), wire.At(out, "/"+wire.EscapeToken(string(key)))
			if value[0] == 'n' || kept == nil && (member == nil || m.Types(member) == 0) {
				continue
			}
			if kept == nil {
				return fmt.Sprintf("the key %q is lost: %s", key, out)
			}
			if problem := storedLoss(m, member, value, kept); problem != "" {
				return problem
			}
		}
		return ""
	case in[0] == '[' && out[0] == '[':
		sent, kept := slices.Collect(wire.Elements(in)), slices.Collect(wire.Elements(out))
		if len(kept) < len(sent) && len(flat.PrefixItems) == 0 && !varies {
			return fmt.Sprintf("%s became %s", in, out)
		}
		for i := range min(len(sent), len(kept)) {
			if problem := storedLoss(m, flat.Item(i), sent[i], kept[i]); problem != "" {
				return problem
			}
		}
		return ""
	}
	return loss(m, s, in, out)
}

// referencePatch is the pseudocode of RFC 7396, on encoding/json.
func referencePatch(target, patch []byte) []byte {
	if patch[0] != '{' {
		return patch
	}
	members := map[string]json.RawMessage{}
	if bytes.HasPrefix(target, []byte("{")) {
		members, _ = as[map[string]json.RawMessage](target)
	}
	changes, _ := as[map[string]json.RawMessage](patch)
	for key, change := range changes {
		if string(change) == "null" {
			delete(members, key)
		} else {
			members[key] = referencePatch(members[key], change)
		}
	}
	text, _ := json.Marshal(members)
	return text
}
