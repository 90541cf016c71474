package wire

import "bytes"

// Two branches of an anyOf may hold different keys of the same list's items. Those are joined by index, which
// is right only while each item is where it was. Items have no identity in Go, so their members must show that.

// itemRevisions pairs each item of a list with the one that was at its index. The list now has
// count items, and any after those were removed.
func itemRevisions(list revision) (items []revision, count int) {
	for item := range Elements(list.now) {
		items = append(items, revision{now: item})
	}
	count = len(items)
	i := 0
	for item := range Elements(list.before) {
		if i == len(items) {
			items = append(items, revision{})
		}
		items[i].before = item
		i++
	}
	return items, count
}

// keepPlaces reports whether the items were edited where they are, and not moved or replaced.
func (m *merger) keepPlaces(items []revision) bool {
	var changed []revision
	for _, item := range items {
		if !bytes.Equal(item.now, item.before) {
			changed = append(changed, m.resolveBoth(item))
		}
	}
	if changed == nil {
		return true
	}
	// owners has, for each member that a changed item had, the index of that item.
	const several = -1
	owners := map[[2]string]int{}
	for i, item := range changed {
		for name, value := range Members(item.before) {
			key, owner := [2]string{string(name), string(value)}, i
			if _, taken := owners[key]; taken {
				owner = several
			}
			owners[key] = owner
		}
	}
	if len(changed) == 1 && len(owners) < 2 {
		return true // any edit would replace all that it had
	}
	for i, item := range changed {
		recognized := item.now == nil || item.before == nil
		for name, value := range Members(item.now) {
			owner, found := owners[[2]string{string(name), string(value)}]
			if !found || owner == several {
				continue
			}
			if owner != i {
				return false
			}
			recognized = true
		}
		if !recognized {
			return false
		}
	}
	return true
}
