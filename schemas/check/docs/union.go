package docs

import (
	"cmp"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// union is a schema with a tag: a key whose value selects a branch.
//
// The rules are looser than the validator's: the tag need not be required, and branches may share a value.
type union struct {
	schema   *model.Schema
	key      string
	values   []string // as JSON, in order
	branches map[wire.Fingerprint][]*model.Schema
	narrowed map[wire.Fingerprint]*model.Schema
	// fallback has the branch for any other value of the tag, if there is one.
	fallback []*model.Schema
}

// union returns s with its tag, or nil if it has none.
func (k *checker) union(s *model.Schema) *union {
	u, known := k.unions[s]
	if !known {
		u = k.findTag(s)
		k.unions[s] = u
	}
	return u
}

func newUnion(s *model.Schema, key string) *union {
	return &union{schema: s, key: key, branches: map[wire.Fingerprint][]*model.Schema{}, narrowed: map[wire.Fingerprint]*model.Schema{}}
}

func (u *union) add(value []byte, branch *model.Schema) {
	id := wire.FingerprintOf(value)
	if u.branches[id] == nil {
		u.values = append(u.values, string(value))
	}
	if !slices.Contains(u.branches[id], branch) {
		u.branches[id] = append(u.branches[id], branch)
	}
}

func (k *checker) findTag(s *model.Schema) (best *union) {
	flat := k.merger.Flat(s)
	if tag := k.merger.Tag(flat); tag != nil {
		u := newUnion(s, tag.Property)
		for _, c := range tag.Cases {
			u.add([]byte(c.Value), flat.Branches()[c.Branch])
		}
		if tag.HasDefault {
			u.fallback = flat.Branches()[tag.Default : tag.Default+1]
		}
		return u
	}
	branches := k.merger.ObjectBranches(flat)
	if len(flat.Branches()) == 0 {
		branches = []*model.Schema{s} // treat it as a union with one branch
	}
	for _, key := range k.merger.Keys(flat) {
		if u := k.tagged(s, key, branches); u != nil && (best == nil || u.maxBranchesPerValue() < best.maxBranchesPerValue()) {
			best = u
		}
	}
	return best
}

// tagged returns s with key as its tag, or nil if some branch does not list the values of that key.
func (k *checker) tagged(s *model.Schema, key string, branches []*model.Schema) *union {
	u := newUnion(s, key)
	for _, branch := range branches {
		values := k.merger.ListedValues(k.merger.Flat(branch), key)
		if len(values) == 0 {
			return nil
		}
		for _, value := range values {
			u.add(value.JSON(), branch)
		}
	}
	// A union of one has a tag only in a const.
	if len(branches) < 2 && len(u.values) != 1 {
		return nil
	}
	return u
}

// maxBranchesPerValue is the largest number of branches that share a tag value.
func (u *union) maxBranchesPerValue() (most int) {
	for _, branches := range u.branches {
		most = max(most, len(branches))
	}
	return most
}

// selected returns the branches that a value's tag selects, or nil. u may be nil.
func (u *union) selected(value *source.Node) []*model.Schema {
	if u == nil || value.Get(u.key) == nil {
		return nil
	}
	if branches := u.branches[wire.FingerprintOf(value.Get(u.key).JSON())]; branches != nil {
		return branches
	}
	return u.fallback
}

// narrow returns a schema that gives the same result for value as u's, but reports errors only for the
// selected branches. At least one branch must be selected.
func (k *checker) narrow(u *union, value *source.Node) *model.Schema {
	flat := k.merger.Flat(u.schema)
	if len(flat.Branches()) == 0 || k.merger.Tag(flat) != nil {
		return u.schema // the validator does the same
	}
	id := wire.FingerprintOf(value.Get(u.key).JSON())
	if u.narrowed[id] == nil {
		narrowed := *flat
		if len(flat.OneOf) > 0 {
			narrowed.OneOf = u.branches[id]
		} else {
			narrowed.AnyOf = u.branches[id]
		}
		u.narrowed[id] = &narrowed
	}
	return u.narrowed[id]
}

// nameOf returns the name of s or of what it refers to, or "".
func (k *checker) nameOf(s *model.Schema) string {
	for s.Name == "" && s.Ref != nil {
		s = s.Ref
	}
	return cmp.Or(s.Name, k.merger.Resolve(s).Name)
}
