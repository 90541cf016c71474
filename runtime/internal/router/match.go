package router

// Match says where the variables of a route are in a path. It holds offsets, which are cheaper to store than strings.
type Match struct {
	// Path is in the form that [Path] returns, without the prefix.
	Path string
	// Escaped is whether Path may have a percent sign.
	Escaped bool
	// PathIsKnown is set after a search that finds no route, if another method or query might find one.
	PathIsKnown bool
	// The route has the first count of bounds. They are nil if the variables are not wanted.
	count  int
	bounds []bounds
}

type bounds struct{ start, end int }

func (m *Match) setVariable(i, start, end int) {
	if uint(i) < uint(len(m.bounds)) {
		m.bounds[i] = bounds{start, end}
	}
}

// Value returns the value of a variable, still escaped.
func (m *Match) Value(i int) string {
	b := &m.bounds[i]
	return m.Path[b.start:b.end]
}

// AppendValues appends the value of each variable.
func (m *Match) AppendValues(values []string) []string {
	for i := range m.count {
		values = append(values, m.Value(i))
	}
	return values
}

// Copy makes m equal to other, with memory of its own.
func (m *Match) Copy(other *Match) {
	m.Path, m.Escaped, m.count = other.Path, other.Escaped, other.count
	m.bounds = append(m.bounds[:0], other.bounds[:other.count]...)
}
