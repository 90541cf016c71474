package router

// Match says where the variables of a route are in a path. It holds offsets, which are cheaper to store than strings.
type Match struct {
	// Path is without the prefix. If Escaped is set it is in the form that [Path] returns, and otherwise it is decoded.
	Path    string
	Escaped bool
	// forked is set if skip has passed a child that may fit too.
	forked bool
	// Others has the ids of the routes that other methods would find, after a search that finds none.
	Others []int
	// The route has the first count of spans. They are nil if the variables are not wanted.
	count int
	spans []Span
}

// Span is where a variable is in a path.
type Span = struct{ Start, End int }

func (m *Match) setVariable(i, start, end int) {
	if uint(i) < uint(len(m.spans)) {
		m.spans[i] = Span{start, end}
	}
}

// Spans returns where each variable is in Path. It may have more than the route has.
func (m *Match) Spans() []Span { return m.spans }

// Text returns a variable as it is in Path.
func (m *Match) Text(i int) string { return m.Path[m.spans[i].Start:m.spans[i].End] }

// Value returns the value of a variable, still escaped.
func (m *Match) Value(i int) string {
	if m.Escaped {
		return m.Text(i)
	}
	return escapePercent(m.Text(i))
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
	if len(m.spans) < m.count {
		m.spans = make([]Span, m.count)
	}
	copy(m.spans, other.spans[:m.count])
}
