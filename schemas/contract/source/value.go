package source

import (
	"encoding/json"
	"strconv"
	"strings"
)

// MaxNumber bounds the length and the exponent of a number that is used in arithmetic.
const MaxNumber = 1000

// InRange reports whether a JSON number is within [MaxNumber].
func InRange(number string) bool {
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		if exponent, err := strconv.Atoi(number[i+1:]); err != nil || exponent > MaxNumber || exponent < -MaxNumber {
			return false
		}
	}
	return len(number) <= MaxNumber
}

func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "an object", "a list or an object"}[k]
}

// Is reports whether n is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// True reports whether n is present and is the boolean true.
func (n *Node) True() bool { return n.Is(Bool) && n.Text == "true" }

// Str returns the content of a string, and "" for any other value or nil.
func (n *Node) Str() string {
	if !n.Is(String) {
		return ""
	}
	return n.Text
}

// Keys returns an object's keys in order.
func (n *Node) Keys() []string {
	if n == nil {
		return nil
	}
	keys := make([]string, len(n.Members))
	for i, m := range n.Members {
		keys[i] = m.Key
	}
	return keys
}

// Value returns n as encoding/json would decode it, with numbers as [json.Number].
func (n *Node) Value() any {
	switch n.Kind {
	case Bool:
		return n.True()
	case Number:
		return json.Number(n.Text)
	case String:
		return n.Text
	case Array:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Value()
		}
		return items
	case Object:
		members := make(map[string]any, len(n.Members))
		for _, m := range n.Members {
			members[m.Key] = m.Value.Value()
		}
		return members
	}
	return nil
}

// Count returns the number of values in n, itself included.
func (n *Node) Count() int {
	count := 1
	for _, item := range n.Items {
		count += item.Count()
	}
	for _, m := range n.Members {
		count += m.Value.Count()
	}
	return count
}
