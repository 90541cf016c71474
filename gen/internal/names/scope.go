package names

import (
	"cmp"
	"slices"
	"strconv"
	"unicode"
)

// Rank decides which request gets a name that several ask for. The lower rank wins.
type Rank uint8

// The ranks. Names from the contract come before names that charter makes up.
const (
	Chosen    Rank = iota // by x-go-name
	Declared              // a named schema, a property or a method
	ErrorCode             // an error value
	Standard              // a name that every package has, such as Client
	Operation             // an operation's types
	Inline                // an inline schema
	Constant              // an enum's value, or a getter
)

// Name is an identifier. It has its text once its scope has assigned it.
type Name struct {
	NameRequest
	text string
	// order sorts names by rank, and each name after its base.
	order int
	used  bool
}

func (n *Name) String() string {
	if n.text == "" {
		panic("names: a name is used before it is assigned")
	}
	n.used = true
	return n.text
}

// NameRequest asks for the exported name Prefix + Base + Text.
type NameRequest struct {
	Rank   Rank
	Prefix string
	// Base may be nil. It belongs to the same scope or to one that is assigned earlier.
	Base *Name
	Text string
	// Others are tried instead of Text, before a number is added.
	Others []string
	// SortKey breaks ties. It must depend only on what is being named, so that the order of the sources does not matter.
	SortKey string
	// Location is the file and pointer of a schema that is being named, and Key the contract's word for anything else. Both
	// may be empty. See [Name.Holder].
	Location, Key string
}

// Scope is a set of names that must differ: a package's, or a struct's. The zero value is ready.
type Scope struct {
	taken             map[string]bool
	pending, assigned []*Name
	// numbered counts the numbers that have been tried after each text.
	numbered map[string]int
}

// Reserve keeps names from being assigned.
func (s *Scope) Reserve(names ...string) {
	if s.taken == nil {
		s.taken, s.numbered = map[string]bool{}, map[string]int{}
	}
	for _, name := range names {
		s.taken[name] = true
	}
}

// Request returns the name that Assign will fill in.
func (s *Scope) Request(request NameRequest) *Name {
	n := &Name{NameRequest: request, order: int(request.Rank) << 8}
	if request.Base != nil {
		n.order = max(n.order, request.Base.order+1)
	}
	s.pending = append(s.pending, n)
	return n
}

// RequestKey is Request for something that the contract calls key, such as a property or an enum value. chosen is its
// x-go-name, or empty.
func (s *Scope) RequestKey(rank Rank, base *Name, key, chosen string) *Name {
	if chosen != "" {
		return s.Request(NameRequest{Rank: Chosen, Text: Verbatim(chosen), SortKey: key, Key: key})
	}
	// Of "id" and "_id", the one with fewer symbols keeps the plain name.
	symbols := 0
	for _, r := range key {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			symbols++
		}
	}
	return s.Request(NameRequest{
		Rank: rank, Base: base, Text: cmp.Or(Words(key), "Empty"), Others: []string{Spelled(key)},
		SortKey: string(rune('0'+symbols)) + key, Key: key,
	})
}

// Assign gives every requested name its text.
func (s *Scope) Assign() {
	s.Reserve()
	slices.SortStableFunc(s.pending, func(a, b *Name) int { return cmp.Or(a.order-b.order, cmp.Compare(a.SortKey, b.SortKey)) })
	for rest := s.pending; len(rest) > 0; {
		size := 1
		for size < len(rest) && rest[size].order == rest[0].order {
			size++
		}
		// First choices go first, so that a fallback never takes one.
		for _, n := range rest[:size] {
			s.assignIfFree(n, n.fullName(n.Text))
		}
		for _, n := range rest[:size] {
			s.assignFallback(n)
		}
		rest = rest[size:]
	}
	s.pending, s.assigned = nil, append(s.assigned, s.pending...)
}

func (n *Name) fullName(text string) string {
	if n.Base != nil {
		text = n.Base.text + text
	}
	return export(n.Prefix + text)
}

func (s *Scope) assignIfFree(n *Name, text string) {
	if n.text == "" && !s.taken[text] {
		n.text, s.taken[text] = text, true
	}
}

func (s *Scope) assignFallback(n *Name) {
	for _, other := range n.Others {
		if other != "" {
			s.assignIfFree(n, n.fullName(other))
		}
	}
	for n.text == "" {
		text := n.fullName(n.Text)
		if unicode.IsDigit(rune(text[len(text)-1])) {
			text += "V"
		}
		s.numbered[text]++
		s.assignIfFree(n, text+strconv.Itoa(s.numbered[text]+1))
	}
}
