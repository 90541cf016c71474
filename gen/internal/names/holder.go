package names

import (
	"cmp"
	"slices"
	"strings"
)

// Used returns the names of the scope that have been read since they were assigned. The others are not in the code.
func (s *Scope) Used() []*Name {
	return slices.DeleteFunc(slices.Clone(s.assigned), func(n *Name) bool { return !n.used })
}

var rankWords = [...]string{
	Chosen: "name", Declared: "name", ErrorCode: "code", Standard: "charter's", Operation: "for", Inline: "part", Constant: "value",
}

// Holder describes what has the name. It stays the same from run to run, whatever else the contract gains.
func (n *Name) Holder() string {
	switch {
	case n.Location != "":
		return n.Location
	case n.Base != nil:
		return rankWords[n.Rank] + " " + cmp.Or(n.Key, n.Prefix+n.Text) + " of " + n.Base.text
	}
	return rankWords[n.Rank] + " " + cmp.Or(n.Key, n.SortKey, n.Prefix+n.Text)
}

// Wants reports whether n would have text as its name if other names did not come first.
func (n *Name) Wants(text string) bool {
	if n.Rank == Chosen && n.text == n.fullName(n.Text) {
		return false // it has been renamed on purpose
	}
	return IsNumbered(text, n.fullName(n.Text)) ||
		slices.ContainsFunc(n.Others, func(other string) bool { return other != "" && text == n.fullName(other) })
}

// IsNumbered reports whether text is name, with or without the number that tells equal names apart.
func IsNumbered(text, name string) bool {
	number, ok := strings.CutPrefix(text, name)
	return ok && strings.Trim(strings.TrimPrefix(number, "V"), "0123456789") == ""
}
